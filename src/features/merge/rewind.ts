/** Restores a task's files to the end of an earlier turn, or undoes such a rewind. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { RewindPointView } from "../../contract/views/merge.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { deriveRewindPoints, type RewindPoint } from "../../core/lifecycle/rewind-points.ts";
import { describeRewindPoint } from "../../core/task/describe-rewind-point.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { pinCommit } from "../../git/worktree.ts";
import { acquireBranch } from "../../git/worktree-branch.ts";
import { moveUntrackedFiles } from "../../git/worktree-removal.ts";
import { hasWorktree, openTaskDirectory } from "../../runner/task-directory.ts";
import type { Store } from "../../storage/store.ts";
import { isRunningOrQueued, reverifyIfStale, withWorktreeLock } from "./branch-guards.ts";
import { moveTaskBranch } from "./branch-update.ts";
import type { MergeDependencies } from "./dependencies.ts";
import { assertDedicatedBranch, getTaskWork, type TaskWork } from "./task-work.ts";

function listRewindPoints(store: Store, task: Task): RewindPoint[] {
  return deriveRewindPoints(task.id, store.tasks.readEvents(task));
}

export function listRewindPointViews(store: Store, task: Task): RewindPointView[] {
  return listRewindPoints(store, task).map(({ baseCommit: _, ...point }) => ({
    ...point,
    isCurrent: point.commit === task.saved?.commit,
  }));
}

function resolveRewindPoint(store: Store, task: Task, name: string): RewindPoint {
  const matchesName = ({ turn, commit }: RewindPoint) =>
    name.length < 7 ? turn === Number(name) : commit.startsWith(name);
  const point = listRewindPoints(store, task).findLast(matchesName);
  if (point) return point;
  throw new DomainError(
    "not_found",
    `${task.id} has no turn ${name}. \`missionctl task turns ${task.id}\` lists them.`,
  );
}

function assertRewindable(store: Store, { id, status }: Task): void {
  if (!isOpenStatus(status)) throw new DomainError("refused", `${id} is ${status}. Reopen it to rewind it.`);
  const children = store.queries.listOpenChildIds(id);
  if (children.length > 0)
    throw new DomainError(
      "refused",
      `${formatTruncatedList(children)} would bring the later work of ${id} back. Finish or cancel its children first.`,
    );
}

/**
 * Resets the branch and worktree to `commit`. Moves out files that only later commits ignored (e.g. packages and keys),
 * which the next save would otherwise commit.
 */
async function resetTaskBranch(
  deps: Pick<MergeDependencies, "runtime" | "store" | "tasks">,
  work: TaskWork,
  commit: string,
): Promise<void> {
  const { task, workspace } = work;
  const workspaceSpec = buildWorkspaceSpec(deps.store, task);
  const { site: worktreeConfig } = workspaceSpec;
  const git = hasWorktree(workspaceSpec) ? (await openTaskDirectory(workspaceSpec, workspace)).git : null;
  if (git) await acquireBranch(git, worktreeConfig, workspace, work.commit);
  await moveTaskBranch(deps, work, commit, "rewind");
  const directory = `${worktreeConfig.keptPath}-rewound-${deps.runtime.now().getTime()}`;

  const movedPaths = git ? await moveUntrackedFiles(git, worktreeConfig, workspace.copied, directory) : [];
  const text = `What only the later work ignored was moved to ${directory}: ${formatTruncatedList(movedPaths)}.`;
  if (movedPaths.length > 0) deps.tasks.logEvent(task.id, { type: "notice", text });
}

export async function rewindTask(
  deps: MergeDependencies,
  input: ParsedOperationInput<"task.rewind">,
  actor: Actor,
): Promise<void> {
  const { tasks } = deps;
  const { id, to, confirm } = input;
  const task = tasks.get(id);
  assertDedicatedBranch(task);
  assertRewindable(deps.store, task);
  const name = describeRewindPoint(resolveRewindPoint(deps.store, task, to));
  if (isRunningOrQueued(task)) {
    if (!confirm)
      throw new DomainError("needs_confirmation", `${id} is at work. Stop it, and rewind to ${name}?`);
    tasks.applyCommands(id, { type: "stop" }, actor);
  }

  await withWorktreeLock(deps, id, async () => {
    await deps.workspaces.commitPendingChanges(id);
    const work = getTaskWork(deps.store, tasks.get(id));
    const { commit, baseCommit } = resolveRewindPoint(deps.store, work.task, to);
    assertRewindable(deps.store, work.task);
    if (commit === work.commit)
      throw new DomainError("refused", `The files of ${id} are as they were at ${name}.`);
    if (!(await work.git.resolveCommit(commit)))
      throw new DomainError(
        "refused",
        `Git no longer has ${name}: the branch was rewritten since. Choose another.`,
      );

    const ref = await pinCommit(work.git, buildWorkspaceSpec(deps.store, work.task).site, work.commit);
    await resetTaskBranch(deps, work, commit);
    tasks.logEvent(id, { type: "rewound", to: commit, from: work.commit, ref, baseCommit });
    const text = `The person put your working folder back to how it was at ${name}. Whatever you remember doing after that is undone, on purpose: read the files again, and do not bring it back unless you are asked to.`;
    tasks.logEvent(id, { type: "noted", text, wakes: false });
    await deps.workspaces.commitPendingChanges(id);
    reverifyIfStale(deps.tasks, id, actor);
  });
}
