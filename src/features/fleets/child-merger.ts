/** Merges the work of child tasks into their parent's branch, one child at a time. */

import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { USER_ACTOR } from "../../core/task/events.ts";
import { isMerged, shouldMergeChildren, type Task } from "../../core/task/task.ts";
import type { Workspace } from "../../core/task/task-schemas.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import { shouldMergeIntoParent } from "../../engine/tasks/decision-context.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { getRepository, prepareWorkspace } from "../../git/worktree.ts";
import type { Store } from "../../storage/store.ts";
import type { BranchService } from "../merge/branch-service.ts";
import { buildConflictPrompt } from "../merge/branch-update.ts";
import type { MergeOutcome } from "../merge/merge.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
  dispatcher: Dispatcher;
  branches: BranchService;
}

export class ChildMerger {
  private readonly deps: Dependencies;
  /** Keyed by parent task id. */
  private readonly mergeQueue = new KeyedQueue();
  private readonly branchQueue = new KeyedQueue();

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /**
   * Returns true while a merge into `parentId` is queued or running. The parent must not start a run meanwhile, because
   * committing that run's work could revert the merge.
   */
  isMergingInto(parentId: string): boolean {
    return this.mergeQueue.isBusy(parentId);
  }

  /**
   * Returns `task` with the parent's branch as `base` if `task` has no workspace or base yet and merges into its
   * parent. Otherwise returns `task` unchanged.
   */
  async withParentBase(task: Task): Promise<Task> {
    const parent = task.parent ? this.deps.tasks.findIndexed(task.parent) : null;
    const canInheritBase = !task.workspace && !task.base && task.newBranch;
    if (!canInheritBase || !parent || !shouldMergeChildren(parent) || parent.project !== task.project)
      return task;
    return { ...task, base: await this.branchQueue.add(parent.id, () => this.ensureParentBranch(parent.id)) };
  }

  /** Merges `child` into its parent's branch. The caller must hold the child's worktree lock. */
  mergeChild(child: Task, signal: AbortSignal, onStep?: (step: string) => void): Promise<MergeOutcome> {
    const { tasks, workspaces, runs, dispatcher, branches } = this.deps;
    const parentId = child.parent ?? "";
    const merge = async () => {
      await tasks.waitUntil(parentId, ({ status, run }) => status !== "active" || !run, signal);
      await runs.suspendRun(parentId);
      const before = tasks.get(parentId);
      const outcome = await branches.mergeIntoBase(child.id, { signal, onStep });
      const { saved } = tasks.get(parentId);
      // Mark the merge as seen: the lead is informed through the child summaries and must not treat the merge as a
      // change by the user.
      if (saved && before.lastSeen === before.saved?.commit)
        workspaces.recordSavedCommit(parentId, { ...saved, notices: [] }, { unseen: false });
      return outcome;
    };
    onStep?.(`Waiting to merge into ${parentId}`);
    return this.mergeQueue.add(parentId, merge).finally(() => dispatcher.scheduleTick());
  }

  /**
   * Merges the child task `id` before the user accepts it. Throws if the merge fails; on a conflict, a task in Review
   * is first returned to its worker.
   */
  async mergeAcceptedChild(id: string): Promise<void> {
    const { tasks, workspaces, branches } = this.deps;
    const task = tasks.get(id);
    if (!shouldMergeIntoParent(this.deps.store, task) || isMerged(task)) return;
    const outcome = await workspaces.runExclusive(id, () =>
      this.mergeChild(task, new AbortController().signal),
    );
    if (outcome.kind === "merged") return;
    if (outcome.kind === "failed") {
      const failedCommands = outcome.results
        .filter(({ passed }) => !passed)
        .map(({ command }) => `\`${command}\``);
      throw new DomainError(
        "refused",
        `${id} was not accepted: merged into ${task.parent}, it fails ${formatTruncatedList(failedCommands)}. Update it from its base, and return it.`,
      );
    }
    const conflictMessage = `${id} was not accepted: it conflicts with ${task.parent} in ${formatTruncatedList(outcome.files)}`;
    if (task.status !== "review")
      throw new DomainError("refused", `${conflictMessage}. Update it from its base.`);
    const files = await workspaces.runExclusive(id, () => branches.mergeBaseIntoTask(id));
    tasks.applyCommands(
      id,
      { type: "return", text: buildConflictPrompt(task.workspace?.base ?? "", files) },
      USER_ACTOR,
    );
    throw new DomainError("refused", `${conflictMessage}, so it went back to its worker.`);
  }

  private async ensureParentBranch(id: string): Promise<string> {
    const { tasks, workspaces, runs } = this.deps;
    // The parent's first run may be creating the branch concurrently.
    const driver = runs.findDriver(id);
    if (driver && !tasks.get(id).workspace) await driver.prepared;
    const createBranch = async () => {
      const parent = tasks.get(id);
      if (parent.workspace) return parent.workspace.branch;
      const { site: worktreeConfig } = buildWorkspaceSpec(this.deps.store, await this.withParentBase(parent));
      const { workspace } = await prepareWorkspace(worktreeConfig, null, null);
      tasks.logEvent(id, { type: "branched", workspace });
      return workspace.branch;
    };
    const parent = tasks.get(id);
    return parent.workspace
      ? this.restoreBranch(parent, parent.workspace)
      : workspaces.runExclusive(id, createBranch);
  }

  /**
   * Recreates `branch` if it is missing. The user may have deleted the merged branch and then reactivated the mission.
   */
  private async restoreBranch(parent: Task, { branch, baseCommit }: Workspace): Promise<string> {
    const { git } = getRepository(buildWorkspaceSpec(this.deps.store, parent).site);
    if (!(await git.resolveCommit(`refs/heads/${branch}`)))
      await git.tryRun(["branch", branch, parent.saved?.commit ?? baseCommit]);
    return branch;
  }
}
