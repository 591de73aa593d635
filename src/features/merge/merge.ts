/**
 * Merges a task's work into its base. The base ref is updated last, and only to a result that has passed the checks.
 */

import type { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { CheckResult } from "../../core/task/task-schemas.ts";
import { listTaskChecks } from "../../core/task/verification.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { applyBranchUpdate, validateBranchUpdate } from "../../git/branch-move.ts";
import { findInstalledHooks } from "../../git/hooks.ts";
import { commitTree, containsCommit, getTreeId, mergeTrees } from "../../git/merge-tree.ts";
import { assertConflictsResolved } from "./branch-update.ts";
import { createCheckoutHookRunner } from "./checkout-hooks.ts";
import { type CommitDraft, commitAsUser, listCommitHookNames, validateDraft } from "./commit-validation.ts";
import type { MergeDependencies, TaskReadDependencies } from "./dependencies.ts";
import { buildEffectiveBaseTip } from "./lineage.ts";
import {
  buildBranchMove,
  getTaskWork,
  type ResolvedBase,
  resolveMergeTarget,
  type TaskWork,
} from "./task-work.ts";

export type MergeOutcome =
  { kind: "merged" } | { kind: "conflict"; files: string[] } | { kind: "failed"; results: CheckResult[] };

export interface MergeOptions {
  squash?: boolean;
  signal?: AbortSignal;
  /**
   * If true, runs the user's hooks and signs with the user's key. Otherwise only the parent task's branch can be
   * updated.
   */
  byUser?: boolean;
  into?: string;
  message?: string;
  skipChecks?: boolean;
  skipHooks?: boolean;
  onStep?(step: string): void;
  /** Called immediately before the base is updated. Throwing aborts the merge. */
  beforeMove?(): void;
  /** Called as soon as the base contains the work. */
  onMerged?(): void;
}

/** Maximum number of merge attempts. A merge restarts if the base moved while the checks ran. */
const MAX_ATTEMPT_COUNT = 3;

function formatMergeMessage({ task }: TaskWork, squash: boolean): string {
  return `${squash ? task.title : `Merge ${task.id}: ${task.title}`}\n\nTask: ${task.id}\n`;
}

/** Computes the tree that the base would have after the merge. Work that was merged and then reverted is reapplied. */
export async function computeMergedTree(deps: TaskReadDependencies, work: TaskWork, base: ResolvedBase) {
  const { git, commit } = work;
  const [isInHistory, baseTree, merged] = await Promise.all([
    containsCommit(git, base.tip, commit),
    getTreeId(git, base.tip),
    buildEffectiveBaseTip(deps, work, base).then((tip) => mergeTrees(git, tip, commit)),
  ]);
  const changesNothing = merged.conflicts.length === 0 && merged.tree === baseTree;
  return { ...merged, isInHistory, changesNothing };
}

function findParentOwningBranch(tasks: TaskService, { task }: TaskWork, branch: string): string | null {
  const parent = task.parent ? tasks.findIndexed(task.parent) : null;
  return parent?.newBranch && parent.workspace?.branch === branch ? parent.id : null;
}

/** Performs one merge attempt. Returns null if the base moved during the attempt. */
async function attemptMerge(
  deps: MergeDependencies,
  work: TaskWork,
  options: MergeOptions,
): Promise<MergeOutcome | null> {
  const { squash = false, byUser, signal = new AbortController().signal, onStep = () => {} } = options;
  const { task, git, repository } = work;
  const base = await resolveMergeTarget(work, options.into);
  const recordMerge = (method: "merge" | "squash" | "outside", commit: string | null) =>
    deps.tasks.logEvent(task.id, {
      type: "merged",
      merge: { work: work.commit, into: base.branch, how: method, commit },
    });

  const { tree, conflicts, isInHistory, changesNothing } = await computeMergedTree(deps, work, base);
  if (conflicts.length > 0) return { kind: "conflict", files: conflicts };
  if (changesNothing) {
    options.beforeMove?.();
    if (task.merged?.work !== work.commit || task.merged.into !== base.branch) recordMerge("outside", null);
    options.onMerged?.();
    return { kind: "merged" };
  }
  await validateBranchUpdate(await buildBranchMove(deps, work, base, tree));

  const initialDraft: CommitDraft = {
    tree,
    parents: squash || isInHistory ? [base.tip] : [base.tip, work.commit],
    message: options.message ? `${options.message.trim()}\n` : formatMergeMessage(work, squash),
  };
  const { draft, results, notices } = await validateDraft(deps, work, initialDraft, {
    checks: options.skipChecks ? [] : listTaskChecks(task, deps.tasks.getDecisionContext(task).projectCheck),
    hooks:
      byUser && !options.skipHooks
        ? await findInstalledHooks(repository, listCommitHookNames(initialDraft))
        : null,
    signal,
    onStep,
  });
  if (results.some((result) => !result.passed)) return { kind: "failed", results };
  const commit = await (byUser
    ? commitAsUser(work, draft)
    : commitTree(git, draft.tree, draft.parents, draft.message));

  const parent = findParentOwningBranch(deps.tasks, work, base.branch);
  const updateBase = async () => {
    const move = await buildBranchMove(deps, work, base, commit);
    const hookOptions = { ...options, squash, signal, onStep };
    const hooks = byUser ? await createCheckoutHookRunner(deps, work, move, hookOptions) : null;
    let hasMoved = false;
    try {
      await hooks?.beforeMove();
      if ((await resolveMergeTarget(work, options.into)).tip !== base.tip) return null;
      signal.throwIfAborted();
      options.beforeMove?.();
      // Recompute the move, because the user may have switched branches while the hook ran.
      await applyBranchUpdate(
        hooks?.hasHooks ? await buildBranchMove(deps, work, base, commit) : move,
        `merge ${task.id}`,
      );
      hasMoved = true;
    } finally {
      if (!hasMoved) await hooks?.afterFailure();
    }
    recordMerge(squash ? "squash" : "merge", commit);
    options.onMerged?.();
    if (parent && !deps.runs.findDriver(parent))
      await deps.workspaces.commitPendingChanges(parent).catch(deps.runtime.logError);
    for (const text of [...notices, ...((await hooks?.afterMove()) ?? [])])
      deps.tasks.logEvent(task.id, { type: "notice", text });
    return { kind: "merged" as const };
  };
  return parent ? deps.workspaces.runExclusive(parent, updateBase) : updateBase();
}

/**
 * Merges task `id` into its base. `mergeQueue` serializes the merges into each branch.
 */
export async function mergeIntoBase(
  deps: MergeDependencies,
  mergeQueue: KeyedQueue,
  id: string,
  options: MergeOptions,
): Promise<MergeOutcome> {
  // A user's merge applies to the work that the user confirmed, which is already saved.
  if (!options.byUser) await deps.workspaces.commitPendingChanges(id);
  const work = getTaskWork(deps.store, deps.tasks.get(id));
  const branch = options.into ?? work.workspace.base;
  if (!options.byUser && !findParentOwningBranch(deps.tasks, work, branch))
    throw new DomainError("refused", `Only you can merge into ${branch}. Review ${id}, then merge it.`);
  await assertConflictsResolved(deps.workspaces, work.task);

  const key = `${work.repository.root}\n${branch}`;
  if (mergeQueue.isBusy(key)) options.onStep?.(`Waiting for another merge into ${branch}`);
  return mergeQueue.add(key, async () => {
    for (let attemptIndex = 0; attemptIndex < MAX_ATTEMPT_COUNT; attemptIndex++) {
      options.signal?.throwIfAborted();
      const outcome = await attemptMerge(deps, work, options);
      if (outcome) return outcome;
    }
    throw new DomainError(
      "refused",
      `${branch} kept changing while the checks ran. Try again when it is quiet.`,
    );
  });
}
