/** Operations on a task's local working directory while no agent is running. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../core/task/task-schemas.ts";
import { getDiffStat } from "../git/diff.ts";
import type { Git } from "../git/git.ts";
import {
  INTERNAL_REFLOG_OPTIONS,
  listUncommittablePaths,
  removeStaleLocks,
  type SavedWork,
  saveWork,
} from "../git/save.ts";
import {
  getRepository,
  getWorkingDirectory,
  removeIncompleteWorktree,
  repairMovedWorktree,
  type WorktreeConfig,
} from "../git/worktree.ts";
import { acquireBranch, isBranchReleased, releaseBranch, revertToCommit } from "../git/worktree-branch.ts";
import { removeSavedWorktree } from "../git/worktree-removal.ts";
import type { CommitPendingOptions, WorkspaceSpec } from "./runner.ts";
import { createSandbox, createSandboxedGit, type Sandbox } from "./task-sandbox.ts";

export interface TaskDirectory {
  workspace: Workspace;
  path: string;
  sandbox: Sandbox | null;
  git: Git;
}

export function hasWorktree({ site: worktreeConfig }: WorkspaceSpec): boolean {
  return existsSync(join(worktreeConfig.worktreePath, ".git"));
}

export async function openTaskDirectory(
  workspaceSpec: WorkspaceSpec,
  workspace: Workspace,
): Promise<TaskDirectory> {
  await repairMovedWorktree(workspaceSpec.site);
  const sandbox = await createSandbox(workspaceSpec, workspace);
  return {
    workspace,
    sandbox,
    path: getWorkingDirectory(workspaceSpec.site, workspace),
    git: createSandboxedGit(workspaceSpec, workspace, sandbox),
  };
}

/**
 * Saves the work after all of a run's processes have exited. If `revertTo` is set, changes made after that commit are
 * reverted, except in the user's checkout.
 */
export async function closeTaskDirectory(
  workspaceSpec: WorkspaceSpec,
  { git, workspace }: TaskDirectory,
  revertTo: string | null,
): Promise<SavedWork> {
  const { site: worktreeConfig, lastSaved } = workspaceSpec;
  await removeStaleLocks(git, worktreeConfig, workspace);
  const revertNotices =
    revertTo && !workspace.checkout
      ? await revertToCommit(git, worktreeConfig, workspace, revertTo, "planning or verification")
      : [];
  const saved = await saveWork(git, worktreeConfig, workspace, revertTo ?? lastSaved);
  saved.notices.push(...revertNotices);
  if (revertTo && workspace.checkout && saved.commit !== revertTo) {
    saved.notices.push(
      "Files in your checkout changed while the agent was only meant to read. They were left alone, as they may be yours; the diff shows them.",
    );
  }
  return saved;
}

/**
 * Reads the tip of the task's own branch, to which the user may have committed while no worktree had it checked out.
 */
async function readBranchTip(
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
): Promise<SavedWork | null> {
  const { git } = getRepository(worktreeConfig);
  const commit = worktreeConfig.newBranch ? await git.resolveCommit(`refs/heads/${workspace.branch}`) : null;
  return commit ? { commit, stat: await getDiffStat(git, workspace.baseCommit, commit), notices: [] } : null;
}

export async function commitPendingChanges(
  workspaceSpec: WorkspaceSpec,
  options: CommitPendingOptions,
): Promise<SavedWork | null> {
  const { site: worktreeConfig, workspace, lastSaved } = workspaceSpec;
  await removeIncompleteWorktree(worktreeConfig);
  // After the run has ended, changes in the user's checkout no longer belong to the task.
  if (!workspace || (workspace.checkout && !options.afterRun)) return null;
  if (!workspace.checkout && !hasWorktree(workspaceSpec)) return readBranchTip(worktreeConfig, workspace);
  const directory = await openTaskDirectory(workspaceSpec, workspace);
  const { git } = directory;
  const isClean =
    (await isBranchReleased(git, lastSaved)) && (await listUncommittablePaths(git, workspace)).length === 0;
  if (isClean && !workspace.checkout) {
    const tip = await readBranchTip(worktreeConfig, workspace);
    if (tip && tip.commit !== lastSaved)
      await git.run(["checkout", "--quiet", "--detach", tip.commit], INTERNAL_REFLOG_OPTIONS);
    return tip;
  }
  if (!workspace.checkout) await acquireBranch(git, worktreeConfig, workspace, lastSaved);
  const saved = await (options.afterRun
    ? closeTaskDirectory(workspaceSpec, directory, options.revertTo ?? null)
    : saveWork(git, worktreeConfig, workspace));
  if (!workspace.checkout && (options.release || !worktreeConfig.newBranch)) await releaseBranch(git);
  return saved;
}

export async function removeWorktree(workspaceSpec: WorkspaceSpec): Promise<string | null> {
  const { site: worktreeConfig, workspace, lastSaved } = workspaceSpec;
  // Without its repository, a worktree cannot be checked for unsaved work, so it is not removed.
  if (!workspace || !hasWorktree(workspaceSpec) || !existsSync(worktreeConfig.projectPath)) {
    return [worktreeConfig.worktreePath, worktreeConfig.keptPath].find((path) => existsSync(path)) ?? null;
  }
  return removeSavedWorktree(
    (await openTaskDirectory(workspaceSpec, workspace)).git,
    worktreeConfig,
    workspace,
    lastSaved,
  );
}
