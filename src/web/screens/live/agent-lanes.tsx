import { Bot, History } from "lucide-react";
import { Link } from "wouter";
import type { RunSpan } from "../../../contract/operations/review.ts";
import { MINUTE_MS } from "../../../core/time/durations.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { getWaitReason, stripDirectoryPrefix } from "../../task/labels.ts";
import { Badge } from "../../ui/badge.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";
import { type AgentLaneData, groupTracksByAgent, type TaskTrack, useCurrentTime } from "./live-data.ts";
import { PHASE_STYLES } from "./phase-legend.tsx";

const GRID_CLASSES = "grid grid-cols-1 gap-x-4 px-3 @2xl:grid-cols-[minmax(0,22rem)_minmax(55%,1fr)]";
const AXIS_DIVISION_COUNT = 5;
const AUTO_WINDOW_STEPS_SECONDS = [50, 300, 600, 900, 1800];

interface TimeWindow {
  from: number;
  now: number;
}

function formatSpanDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 360) / 10} h`;
}

function SpanBar({ span, timeWindow: { from, now } }: { span: RunSpan; timeWindow: TimeWindow }) {
  const [start, end] = [Date.parse(span.from), span.to ? Date.parse(span.to) : now];
  const toOffsetPercent = (time: number) => Math.min(Math.max((now - time) / (now - from), 0), 1) * 100;
  const { label: phaseLabel, className } = PHASE_STYLES[span.phase];
  const label = `${phaseLabel} from ${formatTimestamp(span.from)}, ${formatSpanDuration(Math.max(end - start, 0))}${span.to ? "" : " so far"}`;
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      style={{
        right: `${toOffsetPercent(end)}%`,
        width: `${toOffsetPercent(start) - toOffsetPercent(end)}%`,
      }}
      className={`absolute top-1/2 -mt-1.75 h-3.5 min-w-1 rounded-xs ${className}`}
    />
  );
}

function TrackRow({ track: { task, spans }, timeWindow }: { track: TaskTrack; timeWindow: TimeWindow }) {
  const getTaskHref = useTaskHref();
  const lastSpan = spans.at(-1);
  const activityText =
    lastSpan?.to === null &&
    task.state !== "failed" &&
    (task.attention ?? getWaitReason(task) ?? task.activity);
  return (
    <li>
      <Link
        href={getTaskHref(task.id)}
        data-row={task.id}
        className={`${GRID_CLASSES} -outline-offset-2 hover:bg-wash`}
      >
        <span className="grid grid-cols-1 py-1.5">
          <span className="flex items-center gap-2">
            <span className="shrink-0 text-faint">{task.id}</span>
            <span className="truncate font-medium">{task.title}</span>
          </span>
          <span className="flex items-center gap-2 text-faint text-xs">
            <TaskStatePill card={task} />
            {activityText && (
              <span className="truncate">{stripDirectoryPrefix(task.worktree, activityText)}</span>
            )}
          </span>
        </span>
        <span
          style={{ backgroundSize: `${100 / AXIS_DIVISION_COUNT}%` }}
          className="relative min-h-6 border-r bg-[linear-gradient(90deg,var(--color-line)_1px,transparent_1px)]"
        >
          {spans.map((span) => (
            <SpanBar key={span.from} span={span} timeWindow={timeWindow} />
          ))}
        </span>
      </Link>
    </li>
  );
}

function AgentLane({ lane: { agent, tracks }, timeWindow }: { lane: AgentLaneData; timeWindow: TimeWindow }) {
  const latestSpans = tracks.flatMap(({ spans }) => spans.at(-1) ?? []);
  const activeSpans = latestSpans.filter(({ to }) => to === null);
  const workingCount = activeSpans.filter(({ phase }) => phase !== "waiting").length;
  const runs = (activeSpans.length > 0 ? activeSpans : latestSpans).filter(
    ({ phase }) => phase !== "advising",
  );
  const models = new Set(runs.map(({ model }) => model ?? "Its default model"));
  return (
    <section aria-label={agent} className="card overflow-clip">
      <div className="flex flex-wrap items-center gap-2 border-b bg-well px-3 py-1.5">
        <Bot className="text-faint" />
        <h2 className="wrap-anywhere font-semibold">{agent}</h2>
        {[...models].map((model) => (
          <Badge key={model} title="The model in use">
            {model}
          </Badge>
        ))}
        <span className="ml-auto text-faint text-xs">
          {[
            workingCount > 0 && `${workingCount} working`,
            activeSpans.length > workingCount && `${activeSpans.length - workingCount} waiting`,
          ]
            .filter(Boolean)
            .join(", ") || "Idle"}
        </span>
      </div>
      <ul className="divide-y">
        {tracks.map((track) => (
          <TrackRow key={track.task.id} track={track} timeWindow={timeWindow} />
        ))}
      </ul>
    </section>
  );
}

function TimeAxis({ timeWindow: { from, now } }: { timeWindow: TimeWindow }) {
  const ticks = Array.from(
    { length: AXIS_DIVISION_COUNT },
    (_, index) => ((now - from) * (AXIS_DIVISION_COUNT - index)) / AXIS_DIVISION_COUNT,
  );
  return (
    <div
      aria-hidden
      className={`${GRID_CLASSES} sticky top-0 z-1 -mb-2 border-transparent border-x bg-canvas py-1 text-2xs text-faint`}
    >
      <div className="relative flex @2xl:col-start-2">
        {ticks.map((age) => (
          <span key={age} className="flex-1">
            −{formatSpanDuration(age)}
          </span>
        ))}
        <span className="absolute right-0 @max-md:hidden">now</span>
      </div>
    </div>
  );
}

function computeAutoWindowMs(items: TaskTrack[], now: number): number {
  const earliestStart = Math.min(...items.map(({ spans }) => Date.parse(spans[0]?.from ?? "")));
  return (AUTO_WINDOW_STEPS_SECONDS.find((seconds) => now - earliestStart <= seconds * 1000) ?? 3600) * 1000;
}

export function AgentLanes({ items, minutes }: { items: TaskTrack[]; minutes: number | null }) {
  const now = useCurrentTime();
  const timeWindow = { from: now - (minutes ? minutes * MINUTE_MS : computeAutoWindowMs(items, now)), now };
  const lanes = groupTracksByAgent(items, timeWindow.from);
  if (lanes.length === 0)
    return (
      <EmptyState
        icon={History}
        title="No runs in this time"
        text="Each agent gets a lane here as soon as it starts. Start a task, or look further back."
      />
    );
  return (
    <>
      <TimeAxis timeWindow={timeWindow} />
      {lanes.map((lane) => (
        <AgentLane key={lane.agent} lane={lane} timeWindow={timeWindow} />
      ))}
    </>
  );
}
