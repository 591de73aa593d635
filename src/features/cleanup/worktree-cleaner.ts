/** Removes idle worktrees. The work remains on the task's branch, and the worktree is recreated on demand. */

import { rm } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import type { AgentRegistry } from "../../agents/registry.ts";
import { FILE_EDIT_ACTOR } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import { isInProgressStatus, isOpenStatus } from "../../core/task/vocabulary.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/time/durations.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import { MERGE_SCRATCH_SUFFIX, removeScratchWorktree } from "../../engine/workspaces/scratch-worktree.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { getRepository } from "../../git/worktree.ts";
import type { Runner } from "../../runner/runner.ts";
import { listDirectory } from "../../storage/files/disk.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import { KeptFilesCleaner, type KeptFilesDependencies } from "./kept-files-cleaner.ts";

const INITIAL_SWEEP_DELAY_MS = 2000;
const SWEEP_INTERVAL_MS = 10 * MINUTE_MS;

export interface CleanupDependencies extends KeptFilesDependencies {
  hooks: HookRegistry;
  runner: Runner;
  agents: AgentRegistry;
  runs: ActiveRuns;
}

function isAcceptedByFileEdit({ events }: TaskChange): boolean {
  return events.some(
    (event) =>
      event.type === "moved" && event.to === "done" && isDeepStrictEqual(event.actor, FILE_EDIT_ACTOR),
  );
}

export class WorktreeCleaner {
  private readonly deps: CleanupDependencies;
  /**
   * The task's `seq` at the time its worktree could not be removed, keyed by task ID. Removal is retried when `seq`
   * changes.
   */
  private readonly skippedTaskSeqs = new Map<string, number>();
  private jobChain: Promise<void> = Promise.resolve();
  private isStopped = false;

  constructor(deps: CleanupDependencies) {
    this.deps = deps;
  }

  start(disposables: AsyncDisposableStack): void {
    const { runtime, tasks } = this.deps;
    const keptFilesCleaner = new KeptFilesCleaner(this.deps);
    const initialDelays = [INITIAL_SWEEP_DELAY_MS];
    const sweepAll = async () => {
      await this.sweep();
      if (!this.isStopped) await keptFilesCleaner.sweep();
    };
    disposables.defer(() => this.jobChain);
    disposables.defer(
      runtime.startPolling(
        () => initialDelays.pop() ?? SWEEP_INTERVAL_MS,
        () => this.enqueueJob(sweepAll),
      ),
    );
    disposables.defer(
      tasks.changes.subscribe((change) => {
        const job = keptFilesCleaner.createAnswerHandler(change);
        if (job) this.enqueueJob(job);
        if (isAcceptedByFileEdit(change)) this.enqueueJob(() => this.commitUnverifiedChanges(change.id));
      }),
    );
    disposables.defer(() => {
      this.isStopped = true;
    });
  }

  private enqueueJob(job: () => Promise<void>): void {
    this.jobChain = this.jobChain.then(job).catch(this.deps.runtime.logError);
  }

  /**
   * Commits pending changes of a task accepted by a file edit; other accept paths commit them beforehand. With a new
   * commit, the task no longer shows as Verified.
   */
  private async commitUnverifiedChanges(id: string): Promise<void> {
    const { tasks } = this.deps;
    const acceptedCommit = tasks.findIndexed(id)?.saved?.commit;
    await this.deps.runs.syncWorktreeChanges(id);
    const text = "Its worktree held changes that no check has seen. They are now on its branch.";
    if (tasks.findIndexed(id)?.saved?.commit !== acceptedCommit) tasks.logEvent(id, { type: "notice", text });
  }

  private findExpiredTask(id: string) {
    const { hooks, store, tasks, runs } = this.deps;
    const task = /^T-\d+$/.test(id) ? tasks.findIndexed(id) : null;
    if (
      !task?.workspace ||
      isInProgressStatus(task.status) ||
      runs.findDriver(id) ||
      hooks.list("isWorktreeInUse").some((isInUse) => isInUse(id)) ||
      this.skippedTaskSeqs.get(id) === task.seq
    )
      return null;
    const retentionHours =
      store.config.settings[isOpenStatus(task.status) ? "worktrees.idleHours" : "worktrees.closedHours"];
    return this.deps.runtime.now().getTime() - Date.parse(task.updatedAt) >= retentionHours * HOUR_MS
      ? task
      : null;
  }

  private async sweep(): Promise<void> {
    const { runtime, store, workspaces } = this.deps;
    for (const id of listDirectory(store.home.resolvePath("worktrees"))) {
      if (id.endsWith(MERGE_SCRATCH_SUFFIX))
        await this.removeStaleScratchWorktree(id.slice(0, -MERGE_SCRATCH_SUFFIX.length));
      const task = this.isStopped ? null : this.findExpiredTask(id);
      if (!task) continue;
      await workspaces
        .runExclusive(id, () => this.removeWorktree(id))
        .catch((error) => {
          this.skippedTaskSeqs.set(id, task.seq);
          runtime.logError(error);
        });
    }
  }

  /**
   * Removes a merge's scratch worktree left by a crash. An active merge either holds the worktree lock or belongs to a
   * live run.
   */
  private async removeStaleScratchWorktree(id: string): Promise<void> {
    const { deps } = this;
    await deps.workspaces.runExclusive(id, async () => {
      const task = deps.tasks.findIndexed(id);
      if (task && deps.store.projects.get(task.project)?.path && !deps.runs.findDriver(id))
        await removeScratchWorktree(buildWorkspaceSpec(deps.store, task));
    });
  }

  private async removeWorktree(id: string): Promise<void> {
    const { runner, tasks, store } = this.deps;
    // Manual changes mean that the worktree is still in use: committing them updates the task and postpones removal.
    if (this.findExpiredTask(id)) await this.deps.workspaces.commitPendingChanges(id);
    const task = this.findExpiredTask(id);
    if (!task) return;
    const keptPath = await runner.removeWorktree(buildWorkspaceSpec(this.deps.store, task));
    // Delete a closed task's agent state. If the task is reopened, the agent starts a new session with a summary.
    if (!isOpenStatus(task.status))
      await rm(this.deps.agents.getStateDirectory(id), { recursive: true, force: true });
    if (keptPath === store.home.getWorktreePath(id)) this.skippedTaskSeqs.set(id, task.seq);
    else {
      await this.deleteEmptyBranch(task);
      tasks.tryApplyCommand(id, { type: "log", event: { type: "retired", kept: keptPath } });
    }
  }

  /**
   * Deletes a closed routine task's branch if it has no commits. Planners and heartbeats run frequently and would
   * otherwise accumulate empty branches.
   */
  private async deleteEmptyBranch(task: Task): Promise<void> {
    const { workspace } = task;
    if (!getTaskTraits(task).isRoutine || isOpenStatus(task.status) || !workspace || !task.newBranch) return;
    const repository = getRepository(buildWorkspaceSpec(this.deps.store, task).site);
    await repository.withLock(async () => {
      // `update-ref -d` deletes the branch only if it still points at `baseCommit`.
      if (!(await repository.findWorktreeByBranch(workspace.branch)))
        await repository.git.tryRun([
          "update-ref",
          "-d",
          `refs/heads/${workspace.branch}`,
          workspace.baseCommit,
        ]);
    });
  }
}
