import type { Hold } from "../../contract/views/admission.ts";
import type { Task } from "../../core/task/task.ts";
import { canRejoinRun, type RemoteExecutor, type RunTarget } from "../../engine/hooks/remote-executor.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { JobLease } from "../../runner/remote/lease.ts";
import type { LeaseTracker } from "./lease-tracker.ts";
import type { RunPlacement } from "./placement.ts";
import { closeOrphanedShell, type RemoteJobDependencies } from "./remote-jobs.ts";
import type { WorkerConnection } from "./worker-connection.ts";

export interface ExecutorDependencies extends RemoteJobDependencies {
  runs: ActiveRuns;
}

/** Places the dispatcher's runs on workers. */
export class WorkerExecutor implements RemoteExecutor {
  private readonly deps: ExecutorDependencies;
  private readonly connection: WorkerConnection;
  private readonly placement: RunPlacement;
  private readonly leases: LeaseTracker;

  constructor(
    deps: ExecutorDependencies,
    connection: WorkerConnection,
    placement: RunPlacement,
    leases: LeaseTracker,
  ) {
    this.deps = deps;
    this.connection = connection;
    this.placement = placement;
    this.leases = leases;
  }

  selectTarget(task: Task, hasLocalSlot: boolean): RunTarget | null {
    return this.placement.selectTarget(task, hasLocalSlot);
  }

  getPlacementHold(task: Task): Hold | null {
    return this.placement.getPlacementHold(task);
  }

  /** Serializes the eligible workers. */
  getPlacementKey(): string {
    const workers = this.connection.pool?.registry.listEligibleWorkers([]);
    return JSON.stringify(workers?.map(({ name, labels, agents }) => [name, labels, agents]) ?? null);
  }

  countFreeSlots(): number {
    return Math.max(0, this.connection.pool?.countFreeSlots([]) ?? 0);
  }

  /** Reserves a slot for `run` on any worker that has all `labels`. Returns null if there is no pool. */
  reserveSlot(run: string, labels: string[]): JobLease | null {
    return this.connection.pool?.reserveSlot(run, labels) ?? null;
  }

  findEvictableRun<IdleRun extends { run: string }>(task: Task, idleRuns: IdleRun[]): IdleRun | undefined {
    return this.placement.findEvictableRun(task, idleRuns);
  }

  isDraining(run: string): boolean {
    const { pool } = this.connection;
    return pool?.registry.findStateByName(pool.getLeases().get(run)?.worker ?? "") === "draining";
  }

  isStarting(): boolean {
    return this.connection.isStarting();
  }

  /** Returns the lease of a remote run that survived a server restart, or null if the run cannot be rejoined. */
  findRejoinableLease(task: Task): JobLease | null {
    const lease = this.connection.pool?.getLeases().get(task.run?.id ?? "");
    return canRejoinRun(task) && lease?.worker ? lease : null;
  }

  /** Releases leases that belong to no stored run, driver, terminal or pending job. */
  releaseOrphanedLeases(): void {
    const { runtime, store, tasks, runs } = this.deps;
    for (const [run, lease] of this.connection.pool?.getLeases() ?? []) {
      const [id = "", kind] = run.split(".");
      const isInUse =
        kind === "terminal"
          ? this.leases.hasTerminal(id)
          : runs.findDriver(id)?.scope.run.id === run || store.queries.findRunId(id) === run;
      if (isInUse || this.leases.hasPendingJob(run)) continue;
      const task = kind === "terminal" && lease.worker ? tasks.findIndexed(id) : null;
      const pendingSave = task
        ? closeOrphanedShell(this.deps, task, lease).catch(runtime.logError)
        : Promise.resolve();
      const pendingRelease = pendingSave.then(() => lease.release());
      this.leases.trackJob(run, pendingRelease).catch(runtime.logError);
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
