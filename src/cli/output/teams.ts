import type { TeamView } from "../../contract/views/agents.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatTable, indentText } from "./table.ts";
import { formatPage } from "./tasks.ts";

function formatTeam({ name, lead, parallel, members }: TeamView): string {
  const rows = members.map(({ agent, model = null, guidance = null }) => [agent, model, guidance]);
  return `${name}: led by ${lead}, ${parallel} at once\n${indentText(formatTable(rows))}`;
}

export const TEAM_RENDERERS: OutputRenderers = {
  "team.set": formatTeam,
  "team.list": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map(formatTeam)),
      "No teams. Make one with `missionctl team set NAME`.",
    ),
  "team.remove": ({ name }) => `Removed ${name}.`,
};
