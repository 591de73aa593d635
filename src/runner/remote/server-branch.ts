/** Maintains the branch of a remote run on the server, where no worktree is required. */

import { mkdtempDisposableSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { Workspace } from "../../core/task/task-schemas.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import { applyBranchUpdate } from "../../git/branch-move.ts";
import {
  createDependencyConflictError,
  mergeCommits,
  mergeDependencyResults,
} from "../../git/dependency-results.ts";
import { getDiffStat } from "../../git/diff.ts";
import type { SavedWork } from "../../git/save.ts";
import {
  assertBranchNotCheckedOut,
  findAvailableBranchName,
  getRepository,
  pinCommit,
  type WorktreeConfig,
} from "../../git/worktree.ts";
import { acquireBranch } from "../../git/worktree-branch.ts";
import { copyUntrackedFiles } from "../../git/worktree-setup.ts";
import type { WorkspaceSpec } from "../runner.ts";
import { commitPendingChanges, hasWorktree, openTaskDirectory } from "../task-directory.ts";
import type { CopiedFile } from "./worker-job.ts";

const MAX_COPIED_BYTES = 50_000_000;

/** Reads the ignored files that match the `copy` patterns of the task's environment. */
export async function readFilesToCopy(worktreeConfig: WorktreeConfig): Promise<CopiedFile[]> {
  if (worktreeConfig.copy.length === 0) return [];
  using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), "missionctl-copy-"));
  const paths = await copyUntrackedFiles(
    getRepository(worktreeConfig).git,
    temporaryDirectory.path,
    worktreeConfig.copy,
  );
  const files = paths
    .map((path) => ({ path, stats: statSync(join(temporaryDirectory.path, path)) }))
    .filter(({ stats }) => stats.isFile());
  if (files.reduce((sum, { stats }) => sum + stats.size, 0) > MAX_COPIED_BYTES) {
    throw new DomainError(
      "too_large",
      "The files that its environment copies are over 50 MB, too much to send to a worker. Have the set-up command fetch them.",
    );
  }
  return files.map(({ path, stats }) => ({
    path,
    mode: stats.mode,
    data: readFileSync(join(temporaryDirectory.path, path), "base64"),
  }));
}

/**
 * Returns the workspace and the commit from which a worker starts. For a new branch, only chooses the name;
 * `applyWorkerCommit` creates the ref.
 */
export async function resolveStartingPoint(
  workspaceSpec: WorkspaceSpec,
): Promise<{ workspace: Workspace; tip: string }> {
  const { site: worktreeConfig, workspace: existingWorkspace, lastSaved } = workspaceSpec;
  const repository = getRepository(worktreeConfig);
  const { git } = repository;
  if (!existingWorkspace) {
    const { base, commit } = await repository.withLock(() => repository.resolveBase(worktreeConfig.base));
    const [branch, baseCommit] = await Promise.all([
      findAvailableBranchName(git, worktreeConfig),
      mergeDependencyResults(git, commit, worktreeConfig.results),
    ]);
    return {
      workspace: {
        branch,
        base,
        baseCommit,
        checkout: null,
        inShadow: repository.shadowPath !== null,
        copied: [],
      },
      tip: baseCommit,
    };
  }
  await assertBranchNotCheckedOut(worktreeConfig, existingWorkspace.branch);
  const taskCommit =
    (await commitPendingChanges(workspaceSpec, {}))?.commit ?? lastSaved ?? existingWorkspace.baseCommit;
  const baseCommit = await mergeDependencyResults(git, existingWorkspace.baseCommit, worktreeConfig.results);
  const tip =
    baseCommit === existingWorkspace.baseCommit
      ? taskCommit
      : await mergeCommits(git, taskCommit, baseCommit, "Take in newer results");
  if (Array.isArray(tip))
    throw createDependencyConflictError(
      worktreeConfig.results.map(({ id }) => id),
      "this task's own work",
      tip,
    );
  return { workspace: { ...existingWorkspace, baseCommit }, tip };
}

/** Updates the branch to the worker's `commit`, preserving any commits that the user added after `lastWorkerCommit`. */
export async function applyWorkerCommit(
  workspaceSpec: WorkspaceSpec & { workspace: Workspace },
  lastWorkerCommit: string | null,
  commit: string,
): Promise<SavedWork> {
  const { site: worktreeConfig, workspace } = workspaceSpec;
  const repository = getRepository(worktreeConfig);
  const { git } = repository;
  const { branch, baseCommit } = workspace;
  const checkoutGit = hasWorktree(workspaceSpec)
    ? (await openTaskDirectory(workspaceSpec, workspace)).git
    : null;
  if (checkoutGit) {
    await commitPendingChanges(workspaceSpec, {});
    await acquireBranch(checkoutGit, worktreeConfig, workspace, await checkoutGit.resolveCommit("HEAD"));
  }
  const from = await git.resolveCommit(`refs/heads/${branch}`);
  const merged =
    !from || from === lastWorkerCommit
      ? commit
      : await mergeCommits(git, from, commit, "Take in a worker's commits");
  const to = Array.isArray(merged) ? commit : merged;
  const notices: string[] = [];
  if (from && Array.isArray(merged)) {
    await pinCommit(git, worktreeConfig, from);
    notices.push(
      `Your changes to ${formatTruncatedList(merged)} conflict with the worker's. They are kept as ${from.slice(0, 10)}, and are not on the branch.`,
    );
  }
  if (!from) await git.run(["update-ref", `refs/heads/${branch}`, to, ""]);
  else if (from !== to) {
    try {
      if (!checkoutGit) await assertBranchNotCheckedOut(worktreeConfig, branch);
      await applyBranchUpdate({ repository, branch, from, to, isUnborn: false, checkoutGit }, "worker");
    } catch (error) {
      await pinCommit(git, worktreeConfig, to);
      throw new DomainError(
        "refused",
        `The worker's latest work could not be put on the branch; \`git merge ${to.slice(0, 10)}\` on the branch brings it in. ${getErrorMessage(error)}`,
      );
    }
  }
  return { commit: to, stat: await getDiffStat(git, baseCommit, to), notices };
}
