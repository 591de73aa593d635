/** Reduces operation outputs to the fields that an assistant needs. */
import type { OperationOutput } from "../../../contract/index.ts";
import type { Page } from "../../../contract/pagination/page.ts";
import type { TaskDiff } from "../../../contract/views/diffs.ts";
import type { Card, TaskView } from "../../../contract/views/tasks.ts";
import { mergeChatEntries } from "../../../core/history/chat.ts";
import { describeDiffStat, describeEvent } from "../../../core/history/describe-event.ts";
import type { Ask } from "../../../core/task/task-schemas.ts";

/** MCP clients truncate or reject tool responses at approximately this many characters. */
const MAX_RESPONSE_LENGTH = 60_000;
const MAX_FIELD_LENGTH = 8000;

function truncateText(text: string, maxLength = MAX_FIELD_LENGTH): string {
  return text.length > maxLength
    ? `${text.slice(0, maxLength)}\n[${text.length - maxLength} more characters]`
    : text;
}

export function pickFields<Value, Key extends keyof Value>(value: Value, ...keys: Key[]): Pick<Value, Key> {
  return Object.fromEntries(keys.map((key) => [key, value[key]])) as Pick<Value, Key>;
}

export function createPageMapper<Item>(mapItem: (item: Item) => unknown) {
  return ({ items, total, next }: Page<Item>) => ({ items: items.map(mapItem), total, next });
}

export function toAskSummary(ask: Ask) {
  return { ...pickFields(ask, "id", "task", "kind", "options"), text: truncateText(ask.text) };
}

const CARD_SUMMARY_FIELDS = [
  ...["id", "title", "status", "state", "project", "agent", "priority", "labels"],
  ...["needs", "parent", "mission", "due", "attention", "activity", "verdict"],
] as const;

export function toCardSummary(card: Pick<Card, (typeof CARD_SUMMARY_FIELDS)[number]>) {
  return pickFields(card, ...CARD_SUMMARY_FIELDS);
}

export function toTaskDetails(task: TaskView) {
  return {
    ...toCardSummary(task),
    ...pickFields(task, "permission", "review", "branch", "worktree", "merged", "usage"),
    prompt: truncateText(task.prompt, MAX_RESPONSE_LENGTH / 2),
    criteria: task.criteria.map((criterion) => pickFields(criterion, "text", "check", "met")),
    summary: task.summary && truncateText(task.summary),
    changes: task.stat && describeDiffStat(task.stat),
    failedChecks: task.results
      .filter(({ passed }) => !passed)
      .map(({ command, output }) => ({ command, output: output.slice(-2000) })),
    asks: task.asks.map(toAskSummary),
  };
}

export function formatChatText({ items, next }: OperationOutput<"task.log">): string {
  const lines = mergeChatEntries(items).flatMap((entry) => {
    if ("event" in entry)
      return entry.event.type === "message"
        ? `Person: ${entry.event.text}`
        : `[${describeEvent(entry.event)}]`;
    const { line } = entry;
    if (line.type === "text") return `Agent: ${line.text}`;
    return line.type === "tool" ? `[${line.command ?? line.title}: ${line.status}]` : [];
  });
  const paginationHint = next ? `For what came earlier, pass before: "${next}".\n` : "";
  return (
    paginationHint +
    (lines
      .map((line) => truncateText(line))
      .join("\n")
      .slice(-MAX_RESPONSE_LENGTH) || "Nothing was said yet.")
  );
}

export function formatDiffText({ files }: TaskDiff): string {
  if (files.length === 0) return "No changes.";
  const fileLines = files.map(
    ({ status, path, added, removed }) => `${status} ${path} +${added} -${removed}`,
  );
  const patches = files.map(({ path, patch }) => patch ?? `${path} is large. Pass its path to see it.\n`);
  return truncateText(`${fileLines.join("\n")}\n\n${patches.join("")}`, MAX_RESPONSE_LENGTH);
}
