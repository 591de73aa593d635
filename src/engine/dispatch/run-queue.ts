/** Assigns free slots to queued tasks, and to backlog tasks if auto-start is enabled. */

import { shouldSkipRun } from "../../core/lifecycle/runs.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run } from "../../core/task/task-schemas.ts";
import type { JobLease } from "../../runner/remote/lease.ts";
import { listUnblockedBacklogIds, listUnblockedQueuedIds } from "../../storage/index/queue-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import type { RunTarget } from "../hooks/remote-executor.ts";
import type { ActiveRuns } from "../runs/active-runs.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { TaskService } from "../tasks/task-service.ts";
import type { WorkspaceService } from "../workspaces/workspace-service.ts";

const INITIAL_PAGE_SIZE = 20;

/**
 * Calls `tryConsume` on task IDs from `listPage` until `count` calls succeed. A consumed task must drop out of later
 * pages.
 */
function consumeTasks(
  listPage: (limit: number, offset: number) => string[],
  count: number,
  tryConsume: (id: string) => boolean,
) {
  for (let consumedCount = 0, skippedCount = 0; consumedCount < count;) {
    const limit = INITIAL_PAGE_SIZE + skippedCount;
    const page = listPage(limit, skippedCount);
    for (const id of page) {
      if (!tryConsume(id)) skippedCount++;
      else if (++consumedCount === count) return;
    }
    if (page.length < limit) return;
  }
}

interface Dependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  store: Store;
  tasks: TaskService;
  admission: AdmissionControl;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
}

type DriverStarter = (task: Task, run: Run, lease: JobLease | null) => void;

export class RunQueue {
  private readonly deps: Dependencies;
  private readonly startDriver: DriverStarter;

  constructor(deps: Dependencies, startDriver: DriverStarter) {
    this.deps = deps;
    this.startDriver = startDriver;
  }

  /** The result is negative if `limits.running` was lowered below the number of slots in use. */
  countFreeLocalSlots(): number {
    const { store, hooks } = this.deps;
    const occupiedCount = hooks
      .list("countOccupiedSlots")
      .reduce((sum, countSlots) => sum + countSlots(), store.queries.countRunningLocally());
    return store.config.settings["limits.running"] - occupiedCount;
  }

  /** Returns whether the last ended run of task `id` is cleaned up and nothing else is using the task's worktree. */
  canDispatch(id: string): boolean {
    const { store, hooks, workspaces, runs } = this.deps;
    return (
      !workspaces.isLocked(id) &&
      !hooks.list("isDispatchBlocked").some((isBlocked) => isBlocked(id)) &&
      (runs.findDriver(id)?.isCurrent() ?? store.queries.findRunId(id) === null)
    );
  }

  /** Returns the target for the task's next run, or null if no suitable slot is free. */
  selectTarget(task: Task): RunTarget | null {
    return this.deps.hooks.getRemoteExecutor().selectTarget(task, this.countFreeLocalSlots() > 0);
  }

  dispatchQueuedTasks(): void {
    const { store, hooks } = this.deps;
    // A waiting remote run keeps its worker slot, so it resumes without a free slot.
    for (const { id, slot, remote } of store.queries.listCurrentRuns())
      if (remote && !slot && store.queries.findLinks(id)?.status === "queued") this.dispatchTask(id);
    consumeTasks(
      (limit, offset) => listUnblockedQueuedIds(store, limit, offset),
      Math.max(this.countFreeLocalSlots(), 0) + hooks.getRemoteExecutor().countFreeSlots(),
      (id) => this.dispatchTask(id),
    );
  }

  /** Starts only as many backlog tasks as there are free slots, so that disabling auto-start takes effect immediately. */
  autoStartBacklogTasks(): void {
    const { runtime, hooks, admission, store, tasks } = this.deps;
    const { queries } = store;
    const { settings } = store.config;
    // Tasks that are queued because of an agent's usage limit were already started, so they count against the capacity.
    const limitedTaskCount = admission.listActiveLimits().length > 0 ? queries.getTotals().queued : 0;
    const capacity =
      this.countFreeLocalSlots() + hooks.getRemoteExecutor().countFreeSlots() - limitedTaskCount;
    if (capacity <= 0 || store.projects.listNames().length === 0) return;
    const isReviewLimitExceeded =
      settings["autoStart.holdForReview"] &&
      queries.countTasks({ column: "review" }, runtime.now()) > settings["limits.review"];
    if (isReviewLimitExceeded) return;
    consumeTasks(
      (limit, offset) => listUnblockedBacklogIds(store, limit, offset),
      capacity,
      (id) => this.canDispatch(id) && tasks.tryApplyCommand(id, { type: "start" }) !== null,
    );
  }

  private dispatchTask(id: string): boolean {
    const { store, hooks, tasks, runs } = this.deps;
    // Reload the task from its file, because a manual edit may have changed where it can run.
    const task = this.canDispatch(id) ? store.getFreshTask(id) : null;
    const target = task && (shouldSkipRun(task) ? "here" : this.selectTarget(task));
    const started = target && tasks.tryApplyCommand(id, { type: "dispatch", isRemote: target !== "here" });
    if (!started) return false;
    if (started.run && !runs.findDriver(id)) {
      // Reserve the slot synchronously, so that the next candidate sees it as occupied.
      const lease = target === "here" ? null : hooks.getRemoteExecutor().reserveSlot(started.run.id, target);
      this.startDriver(started, started.run, lease);
    }
    return true;
  }
}
