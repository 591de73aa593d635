/**
 * The product's enumerations and limits. This file has no imports, so the browser bundle can include it without zod.
 */

export const TASK_STATUSES = [
  "backlog",
  "queued",
  "active",
  "waiting",
  "review",
  "done",
  "cancelled",
] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** The states displayed in a task's status badge. A state is derived and never stored. */
export const DISPLAY_STATES = [
  ...TASK_STATUSES,
  "draft",
  "blocked",
  "paused",
  "stalled",
  "planning",
  "running",
  "verifying",
  "failed",
] as const;
export type DisplayState = (typeof DISPLAY_STATES)[number];

export const BOARD_COLUMNS = ["backlog", "working", "needs-you", "review", "done"] as const;
export type BoardColumnId = (typeof BOARD_COLUMNS)[number];

/** Permission levels from least to most permissive. */
export const PERMISSION_LEVELS = ["ask", "balanced", "full"] as const;
export type PermissionLevel = (typeof PERMISSION_LEVELS)[number];

/** Priorities from most to least urgent. */
export const TASK_PRIORITIES = ["P0", "P1", "P2", "P3", "P4"] as const;
export type TaskPriority = (typeof TASK_PRIORITIES)[number];

export const ASK_KINDS = ["question", "permission", "plan", "failure", "budget", "review"] as const;
export type AskKind = (typeof ASK_KINDS)[number];

export const REVIEW_MODES = ["accept", "score", "none"] as const;
export const TASK_MODES = ["act", "plan"] as const;
export const RUN_PURPOSES = ["plan", "work", "verify", "advise"] as const;
export const TASK_SOURCES = [
  ...(["board", "cli", "api", "mcp", "schedule", "agent", "import", "file"] as const),
  ...(["planner", "heartbeat", "slack", "experiment"] as const),
] as const;
export type TaskSource = (typeof TASK_SOURCES)[number];

export const SCORE_DIMENSIONS = [
  "objective",
  "draft",
  "design",
  "technical",
  "autonomy",
  "communication",
] as const;

/** The only gate requirement that the acceptance form can satisfy by itself. */
export const SCORE_REQUIRED_MESSAGE = "it needs at least one score";

/** The values of `after`: the state that a task's dependencies must reach before the task starts. */
export const DEPENDENCY_CONDITIONS = ["done", "verified"] as const;

export const LINK_STATES = ["satisfied", "blocking", "void"] as const;
export type LinkState = (typeof LINK_STATES)[number];

/** `error` means that verification could not run, which does not count as a pass. */
export const VERIFICATION_VERDICTS = ["verified", "failed", "error"] as const;
export type VerificationVerdict = (typeof VERIFICATION_VERDICTS)[number];

/** The sections of the Status lens, from most to least urgent. */
export const STATUS_SECTIONS = [
  "attention",
  "active",
  "verifying",
  "scheduled",
  "completed",
  "idle",
] as const;
export type StatusSectionId = (typeof STATUS_SECTIONS)[number];

export const TASK_SORT_KEYS = ["urgency", "updated", "due", "priority", "id"] as const;
export type TaskSortKey = (typeof TASK_SORT_KEYS)[number];

/** The `agent` value of a task that the user does without an agent. */
export const USER_ASSIGNEE = "me";

export const TASK_LIMITS = {
  promptBytes: 1_000_000,
  titleLength: 300,
  criteria: 200,
  labels: 5,
  labelLength: 40,
  attachments: 5,
  imageBytes: 5_000_000,
  imageSide: 8000,
  pdfBytes: 32_000_000,
  pdfPages: 100,
} as const;

export const STALE_THRESHOLD_MS = 6 * 60 * 60 * 1000;

export function isOpenStatus(status: TaskStatus): boolean {
  return status !== "done" && status !== "cancelled";
}

/** Returns whether a task with `status` has been started and has not yet been delivered, stopped or closed. */
export function isInProgressStatus(status: TaskStatus): boolean {
  return status === "queued" || status === "active" || status === "waiting";
}

/** Returns whether a task with `status` makes no progress without user action. */
export function isIdleStatus(status: TaskStatus): boolean {
  return status !== "queued" && status !== "active";
}

export function isMorePermissive(level: PermissionLevel, otherLevel: PermissionLevel): boolean {
  return PERMISSION_LEVELS.indexOf(level) > PERMISSION_LEVELS.indexOf(otherLevel);
}

export function getStricterPermission(left: PermissionLevel, right: PermissionLevel): PermissionLevel {
  return isMorePermissive(left, right) ? right : left;
}
