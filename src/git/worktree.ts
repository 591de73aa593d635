/** Prepares a task's workspace: by default, a worktree on a dedicated branch. */

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DomainError } from "../core/errors/domain-error.ts";
import type { Workspace } from "../core/task/task-schemas.ts";
import { toSlug } from "../core/task/title.ts";
import { type DependencyResult, mergeDependencyResults } from "./dependency-results.ts";
import { type CommandWrapper, Git } from "./git.ts";
import { isRefNameAvailable } from "./git-files.ts";
import { GitRepository } from "./repository.ts";
import { commitSnapshot } from "./snapshot.ts";
import { checkOutSubmodules, copyUntrackedFiles } from "./worktree-setup.ts";

/** The task data needed for git operations. */
export interface WorktreeConfig {
  id: string;
  title: string;
  projectPath: string;
  shadowPath: string;
  inShadow: boolean | undefined;
  worktreePath: string;
  /** The directory that stores the task's ignored files while it has no worktree. */
  keptPath: string;
  base: string | null;
  newBranch: boolean;
  /** Glob patterns of ignored files to copy into a new worktree. */
  copy: string[];
  mayUseCheckout: boolean;
  /** The results of the task's dependencies. */
  results: DependencyResult[];
}

interface PreparedWorkspace {
  workspace: Workspace;
  /** Whether the set-up command has yet to run in the directory. */
  isNew: boolean;
  /** Removes the worktree and branch that were just created. Call only before any work is done in the worktree. */
  undo(): Promise<void>;
}

export function getRepository(worktreeConfig: WorktreeConfig): GitRepository {
  return new GitRepository(worktreeConfig.projectPath, worktreeConfig.shadowPath, worktreeConfig.inShadow);
}

export function getWorkingDirectory(worktreeConfig: WorktreeConfig, workspace: Workspace): string {
  return workspace.checkout ?? worktreeConfig.worktreePath;
}

export function createWorkspaceGit(
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  wrapCommand?: CommandWrapper,
): Git {
  const gitDir = workspace.checkout ? (getRepository(worktreeConfig).shadowPath ?? undefined) : undefined;
  return new Git({ cwd: getWorkingDirectory(worktreeConfig, workspace), gitDir, wrapCommand });
}

/** Creates a ref that protects `commit` from garbage collection, and returns the ref name. */
export async function pinCommit(git: Git, worktreeConfig: WorktreeConfig, commit: string): Promise<string> {
  const ref = `refs/missionctl/${worktreeConfig.id}/${commit.slice(0, 12)}`;
  await git.run(["update-ref", ref, commit]);
  return ref;
}

/** Each task gets its own ref directory, so that a sandbox can grant write access to only that directory. */
export async function findAvailableBranchName(git: Git, worktreeConfig: WorktreeConfig): Promise<string> {
  const taskSegment = worktreeConfig.id.replace("T-", "t");
  if (isRefNameAvailable(git.location, `refs/heads/mc/${taskSegment}`))
    return `mc/${taskSegment}/${toSlug(worktreeConfig.title)}`;
  const patterns = [
    "refs/heads/m[c]",
    `refs/heads/*/${taskSegment}`,
    `refs/heads/*/${taskSegment}/**`,
    `refs/heads/*/${taskSegment}-*/**`,
  ];
  const existingBranches = (
    await git.run(["for-each-ref", "--format=%(refname:lstrip=2)/", ...patterns])
  ).split("\n");
  const namespace = existingBranches.includes("mc/") ? "missionctl" : "mc";
  let branchPrefix = `${namespace}/${taskSegment}/`;
  for (let attempt = 2; existingBranches.some((branch) => branch.startsWith(branchPrefix)); attempt++) {
    branchPrefix = `${namespace}/${taskSegment}-${attempt}/`;
  }
  return branchPrefix + toSlug(worktreeConfig.title);
}

/** Returns the git directory named in the worktree's `.git` file, or null if that file is missing. */
function readWorktreeGitDirectory({ worktreePath }: WorktreeConfig): string | null {
  const dotGitPath = join(worktreePath, ".git");
  if (!statSync(dotGitPath, { throwIfNoEntry: false })?.isFile()) return null;
  return resolve(worktreePath, readFileSync(dotGitPath, "utf8").replace("gitdir:", "").trim());
}

/** A worktree references its repository by path, which becomes invalid when the project is moved. */
export async function repairMovedWorktree(worktreeConfig: WorktreeConfig): Promise<void> {
  const gitDirectory = readWorktreeGitDirectory(worktreeConfig);
  if (gitDirectory && !existsSync(gitDirectory))
    await getRepository(worktreeConfig).git.tryRun(["worktree", "repair", worktreeConfig.worktreePath]);
}

/**
 * Git locks a worktree during creation. A worktree interrupted by a crash lacks files, which would be committed as
 * deletions.
 */
export async function removeIncompleteWorktree(worktreeConfig: WorktreeConfig): Promise<void> {
  const gitDirectory = readWorktreeGitDirectory(worktreeConfig);
  if (!gitDirectory || !existsSync(join(gitDirectory, "locked")) || existsSync(join(gitDirectory, "index")))
    return;
  const repository = getRepository(worktreeConfig);
  await repository.withLock(() =>
    repository.git.run(["worktree", "remove", "--force", "--force", worktreeConfig.worktreePath]),
  );
}

export async function assertBranchNotCheckedOut(
  worktreeConfig: WorktreeConfig,
  branch: string,
): Promise<void> {
  const checkoutPath = await getRepository(worktreeConfig).findWorktreeByBranch(branch);
  if (checkoutPath && checkoutPath !== worktreeConfig.worktreePath) {
    throw new DomainError(
      "refused",
      `${branch} is checked out in ${checkoutPath}. Switch that folder to another branch, then retry.`,
    );
  }
}

async function addWorktree(
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  startCommit: string | null,
): Promise<PreparedWorkspace> {
  const repository = getRepository(worktreeConfig);
  const { git } = repository;
  const { branch } = workspace;
  const undo = () =>
    repository.withLock(async () => {
      await git.tryRun(["worktree", "remove", "--force", "--force", worktreeConfig.worktreePath]);
      if (startCommit) await git.tryRun(["update-ref", "-d", `refs/heads/${branch}`, startCommit]);
    });
  mkdirSync(dirname(worktreeConfig.worktreePath), { recursive: true });
  const worktreeArgs = startCommit
    ? ["--no-track", "-b", branch, worktreeConfig.worktreePath, startCommit]
    : [worktreeConfig.worktreePath, branch];
  try {
    await repository.addWorktree(...worktreeArgs);
    await checkOutSubmodules(worktreeConfig.projectPath, worktreeConfig.worktreePath, [workspace.baseCommit]);
    const copied = await copyUntrackedFiles(git, worktreeConfig.worktreePath, worktreeConfig.copy);
    return {
      workspace: { ...workspace, copied: [...new Set([...workspace.copied, ...copied])] },
      isNew: true,
      undo,
    };
  } catch (error) {
    await undo();
    throw error;
  }
}

function toPreparedWorkspace(workspace: Workspace, isNew = false): PreparedWorkspace {
  return { workspace, isNew, undo: async () => {} };
}

/** Recreates a removed worktree from its branch or, if the branch is missing, from `lastSaved`. */
async function restoreWorktree(
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  lastSaved: string | null,
): Promise<PreparedWorkspace> {
  const repository = getRepository(worktreeConfig);
  if (workspace.checkout && (await repository.getCurrentBranch()) !== workspace.branch) {
    throw new DomainError(
      "refused",
      `This task works on ${workspace.branch} in ${workspace.checkout}, which is on another branch now. Switch back, then retry.`,
    );
  }
  if (workspace.checkout || existsSync(join(worktreeConfig.worktreePath, ".git")))
    return toPreparedWorkspace(workspace);
  await assertBranchNotCheckedOut(worktreeConfig, workspace.branch);
  const tip = await repository.git.resolveCommit(`refs/heads/${workspace.branch}`);
  const added = await addWorktree(
    worktreeConfig,
    workspace,
    tip ? null : (lastSaved ?? workspace.baseCommit),
  );
  if (existsSync(worktreeConfig.keptPath))
    cpSync(worktreeConfig.keptPath, worktreeConfig.worktreePath, { recursive: true, verbatimSymlinks: true });
  rmSync(worktreeConfig.keptPath, { recursive: true, force: true });
  // The worktree may now hold the only copy of the kept files, so `undo` must not remove it.
  return toPreparedWorkspace(added.workspace, true);
}

export async function prepareWorkspace(
  worktreeConfig: WorktreeConfig,
  existingWorkspace: Workspace | null,
  lastSaved: string | null,
): Promise<PreparedWorkspace> {
  await removeIncompleteWorktree(worktreeConfig);
  if (existingWorkspace) return restoreWorktree(worktreeConfig, existingWorkspace, lastSaved);
  const repository = getRepository(worktreeConfig);
  const { git } = repository;
  const { base, commit } = await repository.withLock(() => repository.resolveBase(worktreeConfig.base));
  const workspace: Workspace = {
    branch: base,
    base,
    baseCommit: commit,
    checkout: null,
    inShadow: repository.shadowPath !== null,
    copied: [],
  };

  // A crash or lost history can leave a worktree that is not in the store. Reuse the worktree, since it may contain
  // work.
  if (existsSync(join(worktreeConfig.worktreePath, ".git"))) {
    const worktreeGit = new Git({ cwd: worktreeConfig.worktreePath });
    const branch =
      (await worktreeGit.getCurrentBranch()) ?? (await findAvailableBranchName(git, worktreeConfig));
    const expectedBaseCommit = await mergeDependencyResults(git, commit, worktreeConfig.results);
    const baseCommit = (await worktreeGit.tryRun(["merge-base", "HEAD", expectedBaseCommit])) ?? commit;
    const copied = await copyUntrackedFiles(git, worktreeConfig.worktreePath, worktreeConfig.copy);
    return toPreparedWorkspace({ ...workspace, branch, baseCommit, copied }, true);
  }
  if (worktreeConfig.newBranch) {
    const [branch, baseCommit] = await Promise.all([
      findAvailableBranchName(git, worktreeConfig),
      mergeDependencyResults(git, commit, worktreeConfig.results),
    ]);
    return addWorktree(worktreeConfig, { ...workspace, branch, baseCommit }, baseCommit);
  }
  if ((await mergeDependencyResults(git, commit, worktreeConfig.results)) !== commit) {
    throw new DomainError(
      "refused",
      `${base} lacks the results of the tasks that this one needs. Merge them, or give it a new branch; then retry.`,
    );
  }

  if ((await repository.getCurrentBranch()) === base) {
    if (!worktreeConfig.mayUseCheckout) {
      throw new DomainError(
        "refused",
        `${base} is your own checkout now, and you have not agreed to work there. Stop the task and start it again to agree.`,
      );
    }
    const baseCommit = await commitSnapshot(git, commit, `The checkout before ${worktreeConfig.id}`);
    await pinCommit(git, worktreeConfig, baseCommit);
    return toPreparedWorkspace({ ...workspace, baseCommit, checkout: worktreeConfig.projectPath });
  }
  if (!(await git.resolveCommit(`refs/heads/${base}`))) {
    throw new DomainError(
      "refused",
      `${base} is not a local branch, so it cannot be worked on itself. Use a new branch.`,
    );
  }
  await assertBranchNotCheckedOut(worktreeConfig, base);
  return addWorktree(worktreeConfig, workspace, null);
}
