/** The planner's enumerations and limits, shared with the browser. */
import type { PermissionLevel } from "./vocabulary.ts";

export const APPROVAL_MODES = ["manual", "safe", "founder"] as const;
export type ApprovalMode = (typeof APPROVAL_MODES)[number];

export const APPROVAL_MODE_LABELS: Record<ApprovalMode, string> = {
  manual: "Manual",
  safe: "Safe autonomy",
  founder: "Founder edge",
};

/**
 * The highest permission level of the planner's tasks in each mode. The agent's ceiling can lower the level further.
 */
export const PERMISSION_BY_APPROVAL_MODE: Record<ApprovalMode, PermissionLevel> = {
  manual: "ask",
  safe: "balanced",
  founder: "full",
};

export const MAX_TASKS_PER_PLANNER_RUN = 4;
export const MIN_PLANNER_INTERVAL_MINUTES = 5;

export const FOUNDER_MODE_WARNING =
  "Founder edge lets the planner start work up to its agent's ceiling, which may be full access.";
