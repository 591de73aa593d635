/** A point in a task's history to which the task's files can be restored. */
import type { TaskEvent } from "../task/events.ts";
import type { Task } from "../task/task.ts";
import type { DiffStat } from "../task/task-schemas.ts";
import { evolve } from "./evolve.ts";
import { createInitialTask } from "./initial-state.ts";

export interface RewindPoint {
  /** The turn number, where 0 is the start. Null for a commit that a rewind discarded and on which no turn ended. */
  turn: number | null;
  at: string;
  agent: string | null;
  /** The last message or answer delivered at the start of the turn, truncated to `MAX_TEXT_LENGTH`. */
  asked: string | null;
  summary: string | null;
  commit: string;
  baseCommit: string;
  stat: DiffStat;
}

const EMPTY_DIFF_STAT: DiffStat = { files: 0, added: 0, removed: 0 };
const MAX_TEXT_LENGTH = 300;

/** A commit saved after one of these events does not belong to the previous turn. */
const TURN_ENDING_EVENT_TYPES: TaskEvent["type"][] = ["run-started", "updated", "rewound"];

function createRewindPoint({ workspace, saved }: Task, at: string, turn: number | null): RewindPoint | null {
  if (!workspace) return null;
  const { baseCommit } = workspace;
  const snapshot = saved ?? { commit: baseCommit, stat: EMPTY_DIFF_STAT };
  return { turn, at, agent: null, asked: null, summary: null, baseCommit, ...snapshot };
}

/** Returns the rewind points, oldest first. A rewind removes no point, so later work can be restored. */
export function deriveRewindPoints(id: string, events: readonly TaskEvent[]): RewindPoint[] {
  const [firstEvent, ...laterEvents] = events;
  if (firstEvent?.type !== "created") return [];
  const points: RewindPoint[] = [];
  const messagesBySeq = new Map<number, string>();
  // A denial is delivered to the agent mid-turn, so it does not start a new turn.
  const denialSeqs = new Set<number>();
  let task = createInitialTask(id, firstEvent);
  let previousEvent: TaskEvent = firstEvent;
  let currentPoint: RewindPoint | null = null;
  let turnCount = 0;

  for (const event of laterEvents) {
    const previousTask = task;
    task = evolve(task, event);
    if (event.type === "message" || event.type === "answered") messagesBySeq.set(event.seq, event.text);
    if (
      event.type === "answered"
        ? event.allowed === false
        : event.type === "noted" && previousEvent.type === "decided"
    )
      denialSeqs.add(event.seq);
    previousEvent = event;
    if (TURN_ENDING_EVENT_TYPES.includes(event.type)) currentPoint = null;

    if (event.type === "prepared" && points.length === 0) {
      const startPoint = createRewindPoint({ ...task, saved: null }, event.at, 0);
      if (startPoint) points.push(startPoint);
    } else if (event.type === "heard") {
      if (currentPoint && event.notes.length > 0 && event.notes.every((seq) => denialSeqs.has(seq))) continue;
      currentPoint = createRewindPoint(task, event.at, ++turnCount);
      if (!currentPoint) continue;
      currentPoint.agent = task.run?.agent ?? task.agent;
      currentPoint.asked =
        event.notes
          .flatMap((seq) => messagesBySeq.get(seq) || [])
          .at(-1)
          ?.slice(0, MAX_TEXT_LENGTH) ?? null;
      points.push(currentPoint);
    } else if (event.type === "saved" && currentPoint && !event.unseen) {
      Object.assign(currentPoint, { commit: event.commit, stat: event.stat, at: event.at });
    } else if (event.type === "summarised" && currentPoint) {
      currentPoint.summary = event.summary.slice(0, MAX_TEXT_LENGTH);
    } else if (event.type === "rewound" && !points.some(({ commit }) => commit === event.from)) {
      const discardedPoint = createRewindPoint(previousTask, event.at, null);
      if (discardedPoint) points.push(discardedPoint);
    }
  }
  return points;
}
