import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { mergeBaseIntoTask } from "./branch-update.ts";
import type { MergeDependencies } from "./dependencies.ts";
import { type MergeOptions, type MergeOutcome, mergeIntoBase } from "./merge.ts";

/** Merges between a task's branch and its base. The caller must hold the worktree lock of the task. */
export class BranchService {
  private readonly deps: MergeDependencies;
  private readonly mergeQueue = new KeyedQueue();

  constructor(deps: MergeDependencies) {
    this.deps = deps;
  }

  /**
   * Merges task `id` into its base. No agent may be running in the worktree. Failures not covered by `MergeOutcome` are
   * thrown as `DomainError`.
   */
  mergeIntoBase(id: string, options: MergeOptions = {}): Promise<MergeOutcome> {
    return mergeIntoBase(this.deps, this.mergeQueue, id, options);
  }

  /** Merges the base into the branch of task `id`, and returns the conflicting files. */
  mergeBaseIntoTask(id: string, options?: { keepConflicts?: boolean }): Promise<string[]> {
    return mergeBaseIntoTask(this.deps, id, options);
  }
}
