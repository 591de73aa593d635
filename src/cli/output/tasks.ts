import type { Page } from "../../contract/pagination/page.ts";
import type { TaskDiff } from "../../contract/views/diffs.ts";
import type { Card, TaskView } from "../../contract/views/tasks.ts";
import { describeDiffStat, describeUsage, VERDICT_LABELS } from "../../core/history/describe-event.ts";
import { formatCriterion } from "../../core/task/criteria.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { SCORE_REQUIRED_MESSAGE } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { colourStatus, colourText } from "./colour.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";

export function formatPage(
  { items, total, next: mergeHint }: Page<unknown>,
  text: string,
  emptyMessage: string,
): string {
  if (total === 0) return emptyMessage;
  return mergeHint === null
    ? text
    : `${text}\n\n${items.length} of ${total} shown. For more, pass --offset ${mergeHint} or a higher --limit.`;
}

type TaskListItem = Pick<Card, "id" | "state" | "priority" | "project" | "agent" | "title"> &
  Partial<Pick<Card, "scripted" | "attention" | "activity" | "verdict">>;

function formatAgentName({ agent, scripted }: TaskListItem): string | null {
  return scripted && agent !== "scripted" ? `${agent} (scripted)` : agent;
}

export function formatLocalTime(time: string): string {
  return new Date(time).toLocaleString("sv");
}

export function formatTaskRemarks({
  activity,
  attention,
  blockedBy,
  hold,
  retry,
  verdict,
  run,
}: Card): string {
  const remarks = [
    run?.stalledSince ? `last sign of life at ${formatLocalTime(run.stalledSince)}` : (attention ?? activity),
    blockedBy > 0 && `waits for ${pluralize(blockedBy, "task")}`,
    hold && hold.reason + (hold.until ? ` until ${formatLocalTime(hold.until)}` : ""),
    retry && `Retry ${retry.count}/${retry.of}`,
    verdict && VERDICT_LABELS[verdict],
  ];
  return remarks.filter(Boolean).join("; ");
}

/**
 * Appends a remark to the title, since a state such as `waiting` or `review` shows neither the reason nor the check
 * results.
 */
function formatTitleWithRemark({ title, state, attention, activity, verdict }: TaskListItem): string {
  const remark = state === "review" ? verdict && VERDICT_LABELS[verdict] : (attention ?? activity);
  return remark ? `${title}  ${colourText("faint", `(${remark})`)}` : title;
}

export function formatCardTable(cards: TaskListItem[]): string {
  const rows = cards.map((card) => [
    card.id,
    card.state,
    card.priority,
    card.project,
    formatAgentName(card),
    formatTitleWithRemark(card),
  ]);
  return formatTable([["ID", "STATE", "PRIORITY", "PROJECT", "AGENT", "TITLE"], ...rows]);
}

function formatAnswerCommand({ id, task, kind }: Ask): string {
  if (kind === "review")
    return `missionctl task diff ${task}, then task accept ${task} or task return ${task} TEXT`;
  if (kind === "failure") return `missionctl task retry ${task}`;
  return `missionctl ask answer ${id} ${{ question: "TEXT", plan: "allow|deny|CHANGES" }[kind as string] ?? "allow|deny"}`;
}

export function formatAsk(ask: Ask, hint = `-> ${formatAnswerCommand(ask)}`): string {
  const edits =
    ask.action?.kind === "edit"
      ? ask.action.edits.map((edit) => `New text of ${edit.path}:\n${indentText(edit.newText)}`)
      : [];
  const lines = [
    ask.text,
    ask.action?.kind === "other" && ask.action.detail,
    ...edits,
    ask.options && `Options: ${ask.options.join(" | ")}`,
    ask.detail,
    ask.opens && `Allowing opens ${ask.opens.join(", ")} for this task.`,
    hint,
  ];
  return `${colourText(ask.kind === "review" ? "violet" : "amber", `${ask.id} (${ask.kind})`)}\n${indentText(lines.filter(Boolean).join("\n"))}`;
}

export function formatTaskList(page: Page<TaskListItem>): string {
  return formatPage(page, formatCardTable(page.items), "No tasks. Add one with `missionctl task add TEXT`.");
}

function formatFailedChecks({ results }: TaskView): string[] {
  return results
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `This check failed: ${command}\n${indentText(output)}`);
}

/** Formats a review ask with the task's diff statistics, verdict and usage, and the commands that currently apply. */
function formatReviewAsk(task: TaskView, ask: Ask): string {
  const { id, unmet } = task;
  const statistics = [
    task.stat && describeDiffStat(task.stat),
    task.verdict && VERDICT_LABELS[task.verdict],
    task.usage && describeUsage(task.usage),
  ];
  const blockers = unmet.filter((item) => item !== SCORE_REQUIRED_MESSAGE);
  const score = unmet.includes(SCORE_REQUIRED_MESSAGE) ? " --score objective=1..5" : "";
  const accept = task.merged === false ? `task merge ${id} --accept${score}` : `task accept ${id}${score}`;
  const lines = [
    statistics.filter(Boolean).join("; "),
    blockers.length > 0 && `It cannot be accepted yet: ${blockers.join("; ")}.`,
    `-> missionctl task diff ${id}, then ${blockers.length > 0 ? "" : `${accept} or `}task return ${id} TEXT`,
  ];
  return formatAsk(ask, lines.filter(Boolean).join("\n"));
}

function formatTaskAsks(task: TaskView): string[] {
  return task.asks.map((ask) => (ask.kind === "review" ? formatReviewAsk(task, ask) : formatAsk(ask)));
}

/** Formats the output of a command that changed `task`. */
export function formatTaskSummary(task: TaskView): string {
  const queueRemarks = task.status === "queued" && task.state !== "queued" && formatTaskRemarks(task);
  const mergeHint =
    task.status === "done" &&
    task.merged === false &&
    `Its work is on ${task.branch}. To merge it: missionctl task merge ${task.id}`;
  return joinParagraphs(
    `${task.id}  ${colourStatus(task.state)}  ${task.title}${queueRemarks ? `  ${colourText("faint", `(${queueRemarks})`)}` : ""}`,
    mergeHint,
    ...formatTaskAsks(task),
  );
}

export function formatTaskDetails(task: TaskView): string {
  const detailsText = formatDetails({
    State: [colourStatus(task.state), formatTaskRemarks(task)].filter(Boolean).join(": "),
    Project: task.project,
    Agent: formatAgentName(task) ?? (task.assignee && `${task.assignee} (default)`),
    Permission: [
      task.level,
      task.level !== task.permission && `its agent's ceiling, although it is set to ${task.permission}`,
      task.confined === false && "not confined",
    ]
      .filter(Boolean)
      .join("; "),
    Priority: task.priority,
    Labels: task.labels.join(", "),
    Needs: task.links.map(({ id, state }) => `${id} (${state})`).join(", "),
    Due: task.due,
    Branch: task.branch,
    Merged: task.merged !== null && (task.merged ? "yes" : "no"),
    "Conflicts with": task.conflictsWith.join(", "),
    Worktree: task.worktree,
    Changes: task.stat && describeDiffStat(task.stat),
    Used: task.usage && describeUsage(task.usage),
    Attached: task.attachments.map(({ name }) => name).join(", "),
    File: task.file,
  });
  const criteria = task.criteria.map((criterion) => formatCriterion({ ...criterion, ticked: criterion.met }));
  return joinParagraphs(
    colourText("bold", `${task.id}  ${task.title}`),
    detailsText,
    task.prompt !== task.title && task.prompt,
    criteria.length > 0 && `Done when:\n${indentText(criteria.join("\n"))}`,
    ...(task.status === "review" ? formatFailedChecks(task) : []),
    task.summary && task.mode !== "plan" && `Summary:\n${indentText(task.summary)}`,
    ...formatTaskAsks(task),
  );
}

export function formatDiff({ files }: TaskDiff): string {
  const patches = files.map(
    (file) => file.patch ?? `${file.path} is too large to show with the rest. Pass --path to see it.\n`,
  );
  const getLineColour = (line: string) =>
    /^(?:\+\+\+ |--- |diff |index |@@)/.test(line) ? "faint" : line[0] === "+" ? "green" : "red";
  const text = patches.join("").replace(/\n$/, "");
  return (
    text.replace(/^(?:[+-]|diff |index |@@)[^\r\n]*/gm, (line) => colourText(getLineColour(line), line)) ||
    "No changes."
  );
}
