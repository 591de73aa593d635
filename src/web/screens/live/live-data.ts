import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { OperationInput, OperationOutput } from "../../../contract/index.ts";
import { addChangeListener } from "../../api/change-stream.ts";
import { createQueryOptions, operationsInvalidatedByAnyTask } from "../../api/queries.ts";
import { patchQueries } from "../../api/query-cache.ts";

export type LiveLensData = OperationOutput<"board.live">;
export type TaskTrack = LiveLensData["items"][number];

operationsInvalidatedByAnyTask.add("board.live");
addChangeListener((change) => {
  if (change.type !== "activity") return;
  patchQueries("board.live", {}, (lens) => ({
    ...lens,
    items: lens.items.map((track) =>
      track.task.id === change.id ? { ...track, task: { ...track.task, activity: change.activity } } : track,
    ),
  }));
});

export function useLiveLens(input: OperationInput<"board.live">) {
  return useQuery({ ...createQueryOptions("board.live", input), placeholderData: keepPreviousData });
}

/** Returns the current time in milliseconds and re-renders every second, so that the bars of active spans grow. */
export function useCurrentTime(): number {
  const [, setTickCount] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTickCount((tickCount) => tickCount + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}

export interface AgentLaneData {
  agent: string;
  tracks: TaskTrack[];
}

/**
 * Groups the spans that end after `startTime` into one lane per agent. A task that was reassigned or audited has a row
 * in each agent's lane.
 */
export function groupTracksByAgent(items: TaskTrack[], startTime: number): AgentLaneData[] {
  const rows = items.flatMap(({ task, spans }) => {
    const visibleSpans = spans.filter(({ to }) => to === null || Date.parse(to) > startTime);
    return [...Map.groupBy(visibleSpans, ({ agent }) => agent)].map(([agent, agentSpans]) => ({
      agent,
      task,
      spans: agentSpans,
    }));
  });
  const getActivityRank = ({ spans }: TaskTrack) => Number(spans.at(-1)?.to === null);
  const getStartTime = ({ spans }: TaskTrack) => spans[0]?.from ?? "";
  rows.sort(
    (left, right) =>
      getActivityRank(right) - getActivityRank(left) || getStartTime(right).localeCompare(getStartTime(left)),
  );
  const getLaneRank = ({ tracks }: AgentLaneData) => Number(tracks.some(getActivityRank));
  return [...Map.groupBy(rows, ({ agent }) => agent)]
    .map(([agent, tracks]) => ({ agent, tracks }))
    .sort((left, right) => getLaneRank(right) - getLaneRank(left) || left.agent.localeCompare(right.agent));
}
