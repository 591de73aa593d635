import type { FleetPlan } from "../../contract/operations/fleets.ts";
import { describeAdvice } from "../../core/history/describe-event.ts";
import { describeAssignments } from "../../core/missions/fleet-plan.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatTable, indentText } from "./table.ts";
import { formatCardTable, formatPage } from "./tasks.ts";

function formatFleetPlan({ rows, operations, warnings }: FleetPlan): string {
  const formatAssignment = (id: string | null) =>
    id ? `${id} ${operations.find((operation) => operation.id === id)?.title ?? ""}` : "floater";
  return joinParagraphs(
    `${pluralize(rows.length, "terminal")}, ${pluralize(operations.length, "operation")}`,
    formatTable([
      ["#", "AGENT", "HOLDS"],
      ...rows.map((row, index) => [
        String(index + 1),
        row.agent,
        row.isCommander ? "* commander" : formatAssignment(row.operation),
      ]),
    ]),
    describeAssignments(rows, operations),
    warnings.join("\n"),
  );
}

export const FLEET_RENDERERS: OutputRenderers = {
  "mission.plan": (plan) => joinParagraphs(plan.isLive && "This fleet is at work.", formatFleetPlan(plan)),
  "mission.dispatch": ({ plan }) =>
    joinParagraphs(
      plan.isLive ? `${plan.mission} has a fleet already.` : `Dispatched ${plan.mission}.`,
      formatFleetPlan(plan),
      `\`missionctl mission show ${plan.mission}\` follows it. It comes to Review when its commander delivers.`,
    ),
  "mission.digests": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map(({ text }) => text.trim())),
      "No digest yet. One is written when a fleet comes to rest.",
    ),
  "task.children": (page) => formatPage(page, formatCardTable(page.items), "It has no child tasks."),
  "task.advise": ({ id }) => `Advisors are convening. \`missionctl task advice ${id}\` shows their debate.`,
  "task.advice": ({ advice, statements, error }) =>
    joinParagraphs(
      ...statements.map(
        ({ viewpoint, agent, round, text, vote }) =>
          `${viewpoint} (${agent})${round === 2 ? ", in reply" : ""}: ${vote ?? "no verdict"}\n${indentText(text)}`,
      ),
      advice
        ? `${describeAdvice(advice)}.`
        : "No advisors were asked. `missionctl task advise ID` convenes them.",
      error,
    ),
  "terminal.open": ({ id, folder, isTakenOver }) =>
    `${isTakenOver ? "Its agent is paused. " : ""}Work in ${folder}, then hand it back with \`missionctl terminal close ${id}\`.`,
  "terminal.list": (page) =>
    formatPage(
      page,
      formatTable(
        page.items.map(({ id, folder, isTakenOver }) => [id, isTakenOver ? "taken over" : "open", folder]),
      ),
      "No terminal is open.",
    ),
  "terminal.ticket": ({ path }) => path,
};
