/** Updates a task's branch from its base. */

import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import { applyBranchUpdate } from "../../git/branch-move.ts";
import {
  commitTree,
  containsCommit,
  filterPathsWithConflictMarkers,
  formatCommitLabel,
  getTreeId,
  mergeTrees,
} from "../../git/merge-tree.ts";
import type { MergeDependencies, TaskReadDependencies } from "./dependencies.ts";
import { buildEffectiveBaseTip } from "./lineage.ts";
import {
  buildBranchMove,
  formatBaseName,
  getTaskWork,
  type ResolvedBase,
  resolveUpdateSource,
  type TaskWork,
} from "./task-work.ts";

/** Moves the task's branch and its worktree to commit `to`. The caller must then call `commitPendingChanges`. */
export async function moveTaskBranch(
  deps: TaskReadDependencies,
  work: TaskWork,
  to: string,
  reason: string,
): Promise<void> {
  const { git, workspace, commit } = work;
  const ref = `refs/heads/${workspace.branch}`;
  if (!(await git.resolveCommit(ref))) await git.run(["update-ref", ref, commit, ""]);
  const taskBranch = { branch: workspace.branch, tip: commit, isUnborn: false };
  await applyBranchUpdate(await buildBranchMove(deps, work, taskBranch, to), reason);
}

export function createConflictError(work: TaskWork, branch: string, files: string[]): DomainError {
  const { id } = work.task;
  return new DomainError(
    "refused",
    `${id} conflicts with ${formatBaseName(work, branch)} in ${formatTruncatedList(files)}. Nothing was changed. Have its agent resolve that with \`missionctl task resolve ${id}\`, or get the markers to edit with \`task update ${id} --keep-conflicts\`.`,
  );
}

/**
 * Returns the new base commit for the task's diff. The commit includes the unmerged results of other tasks that the
 * task started from, so that the diff excludes them.
 */
async function computeNextBaseCommit(
  { git, workspace }: TaskWork,
  { branch, tip }: ResolvedBase,
  effectiveTip: string,
) {
  const { baseCommit } = workspace;
  const { tree, conflicts } = await mergeTrees(git, baseCommit, effectiveTip);
  if (conflicts.length > 0 || tree === (await getTreeId(git, tip))) return tip;
  return commitTree(git, tree, [baseCommit, tip], `Take in ${branch}`);
}

/**
 * Merges the base into the task's branch and returns the conflicting files. Those files are committed with conflict
 * markers, so that an agent can resolve them by editing. The caller must hold the worktree lock.
 */
export async function mergeBaseIntoTask(
  deps: Pick<MergeDependencies, "store" | "tasks" | "workspaces">,
  id: string,
  { keepConflicts = true } = {},
): Promise<string[]> {
  await deps.workspaces.commitPendingChanges(id);
  const work = getTaskWork(deps.store, deps.tasks.get(id));
  const { git, commit } = work;
  const base = await resolveUpdateSource(work);
  if (await containsCommit(git, commit, base.tip)) return [];

  const effectiveTip = await buildEffectiveBaseTip(deps, work, base);
  const { tree, conflicts } = await mergeTrees(
    git,
    formatCommitLabel(id, commit),
    formatCommitLabel(base.branch, effectiveTip),
  );
  if (conflicts.length > 0 && !keepConflicts) throw createConflictError(work, base.branch, conflicts);
  const baseCommit = await computeNextBaseCommit(work, base, effectiveTip);
  const unresolved = conflicts.length > 0 ? `Conflicts in ${formatTruncatedList(conflicts)}\n\n` : "";
  const message = `Take in ${base.branch}\n\n${unresolved}Task: ${id}\n`;
  await moveTaskBranch(deps, work, await commitTree(git, tree, [commit, baseCommit], message), "update");
  deps.tasks.logEvent(id, { type: "updated", baseCommit, conflicts });
  const marked = await filterPathsWithConflictMarkers(git, tree, conflicts);
  const unmarked = conflicts.filter((file) => !marked.includes(file));
  const text = `The conflict in ${formatTruncatedList(unmarked)} cannot be marked in the file, so one side's version stands. See that it is the right one.`;
  if (unmarked.length > 0) deps.tasks.logEvent(id, { type: "notice", text });
  await deps.workspaces.commitPendingChanges(id);
  return conflicts;
}

export function buildConflictPrompt(base: string, files: string[]): string {
  return [
    `${base} has moved on, and was merged into your branch. These files conflict:`,
    files.map((file) => `- ${file}`).join("\n"),
    `Edit each so that both sides keep what they were for, and remove the markers. Your side is above the ======= line, and ${base} is below it. A file with no markers is binary, or was deleted or renamed on one side: decide what it should be. No git command is needed. The other changes in your folder came with the merge.`,
  ].join("\n\n");
}

export async function assertConflictsResolved(workspaces: WorkspaceService, task: Task): Promise<void> {
  const unresolved = await workspaces.listUnresolvedConflicts(task);
  if (unresolved.length === 0) return;
  throw new DomainError(
    "refused",
    `${task.id} still has conflict markers in ${formatTruncatedList(unresolved)}. Have its agent resolve them, or edit them in its worktree.`,
  );
}
