import { LRUCache } from "lru-cache";
import { type BlobChanges, listBlobChanges } from "../../git/merge-detection.ts";
import { type TaskWork, toCommitRange } from "./task-work.ts";

const MAX_CACHE_ENTRY_COUNT = 5000;

/**
 * Caches the files changed between a base commit and a task commit. Commits are immutable, so entries never become
 * stale.
 */
export class ChangeCache {
  private readonly entries = new LRUCache<string, BlobChanges>({ max: MAX_CACHE_ENTRY_COUNT });

  /** Returns the changes of each item of `works`, in input order. */
  async getChanges(works: TaskWork[]): Promise<Map<TaskWork, BlobChanges>> {
    const getCacheKey = (work: TaskWork) => `${work.workspace.baseCommit} ${work.commit}`;
    const changesByWork = new Map<TaskWork, BlobChanges>();
    const cacheMisses: TaskWork[] = [];
    for (const work of works) {
      const changes = this.entries.get(getCacheKey(work));
      changesByWork.set(work, changes ?? new Map());
      if (!changes) cacheMisses.push(work);
    }
    // Group by git directory: after a project becomes a git repository, its older tasks remain in the shadow
    // repository.
    for (const group of Map.groupBy(
      cacheMisses,
      ({ repository }) => repository.shadowPath ?? repository.root,
    ).values()) {
      const changes = group[0]
        ? await listBlobChanges(group[0].git, group.map(toCommitRange)).catch(() => null)
        : null;
      if (!changes) continue;
      for (const [index, work] of group.entries()) {
        changesByWork.set(work, changes[index] ?? new Map());
        this.entries.set(getCacheKey(work), changes[index] ?? new Map());
      }
    }
    return changesByWork;
  }
}
