import { existsSync } from "node:fs";
import { DomainError } from "../../core/errors/domain-error.ts";
import { parseTaskNumber } from "../../core/task/task.ts";
import { findLikelySecrets } from "../../core/text/masking.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { getInheritedVariables } from "../../sandbox/environment.ts";
import { getSearchIndexPath } from "../../storage/search/schema.ts";
import { getTaskVersionsJson, listSerializedTaskStates } from "../../storage/search/task-versions.ts";
import type { Store } from "../../storage/store.ts";
import type { ProjectPaths } from "./deliveries.ts";
import { type IndexResponse, SearchIndexThread } from "./index-thread.ts";
import type { IndexWorkerMethods } from "./worker.ts";

/** The content that must be indexed before a query can return complete results. */
type IndexRequirement = "tasks" | "files" | "all";

/** Delay before background indexing, so that indexing does not compete for CPU with the first page load. */
const IDLE_DELAY_MS = 2500;

const LIVE_RUN_INDEX_INTERVAL_MS = 5000;
/** Number of tasks per indexing step. Fewer changed tasks than this do not start the thread. */
const TASK_BATCH_SIZE = 100;

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
}

/**
 * Keeps the search index current and queries it. A write only records its task number; a query first sends the recorded
 * tasks to the thread, so the query sees every earlier write. To save memory, the thread starts on the first query. It
 * then keeps running and indexing, so that later queries do not wait.
 */
export class SearchIndex {
  private readonly deps: Dependencies;
  private readonly thread: SearchIndexThread;
  /** Numbers of the tasks that changed since they were indexed, most recent last. */
  private readonly changedTasks = new Set<number>();
  /** Numbers of the tasks that are missing or outdated in the index, oldest first. */
  private backlog: number[] = [];
  /** The index generation that was last reconciled with the tasks, or null if a reconciliation is required. */
  private epoch: string | null = null;
  private progress = { hasPendingFiles: true, hasPendingDeliveries: true };
  private activeStep: Promise<void> | null = null;
  private isDraining = false;
  private isStopped = false;
  private wasBehind = false;
  private wasQueried = false;
  private liveRunsMarkedAt = Number.NEGATIVE_INFINITY;
  private readonly timers: Partial<Record<"initialBuild" | "drain" | "invalidate", () => void>> = {};

  constructor(deps: Dependencies) {
    this.deps = deps;
    const getWorkerData = () => ({
      home: deps.store.home.root,
      shellSecrets: findLikelySecrets(getInheritedVariables()),
    });
    this.thread = new SearchIndexThread(getWorkerData, () => {
      this.scheduleOnce("invalidate", 200, () => this.invalidateViews());
      this.scheduleDrain();
    });
  }

  start(disposables: AsyncDisposableStack): void {
    disposables.defer(() => this.stop());
    const unsubscribe = this.deps.tasks.changes.subscribe(({ id, after }) => {
      this.changedTasks.delete(parseTaskNumber(id));
      this.changedTasks.add(parseTaskNumber(id));
      // A live run's transcript is reread in full each time, so indexing is deferred until a query.
      if (this.changedTasks.size > TASK_BATCH_SIZE || (this.wasQueried && !after?.run)) this.scheduleDrain();
    });
    disposables.defer(unsubscribe);
    // Build the index in the background only if it is missing and the task count exceeds `TASK_BATCH_SIZE`. Otherwise
    // the thread uses no memory until the first query.
    this.scheduleOnce("initialBuild", IDLE_DELAY_MS, () => {
      const { home, queries } = this.deps.store;
      const isMissing =
        !existsSync(getSearchIndexPath(home)) &&
        queries.countTasks({}, this.deps.runtime.now()) > TASK_BATCH_SIZE;
      return isMissing && this.drainBacklog();
    });
  }

  private stop(): Promise<void> {
    this.isStopped = true;
    for (const cancel of Object.values(this.timers)) cancel?.();
    return this.thread.stop();
  }

  /**
   * Waits up to `seconds` for `needs` to be indexed, then runs the query `name`. `catchingUp` is true if the result may
   * be incomplete.
   */
  async query<Name extends keyof IndexWorkerMethods>(
    { needs, seconds }: { needs: IndexRequirement; seconds: number },
    name: Name,
    ...args: Parameters<IndexWorkerMethods[Name]>
  ): Promise<{ result: IndexResponse<Name>["result"]; catchingUp: boolean }> {
    this.wasQueried = true;
    const deadline = performance.now() + seconds * SECOND_MS;
    if (needs === "all") this.markLiveRunsChanged();
    try {
      // The step in progress selected its batch before the latest writes.
      if (this.activeStep) await this.activeStep;
      // Fast path: with no pending changes, one message to the thread is sufficient.
      if (this.thread.isRunning && this.changedTasks.size === 0 && !this.isBehind("all")) {
        const { result, epoch, hasChanges } = await this.thread.call(name, ...args);
        if (epoch === this.epoch && !hasChanges) return { result, catchingUp: false };
      }
      for (;;) {
        await this.runSharedStep();
        const [isBehind, isPastDeadline] = [this.isBehind(needs), performance.now() >= deadline];
        if (isBehind && !isPastDeadline) continue;
        const { result, epoch } = await this.thread.call(name, ...args);
        const wasReset = epoch !== this.epoch;
        if (wasReset) this.epoch = null;
        if (wasReset && !isPastDeadline) continue;
        this.wasBehind ||= isBehind || wasReset;
        return { result, catchingUp: isBehind || wasReset };
      }
    } finally {
      if (this.isBehind("all") || this.wasBehind) void this.drainBacklog();
    }
  }

  /**
   * Marks running tasks as changed, at most once per `LIVE_RUN_INDEX_INTERVAL_MS`, because agent output emits no task
   * events and may be continuous.
   */
  private markLiveRunsChanged(): void {
    if (performance.now() - this.liveRunsMarkedAt < LIVE_RUN_INDEX_INTERVAL_MS) return;
    this.liveRunsMarkedAt = performance.now();
    for (const { id } of this.deps.store.queries.listCurrentRuns())
      this.changedTasks.add(parseTaskNumber(id));
  }

  private isBehind(needs: IndexRequirement): boolean {
    if (this.epoch === null) return true;
    const { hasPendingFiles, hasPendingDeliveries } = this.progress;
    const hasPendingTasks = this.backlog.length > 0;
    return {
      tasks: hasPendingTasks,
      files: hasPendingFiles,
      all: hasPendingTasks || hasPendingFiles || hasPendingDeliveries,
    }[needs];
  }

  /** Runs one indexing step. Concurrent callers share the same step. */
  private runSharedStep(): Promise<void> {
    this.activeStep ??= this.indexNextBatch().finally(() => {
      this.activeStep = null;
    });
    return this.activeStep;
  }

  private async indexNextBatch(): Promise<void> {
    if (this.isStopped) throw new DomainError("failed", "The server is stopping. Start it and try again.");
    const { database } = this.deps.store;
    const changedTasks = [...this.changedTasks];
    this.changedTasks.clear();
    const latest = changedTasks.splice(-TASK_BATCH_SIZE);
    this.backlog = this.backlog.concat(changedTasks);
    const earliest = this.backlog.slice(0, TASK_BATCH_SIZE - latest.length);
    const taskNumbers = [...earliest, ...latest];
    try {
      const states = taskNumbers.length > 0 ? listSerializedTaskStates(database, taskNumbers) : [];
      const { result } = await this.thread.call(
        "work",
        states,
        states.length > 0 ? this.getProjectPaths() : {},
      );
      this.backlog.splice(0, earliest.length);
      this.progress = result;
      if (result.epoch === this.epoch || this.isStopped) return;
      const outdated = await this.thread.call("outdated", getTaskVersionsJson(database));
      this.backlog = outdated.result;
      this.epoch = outdated.epoch;
      if (outdated.epoch !== result.epoch) this.progress.hasPendingFiles = true;
    } catch (error) {
      this.epoch = null;
      throw error;
    }
  }

  private async drainBacklog(): Promise<void> {
    if (this.isDraining) return;
    this.isDraining = true;
    try {
      do await this.runSharedStep();
      while (this.isBehind("all"));
      if (this.wasBehind) this.invalidateViews();
      this.wasBehind = false;
    } catch (error) {
      if (!this.isStopped) this.deps.runtime.logError(error);
    }
    this.isDraining = false;
    if (!this.wasQueried) void this.thread.stop();
  }

  private scheduleDrain(): void {
    this.scheduleOnce("drain", IDLE_DELAY_MS, () => this.drainBacklog());
  }

  private scheduleOnce(name: keyof SearchIndex["timers"], delayMs: number, callback: () => unknown): void {
    if (this.isStopped) return;
    this.timers[name] ??= this.deps.runtime.clock.setTimer(delayMs, () => {
      this.timers[name] = undefined;
      this.deps.runtime.runSafely(callback);
    });
  }

  private invalidateViews(): void {
    this.deps.feed.invalidateQueries(
      ...(["search", "activity.feed", "activity.runs", "activity.overview", "activity.operators"] as const),
      ...(["knowledge.list", "knowledge.notes", "knowledge.read", "knowledge.graph"] as const),
    );
  }

  private getProjectPaths(): ProjectPaths {
    const { store } = this.deps;
    const projects = store.projects.list().filter(({ path }) => path);
    return Object.fromEntries(
      projects.map(({ name }) => {
        const { path, shadow } = resolveProject(store, name);
        return [name, { path, shadow }];
      }),
    );
  }
}
