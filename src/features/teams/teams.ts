import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { TeamView } from "../../contract/views/agents.ts";
import { findMostSeniorAgent } from "../../core/agents/agent-profile.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { createUnknownNameError } from "../../core/lifecycle/references.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { NamedDefinition } from "../../storage/definitions/definition-directory.ts";
import { profileFormat } from "../../storage/formats/agent-profile.ts";
import type { TeamFrontmatter, TeamMember } from "../../storage/formats/team-file.ts";
import { countOpenTeamTasks } from "../../storage/index/team-queries.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
}

export function toTeamView({ body, ...team }: NamedDefinition<TeamFrontmatter>): TeamView {
  return { ...team, instructions: body };
}

/** Parses `AGENT[=MODEL] [GUIDANCE]`, such as `writer=haiku Docs and changelogs`. */
function parseMember(input: string | TeamMember): TeamMember {
  if (typeof input !== "string") return input;
  const [, agent = input, model, guidance] = /^@?([^\s=:]+)(?:=(\S+)|:)?\s*(.*)$/.exec(input) ?? [];
  return { agent, ...(guidance && { guidance }), ...(model && { model }) };
}

export function setTeam({ store, agents }: Dependencies, input: ParsedOperationInput<"team.set">): TeamView {
  const { name, parallel, instructions } = input;
  const existingTeam = store.teams.get(name);
  if (!existingTeam && store.teams.isNameTaken(name) && !store.teams.findProblem(name))
    throw new DomainError(
      "refused",
      `There is a team whose name differs from ${name} only in case. Use that name.`,
    );
  const members = input.members?.map(parseMember) ?? existingTeam?.members ?? [];
  const memberProfiles = members.map(({ agent }) => ({
    ...(store.agents.get(agent) ?? profileFormat.defaults),
    name: agents.get(agent).name,
  }));
  const lead = input.lead ?? existingTeam?.lead ?? findMostSeniorAgent(memberProfiles)?.name;
  if (!lead || members.length === 0)
    throw new DomainError("invalid", "A team needs a member. Name each with `--member AGENT`.");
  return toTeamView(store.teams.save(name, { lead: agents.get(lead).name, members, parallel }, instructions));
}

export function removeTeam(store: Store, name: string): void {
  if (!store.teams.get(name) && !store.teams.findProblem(name))
    throw createUnknownNameError("team", name, store.teams.listNames());
  const openTaskCount = countOpenTeamTasks(store, name);
  if (openTaskCount > 0)
    throw new DomainError(
      "refused",
      `${name} is the team of ${pluralize(openTaskCount, "open task")}. Close or change those first.`,
    );
  store.teams.remove(name);
}

export function listAgentTeams(store: Store, agent: string): string[] {
  const includesAgent = ({ lead, members }: TeamFrontmatter) =>
    lead === agent || members.some((member) => member.agent === agent);
  return store.teams
    .list()
    .filter(includesAgent)
    .map(({ name }) => name);
}

export function assertAgentInNoTeam(store: Store, agent: string): void {
  const [team] = listAgentTeams(store, agent);
  if (team) throw new DomainError("refused", `${agent} is in the team ${team}. Change that first.`);
}
