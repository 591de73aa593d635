/**
 * Temporary worktrees for checking a merge result or running a preview. They use the same sandbox as a run's checks.
 */
import { existsSync, mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Workspace } from "../../core/task/task-schemas.ts";
import { getRepository, type WorktreeConfig } from "../../git/worktree.ts";
import { checkOutSubmodules, copyNodeModules, copyUntrackedFiles } from "../../git/worktree-setup.ts";
import type { WorkspaceSpec } from "../../runner/runner.ts";
import { hasWorktree, openTaskDirectory, type TaskDirectory } from "../../runner/task-directory.ts";
import { getTaskTempDirectory } from "../../runner/task-sandbox.ts";

type ScratchPurpose = "merge" | "preview";

/** Suffix of the ID and path of a merge's scratch worktree. */
export const MERGE_SCRATCH_SUFFIX = "-merge";

export function buildScratchConfig(worktreeConfig: WorktreeConfig, purpose: ScratchPurpose): WorktreeConfig {
  // `newBranch: false` prevents commands in the scratch worktree from updating any ref.
  return {
    ...worktreeConfig,
    id: `${worktreeConfig.id}-${purpose}`,
    worktreePath: `${worktreeConfig.worktreePath}-${purpose}`,
    newBranch: false,
  };
}

export async function removeScratchWorktree(
  workspaceSpec: WorkspaceSpec,
  purpose: ScratchPurpose = "merge",
): Promise<void> {
  const worktreeConfig = buildScratchConfig(workspaceSpec.site, purpose);
  const repository = getRepository(worktreeConfig);
  const tempDirectories = workspaceSpec.sandbox
    ? [getTaskTempDirectory(workspaceSpec.sandbox.home, worktreeConfig.id)]
    : [];
  for (const directory of [worktreeConfig.worktreePath, ...tempDirectories])
    await rm(directory, { recursive: true, force: true }).catch(() => {});
  await repository.withLock(() =>
    repository.git.tryRun(["worktree", "remove", "--force", "--force", worktreeConfig.worktreePath]),
  );
}

/**
 * Copies installed packages into `scratch` from the task's worktree, or else from the user's checkout. Without a setup
 * command, the checks rely on the agent's packages and the hooks on the user's.
 */
export async function copyInstalledPackages(
  workspaceSpec: WorkspaceSpec,
  workspace: Workspace,
  scratch: TaskDirectory,
): Promise<void> {
  const worktreeGit = hasWorktree(workspaceSpec)
    ? (await openTaskDirectory(workspaceSpec, workspace)).git
    : null;
  if (!worktreeGit || !(await copyNodeModules(worktreeGit, scratch.path)))
    await copyNodeModules(getRepository(workspaceSpec.site).git, scratch.path);
}

export async function withScratchWorktree<Result>(
  purpose: ScratchPurpose,
  workspaceSpec: WorkspaceSpec,
  workspace: Workspace,
  commit: string,
  callback: (directory: TaskDirectory) => Promise<Result>,
): Promise<Result> {
  const worktreeConfig = buildScratchConfig(workspaceSpec.site, purpose);
  const repository = getRepository(worktreeConfig);
  if (existsSync(worktreeConfig.worktreePath)) await removeScratchWorktree(workspaceSpec, purpose);
  try {
    mkdirSync(dirname(worktreeConfig.worktreePath), { recursive: true });
    await repository.addWorktree("--detach", worktreeConfig.worktreePath, commit);
    await checkOutSubmodules(worktreeConfig.projectPath, worktreeConfig.worktreePath, [
      workspace.baseCommit,
      workspace.base,
    ]);
    const copied = await copyUntrackedFiles(repository.git, worktreeConfig.worktreePath, worktreeConfig.copy);
    return await callback(
      await openTaskDirectory({ ...workspaceSpec, site: worktreeConfig }, { ...workspace, copied }),
    );
  } finally {
    await removeScratchWorktree(workspaceSpec, purpose);
  }
}
