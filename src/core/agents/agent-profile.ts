/**
 * Agent profile fields other than the launch configuration. This file has no imports, so the browser bundle can include
 * it.
 */

/** Seniority levels in ascending order. */
export const SENIORITY_LEVELS = ["intern", "specialist", "lead"] as const;
type Seniority = (typeof SENIORITY_LEVELS)[number];

export const AGENT_ICONS = [
  ...(["bot", "code", "bug", "flask", "pen", "search"] as const),
  ...(["shield", "compass", "palette", "database", "wrench", "chart"] as const),
] as const;
export type AgentIcon = (typeof AGENT_ICONS)[number];

/** Amber is excluded because it is reserved for items that need the user's attention. */
export const AGENT_COLOURS = ["grey", "blue", "teal", "green", "violet", "pink", "red"] as const;
export type AgentColour = (typeof AGENT_COLOURS)[number];

/** The built-in agent restrictions. In addition, `tool:NAME` forbids every tool whose name contains NAME. */
export const RESTRICTION_LABELS = {
  edit: "change files",
  shell: "run commands",
  web: "use the web",
  push: "push",
  tools: "use other tools",
} as const;
export type Restriction = keyof typeof RESTRICTION_LABELS;

export const RESTRICTION_PATTERN = new RegExp(
  `^(${Object.keys(RESTRICTION_LABELS).join("|")}|tool:[\\w.-]{1,100})$`,
);
export const RESTRICTION_HINT = `A restriction is one of ${Object.keys(RESTRICTION_LABELS).join(", ")}, or tool:NAME.`;

/**
 * Agents prefix tool names with the MCP server name, so a connector name must not start with `board`, the name of the
 * built-in server.
 */
export const CONNECTOR_NAME_PATTERN = /^(?!board)[a-z][a-z\d-]{0,29}$/;
export const CONNECTOR_NAME_HINT =
  "A connector's name has up to 30 small letters, digits and hyphens, and does not begin with `board`.";

export function getHeartbeatIntervalMinutes(seniority: Seniority): number {
  return seniority === "lead" ? 20 : 30;
}

/**
 * Returns the agent with the highest seniority, or the first on a tie. This agent assigns work if no lead is
 * configured.
 */
export function findMostSeniorAgent<Agent extends { seniority: Seniority }>(
  agents: Agent[],
): Agent | undefined {
  const getRank = (agent: Agent) => SENIORITY_LEVELS.indexOf(agent.seniority);
  return agents.toSorted((left, right) => getRank(right) - getRank(left))[0];
}
