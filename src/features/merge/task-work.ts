/** Resolves a task's saved work and its base branch in git. */

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { Workspace } from "../../core/task/task-schemas.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import type { BranchUpdate } from "../../git/branch-move.ts";
import { Git } from "../../git/git.ts";
import type { CommitRange } from "../../git/merge-detection.ts";
import type { GitRepository } from "../../git/repository.ts";
import { getRepository } from "../../git/worktree.ts";
import { openTaskDirectory } from "../../runner/task-directory.ts";
import { resolveRealPath } from "../../sandbox/resolve-path.ts";
import type { ProjectBaseBranch } from "../../storage/index/merge-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskReadDependencies } from "./dependencies.ts";

export interface TaskWork {
  task: Task;
  workspace: Workspace;
  commit: string;
  repository: GitRepository;
  git: Git;
}

export interface ResolvedBase {
  branch: string;
  tip: string;
  isUnborn: boolean;
}

/** Throws if the task has a workspace but no dedicated branch. */
export function assertDedicatedBranch({ id, workspace, newBranch }: Task): void {
  if (workspace && !newBranch)
    throw new DomainError(
      "refused",
      `${id} has no branch of its own: its work is already in ${workspace.checkout ?? workspace.branch}. Use git there.`,
    );
}

/** Returns the task's saved work. Throws if the task has no dedicated branch or no saved commit. */
export function getTaskWork(store: Store, task: Task): TaskWork {
  const { id, workspace, saved, run } = task;
  assertDedicatedBranch(task);
  if (!workspace || !saved)
    throw new DomainError(
      "refused",
      `${id} has no work yet. ${run ? "Wait for its first turn to end." : "Start it first."}`,
    );
  const repository = getRepository(buildWorkspaceSpec(store, task).site);
  return { task, workspace, commit: saved.commit, repository, git: repository.git };
}

/** Returns null if the task has nothing to merge or its project no longer exists. */
export function findMergeableWork(store: Store, task: Task | null): TaskWork | null {
  if (!task?.workspace || !task.newBranch || !task.saved?.stat.files) return null;
  const work = store.projects.get(task.project)?.path ? getTaskWork(store, task) : null;
  return work && existsSync(work.repository.root) ? work : null;
}

export function toCommitRange({ workspace, commit }: TaskWork): CommitRange {
  return { baseCommit: workspace.baseCommit, commit };
}

/**
 * Resolves `base` to a commit, or null. Accepts any revision, such as `origin/main` or a tag, because comparing and
 * updating need no local branch.
 */
export async function resolveBaseTip({ repository, git }: TaskWork, base: string): Promise<string | null> {
  return (await repository.findBranchTip(base)) ?? git.resolveCommit(base);
}

export async function resolveUpdateSource(work: TaskWork): Promise<ResolvedBase> {
  const { base: branch } = work.workspace;
  const tip = await resolveBaseTip(work, branch);
  return tip ? { branch, tip, isUnborn: false } : resolveMergeTarget(work);
}

/** Returns the merge target's display name: the directory path for a project without git, otherwise `branch`. */
export function formatBaseName({ repository }: TaskWork, branch: string): string {
  return repository.isShadowBranch(branch) ? repository.root : branch;
}

export async function resolveMergeTarget(
  { workspace, repository, git }: TaskWork,
  branch = workspace.base,
): Promise<ResolvedBase> {
  const tip = await repository.findBranchTip(branch);
  if (tip) return { branch, tip, isUnborn: false };
  if ((await repository.getCurrentBranch()) !== branch)
    throw new DomainError(
      "refused",
      `${branch} is not a local branch of ${repository.root}. Choose another to merge into, with --into or from the menu.`,
    );
  const roots = await git.run(["rev-list", "--max-parents=0", "--first-parent", workspace.baseCommit]);
  return { branch, tip: roots, isUnborn: true };
}

/**
 * Returns a `Git` for the directory that has `branch` checked out, or null. A task's worktree is accessed through its
 * sandbox, because the agent can write git's files there.
 */
async function openBranchCheckout(
  deps: TaskReadDependencies,
  repository: GitRepository,
  branch: string,
): Promise<Git | null> {
  if (repository.isShadowBranch(branch)) return repository.git;
  const directory = await repository.findWorktreeByBranch(branch);
  if (!directory || !existsSync(directory)) return null;
  const owner = deps.tasks.findIndexed(basename(directory));
  if (
    !owner?.workspace ||
    resolveRealPath(directory) !== resolveRealPath(deps.store.home.getWorktreePath(owner.id))
  )
    return new Git({ cwd: directory });
  return (await openTaskDirectory(buildWorkspaceSpec(deps.store, owner), owner.workspace)).git;
}

export async function buildBranchMove(
  deps: TaskReadDependencies,
  { repository }: TaskWork,
  base: ResolvedBase,
  to: string,
): Promise<BranchUpdate> {
  const { branch, tip, isUnborn } = base;
  return {
    repository,
    branch,
    from: tip,
    to,
    isUnborn,
    checkoutGit: await openBranchCheckout(deps, repository, branch),
  };
}

export function formatBaseKey({ project, base }: ProjectBaseBranch): string {
  return `${project} ${base}`;
}
