/** Computes a task's merge status without modifying any branch or file. */

import type { MergeStatus } from "../../contract/views/merge.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { isMerged } from "../../core/task/task.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { validateBranchUpdate } from "../../git/branch-move.ts";
import { runCachedGit } from "../../git/git-cache.ts";
import { filterPathsWithConflictMarkers, listChangedPaths } from "../../git/merge-tree.ts";
import { createSnapshot } from "../../git/snapshot.ts";
import { hasWorktree, openTaskDirectory } from "../../runner/task-directory.ts";
import type { Store } from "../../storage/store.ts";
import { getRemoteBranchStatus } from "./branch-commands.ts";
import { isRunningOrQueued } from "./branch-guards.ts";
import type { TaskReadDependencies } from "./dependencies.ts";
import { listCarriedTasks } from "./lineage.ts";
import { computeMergedTree } from "./merge.ts";
import type { MergeService } from "./merge-service.ts";
import {
  buildBranchMove,
  getTaskWork,
  resolveMergeTarget,
  resolveUpdateSource,
  type TaskWork,
} from "./task-work.ts";
import { assertMergeable } from "./user-merge.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  merging: MergeService;
}

type MergePreflight = Pick<MergeStatus, "obstacle" | "behind" | "conflicts" | "carries">;

async function inspectWorktree(store: Store, { task, workspace, commit, git }: TaskWork) {
  const workspaceSpec = buildWorkspaceSpec(store, task);
  if (isRunningOrQueued(task) || !hasWorktree(workspaceSpec))
    return { uncommitted: [], unresolved: await filterPathsWithConflictMarkers(git, commit, task.conflicts) };
  const worktreeGit = (await openTaskDirectory(workspaceSpec, workspace)).git;
  const tree = await createSnapshot(worktreeGit, workspace.copied);
  return {
    uncommitted: await listChangedPaths(git, (await worktreeGit.resolveCommit("HEAD")) ?? commit, tree),
    unresolved: await filterPathsWithConflictMarkers(git, tree, task.conflicts),
  };
}

async function runPreflight(deps: TaskReadDependencies, work: TaskWork): Promise<MergePreflight> {
  const preflight: MergePreflight = { obstacle: null, behind: 0, conflicts: [], carries: [] };
  if (isMerged(work.task)) return preflight;
  try {
    const source = await resolveUpdateSource(work);
    const [{ tree, conflicts }, behind, carriedTasks] = await Promise.all([
      computeMergedTree(deps, work, source),
      runCachedGit(
        work.git,
        [source.tip, work.commit],
        ["rev-list", "--count", source.tip, `^${work.commit}`],
      ),
      listCarriedTasks(deps, work, source),
    ]);
    const carries = carriedTasks.map(({ id, title }) => ({ id, title }));
    Object.assign(preflight, { conflicts, carries, behind: Number(behind) });
    assertMergeable(work.task);
    const base = work.repository.isShadowBranch(source.branch) ? source : await resolveMergeTarget(work);
    if (conflicts.length === 0) await validateBranchUpdate(await buildBranchMove(deps, work, base, tree));
    return preflight;
  } catch (error) {
    if (error instanceof DomainError) return { ...preflight, obstacle: error.message };
    throw error;
  }
}

export async function getMergeStatus(deps: Dependencies, id: string): Promise<MergeStatus> {
  const { tasks, merging } = deps;
  const initialWork = getTaskWork(deps.store, tasks.get(id));
  const [preflight, worktree, remote] = await Promise.all([
    merging.mergeDetector
      .refreshMergeState(id)
      .then(() => runPreflight(deps, getTaskWork(deps.store, tasks.get(id)))),
    inspectWorktree(deps.store, initialWork),
    initialWork.repository.findDefaultRemote(),
  ]);
  const work = getTaskWork(deps.store, tasks.get(id));
  const { task, workspace, repository } = work;
  return {
    id,
    branch: workspace.branch,
    base: workspace.base,
    isPlainFolder: repository.isShadowBranch(workspace.base),
    merged: isMerged(task) ? task.merged : null,
    ...preflight,
    ...worktree,
    clashes: merging.conflictPredictor
      .listConflicts(id)
      .map(([otherId, files]) => ({ id: otherId, title: tasks.findIndexed(otherId)?.title ?? "", files })),
    untried: merging.conflictPredictor.countUntestedOverlaps(id),
    remote,
    pushed: remote ? (await getRemoteBranchStatus(work, remote)).state : "no",
    step: merging.getCurrentStep(id),
    setback: isMerged(task) ? null : merging.getLastFailure(id),
  };
}
