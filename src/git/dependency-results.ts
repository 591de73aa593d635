/** Merges the results of a task's dependencies into its base, whether or not those results are already merged. */

import { DomainError } from "../core/errors/domain-error.ts";
import { formatTruncatedList } from "../core/text/truncate.ts";
import type { Git } from "./git.ts";
import { isRangeMerged, wasSquashedInto } from "./merge-detection.ts";
import { applyChanges, commitTree, containsCommit, mergeTrees } from "./merge-tree.ts";

export interface DependencyResult {
  id: string;
  /** The dependency's own branch, or else its saved commit. */
  revision: string;
  /**
   * The commit from which the dependency started. Set for unmerged work, which may be in the base's history but
   * reverted.
   */
  baseCommit?: string;
}

/** Merges `ours` and `theirs` without a working tree. Returns the resulting commit, or the conflicting paths. */
export async function mergeCommits(
  git: Git,
  ours: string,
  theirs: string,
  message: string,
): Promise<string | string[]> {
  if (await containsCommit(git, ours, theirs)) return ours;
  if (await containsCommit(git, theirs, ours)) return theirs;
  const { tree, conflicts } = await mergeTrees(git, ours, theirs);
  return conflicts.length > 0 ? conflicts : commitTree(git, tree, [ours, theirs], message);
}

export function createDependencyConflictError(
  ids: string[],
  conflictingWith: string,
  files: string[],
): DomainError {
  return new DomainError(
    "refused",
    `The result of ${ids.join(" and ")} conflicts with ${conflictingWith} in ${formatTruncatedList(files)}. Merge them with git, or take a link out of this task's needs; then retry.`,
  );
}

/** Git does not re-merge commits that were merged and then reverted, so their changes are reapplied as a new commit. */
async function applyDependencyResult(
  git: Git,
  onto: string,
  result: string,
  { id, baseCommit }: DependencyResult,
) {
  const message = `Take in the result of ${id}`;
  const merged = await mergeCommits(git, onto, result, message);
  if (
    merged !== onto ||
    !baseCommit ||
    (await isRangeMerged(git, onto, { baseCommit, commit: result }, null))
  )
    return merged;
  const { tree, conflicts } = await applyChanges(git, onto, baseCommit, result);
  return conflicts.length > 0 ? conflicts : commitTree(git, tree, [onto], message);
}

/** Returns a commit that contains `base` and all `results`. A deleted branch is assumed to be merged. */
export async function mergeDependencyResults(
  git: Git,
  base: string,
  results: DependencyResult[],
): Promise<string> {
  let commit = base;
  const included: string[] = [];
  for (const dependency of results) {
    const { id, revision } = dependency;
    const result = await git.resolveCommit(revision);
    const merged = result ? await applyDependencyResult(git, commit, result, dependency) : commit;
    if (Array.isArray(merged) && result && (await wasSquashedInto(git, base, result))) continue;
    if (Array.isArray(merged))
      throw createDependencyConflictError([id], [...included, "the base"].join(" or "), merged);
    if (merged !== commit) included.push(`that of ${id}`);
    commit = merged;
  }
  return commit;
}
