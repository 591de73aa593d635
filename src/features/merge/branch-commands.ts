/** User commands on a task's branch other than merging: update, resolve, commit and push. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { MergeStatus } from "../../contract/views/merge.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { Actor } from "../../core/task/events.ts";
import { isMerged, type Task } from "../../core/task/task.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { findInstalledHooks } from "../../git/hooks.ts";
import { containsCommit, getTreeId } from "../../git/merge-tree.ts";
import { findUnfinishedOperation, INTERNAL_REFLOG_OPTIONS } from "../../git/save.ts";
import { createSnapshotTree } from "../../git/snapshot.ts";
import { pinCommit } from "../../git/worktree.ts";
import { acquireBranch } from "../../git/worktree-branch.ts";
import { hasWorktree, openTaskDirectory } from "../../runner/task-directory.ts";
import { reverifyIfStale, withWorktreeLock } from "./branch-guards.ts";
import { assertConflictsResolved, buildConflictPrompt, mergeBaseIntoTask } from "./branch-update.ts";
import {
  type CommitDraft,
  commitAsUser,
  createTaskShell,
  listCommitHookNames,
  runCommitHooks,
  writeCommitMessageFile,
} from "./commit-validation.ts";
import type { MergeDependencies } from "./dependencies.ts";
import type { MergeService } from "./merge-service.ts";
import { getTaskWork, type TaskWork } from "./task-work.ts";
import { formatCheckFailures } from "./user-merge.ts";

interface Dependencies extends MergeDependencies {
  merging: MergeService;
}

/**
 * Throws if the task is already merged, because updating from a base that contains the work would leave an empty diff.
 */
async function assertNotMerged(deps: Dependencies, id: string): Promise<void> {
  await deps.workspaces.commitPendingChanges(id);
  await deps.merging.mergeDetector.refreshMergeState(id);
  const task = deps.tasks.get(id);
  if (isMerged(task))
    throw new DomainError("refused", `${id} is merged already. Make a new task for further work.`);
}

export function updateTaskFromBase(
  deps: Dependencies,
  input: ParsedOperationInput<"task.update">,
  actor: Actor,
) {
  const { id, keepConflicts = false } = input;
  return withWorktreeLock(deps, id, async () => {
    await assertNotMerged(deps, id);
    const conflicts = await mergeBaseIntoTask(deps, id, { keepConflicts });
    if (conflicts.length === 0) reverifyIfStale(deps.tasks, id, actor);
  });
}

/** Returns the commands that send `text` to the task's agent and restart the task from its current status. */
function buildReworkCommands(task: Task, text: string): TaskCommand[] {
  if (task.agent === USER_ASSIGNEE)
    throw new DomainError(
      "refused",
      `${task.id} has no agent. Hand it to one, or get the markers to edit with \`missionctl task update ${task.id} --keep-conflicts\`.`,
    );
  if (task.status === "waiting")
    throw new DomainError("refused", `${task.id} waits for an answer. Give that first.`);
  const sayCommand: TaskCommand = { type: "say", text };
  if (task.status === "review" || task.status === "active") return [sayCommand];
  return task.status === "backlog"
    ? [sayCommand, { type: "start" }]
    : [{ type: "reopen" }, sayCommand, { type: "start" }];
}

export function requestMergeResolution(deps: Dependencies, id: string, actor: Actor): Promise<void> {
  const { tasks, merging } = deps;
  return withWorktreeLock(deps, id, async () => {
    await assertNotMerged(deps, id);
    const { base } = getTaskWork(deps.store, tasks.get(id)).workspace;
    deps.tasks.validateCommands(id, buildReworkCommands(tasks.get(id), "Any"), actor);
    const mergeFailure = merging.getLastFailure(id);
    const conflicts = await mergeBaseIntoTask(deps, id);
    const files = [
      ...new Set([...conflicts, ...(await deps.workspaces.listUnresolvedConflicts(tasks.get(id)))]),
    ];
    const text = joinParagraphs(
      files.length > 0 && buildConflictPrompt(base, files),
      mergeFailure &&
        `Your work could not be merged into ${base}, which is in your branch now. This failed on the merged result. Mend the cause, then deliver again.`,
      mergeFailure && formatCheckFailures(mergeFailure.results),
    );
    if (!text) return reverifyIfStale(deps.tasks, id, actor);
    // The message already describes the merge, so mark the commit as seen to avoid also reporting it as manual edits.
    const { saved } = tasks.get(id);
    if (saved) deps.workspaces.recordSavedCommit(id, { ...saved, notices: [] }, { unseen: false });
    tasks.applyCommands(id, buildReworkCommands(tasks.get(id), text), actor);
  });
}

export function commitUserChanges(
  deps: Dependencies,
  input: ParsedOperationInput<"task.commit">,
  actor: Actor,
): Promise<void> {
  const { id } = input;
  return withWorktreeLock(deps, id, async () => {
    const work = getTaskWork(deps.store, deps.tasks.get(id));
    const workspaceSpec = buildWorkspaceSpec(deps.store, work.task);
    const nothingToCommitError = new DomainError(
      "refused",
      `${id} has nothing to commit: all its work is on its branch.`,
    );
    if (!hasWorktree(workspaceSpec)) throw nothingToCommitError;
    const directory = await openTaskDirectory(workspaceSpec, work.workspace);
    const { git } = directory;
    const pendingOperation = await findUnfinishedOperation(git);
    if (pendingOperation)
      throw new DomainError(
        "refused",
        `A git ${pendingOperation} is unfinished in ${directory.path}. Finish or abort it.`,
      );
    const isClean = async (tree: string) => tree === (await getTreeId(git, "HEAD"));
    const excludedPaths = work.workspace.copied;
    if (await isClean(await createSnapshotTree(git, excludedPaths))) throw nothingToCommitError;

    await acquireBranch(git, workspaceSpec.site, work.workspace, work.commit);
    let draft: CommitDraft = {
      tree: await createSnapshotTree(git, excludedPaths),
      parents: [await git.run(["rev-parse", "HEAD"])],
      message: `${input.message?.trim() ?? work.task.title}\n`,
    };
    const hooks = await findInstalledHooks(work.repository, listCommitHookNames(draft));
    const stagedTree = await git.run(["write-tree"]);
    try {
      await git.run(["read-tree", "--reset", draft.tree]);
      const shell = createTaskShell(deps, work, deps.merging.signal);
      const messageFile = await writeCommitMessageFile(directory, draft.message);
      draft = { ...draft, ...(await runCommitHooks(directory, messageFile, hooks, { shell })) };
      await git.run(["reset", "--quiet", await commitAsUser(work, draft)], INTERNAL_REFLOG_OPTIONS);
    } catch (error) {
      await git.run(["read-tree", "--reset", stagedTree]);
      throw error;
    }
    await deps.workspaces.commitPendingChanges(id);
    reverifyIfStale(deps.tasks, id, actor);
  });
}

/**
 * Compares the task's commit with the remote-tracking ref. Does not contact `remote`, which would be slow and may
 * require a password.
 */
export async function getRemoteBranchStatus({ git, workspace, commit }: TaskWork, remote: string) {
  const remoteCommit = await git.resolveCommit(`refs/remotes/${remote}/${workspace.branch}`);
  let state: MergeStatus["pushed"] = remoteCommit === commit ? "yes" : "no";
  if (remoteCommit && remoteCommit !== commit)
    state = (await containsCommit(git, commit, remoteCommit)) ? "behind" : "diverged";
  return { commit: remoteCommit, state };
}

export function pushTaskBranch(
  deps: MergeDependencies,
  { id, base, confirm }: ParsedOperationInput<"task.push">,
) {
  return withWorktreeLock(deps, id, async () => {
    await deps.workspaces.commitPendingChanges(id);
    const work = getTaskWork(deps.store, deps.tasks.get(id));
    const { task, repository, workspace } = work;
    const remote = await repository.findDefaultRemote();
    if (!remote)
      throw new DomainError("refused", `${repository.root} has no remote. Add one with \`git remote add\`.`);
    if (base && !isMerged(task)) throw new DomainError("refused", `${id} is not merged. Merge it first.`);
    await assertConflictsResolved(deps.workspaces, task);

    const branch = (base && task.merged?.into) || workspace.branch;
    const remoteBranch = base ? null : await getRemoteBranchStatus(work, remote);
    const overwrittenCommit =
      remoteBranch?.state === "diverged" ? (remoteBranch.commit ?? undefined) : undefined;
    if (overwrittenCommit && !confirm)
      throw new DomainError(
        "needs_confirmation",
        `${branch} on ${remote} has commits that this work lacks, as it does after a rewind. Replace them there?`,
      );
    if (overwrittenCommit)
      await pinCommit(work.git, buildWorkspaceSpec(deps.store, task).site, overwrittenCommit);
    await repository.push(remote, branch, overwrittenCommit).catch((error) => {
      throw new DomainError("refused", `${branch} was not pushed to ${remote}. ${getErrorMessage(error)}`);
    });
    deps.tasks.logEvent(id, { type: "notice", text: `Pushed ${branch} to ${remote}.` });
    return { id, branch, remote };
  });
}
