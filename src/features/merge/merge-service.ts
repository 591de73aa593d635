/** Tracks merges in progress, merges made outside the server, and predicted conflicts. */

import { setImmediate } from "node:timers/promises";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { MergeFailure } from "../../contract/views/merge.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { isTaskBranch } from "../../core/task/task-branch.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { listOpenUnmergedTaskIds, listProjectBaseBranches } from "../../storage/index/merge-queries.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import { ChangeCache } from "./change-cache.ts";
import { ConflictPredictor } from "./conflict-predictor.ts";
import { MergeDetector } from "./merge-detector.ts";
import { mergeAsUser, type UserMergeDependencies } from "./user-merge.ts";

/** An idle poll costs only a few `stat` calls, so the interval can be short. */
const POLL_INTERVAL_MS = 1000;
/** Tasks per prediction batch. The event loop handles requests between batches. */
const PREDICTION_BATCH_SIZE = 25;

interface Dependencies extends UserMergeDependencies {
  feed: ChangeFeed;
  views: ViewBuilder;
}

interface ActiveMerge {
  step: string;
  abortController: AbortController;
}

/** Serializes the fields of `task` that a conflict prediction depends on. */
function getPredictionKey(task: Task | null): string {
  return task?.saved
    ? [task.saved.commit, isOpenStatus(task.status), task.merged?.work, task.comparison, task.file].join()
    : "";
}

export class MergeService {
  readonly mergeDetector: MergeDetector;
  readonly conflictPredictor: ConflictPredictor;
  private readonly deps: Dependencies;
  private readonly abortController = new AbortController();
  private readonly activeMerges = new Map<string, ActiveMerge>();
  private readonly failures = new Map<string, MergeFailure>();
  /** IDs of tasks whose conflict prediction is out of date. */
  private readonly stalePredictionIds = new Set<string>();
  /** IDs of tasks that saved a new commit after being merged or done. The base may already contain that commit. */
  private readonly changedTaskIds = new Set<string>();
  private isInitialized = false;

  constructor(deps: Dependencies) {
    const changes = new ChangeCache();
    this.deps = deps;
    this.mergeDetector = new MergeDetector(deps, changes);
    this.conflictPredictor = new ConflictPredictor(deps, changes);
  }

  /** A signal that aborts when the server stops. */
  get signal(): AbortSignal {
    return this.abortController.signal;
  }

  start(disposables: AsyncDisposableStack): void {
    const { runtime, tasks } = this.deps;
    disposables.defer(runtime.startPolling(POLL_INTERVAL_MS, () => this.pollChanges()));
    disposables.defer(tasks.changes.subscribe((change) => this.handleTaskChange(change)));
    disposables.defer(() =>
      this.abortController.abort(
        new DomainError("refused", "The server is stopping, so nothing was changed."),
      ),
    );
  }

  listConflictingTaskIds(id: string): string[] {
    return this.conflictPredictor.listConflicts(id).map(([otherId]) => otherId);
  }

  /**
   * Merges a task for the user. The merge continues if the client disconnects, because the checks may outlast a browser
   * tab.
   */
  async mergeTask(input: ParsedOperationInput<"task.merge">, actor: Actor): Promise<void> {
    const { id } = input;
    if (this.activeMerges.has(id))
      throw new DomainError("refused", `${id} is being merged. Wait for that to end.`);
    const activeMerge: ActiveMerge = { step: "Preparing the merge", abortController: new AbortController() };
    const onStep = (step: string) => {
      activeMerge.step = step;
      this.deps.feed.invalidateQueries("merge.status");
    };
    this.activeMerges.set(id, activeMerge);
    this.failures.delete(id);
    try {
      const signal = AbortSignal.any([this.signal, activeMerge.abortController.signal]);
      const onFailure = (failure: MergeFailure) => this.recordFailure(id, failure);
      await mergeAsUser(this.deps, input, actor, { signal, onStep, onFailure });
    } finally {
      this.activeMerges.delete(id);
      this.deps.feed.invalidateQueries("merge.status");
    }
  }

  async abortMerge(id: string): Promise<void> {
    const activeMerge = this.activeMerges.get(id);
    if (!activeMerge) throw new DomainError("refused", `${this.deps.tasks.get(id).id} is not being merged.`);
    activeMerge.abortController.abort(
      new DomainError("refused", `The merge of ${id} was stopped. Nothing was changed.`),
    );
    await this.deps.runs.waitForRunCleanup(id);
  }

  getCurrentStep(id: string): string | null {
    return this.activeMerges.get(id)?.step ?? null;
  }

  getLastFailure(id: string): MergeFailure | null {
    return this.failures.get(id) ?? null;
  }

  private recordFailure(id: string, failure: MergeFailure): void {
    this.failures.set(id, failure);
    this.deps.tasks.logEvent(id, { type: "notice", text: failure.text });
  }

  private handleTaskChange({ id, before, after }: TaskChange): void {
    const { project, workspace, parent } = after ?? before ?? {};
    if (!project || !workspace || getPredictionKey(before) === getPredictionKey(after)) return;
    const projectBase = { project, base: workspace.base };
    this.stalePredictionIds.add(id);
    if (before?.saved?.commit === after?.saved?.commit) return;
    this.failures.delete(id);
    if (!parent || !isTaskBranch(projectBase.base)) this.mergeDetector.watchBase(projectBase);
    if (after && (after.merged || after.status === "done")) this.changedTaskIds.add(id);
  }

  private async pollChanges(): Promise<void> {
    const { store } = this.deps;
    if (!this.isInitialized) {
      this.isInitialized = true;
      for (const projectBase of listProjectBaseBranches(store)) this.mergeDetector.watchBase(projectBase);
      for (const id of listOpenUnmergedTaskIds(store)) this.stalePredictionIds.add(id);
    }
    await this.mergeDetector.pollBases(this.signal);
    // Ignore `DomainError`: the same error recurs, and is reported, when the user requests a merge.
    const ignoreDomainError = (error: unknown) => error instanceof DomainError || Promise.reject(error);
    for (const id of this.changedTaskIds) {
      this.changedTaskIds.delete(id);
      if (!this.signal.aborted) await this.mergeDetector.refreshMergeState(id).catch(ignoreDomainError);
    }
    while (this.stalePredictionIds.size > 0 && !this.signal.aborted) {
      const ids = [...this.stalePredictionIds.values().take(PREDICTION_BATCH_SIZE)];
      for (const id of ids) this.stalePredictionIds.delete(id);
      await this.conflictPredictor.refreshPredictions(ids, this.signal).catch(ignoreDomainError);
      await setImmediate();
    }
  }
}
