/**
 * Determines which tasks' work a branch contains, and which of that work the base contains in its history and in its
 * files.
 */
import { isMerged, parseTaskNumber, type Task } from "../../core/task/task.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { runCachedGit } from "../../git/git-cache.ts";
import { isRangeMerged } from "../../git/merge-detection.ts";
import { applyChanges, containsCommit, findMergeBase, reparentCommit } from "../../git/merge-tree.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskReadDependencies } from "./dependencies.ts";
import { findMergeableWork, type ResolvedBase, type TaskWork, toCommitRange } from "./task-work.ts";

/** Returns the transitive dependencies of `task` whose saved commit is in the history of `commit`. */
async function listContainedDependencies(
  tasks: TaskService,
  { task, commit, git }: TaskWork,
): Promise<Task[]> {
  const ids = new Set(task.needs);
  const dependencies: Task[] = [];
  for (const id of ids) {
    const dependency = tasks.findIndexed(id);
    if (!dependency?.saved || dependency.project !== task.project) continue;
    if (await containsCommit(git, commit, dependency.saved.commit)) dependencies.push(dependency);
    for (const transitiveId of dependency.needs) ids.add(transitiveId);
  }
  return dependencies;
}

function isSelfOrDescendant(tasks: TaskService, task: Task | null, id: string): boolean {
  const seen = new Set<string>();
  for (
    let current = task;
    current && !seen.has(current.id);
    current = current.parent ? tasks.findIndexed(current.parent) : null
  )
    seen.add(current.id);
  return seen.has(id);
}

/**
 * Returns whether the base lacks `otherWork`. Queries git even if the store records a merge, because a recent revert
 * may not be recorded yet.
 */
async function isMissingFromBase(otherWork: TaskWork, { branch, tip }: ResolvedBase): Promise<boolean> {
  const { task, git } = otherWork;
  const merged = isMerged(task) && task.merged?.into === branch ? task.merged : null;
  // A merged pull request reaches the local base only with the user's next pull.
  if (merged && task.pullRequest?.state === "merged") return false;
  return !(await isRangeMerged(git, tip, toCommitRange(otherWork), merged?.commit ?? null));
}

/**
 * Returns the other tasks whose work merging `work` would also merge: its dependencies and the tasks named in its
 * commits' `Task` trailers.
 */
export async function listCarriedTasks(
  deps: TaskReadDependencies,
  work: TaskWork,
  base: ResolvedBase,
): Promise<Task[]> {
  const { git, task, commit } = work;
  const logArgs = ["log", "--no-show-signature", "--format=%(trailers:key=Task,valueonly)"];
  const trailers = await runCachedGit(git, [commit, base.tip], [...logArgs, commit, `^${base.tip}`, "--"]);
  const trailerTasks = (trailers.match(/^T-\d+$/gm) ?? []).flatMap((id) => deps.tasks.findIndexed(id) ?? []);
  const candidates = new Map(
    [...(await listContainedDependencies(deps.tasks, work)), ...trailerTasks].map((other) => [
      other.id,
      other,
    ]),
  );
  const carried: Task[] = [];
  for (const other of candidates.values()) {
    const otherWork = other.project === task.project && findMergeableWork(deps.store, other);
    // A child task's work is included in its parent's work, so only the parent is listed.
    const isSubtask = isSelfOrDescendant(deps.tasks, other, task.id) || candidates.has(other.parent ?? "");
    if (otherWork && !isSubtask && (await isMissingFromBase(otherWork, base))) carried.push(other);
  }
  return carried.sort((left, other) => parseTaskNumber(left.id) - parseTaskNumber(other.id));
}

/** Returns whether the files at `tip`, not only its history, contain the task's work up to `earlierCommit`. */
function containsWorkUpTo(
  { task, workspace, git }: TaskWork,
  tip: string,
  earlierCommit: string,
): Promise<boolean> {
  const mergeCommit = task.merged?.work === earlierCommit ? task.merged.commit : null;
  return isRangeMerged(git, tip, { baseCommit: workspace.baseCommit, commit: earlierCommit }, mergeCommit);
}

/** Returns whether the history of `tip` contains work of this task that was later reverted. */
async function wasReverted(store: Store, work: TaskWork, tip: string): Promise<boolean> {
  const { git, task, workspace, commit } = work;
  const forkPoint = await findMergeBase(git, tip, commit);
  if (!forkPoint || (await containsCommit(git, workspace.baseCommit, forkPoint))) return false;
  const isTaskCommit = store.tasks
    .readEvents(task)
    .some((event) => event.type === "saved" && event.commit === forkPoint);
  return isTaskCommit && !(await containsWorkUpTo(work, tip, forkPoint));
}

/**
 * Returns the work of `dependencies` that the base contained at the fork point and no longer contains, oldest first.
 */
async function listRevertedDependencies(
  store: Store,
  { git, commit }: TaskWork,
  base: ResolvedBase,
  dependencies: Task[],
): Promise<TaskWork[]> {
  const forkPoint = dependencies.length > 0 && (await findMergeBase(git, base.tip, commit));
  if (!forkPoint) return [];
  const revertedWork: TaskWork[] = [];
  for (const otherWork of dependencies.flatMap((other) => findMergeableWork(store, other) ?? [])) {
    if (
      !(await isMissingFromBase(otherWork, base)) ||
      !(await isRangeMerged(git, forkPoint, toCommitRange(otherWork), null))
    )
      continue;
    const containsOtherWork = await Promise.all(
      revertedWork.map((other) => containsCommit(git, other.commit, otherWork.commit)),
    );
    revertedWork.splice(
      containsOtherWork.includes(true) ? containsOtherWork.indexOf(true) : revertedWork.length,
      0,
      otherWork,
    );
  }
  return revertedWork;
}

/**
 * Returns the base's tip, or a synthetic commit with corrected ancestry. The synthetic commit has squashed or rebased
 * work as parents, because git would otherwise treat that work as new. Git never re-merges reverted commits, so the
 * task's reverted work is omitted from the ancestry, and reverted dependencies are reapplied to the tree.
 */
export async function buildEffectiveBaseTip(
  deps: TaskReadDependencies,
  work: TaskWork,
  base: ResolvedBase,
): Promise<string> {
  const { git, task, workspace, commit } = work;
  const { branch, tip } = base;
  const dependencies = await listContainedDependencies(deps.tasks, work);
  let treeish = tip;
  for (const revertedWork of await listRevertedDependencies(deps.store, work, base, dependencies)) {
    const { baseCommit } = revertedWork.workspace;
    const { tree, conflicts } = await applyChanges(git, treeish, baseCommit, revertedWork.commit);
    // Use the dependency's base commit as the parent, so that its conflicts surface as conflicts of this task.
    if (conflicts.length > 0) return reparentCommit(git, treeish, [baseCommit]);
    treeish = tree;
  }
  if (await wasReverted(deps.store, work, tip)) return reparentCommit(git, treeish, [workspace.baseCommit]);
  const mergedCommits = [task, ...dependencies].flatMap((mergedTask) =>
    mergedTask.merged?.into === branch ? mergedTask.merged.work : [],
  );
  const extraParents: string[] = [];
  for (const earlierCommit of new Set(mergedCommits)) {
    if (
      !(await containsCommit(git, commit, earlierCommit)) ||
      (await containsCommit(git, tip, earlierCommit))
    )
      continue;
    // Once a task has newer work, the merge detector no longer checks its older merge for reverts.
    const isUnwatched =
      earlierCommit === task.merged?.work &&
      !(await containsCommit(git, workspace.baseCommit, earlierCommit));
    if (!isUnwatched || (await containsWorkUpTo(work, tip, earlierCommit))) extraParents.push(earlierCommit);
  }
  // Work that started before the repository's first commit has no common ancestor with the base.
  if (extraParents.length === 0 && !(await findMergeBase(git, tip, commit)))
    extraParents.push(workspace.baseCommit);
  return extraParents.length > 0 || treeish !== tip
    ? reparentCommit(git, treeish, [tip, ...extraParents])
    : tip;
}
