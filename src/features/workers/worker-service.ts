import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { CheckResult, Workspace } from "../../core/task/task-schemas.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import type { RemoteCheckRequest } from "../../runner/remote/remote-checks.ts";
import { formatWorkerLabel, RunWithdrawnError } from "../../runner/remote/shared.ts";
import type { Pty, PtyListener } from "../../runner/terminal.ts";
import type { LeaseTracker } from "./lease-tracker.ts";
import type { RunPlacement } from "./placement.ts";
import { buildRemoteJobSpec, openRemoteShell, type RemoteJobDependencies } from "./remote-jobs.ts";
import type { WorkerConnection } from "./worker-connection.ts";

/** Executes jobs of other features on workers: the user's shells and the checks of a merge. */
export class WorkerService {
  private readonly deps: RemoteJobDependencies;
  private readonly connection: WorkerConnection;
  private readonly placement: RunPlacement;
  private readonly leases: LeaseTracker;

  constructor(
    deps: RemoteJobDependencies,
    connection: WorkerConnection,
    placement: RunPlacement,
    leases: LeaseTracker,
  ) {
    this.deps = deps;
    this.connection = connection;
    this.placement = placement;
    this.leases = leases;
  }

  /**
   * Keeps the terminal lease of task `id` from being released as orphaned, until the returned function is called.
   * `release` is called if the pool is replaced while it has that lease.
   */
  trackTerminal(id: string, release: () => Promise<void>): () => void {
    return this.leases.trackTerminal(id, release);
  }

  /**
   * Opens a shell on the worker of the task's last run. Returns null if that worker has no free slot. The caller must
   * have called `trackTerminal`.
   */
  tryOpenShell(task: Task, listener: PtyListener): Promise<Pty> | null {
    const { pool } = this.connection;
    const labels = [formatWorkerLabel(task.worker ?? "")];
    if (!pool || pool.countFreeSlots(labels) <= 0) return null;
    return openRemoteShell(this.deps, task, pool.reserveSlot(`${task.id}.terminal`, labels), listener);
  }

  /** Returns whether `task` requires labels, which only workers have. */
  requiresWorker(task: Task): boolean {
    return this.placement.listRequiredLabels(task).length > 0;
  }

  /**
   * Waits for a worker slot and runs the checks there. Prefers the worker of the task's last run, which has the
   * packages that the agent installed.
   */
  async runChecks(
    task: Task,
    workspace: Workspace,
    checkRequest: RemoteCheckRequest,
  ): Promise<CheckResult[]> {
    const { deps, connection, placement, leases } = this;
    const requiredLabels = placement.listRequiredLabels(task);
    const labelSets = [[...requiredLabels, formatWorkerLabel(task.worker ?? "")], requiredLabels];
    const run = `${task.id}.merge`;
    for (;;) {
      const labels = labelSets.find(
        (labelSet) => connection.pool?.registry.listEligibleWorkers(labelSet).length,
      );
      if (!labels)
        throw new DomainError(
          "refused",
          `Its checks need a worker with ${requiredLabels.join(" and ")}, and none is ready. Start one, or merge without the checks.`,
        );
      const { runRemoteChecks } = await import("../../runner/remote/remote-checks.ts");
      const { spec, secrets } = buildRemoteJobSpec(deps, task, "merge");
      const lease = connection.pool?.reserveSlot(run, labels);
      if (!lease) continue;
      checkRequest.onStep(`Waiting for a worker with ${requiredLabels.join(" and ")}`);
      try {
        const results = await leases.trackJob(
          run,
          runRemoteChecks(lease, { ...spec, workspace }, checkRequest),
        );
        const masker = new SecretMasker(secrets);
        return results.map((result) => ({ ...result, output: masker.maskText(result.output) }));
      } catch (error) {
        checkRequest.signal.throwIfAborted();
        if (error instanceof RunWithdrawnError) continue;
        throw new DomainError(
          "refused",
          `Its checks could not be run on ${lease.worker}. ${getErrorMessage(error)}`,
        );
      }
    }
  }
}
