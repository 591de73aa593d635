import type { PlannerRun, PlannerView } from "../../contract/views/planner.ts";
import { APPROVAL_MODE_LABELS } from "../../core/task/planning.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatLocalTime, formatPage } from "./tasks.ts";

function formatPlanner(planner: PlannerView): string {
  return formatDetails({
    Planner: planner.project,
    Agent: planner.assignee,
    Approval: APPROVAL_MODE_LABELS[planner.approval],
    "Auto-dispatch": planner.autoDispatch ? "on" : "off",
    Scheduled: planner.next
      ? `every ${planner.interval} minutes, next at ${formatLocalTime(planner.next)}`
      : "off",
    "Left out": planner.skipped && `${formatLocalTime(planner.skipped.at)}: ${planner.skipped.reason}`,
    Running: planner.running,
    Goals: planner.goals,
  });
}

function formatPlannerRun({ task, project, at, state, summary, actions }: PlannerRun): string {
  const rows = actions.map(({ kind, proposed, task, title }) => [
    proposed ? `${kind} (proposed)` : kind,
    task,
    title,
  ]);
  const lines = [summary, formatTable(rows)].filter(Boolean).join("\n") || "Nothing yet.";
  return `${task}  ${project}  ${formatLocalTime(at)}  ${state}\n${indentText(lines)}`;
}

export const PLANNER_RENDERERS: OutputRenderers = {
  "planner.set": formatPlanner,
  "planner.list": (page) =>
    formatPage(page, joinParagraphs(...page.items.map(formatPlanner)), "No projects, and so no planners."),
  "planner.runs": (page) =>
    formatPage(page, joinParagraphs(...page.items.map(formatPlannerRun)), "No planner has run."),
};
