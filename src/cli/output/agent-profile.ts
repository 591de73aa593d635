import type { OperationOutput } from "../../contract/index.ts";
import type { AgentView } from "../../contract/views/agents.ts";
import { describeSpend } from "../../core/history/describe-event.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { formatHeartbeatInterval } from "./heartbeats.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatSection, toCardRow } from "./sections.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatLocalTime } from "./tasks.ts";

function formatConnectors({ name, connectors }: AgentView): string {
  const rows = connectors.map((connector) => [
    connector.name,
    connector.url ?? connector.command?.join(" ") ?? "",
    connector.secrets.length > 0 ? `secrets: ${connector.secrets.join(", ")}` : "",
  ]);
  return rows.length > 0 ? `Connectors\n${indentText(formatTable(rows))}` : `${name} has no connectors.`;
}

function formatChecklist({ name, checklist, heartbeat }: AgentView): string {
  const rows = checklist.map(({ text, every, project = null }, index) => [
    index + 1,
    `every ${every}`,
    project,
    text,
  ]);
  if (rows.length === 0) return `The checklist of ${name} is empty.`;
  const heartbeatHint = `Its heartbeat is off. Turn it on with \`missionctl agent setup ${name} --heartbeat\`.`;
  return joinParagraphs(`Checklist\n${indentText(formatTable(rows))}`, !heartbeat && heartbeatHint);
}

function formatAgentDetails(agent: OperationOutput<"agent.show">): string {
  const { checkIn, lastOutput, limit, score } = agent;
  return joinParagraphs(
    formatDetails({
      Agent: agent.name,
      Purpose: agent.purpose,
      Seniority: agent.seniority,
      Health: limit ? `at a usage limit until ${formatLocalTime(limit.until)}` : agent.health,
      Note: agent.detail,
      Model: agent.model,
      Ceiling: agent.access,
      "May not": agent.restrictions.join(", "),
      Runs: agent.place,
      Teams: agent.teams.join(", "),
      Done: agent.done,
      Score: score !== null && `${score.toFixed(1)} over ${pluralize(agent.scored, "task")}`,
      Today: describeSpend(agent.today),
      "7 days": describeSpend(agent.week),
      Heartbeat: formatHeartbeatInterval(checkIn),
      "Last pulse": checkIn.last && `${checkIn.last.outcome}: ${checkIn.last.reason}`,
    }),
    formatSection("Doing", agent.doing, toCardRow),
    formatSection("Waiting", agent.waiting, toCardRow),
    lastOutput && `Last output, on ${lastOutput.task}\n${indentText(lastOutput.summary)}`,
    agent.connectors.length > 0 && formatConnectors(agent),
    agent.checklist.length > 0 && formatChecklist(agent),
  );
}

export const AGENT_PROFILE_RENDERERS: OutputRenderers = {
  "agent.show": formatAgentDetails,
  "connector.set": formatConnectors,
  "connector.remove": formatConnectors,
  "checklist.add": formatChecklist,
  "checklist.remove": formatChecklist,
};
