import type { CommitPendingOptions, Runner } from "../../runner/runner.ts";
import type { Store } from "../../storage/store.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { WorkspaceService } from "../workspaces/workspace-service.ts";
import type { RunDriver } from "./run-driver.ts";

interface Dependencies {
  runtime: Runtime;
  runner: Runner;
  store: Store;
  workspaces: WorkspaceService;
}

/** The drivers of all runs in this process. Only the dispatcher adds one. */
export class ActiveRuns {
  private readonly deps: Dependencies;
  /** Drivers keyed by task ID. An entry remains until the run's processes have exited and its work is saved. */
  private readonly drivers = new Map<string, RunDriver>();
  private orphanCleanup: Promise<void> = Promise.resolve();

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /** Kills the processes that a previous server left running. Never rejects. */
  killOrphanProcesses(): Promise<void> {
    const { runner, runtime } = this.deps;
    this.orphanCleanup = runner.killOrphanProcesses(runtime.markVariable).catch(runtime.logError);
    return this.orphanCleanup;
  }

  /** Registers `driver` until it finishes, and then calls `onFinish`. */
  addDriver(driver: RunDriver, onFinish: () => void): void {
    this.drivers.set(driver.scope.id, driver);
    void driver.finished.then(() => {
      this.drivers.delete(driver.scope.id);
      onFinish();
    });
  }

  /** Returns all drivers, including those whose run has ended but is not yet cleaned up. */
  listDrivers(): RunDriver[] {
    return [...this.drivers.values()];
  }

  findDriver(id: string): RunDriver | undefined {
    return this.drivers.get(id);
  }

  listLiveDrivers(): RunDriver[] {
    return this.listDrivers().filter((driver) => driver.isCurrent());
  }

  findDriverByToken(token: string): RunDriver | undefined {
    return this.drivers.values().find((driver) => driver.hasToken(token));
  }

  /**
   * Resolves pending permission asks that the policy now allows, after a permission was widened or a rule was added.
   */
  reevaluatePendingAsks(): void {
    for (const driver of this.listLiveDrivers()) driver.turn?.reevaluatePendingAsks();
  }

  /**
   * If the store has ended the run of task `id`, waits until its processes have exited and its work is saved. Also
   * waits for the task's worktree lock.
   */
  async waitForRunCleanup(id: string): Promise<void> {
    await this.orphanCleanup;
    const driver = this.drivers.get(id);
    if (driver && !driver.isCurrent()) {
      driver.abort();
      await driver.finished;
    }
    await this.deps.workspaces.waitForUnlock(id);
  }

  /** Suspends the run of task `id` for later resumption. Resolves once its work is saved. */
  async suspendRun(id: string): Promise<void> {
    const driver = this.drivers.get(id);
    if (!driver) return;
    if (driver.turn && driver.isCurrent()) driver.scope.applyAsSystem({ type: "hold", midTurn: true });
    driver.scope.applyAsSystem({ type: "suspend", run: driver.scope.run.id });
    driver.abort();
    await driver.finished;
  }

  /** Returns whether an ended remote run is about to release a worker slot. */
  isReleasingWorkerSlot(): boolean {
    return this.drivers.values().some((driver) => driver.scope.run.isRemote && !driver.isCurrent());
  }

  hasUnconfinedRun(): boolean {
    return this.listLiveDrivers().some(
      ({ scope }) => this.deps.store.index.get(scope.id)?.run?.confined === false,
    );
  }

  /**
   * Commits manual changes in the worktree of task `id` unless a run is using it, so that a verdict applies to the
   * current files. With `options.release`, also releases the branch.
   */
  async syncWorktreeChanges(id: string, options: CommitPendingOptions = {}): Promise<void> {
    const { store, workspaces } = this.deps;
    if (!store.index.get(id)?.workspace) return;
    await this.waitForRunCleanup(id);
    await workspaces.runExclusive(id, async () => {
      if (!this.drivers.has(id)) await workspaces.commitPendingChanges(id, options);
    });
  }
}
