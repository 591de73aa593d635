import type { AgentView } from "../../contract/views/agents.ts";
import type { Card } from "../../contract/views/tasks.ts";
import type { Usage } from "../../core/task/task-schemas.ts";
import {
  type BoardColumnId,
  type PermissionLevel,
  TASK_PRIORITIES,
  type TaskPriority,
  type TaskSource,
} from "../../core/task/vocabulary.ts";
import type { PickerOption } from "../ui/controls/picker.tsx";
import { formatTimestamp } from "../ui/text/time.tsx";

export const COLUMN_TITLES: Record<BoardColumnId, string> = {
  backlog: "Backlog",
  working: "Working",
  "needs-you": "Needs you",
  review: "Review",
  done: "Done",
};

const PRIORITY_LABELS: Record<TaskPriority, string> = {
  P0: "Urgent",
  P1: "High",
  P2: "Normal",
  P3: "Low",
  P4: "Someday",
};

export const PRIORITY_OPTIONS: PickerOption<TaskPriority>[] = TASK_PRIORITIES.map((value) => ({
  value,
  label: `${value} ${PRIORITY_LABELS[value]}`,
}));

export const PERMISSION_OPTIONS: PickerOption<PermissionLevel>[] = [
  { value: "ask", label: "Ask permission", description: "Edits its worktree and runs read-only commands" },
  {
    value: "balanced",
    label: "Balanced",
    description: "Also runs reversible commands and git on its branch",
  },
  { value: "full", label: "Full access", description: "Never asks" },
];

export const SOURCE_LABELS: Record<TaskSource, string> = {
  board: "Board",
  cli: "CLI",
  api: "API",
  mcp: "MCP",
  schedule: "Schedule",
  agent: "Agent",
  import: "Import",
  file: "File",
  planner: "Planner",
  heartbeat: "Heartbeat",
  slack: "Slack",
  experiment: "Experiment",
};

export const AGENT_HEALTH_LABELS: Record<AgentView["health"], string> = {
  ready: "Ready",
  missing: "Not installed",
  installing: "Installing",
  unconfigured: "Needs set-up",
};

export function formatAgentLabel({ title, scripted }: AgentView): string {
  return scripted && !/scripted/i.test(title) ? `${title} (Scripted)` : title;
}

export function toAgentOptions(agents: AgentView[]): PickerOption[] {
  return agents.map((agent) => ({
    value: agent.name,
    label: formatAgentLabel(agent),
    hint: agent.health === "ready" ? undefined : AGENT_HEALTH_LABELS[agent.health],
  }));
}

/** Makes the paths in `text` relative to `directory`. Returns `text` unchanged if `directory` is null. */
export function stripDirectoryPrefix(directory: string | null, text: string): string {
  return directory ? text.replaceAll(`${directory}/`, "") : text;
}

export function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Formats the cost, or the token count if `cost` is null, so that an unknown cost is never displayed as zero. */
export function formatShortUsage({ cost, tokens, estimated, unpriced }: Usage): string {
  if (cost === null) return `${tokens.toLocaleString("en", { notation: "compact" })} tokens`;
  const dollars = cost > 0 && cost < 0.005 ? "<$0.01" : `$${cost.toFixed(2)}`;
  return `${estimated ? "about " : ""}${dollars}${unpriced ? "+" : ""}`;
}

/**
 * Returns the reason that a task without an open ask is not progressing, or null if it is not stalled, held, blocked or
 * queued.
 */
export function getWaitReason({ state, run, hold, needs, blockedBy, after }: Card): string | null {
  if (state === "stalled" && run?.stalledSince)
    return `No sign of life since ${formatTimestamp(run.stalledSince)}`;
  if (hold) return hold.until ? `${hold.reason}, until ${formatTimestamp(hold.until)}` : hold.reason;
  if (state === "blocked") {
    const remainingPrefix = blockedBy < needs.length ? `${blockedBy} more of ` : "";
    return `Needs ${remainingPrefix}${needs.join(", ")} to be ${after}`;
  }
  return state === "queued" ? "Waiting for a free slot" : null;
}
