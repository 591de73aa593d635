/** Computes the task properties that are displayed but not stored in the task file. */
import { findMissionName, isArchived, type Task } from "./task.ts";
import { getVerificationVerdict } from "./verification.ts";
import {
  type AskKind,
  type BoardColumnId,
  type DisplayState,
  type TaskStatus,
  USER_ASSIGNEE,
} from "./vocabulary.ts";

const COLUMN_BY_STATUS: Record<TaskStatus, BoardColumnId> = {
  backlog: "backlog",
  queued: "working",
  active: "working",
  waiting: "needs-you",
  review: "review",
  done: "done",
  cancelled: "done",
};

const ATTENTION_LABELS: Record<AskKind, string> = {
  question: "Has a question",
  permission: "Needs permission",
  plan: "Plan to approve",
  failure: "Failed",
  budget: "Over budget",
  review: "Ready for review",
};

export function getBoardColumn(task: Task): BoardColumnId {
  return task.asks.some((ask) => ask.kind !== "review") ? "needs-you" : COLUMN_BY_STATUS[task.status];
}

export function getDisplayState(task: Task, blockerCount: number, isHeld = false): DisplayState {
  const { status, run } = task;
  if (status === "backlog" && task.draft) return "draft";
  if ((status === "backlog" || status === "queued") && blockerCount > 0) return "blocked";
  if (status === "waiting" && task.asks.some((ask) => ask.kind === "failure")) return "failed";
  if (status === "queued" && isHeld) return "paused";
  if (status !== "active" || !run) return status;
  if (run.stalledSince) return "stalled";
  if (run.verifying) return "verifying";
  return run.purpose === "plan" ? "planning" : "running";
}

export function getAttentionLabel(task: Task): string | null {
  const ask = task.asks.find(({ kind }) => kind !== "review") ?? task.asks[0];
  if (!ask) return task.status === "active" && task.run?.stalledSince ? "Stalled" : null;
  if (ask.link) return "A dependency is gone";
  if (ask.kind === "review" && task.verification && getVerificationVerdict(task) !== "verified")
    return "Needs review";
  if (ask.isProposal) return "Proposal to approve";
  return ask.edit ? "Edit to confirm" : ATTENTION_LABELS[ask.kind];
}

export function isOccupyingSlot(task: Task): boolean {
  return task.status === "active" && task.run !== null;
}

/**
 * Returns whether auto-start may start `task`. Tasks that the user has stopped or has not explicitly submitted are
 * excluded.
 */
export function canAutoStart(task: Task): boolean {
  const isExcluded =
    task.draft ||
    task.held ||
    task.source === "import" ||
    task.source === "planner" ||
    isArchived(task) ||
    findMissionName(task) !== null;
  return (
    task.status === "backlog" && !isExcluded && !task.parent && task.agent !== USER_ASSIGNEE && task.newBranch
  );
}

export function getMeanScore(task: Task): number | null {
  const scores = Object.values(task.scores);
  return scores.length > 0 ? scores.reduce((sum, score) => sum + score, 0) / scores.length : null;
}
