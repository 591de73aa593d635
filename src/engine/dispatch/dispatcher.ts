/** Owns all scheduling state. Each tick reconciles the live runs with the store, then fills free slots. */

import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run } from "../../core/task/task-schemas.ts";
import type { JobLease } from "../../runner/remote/lease.ts";
import type { ActiveRuns } from "../runs/active-runs.ts";
import type { RunDependencies } from "../runs/run-dependencies.ts";
import { RunDriver } from "../runs/run-driver.ts";
import { reconcileBrokenDependencyAsks } from "./broken-dependencies.ts";
import { reconcileBudgetAsks } from "./budget-asks.ts";
import { suspendIdleRuns } from "./idle-runs.ts";
import { RunQueue } from "./run-queue.ts";
import { requiresTick } from "./tick-filter.ts";
import { Watchdog } from "./watchdog.ts";

/**
 * Interval of the fallback tick. Changes normally trigger ticks; the fallback retries after a failed tick (e.g. on a
 * full disk) and detects changes that emit no event.
 */
const SWEEP_INTERVAL_MS = 5000;

interface DispatchDependencies extends RunDependencies {
  bus: EventBus;
  runs: ActiveRuns;
}

export class Dispatcher {
  /** Published once, when the processes of a previous server are gone and ticks begin. */
  readonly ready: Topic;
  private readonly deps: DispatchDependencies;
  private readonly queue: RunQueue;
  private readonly timers = new AsyncDisposableStack();
  private phase: "idle" | "running" | "stopped" = "idle";
  private startup: Promise<void> = Promise.resolve();
  private isTickScheduled = false;
  /**
   * IDs of runs whose recovery has started. A failed recovery (e.g. on a full disk) is not retried until the next
   * sweep.
   */
  private readonly recoveringRunIds = new Set<string>();

  constructor(deps: DispatchDependencies) {
    this.deps = deps;
    this.ready = deps.bus.createTopic();
    this.queue = new RunQueue(deps, (task, run, lease) => this.startDriver(task, run, lease));
    deps.tasks.changes.subscribe((change) => {
      if (!this.isTickScheduled && requiresTick(deps, change)) this.scheduleTick();
    });
    for (const topic of [deps.store.config.changes, deps.admission.changes, deps.workspaces.lockReleases])
      topic.subscribe(() => this.scheduleTick());
  }

  start(): void {
    const { runtime, runs } = this.deps;
    const sweep = () => {
      this.recoveringRunIds.clear();
      this.scheduleTick();
    };
    this.timers.defer(new Watchdog(this.deps).start());
    this.startup = runs.killOrphanProcesses().then(() => {
      if (this.phase === "stopped") return;
      this.phase = "running";
      this.timers.defer(runtime.startPolling(SWEEP_INTERVAL_MS, sweep));
      this.scheduleTick();
      this.ready.publish();
    });
  }

  /** Requeues local runs, so that they resume at the next server start. Runs on workers continue. */
  async stop(): Promise<void> {
    this.phase = "stopped";
    const drivers = this.deps.runs.listDrivers();
    for (const driver of drivers) driver.detachOrAbort();
    await Promise.all([
      this.startup,
      this.timers.disposeAsync(),
      this.deps.workspaces.waitForUnlock(),
      ...drivers.map((driver) => driver.finished),
    ]);
    for (const { scope } of drivers.filter((driver) => !driver.isDetached)) {
      this.deps.runtime.runSafely(() =>
        this.deps.tasks.tryApplyCommand(scope.id, { type: "suspend", run: scope.run.id }),
      );
    }
  }

  scheduleTick(): void {
    if (this.isTickScheduled || this.phase !== "running") return;
    this.isTickScheduled = true;
    setImmediate(() => {
      this.isTickScheduled = false;
      if (this.phase === "running") this.deps.runtime.runSafely(() => this.tick());
    });
  }

  /** Interrupts the runs that are subject to a hold, and reconciles the budget asks. Part of each tick. */
  enforceHolds(): void {
    const { store, runs, admission } = this.deps;
    for (const { id, slot } of store.queries.listCurrentRuns()) if (slot) runs.findDriver(id)?.enforceHolds();
    reconcileBudgetAsks(this.deps);
    admission.scheduleExpiryTimer();
  }

  /** A null `lease` means a local run. */
  private startDriver(task: Task, run: Run, lease: JobLease | null): void {
    this.deps.runs.addDriver(new RunDriver(this.deps, task, run, lease), () => this.scheduleTick());
  }

  private tick(): void {
    const { admission, store, runs, hooks } = this.deps;
    const storedRuns = store.queries.listCurrentRuns();
    const currentRunIds = new Set(storedRuns.map(({ run }) => run));
    for (const driver of runs.listDrivers()) if (!currentRunIds.has(driver.scope.run.id)) driver.abort();
    this.recoverOrphanedRuns(storedRuns);
    hooks.getRemoteExecutor().releaseOrphanedLeases();
    this.enforceHolds();
    reconcileBrokenDependencyAsks(this.deps);
    for (const claimSlots of hooks.list("claimSlots")) claimSlots(this.queue.countFreeLocalSlots());
    const hold = admission.getGlobalHold();
    if (!hold || hold.kind === "budget") this.queue.dispatchQueuedTasks();
    suspendIdleRuns(this.deps, this.queue);
    if (!hold && store.config.settings["autoStart.enabled"]) this.queue.autoStartBacklogTasks();
  }

  /**
   * Recovers stored runs that have no driver, which means that a server crash interrupted them. Recovery does not
   * consume a retry.
   */
  private recoverOrphanedRuns(storedRuns: { id: string; run: string; remote: number }[]): void {
    const { tasks, runs, workspaces, runtime } = this.deps;
    const workers = this.deps.hooks.getRemoteExecutor();
    for (const { id, run, remote } of storedRuns) {
      if (runs.findDriver(id) || workspaces.isLocked(id) || this.recoveringRunIds.has(run)) continue;
      if (remote && workers.isStarting()) continue;
      const task = remote ? tasks.get(id) : null;
      const lease = task && workers.findRejoinableLease(task);
      if (task?.run && lease) {
        this.startDriver(task, task.run, lease);
        continue;
      }
      const recoverRun = async () => {
        const { run: runState, saved } = tasks.get(id);
        const wasReadOnly =
          runState?.confined !== null &&
          (runState?.verifying || (runState?.purpose === "plan" && !runState.confined));
        await workspaces
          .commitPendingChanges(id, {
            afterRun: true,
            revertTo: wasReadOnly ? saved?.commit : undefined,
          })
          .catch(runtime.logError);
        tasks.tryApplyCommand(id, { type: "suspend", run });
      };
      this.recoveringRunIds.add(run);
      workspaces.runExclusive(id, recoverRun).catch(runtime.logError);
    }
  }
}
