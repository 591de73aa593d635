import { AGENT_PRESETS } from "../../agents/presets/index.ts";
import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { parseInterval } from "../../core/schedules/cadence.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { type AgentFrontmatter, agentFormat } from "../../storage/formats/definitions.ts";
import type { Store } from "../../storage/store.ts";
import { assertNotInUse } from "../projects/definition-guards.ts";
import { assertAgentInNoTeam } from "../teams/teams.ts";

const API_KEY_VARIABLE = "MISSIONCTL_AGENT_KEY";

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
}

/** Changes agent files and their secrets. */
export class AgentEditor {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  addAgent({ name, command, access, preset }: ParsedOperationInput<"agent.add">) {
    const { agents } = this.deps.store;

    if (name === USER_ASSIGNEE || AGENT_PRESETS.get(name)?.program)
      throw new DomainError("invalid", `The name ${name} is reserved. Choose another.`);
    if (agents.isNameTaken(name))
      throw new DomainError(
        "refused",
        `There is an agent named ${name} already. Choose another name, or remove it first.`,
      );
    if (preset && !AGENT_PRESETS.has(preset))
      throw new DomainError(
        "invalid",
        `There is no preset ${preset}. The presets are ${[...AGENT_PRESETS.keys()].join(", ")}.`,
      );
    if (!preset && command.length === 0)
      throw new DomainError("invalid", "The command is missing. Put it after `--`, or name a preset.");
    agents.save(name, { command, access, preset });
    return this.deps.agents.get(name);
  }

  configureAgent({ name, instructions, key, ...changes }: ParsedOperationInput<"agent.setup">) {
    const agent = this.deps.agents.get(name);
    if (agent.preset !== "builtin" && (changes.provider || changes.url || key)) {
      throw new DomainError(
        "invalid",
        `Only the built-in agent takes a provider, URL or key. ${name} signs in by itself.`,
      );
    }
    if (changes.fallback) this.deps.agents.get(changes.fallback);
    const { provider = agent.provider, url = agent.url } = changes;
    if (provider === "compatible" && !url)
      throw new DomainError(
        "invalid",
        "An OpenAI-compatible provider needs its URL, such as http://localhost:11434/v1.",
      );
    // Clear the stored key when the provider or URL changes, so that a key is sent only to the endpoint that it was
    // configured for.
    const hasEndpointChanged = provider !== agent.provider || url !== agent.url;
    if (key !== undefined || hasEndpointChanged)
      this.deps.agents.getSecrets(name).set(API_KEY_VARIABLE, key ?? null);
    this.deps.store.agents.save(name, changes, instructions);
    this.deps.feed.invalidateQueries("agent.show", "heartbeat.list", "planner.list");
    return this.deps.agents.get(name);
  }

  removeAgent({ name }: ParsedOperationInput<"agent.remove">) {
    if (!this.deps.agents.get(name).file)
      throw new DomainError(
        "refused",
        `${name} is a preset with no settings of its own, so there is nothing to remove.`,
      );
    if (!AGENT_PRESETS.has(name)) {
      assertNotInUse(this.deps.store, "agent", name);
      assertAgentInNoTeam(this.deps.store, name);
    }
    for (const connector of this.deps.agents.listConnectors(name))
      this.deps.agents.getSecrets(name, connector.name).clear();
    this.deps.agents.getSecrets(name).clear();
    this.deps.store.agents.remove(name);
    return { name };
  }

  setConnector({ agent, name, url, command, secrets = {} }: ParsedOperationInput<"connector.set">) {
    const { connectors } = this.getConfig(agent);
    const existingConnector = connectors.find((connector) => connector.name === name);
    const connector = url ? { name, url } : command?.length ? { name, command } : existingConnector;
    if (!connector || (url && command?.length))
      throw new DomainError("invalid", "A connector needs either a URL or a command, and not both.");
    const connectorSecrets = this.deps.agents.getSecrets(agent, name);
    // Clear the stored secrets when the connector changes, so that a secret is sent only to the endpoint that it was
    // configured for.
    if (JSON.stringify(connector) !== JSON.stringify(existingConnector)) connectorSecrets.clear();
    for (const [key, value] of Object.entries(secrets)) connectorSecrets.set(key, value);
    return this.saveConfig(agent, {
      connectors: existingConnector
        ? connectors.with(connectors.indexOf(existingConnector), connector)
        : [...connectors, connector],
    });
  }

  removeConnector({ agent, name }: ParsedOperationInput<"connector.remove">) {
    const { connectors } = this.getConfig(agent);
    if (!connectors.some((connector) => connector.name === name))
      throw new DomainError(
        "not_found",
        `${agent} has no connector named ${name}. \`missionctl agent show ${agent}\` lists them.`,
      );
    this.deps.agents.getSecrets(agent, name).clear();
    return this.saveConfig(agent, {
      connectors: connectors.filter((connector) => connector.name !== name),
    });
  }

  addChecklistItem({ agent, ...item }: ParsedOperationInput<"checklist.add">) {
    const { checklist } = this.getConfig(agent);
    parseInterval(item.every);
    if (item.project) resolveProject(this.deps.store, item.project);
    if (checklist.some(({ text, project }) => text === item.text && project === item.project))
      throw new DomainError(
        "refused",
        `That is on the checklist of ${agent} already. Remove it first to change it.`,
      );
    return this.saveConfig(agent, { checklist: [...checklist, item] });
  }

  removeChecklistItem({ agent, number }: ParsedOperationInput<"checklist.remove">) {
    const { checklist } = this.getConfig(agent);
    if (number > checklist.length)
      throw new DomainError(
        "not_found",
        `The checklist of ${agent} has no item ${number}. \`missionctl agent show ${agent}\` lists them.`,
      );
    return this.saveConfig(agent, { checklist: checklist.toSpliced(number - 1, 1) });
  }

  private getConfig(name: string): AgentFrontmatter {
    return this.deps.store.agents.get(this.deps.agents.get(name).name) ?? agentFormat.defaults;
  }

  private saveConfig(name: string, changes: Partial<AgentFrontmatter>) {
    const { store, agents } = this.deps;
    store.agents.save(name, changes);
    agents.invalidateCache();
    return agents.get(name);
  }
}
