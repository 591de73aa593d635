/** Predicts merge conflicts between open tasks. A task is re-evaluated only when its work has changed. */

import { isArchived, isMerged, parseTaskNumber } from "../../core/task/task.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { BlobChanges } from "../../git/merge-detection.ts";
import { mergeTrees } from "../../git/merge-tree.ts";
import type { Store } from "../../storage/store.ts";
import type { ChangeCache } from "./change-cache.ts";
import { findMergeableWork, formatBaseKey, type TaskWork } from "./task-work.ts";

/** Each test merge spawns a git process, and the number of pairs is quadratic when all tasks change the same file. */
const MAX_TEST_MERGES_PER_TASK = 40;

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  views: ViewBuilder;
}

interface PredictionEntry {
  id: string;
  baseKey: string;
  commit: string;
  comparison: string | null;
  changes: BlobChanges;
  /** Conflicting files, keyed by the ID of each task that this entry was test-merged with. */
  conflictsByTask: Map<string, string[]>;
}

export class ConflictPredictor {
  private readonly deps: Dependencies;
  private readonly changes: ChangeCache;
  private readonly entries = new Map<string, PredictionEntry>();
  /** The entries that change each file, keyed by base key and path. */
  private readonly entriesByPath = new Map<string, Set<PredictionEntry>>();

  constructor(deps: Dependencies, changes: ChangeCache) {
    this.deps = deps;
    this.changes = changes;
  }

  listConflicts(id: string): [id: string, files: string[]][] {
    const conflicts = [...(this.entries.get(id)?.conflictsByTask ?? [])].filter(
      ([, files]) => files.length > 0,
    );
    return conflicts.sort(([left], [right]) => parseTaskNumber(left) - parseTaskNumber(right));
  }

  countUntestedOverlaps(id: string): number {
    const entry = this.entries.get(id);
    return entry
      ? [...this.findOverlaps(entry).keys()].filter((otherEntry) => !entry.conflictsByTask.has(otherEntry.id))
          .length
      : 0;
  }

  async refreshPredictions(ids: string[], signal: AbortSignal): Promise<void> {
    const works = new Map(ids.map((id) => [id, this.findUnmergedWork(id)]));
    const changes = await this.changes.getChanges([...works.values()].flatMap((work) => work ?? []));
    for (const [id, work] of works) {
      if (signal.aborted) return;
      const existing = this.entries.get(id);
      if (existing && existing.commit === work?.commit && existing.comparison === work.task.comparison)
        continue;
      const previousConflicts = this.listConflicts(id);
      if (existing) this.removeEntry(existing);
      if (work) await this.addEntry(work, changes.get(work) ?? new Map());
      const affectedIds = [...previousConflicts, ...this.listConflicts(id)].map(([otherId]) => otherId);
      if (affectedIds.length === 0) continue;
      for (const taskId of new Set([id, ...affectedIds])) this.deps.views.publishCard(taskId);
      this.deps.feed.invalidateQueries("merge.status");
    }
  }

  private findUnmergedWork(id: string): TaskWork | null {
    const task = this.deps.tasks.findIndexed(id);
    const isWaitingToMerge = task && isOpenStatus(task.status) && !isArchived(task) && !isMerged(task);
    return isWaitingToMerge ? findMergeableWork(this.deps.store, task) : null;
  }

  /**
   * Returns the entries that change the same files to different contents, each with the shared paths. Excludes
   * candidates in the same comparison.
   */
  private findOverlaps({ baseKey, changes, comparison }: PredictionEntry): Map<PredictionEntry, string[]> {
    const overlaps = new Map<PredictionEntry, string[]>();
    for (const [path, { to }] of changes) {
      for (const otherEntry of this.entriesByPath.get(`${baseKey} ${path}`) ?? []) {
        const isSameComparison = comparison !== null && comparison === otherEntry.comparison;
        if (isSameComparison || otherEntry.changes.get(path)?.to === to) continue;
        overlaps.getOrInsert(otherEntry, []).push(path);
      }
    }
    return overlaps;
  }

  private async addEntry({ task, workspace, commit, git }: TaskWork, changes: BlobChanges): Promise<void> {
    const { id, comparison } = task;
    const baseKey = formatBaseKey({ project: task.project ?? "", base: workspace.base });
    const entry: PredictionEntry = { id, baseKey, commit, comparison, changes, conflictsByTask: new Map() };
    const sortedOverlaps = [...this.findOverlaps(entry)].sort(
      ([left, leftPaths], [other, rightPaths]) =>
        rightPaths.length - leftPaths.length || parseTaskNumber(other.id) - parseTaskNumber(left.id),
    );
    for (const [other, sharedPaths] of sortedOverlaps.slice(0, MAX_TEST_MERGES_PER_TASK)) {
      const merged = await mergeTrees(git, commit, other.commit).catch(() => null);
      if (!merged) continue;
      // Ignore conflicts outside `sharedPaths`: those are conflicts with the base, from which the two tasks forked at
      // different commits.
      entry.conflictsByTask.set(
        other.id,
        merged.conflicts.filter((file) => sharedPaths.includes(file)),
      );
    }
    this.entries.set(id, entry);
    for (const [other, files] of entry.conflictsByTask)
      this.entries.get(other)?.conflictsByTask.set(id, files);
    for (const key of [...changes.keys()].map((path) => `${baseKey} ${path}`))
      this.entriesByPath.getOrInsertComputed(key, () => new Set()).add(entry);
  }

  private removeEntry(entry: PredictionEntry): void {
    this.entries.delete(entry.id);
    for (const otherId of entry.conflictsByTask.keys())
      this.entries.get(otherId)?.conflictsByTask.delete(entry.id);
    for (const key of [...entry.changes.keys()].map((path) => `${entry.baseKey} ${path}`)) {
      this.entriesByPath.get(key)?.delete(entry);
      if (this.entriesByPath.get(key)?.size === 0) this.entriesByPath.delete(key);
    }
  }
}
