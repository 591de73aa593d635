/** Selects the machine for a task's next run. */
import { AGENT_PRESETS } from "../../agents/presets/index.ts";
import type { AgentRegistry } from "../../agents/registry.ts";
import type { Hold } from "../../contract/views/admission.ts";
import { getNextRun } from "../../core/lifecycle/runs.ts";
import type { Task } from "../../core/task/task.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { RunTarget } from "../../engine/hooks/remote-executor.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { formatAgentLabel, formatWorkerLabel } from "../../runner/remote/shared.ts";
import type { Store } from "../../storage/store.ts";
import type { WorkerConnection } from "./worker-connection.ts";

export interface PlacementDependencies {
  store: Store;
  agents: AgentRegistry;
  admission: AdmissionControl;
  tasks: TaskService;
}

export class RunPlacement {
  private readonly deps: PlacementDependencies;
  private readonly connection: WorkerConnection;

  constructor(deps: PlacementDependencies, connection: WorkerConnection) {
    this.deps = deps;
    this.connection = connection;
  }

  /** Returns the target for the task's next run, or null if no suitable slot is free. */
  selectTarget(task: Task, hasLocalSlot: boolean): RunTarget | null {
    const { agents } = this.deps;
    if (task.run) return task.run.isRemote ? [] : hasLocalSlot ? "here" : null;
    const { agent, requiredLabels, allLabels } = this.resolveRequirements(task);
    const pool = task.newBranch ? this.connection.pool : null;
    if (!pool) return requiredLabels.length === 0 && hasLocalSlot ? "here" : null;
    // Prefer the last worker, which has the task's worktree and the agent's session.
    const lastWorkerLabels = task.worker && [...allLabels, formatWorkerLabel(task.worker)];
    if (lastWorkerLabels && pool.countFreeSlots(lastWorkerLabels) > 0) return lastWorkerLabels;
    const isInstalled = () => agents.list().some(({ name, health }) => name === agent && health === "ready");
    // If no machine has the agent, run locally so that the run fails with installation instructions.
    if (
      hasLocalSlot &&
      requiredLabels.length === 0 &&
      (isInstalled() || pool.registry.listEligibleWorkers(allLabels).length === 0)
    )
      return "here";
    return pool.countFreeSlots(allLabels) > 0 ? allLabels : null;
  }

  /** Returns a hold if no available machine can run `task` or its remote terminal is open, otherwise null. */
  getPlacementHold(task: Task): Hold | null {
    if (task.run) return null;
    const { pool } = this.connection;
    const { settings } = this.deps.store.config;
    const createWorkerHold = (reason: string): Hold => ({ kind: "worker", reason, until: null });
    // A run started now would not include the user's changes in the remote terminal.
    if (pool?.getLeases().has(`${task.id}.terminal`))
      return createWorkerHold(`Its terminal on ${task.worker} is open`);
    const { requiredLabels, allLabels } = this.resolveRequirements(task);
    const hasNoLocalSlots = settings["limits.running"] === 0 && Boolean(settings["workers.nats"]);
    if (requiredLabels.length === 0 && !hasNoLocalSlots) return null;
    if (!task.newBranch) return createWorkerHold("Only a task with a branch of its own can run on a worker");
    if (pool?.registry.listEligibleWorkers(allLabels).length) return null;
    return createWorkerHold(
      allLabels.length > 0 ? `No worker has ${allLabels.join(" and ")}` : "No worker is ready",
    );
  }

  /** Returns the first of `idleRuns` whose worker could run `task`. */
  findEvictableRun<IdleRun extends { run: string }>(task: Task, idleRuns: IdleRun[]): IdleRun | undefined {
    const { allLabels } = this.resolveRequirements(task);
    return idleRuns.find(({ run }) => task.newBranch && this.connection.pool?.wouldFreeSlot(run, allLabels));
  }

  /** Returns the labels required by the task, its project and, if given, `agent`. */
  listRequiredLabels(task: Task, agent: string | null = null): string[] {
    const { projects, agents } = this.deps.store;
    const owners = [task, projects.get(task.project), agents.get(agent)];
    return [...new Set(owners.flatMap((owner) => owner?.requires ?? []))];
  }

  private resolveRequirements(task: Task) {
    const { store, tasks, admission } = this.deps;
    const decisionContext = tasks.getDecisionContext(task);
    const assignedAgent = getNextRun(task, decisionContext).agent || (decisionContext.defaultAgent ?? "");
    const agent =
      (store.agents.get(assignedAgent)?.fallback && admission.findFallbackAgent(assignedAgent)) ||
      assignedAgent;
    const requiredLabels = this.listRequiredLabels(task, agent);
    const { preset, command = [] } = store.agents.get(agent) ?? {};
    const agentLabels =
      AGENT_PRESETS.get(preset ?? agent)?.package && command.length === 0
        ? [formatAgentLabel(preset ?? agent)]
        : [];
    return { agent, requiredLabels, allLabels: [...requiredLabels, ...agentLabels] };
  }
}
