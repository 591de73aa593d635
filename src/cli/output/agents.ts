import type { AgentView } from "../../contract/views/agents.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatRemovedMessage, formatTable, indentText } from "./table.ts";

const HEALTH_LABELS: Record<AgentView["health"], string> = {
  ready: "ready",
  missing: "not installed",
  installing: "installing",
  unconfigured: "needs set-up",
};

function formatAgent(agent: AgentView): string {
  const { name, health, version, access, model, detail } = agent;
  return formatDetails({
    Agent: agent.scripted ? `${name} (scripted)` : name,
    Health: HEALTH_LABELS[health],
    Version: version,
    Ceiling: access,
    Model: model,
    Note: detail,
  });
}

export const AGENT_RENDERERS: OutputRenderers = {
  "agent.add": formatAgent,
  "agent.install": formatAgent,
  "agent.setup": formatAgent,
  "agent.remove": formatRemovedMessage,
  "agent.list": ({ items }) =>
    formatTable([
      ["NAME", "HEALTH", "VERSION", "CEILING", "NOTE"],
      ...items.map((agent) => [
        agent.name,
        HEALTH_LABELS[agent.health],
        agent.version,
        agent.access,
        [agent.isDefault && "The default.", agent.scripted && "Scripted.", agent.detail]
          .filter(Boolean)
          .join(" "),
      ]),
    ]),
  "agent.test": ({ message, models }) =>
    joinParagraphs(
      message,
      models.length > 0 && `Models:\n${indentText(formatTable(models.map(({ id, name }) => [id, name])))}`,
    ),
};
