import { ZERO_USAGE } from "../budgets/budget.ts";
import { isFullBrief } from "../task/brief.ts";
import type { TaskEventOfType } from "../task/events.ts";
import type { Task } from "../task/task.ts";
import { DEFAULT_TASK_FIELDS } from "../task/task-fields.ts";
import type { Ask } from "../task/task-schemas.ts";
import { deriveTaskKind } from "../task/task-traits.ts";

export function appendAsk(task: Task, ask: Omit<Ask, "id" | "task" | "at">, at: string): Partial<Task> {
  const askCount = task.askCount + 1;
  return { askCount, asks: [...task.asks, { id: `${task.id}.${askCount}`, task: task.id, at, ...ask }] };
}

export const REVIEW_ASK = { kind: "review", text: "Ready for your review" } as const;

/** Returns the state of a task after its `created` event. */
export function createInitialTask(id: string, event: TaskEventOfType<"created">): Task {
  const { source = DEFAULT_TASK_FIELDS.source, origin = DEFAULT_TASK_FIELDS.origin } = event.fields;
  const task: Task = {
    id,
    ...DEFAULT_TASK_FIELDS,
    ...event.fields,
    kind: deriveTaskKind({ file: event.file, source, origin }),
    file: event.file,
    rev: event.rev,
    seq: event.seq,
    createdAt: event.at,
    updatedAt: event.at,
    movedAt: event.at,
    cause: null,
    titleIsDerived: event.titleIsDerived,
    held: false,
    run: null,
    runCount: 0,
    retries: 0,
    turns: 0,
    session: null,
    workspace: null,
    saved: null,
    lastSeen: null,
    canUseCheckout: false,
    asks: [],
    askCount: 0,
    notes: [],
    grants: [],
    openedPaths: [],
    confined: null,
    worker: null,
    planApproved: false,
    tickedByAcceptance: [],
    summary: null,
    verification: null,
    pendingVerify: null,
    limit: null,
    limitCount: 0,
    budgetBaseline: ZERO_USAGE,
    hasFailed: false,
    needsSetup: false,
    scores: {},
    usage: null,
    attachments: [],
    hasFullBrief: isFullBrief(event.fields.prompt ?? ""),
    reviewed: null,
    merged: null,
    conflicts: [],
    pullRequest: null,
    advice: null,
    mentions: [],
    evidenceNotes: [],
    given: { learnings: [], notes: [] },
    launch: null,
    isManual: false,
    leadReturns: 0,
    hasPendingLearnings: false,
    failures: [],
    isPaused: false,
  };
  // A manually written task file can start in any status, and `review` and `waiting` each require an open ask.
  if (task.status === "review") return { ...task, ...appendAsk(task, REVIEW_ASK, event.at) };
  if (task.status !== "waiting") return task;
  const text = "Its file says that it is waiting. What should happen next?";
  return { ...task, ...appendAsk(task, { kind: "question", text }, event.at) };
}
