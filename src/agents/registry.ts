import { join } from "node:path";
import type { AgentView } from "../contract/views/agents.ts";
import type { EventBus, Topic } from "../core/async/event-bus.ts";
import { DomainError, getErrorMessage } from "../core/errors/domain-error.ts";
import { createUnknownNameError } from "../core/lifecycle/references.ts";
import type { EnvironmentVariables } from "../sandbox/environment.ts";
import { findOnPath } from "../sandbox/environment.ts";
import { SecretStore } from "../storage/credentials/secrets.ts";
import { agentFormat } from "../storage/formats/definitions.ts";
import type { Store } from "../storage/store.ts";
import { resolveAgentCommand } from "./agent-command.ts";
import type { AgentConnector } from "./connectors.ts";
import { installPackage } from "./installation.ts";
import type { AgentPreset } from "./preset.ts";
import { AGENT_PRESETS } from "./presets/index.ts";

/** Serializable parameters for starting an agent. */
export interface AgentLaunchSpec {
  name: string;
  preset: string | null;
  command: string[];
  model: string | null;
  variables: EnvironmentVariables;
  stateFolder: string;
}

/** Returns the command that starts `program`, which is bundled with Mission Control. */
export type BundledCommandResolver = (program: NonNullable<AgentPreset["program"]> | "cli") => string[];

const CACHE_TTL_MS = 2000;

/** The available agents: the presets and the files in `agents/`. */
export class AgentRegistry {
  /** Published when the result of `list()` may have changed. */
  readonly changes: Topic;
  private readonly store: Store;
  private readonly getBundledCommand: BundledCommandResolver;
  private readonly pendingInstalls = new Map<string, { progress: string; done: Promise<void> }>();
  private readonly installErrors = new Map<string, string>();
  private cache: { at: number; views: AgentView[] } | null = null;

  constructor(store: Store, bus: EventBus, getBundledCommand: BundledCommandResolver) {
    this.changes = bus.createTopic();
    for (const files of [store.agents, store.config]) files.changes.subscribe(() => this.invalidateCache());
    this.store = store;
    this.getBundledCommand = getBundledCommand;
  }

  listNames(): string[] {
    const presets = [...AGENT_PRESETS.keys()].filter((name) => name !== "scripted");
    return [
      ...new Set([...this.store.agents.listNames().filter((name) => !presets.includes(name)), ...presets]),
    ];
  }

  isScripted(name: string | null): boolean {
    return name !== null && (this.store.agents.get(name)?.preset ?? name) === "scripted";
  }

  /** Caches the result for `CACHE_TTL_MS`, since locating programs reads the disk. */
  list(): AgentView[] {
    if (this.cache && performance.now() - this.cache.at < CACHE_TTL_MS) return this.cache.views;
    const views = this.listNames().map((name) => this.buildView(name));
    const configuredDefault = this.store.config.settings["defaults.agent"];
    const defaultView =
      views.find((view) => view.name === configuredDefault) ?? views.find((view) => view.health === "ready");
    if (defaultView) defaultView.isDefault = true;
    this.cache = { at: performance.now(), views };
    return views;
  }

  get(name: string): AgentView {
    const view = this.list().find((agent) => agent.name === name);
    if (!view) throw createUnknownNameError("agent", name, this.listNames());
    return view;
  }

  getDefaultName(): string | null {
    return this.list().find((agent) => agent.isDefault)?.name ?? null;
  }

  invalidateCache(): void {
    this.cache = null;
    this.changes.publish();
  }

  /** Returns the secrets of the agent `name`, or of its `connector` if given. */
  getSecrets(name: string, connector?: string): SecretStore {
    return new SecretStore(this.store.home, "agents", connector ? `${name}@${connector}` : name);
  }

  listConnectors(name: string): AgentConnector[] {
    return (this.store.agents.get(name)?.connectors ?? []).map((connector) => ({
      ...connector,
      secrets: this.getSecrets(name, connector.name).read(),
    }));
  }

  /**
   * Returns the agent state directory of `task`. Each task has its own, so that no task can read another's
   * conversations.
   */
  getStateDirectory(task: string): string {
    return this.store.home.resolvePath("state", "agents", task);
  }

  /** If `isRemote`, the command is left unresolved, and the worker locates the program. */
  buildLaunchSpec(
    name: string,
    task = "trial",
    requestedModel: string | null = null,
    isRemote = false,
  ): AgentLaunchSpec {
    if (this.get(name).health !== "ready") this.cache = null;
    const { health, detail, preset, command, model: agentModel, provider, url } = this.get(name);
    const model = requestedModel ?? agentModel;
    const isBroken =
      health === "unconfigured" || (!this.store.agents.get(name) && this.store.agents.findProblem(name));
    if (isRemote ? isBroken : health !== "ready")
      throw new DomainError("refused", `${name} cannot start. ${detail}`);
    const settings = {
      MISSIONCTL_AGENT_PROVIDER: provider,
      MISSIONCTL_AGENT_MODEL: model,
      MISSIONCTL_AGENT_URL: url,
    };
    const builtinVariables =
      preset === "builtin" ? Object.entries(settings).filter(([, value]) => value !== null) : [];
    return {
      name,
      preset,
      command: isRemote ? (this.store.agents.get(name)?.command ?? []) : command,
      model: preset === "builtin" ? null : model,
      variables: {
        ...(Object.fromEntries(builtinVariables) as EnvironmentVariables),
        ...this.getSecrets(name).read(),
      },
      stateFolder: join(this.getStateDirectory(task), name),
    };
  }

  install(name: string): Promise<void> {
    const preset = this.get(name).preset ?? "";
    const presetPackage = AGENT_PRESETS.get(preset)?.package;
    if (!presetPackage)
      throw new DomainError("refused", `${name} has no package to install. Only presets do.`);
    const pendingInstall = this.pendingInstalls.get(preset);
    if (pendingInstall) return pendingInstall.done;
    const entry = { progress: "Starting", done: Promise.resolve() };
    this.pendingInstalls.set(preset, entry);
    this.installErrors.delete(preset);
    let notifiedAt = -Infinity;
    entry.done = installPackage(
      presetPackage,
      this.store.home.resolvePath("adapters", preset),
      (progress) => {
        entry.progress = progress;
        if (performance.now() - notifiedAt < 200) return;
        notifiedAt = performance.now();
        this.invalidateCache();
      },
    )
      .catch((error) => {
        this.installErrors.set(preset, getErrorMessage(error));
        throw error;
      })
      .finally(() => {
        this.pendingInstalls.delete(preset);
        this.invalidateCache();
      });
    return entry.done;
  }

  private buildView(name: string): AgentView {
    const file = this.store.agents.get(name);
    const {
      file: path,
      body,
      connectors,
      ...frontMatter
    } = file ?? { ...agentFormat.defaults, file: null, body: "" };
    const presetName = frontMatter.preset ?? (AGENT_PRESETS.has(name) ? name : null);
    const preset = AGENT_PRESETS.get(presetName ?? "");
    const view: AgentView = {
      ...frontMatter,
      name,
      preset: presetName,
      ...{
        connectors: connectors.map((connector) => ({
          ...connector,
          secrets: this.getSecrets(name, connector.name).listNames(),
        })),
      },
      title: preset && presetName === name ? preset.title : name,
      health: "ready",
      detail: null,
      installable: false,
      version: null,
      instructions: body,
      scripted: presetName === "scripted",
      isDefault: false,
      file: path,
    };
    // The agent's permission ceiling is in the unparsable file, so the agent cannot run.
    const problem = file ? null : this.store.agents.findProblem(name);
    if (problem)
      return {
        ...view,
        access: "ask",
        health: "missing",
        detail: `Mend line ${problem.line} of ${problem.file}: ${problem.message}`,
      };
    return { ...view, ...this.resolveProgramStatus(view, preset) };
  }

  private resolveProgramStatus(view: AgentView, preset: AgentPreset | undefined): Partial<AgentView> {
    const [program] = view.command;
    const presetName = view.preset ?? "";
    const resolvedCommand = resolveAgentCommand(
      view.preset,
      view.command,
      this.getBundledCommand,
      this.store.home,
    );
    if (preset?.program) {
      const command = resolvedCommand?.command;
      if (presetName !== "builtin" || (view.provider && view.model)) return { command };
      const detail = `Choose its provider and model: \`missionctl agent setup ${view.name} --provider P --model M\`.`;
      return { command, health: "unconfigured", detail };
    }
    if (program || !preset?.package) {
      if (resolvedCommand) return {};
      const cause = program
        ? `The command ${program} was not found. Install it, or mend`
        : "It has no command. Add one to";
      return { health: "missing", detail: `${cause} ${view.file}.` };
    }
    const pendingInstall = this.pendingInstalls.get(presetName);
    if (pendingInstall) return { health: "installing", detail: pendingInstall.progress };

    if (resolvedCommand)
      return { ...resolvedCommand, installable: resolvedCommand.version !== preset.package.version };
    const isAdapter = preset.package.bin !== presetName && findOnPath(presetName);
    const cause = isAdapter ? `${preset.title} is installed, but its adapter is not` : "It is not installed";
    const detail =
      this.installErrors.get(presetName) ?? `${cause}. Run \`missionctl agent install ${view.name}\`.`;
    return { health: "missing", installable: true, detail };
  }
}
