/** Renderers for schedules, spend and server status. */

import type { OperationOutput } from "../../contract/index.ts";
import type { FiringView, ScheduleView } from "../../contract/views/schedules.ts";
import type { ServerStatus } from "../../contract/views/server.ts";
import { describeSpend, describeUsage, STATUS_SECTION_LABELS } from "../../core/history/describe-event.ts";
import { STATUS_SECTIONS } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatLocalTime, formatPage, formatTaskRemarks } from "./tasks.ts";

export function formatServerStatus({
  url,
  pid,
  version,
  home,
  running,
  queued,
  asks,
  problems,
  hold,
  limits,
  today,
}: ServerStatus): string {
  return formatDetails({
    Server: `${url} (pid ${pid}, version ${version})`,
    Home: home,
    Work: `${running} running, ${queued} queued, ${pluralize(asks, "open ask")}`,
    Today: describeSpend(today),
    Held: hold?.reason,
    Limits: limits.map(({ agent, until }) => `${agent} until ${formatLocalTime(until)}`).join(", "),
    Problems: problems > 0 && `${problems}; \`missionctl doctor\` lists them`,
  });
}

function formatFiring({ at, outcome, task, state, count, detail }: FiringView): string {
  const fields = [
    formatLocalTime(at),
    outcome,
    count && pluralize(count, "firing"),
    task,
    state && `(${state})`,
  ];
  return fields.filter(Boolean).join("  ") + (detail ? `\n${indentText(detail)}` : "");
}

/** Formats `time` in the schedule's time zone `tz`, or in the local zone if `tz` is null. */
function formatTimeInZone(time: string, tz: string | null): string {
  return new Date(time).toLocaleString("sv", { timeZone: tz ?? undefined });
}

function formatSchedule(schedule: ScheduleView): string {
  const { name, enabled, next, tz, run, mission, last } = schedule;
  return formatDetails({
    Schedule: enabled ? name : `${name} (disabled)`,
    When: schedule.words,
    Next:
      next.length > 0 &&
      next
        .slice(0, 3)
        .map((time) => formatTimeInZone(time, tz))
        .join(", ") + (tz ? ` (${tz})` : ""),
    Title: !run && !mission && schedule.title,
    [mission ? "Dispatches" : run ? "Runs" : "Brief"]: mission ?? run ?? schedule.prompt.slice(0, 200),
    Project: schedule.project,
    Agent: schedule.agent,
    Last: last && formatFiring({ ...last, detail: undefined }),
    File: schedule.file,
  });
}

function toScheduleRow({ name, words, next: [next], tz, last }: ScheduleView) {
  const outcome = last && (last.task ? `${last.task} (${last.state ?? "deleted"})` : last.outcome);
  return [name, words, next ? formatTimeInZone(next, tz) : "disabled", outcome];
}

function toRunRow({
  id,
  agent,
  purpose,
  startedAt,
  outcome,
  usage,
}: OperationOutput<"task.runs">["items"][number]) {
  return [
    id.slice(id.lastIndexOf("-") + 1),
    agent,
    purpose,
    formatLocalTime(startedAt),
    outcome ?? "live",
    usage && describeUsage(usage),
  ];
}

function formatStatusSections(lens: OperationOutput<"board.status">): string {
  const sections = STATUS_SECTIONS.map((section) => {
    const { items, total, schedules } = lens[section];
    const tasks = items.map((task) => [
      task.id,
      task.state,
      task.title,
      [formatTaskRemarks(task), task.behind && `behind ${task.behind}`].filter(Boolean).join("; "),
    ]);
    const rows = [
      ...tasks,
      ...schedules.map(({ name, words, next }) => [
        name,
        "schedule",
        words,
        next[0] ? `next at ${formatLocalTime(next[0])}` : "",
      ]),
    ];
    return (
      rows.length > 0 &&
      `${STATUS_SECTION_LABELS[section]} (${total + schedules.length})\n${indentText(formatTable(rows))}`
    );
  });
  return joinParagraphs(...sections) || "Nothing yet. Add a task or a schedule.";
}

export const SCHEDULE_RENDERERS = {
  pause: ({ queued }: ServerStatus) =>
    `Everything is paused, with ${pluralize(queued, "task")} queued. \`missionctl resume\` goes on.`,
  resume: ({ hold }: ServerStatus) =>
    hold ? `Resumed, but work is still held: ${hold.reason}.` : "Resumed.",
  spend: ({ items }: OperationOutput<"spend">) =>
    formatTable(
      items.flatMap((day) => [
        [day.day, describeSpend(day)],
        ...day.agents.map((agent) => [`  ${agent.agent}`, describeSpend(agent)]),
      ]),
    ) || "Nothing spent yet.",
  "task.runs": ({ items }: OperationOutput<"task.runs">) =>
    items.length > 0
      ? formatTable([["RUN", "AGENT", "PURPOSE", "STARTED", "OUTCOME", "USED"], ...items.map(toRunRow)])
      : "No runs yet.",
  "board.status": formatStatusSections,
  "schedule.add": formatSchedule,
  "schedule.edit": formatSchedule,
  "schedule.enable": formatSchedule,
  "schedule.disable": formatSchedule,
  "schedule.run": ({ name, last }: ScheduleView) =>
    last?.task
      ? `Started ${last.task}.`
      : `Started its command. \`missionctl schedule history ${name}\` shows how it ends.`,
  "schedule.show": (schedule: OperationOutput<"schedule.show">) =>
    joinParagraphs(formatSchedule(schedule), schedule.firings.map(formatFiring).join("\n")),
  "schedule.list": (page: OperationOutput<"schedule.list">) =>
    formatPage(
      page,
      page.items.length > 0
        ? formatTable([["NAME", "WHEN", "NEXT", "LAST"], ...page.items.map(toScheduleRow)])
        : "",
      "No schedules.",
    ),
  "schedule.history": (page: OperationOutput<"schedule.history">) =>
    formatPage(page, page.items.map(formatFiring).join("\n"), "It has not fired yet."),
  "schedule.preview": ({ words, next }: OperationOutput<"schedule.preview">) =>
    [words, ...next.map(formatLocalTime)].join("\n"),
};
