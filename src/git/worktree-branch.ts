/** Acquires, releases and updates a worktree's branch. Git allows a branch to be checked out in only one worktree. */

import { DomainError } from "../core/errors/domain-error.ts";
import type { Workspace } from "../core/task/task-schemas.ts";
import { formatTruncatedList } from "../core/text/truncate.ts";
import { createDependencyConflictError, mergeCommits, mergeDependencyResults } from "./dependency-results.ts";
import type { Git } from "./git.ts";
import { listChangedPaths } from "./merge-tree.ts";
import { INTERNAL_REFLOG_OPTIONS } from "./save.ts";
import { commitSnapshot } from "./snapshot.ts";
import { assertBranchNotCheckedOut, getRepository, pinCommit, type WorktreeConfig } from "./worktree.ts";

/** Detaches HEAD, so that another worktree can check out the branch. */
export async function releaseBranch(git: Git): Promise<void> {
  await git.run([
    "update-ref",
    "--no-deref",
    "-m",
    INTERNAL_REFLOG_OPTIONS.env.GIT_REFLOG_ACTION,
    "HEAD",
    "HEAD",
  ]);
}

/** Returns whether HEAD is detached and still at `lastSaved`. */
export async function isBranchReleased(git: Git, lastSaved: string | null): Promise<boolean> {
  const [branch, head] = await Promise.all([git.getCurrentBranch(), git.resolveCommit("HEAD")]);
  return branch === null && head === lastSaved;
}

/** Checks out the current tip of a released branch, since the user may have extended or rewritten the branch. */
export async function acquireBranch(
  git: Git,
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  lastSaved: string | null,
): Promise<void> {
  if ((await git.getCurrentBranch()) !== workspace.branch)
    await assertBranchNotCheckedOut(worktreeConfig, workspace.branch);
  if (await isBranchReleased(git, lastSaved))
    await git.tryRun(["switch", "--quiet", "--no-guess", workspace.branch], INTERNAL_REFLOG_OPTIONS);
}

/**
 * Resets the worktree to `commit`. The discarded changes may be the user's, so they are preserved as a commit; the
 * returned notice lists the files and the restore command.
 */
export async function revertToCommit(
  git: Git,
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  commit: string,
  phase: string,
): Promise<string[]> {
  const snapshotCommit = await commitSnapshot(
    git,
    await git.resolveCommit("HEAD"),
    "Changes that were put back",
    workspace.copied,
  );
  if (snapshotCommit === commit) return [];
  await pinCommit(getRepository(worktreeConfig).git, worktreeConfig, snapshotCommit);
  await git.run(["symbolic-ref", "HEAD", `refs/heads/${workspace.branch}`]);
  await git.run(["read-tree", snapshotCommit]);
  await git.run(["reset", "--quiet", "--hard", commit], INTERNAL_REFLOG_OPTIONS);
  const files = await listChangedPaths(git, commit, snapshotCommit);
  const hint = `If that was your work, \`git restore --source ${snapshotCommit.slice(0, 10)} .\` in the worktree brings it back.`;
  return files.length > 0
    ? [`What changed during ${phase} was put back: ${formatTruncatedList(files)}. ${hint}`]
    : [];
}

/**
 * Merges the results that dependencies have delivered since the task started. All work must be committed as `tip`
 * first.
 */
export async function mergeDependencyUpdates(
  git: Git,
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  tip: string,
): Promise<Workspace> {
  const repositoryGit = getRepository(worktreeConfig).git;
  const baseCommit = await mergeDependencyResults(
    repositoryGit,
    workspace.baseCommit,
    worktreeConfig.results,
  );
  if (baseCommit === workspace.baseCommit) return workspace;
  const merged = await mergeCommits(repositoryGit, tip, baseCommit, "Take in newer results");
  if (Array.isArray(merged))
    throw createDependencyConflictError(
      worktreeConfig.results.map(({ id }) => id),
      "this task's own work",
      merged,
    );
  if ((await git.tryRun(["merge", "--quiet", "--ff-only", merged], INTERNAL_REFLOG_OPTIONS)) === null) {
    throw new DomainError(
      "refused",
      `Newer results could not be merged into ${worktreeConfig.worktreePath}. See \`git status\` there, then retry.`,
    );
  }
  return { ...workspace, baseCommit };
}
