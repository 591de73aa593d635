import { listConnectorSecrets } from "../../agents/connectors.ts";
import { AGENT_PRESETS } from "../../agents/presets/index.ts";
import type { AgentRegistry } from "../../agents/registry.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run } from "../../core/task/task-schemas.ts";
import type { RunSpec } from "../../runner/runner.ts";
import type { Store } from "../../storage/store.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import { resolveEnvironment } from "../projects/projects.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { getEffectivePermission, getEffectiveRestrictions } from "../tasks/task-access.ts";
import { buildWorkspaceSpec } from "../workspaces/workspace-spec.ts";

export interface RunSpecDependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  store: Store;
  agents: AgentRegistry;
}

/** Returns the `RunSpec` for the runner, and the secrets that the spec contains. */
export function buildRunSpec(
  deps: RunSpecDependencies,
  task: Task,
  run: Run,
  token: string,
): { spec: RunSpec; secrets: string[] } {
  const { store, agents } = deps;
  const { settings } = store.config;
  const workspaceSpec = buildWorkspaceSpec(deps.store, task);
  if (!run.agent)
    throw new DomainError(
      "refused",
      "The task has no agent, and none is set up as the default. Choose one, then retry.",
    );
  const { variables, secrets, setup } = resolveEnvironment(store, task);
  const launch = agents.buildLaunchSpec(run.agent, task.id, run.model, run.isRemote);
  // Assume that an unknown agent's cost total restarts on resume: double counting only stops work early, whereas
  // undercounting exceeds a cap.
  const preset = AGENT_PRESETS.get(launch.preset ?? "");
  const isCostCumulative = preset !== undefined && !preset.resetsCostOnResume;
  const isVerifying = run.purpose === "verify";
  const connectors = isVerifying ? [] : agents.listConnectors(run.agent);
  const spec: RunSpec = {
    ...workspaceSpec,
    run: run.id,
    markVariable: deps.runtime.markVariable,
    planning: run.purpose !== "work",
    lastSeen: task.lastSeen,
    needsSetup: task.needsSetup,
    level: getEffectivePermission(deps.store, task),
    launch,
    restrictions: getEffectiveRestrictions(deps, task),
    connectors,
    variables,
    setup,
    resume:
      !isVerifying && task.session?.agent === run.agent
        ? { id: task.session.id, cost: isCostCumulative ? task.session.cost : 0 }
        : null,
    board: isVerifying ? null : { url: `${deps.runtime.url}/mcp`, token },
    startSeconds: settings["timeouts.agentStart"],
    commandSeconds: settings["timeouts.command"],
  };
  return {
    spec,
    secrets: [
      ...secrets,
      ...Object.values(agents.getSecrets(run.agent).read()),
      ...connectors.flatMap(listConnectorSecrets),
      token,
    ],
  };
}
