import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import { filterPathsWithConflictMarkers } from "../../git/merge-tree.ts";
import type { SavedWork } from "../../git/save.ts";
import { getRepository, getWorkingDirectory, prepareWorkspace } from "../../git/worktree.ts";
import type { CommitPendingOptions, Runner } from "../../runner/runner.ts";
import { hasWorktree } from "../../runner/task-directory.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskService } from "../tasks/task-service.ts";
import { buildWorkspaceSpec } from "./workspace-spec.ts";

interface Dependencies {
  bus: EventBus;
  runner: Runner;
  store: Store;
  tasks: TaskService;
}

/** Locks task worktrees, and records the commits that are made in them. */
export class WorkspaceService {
  /** Published after a worktree lock is released. */
  readonly lockReleases: Topic;
  private readonly deps: Dependencies;
  private readonly locks = new KeyedQueue();

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.lockReleases = deps.bus.createTopic();
  }

  /** Runs `callback` while holding the worktree lock of task `id`, which delays the task's next run. */
  runExclusive<Result>(id: string, callback: () => Promise<Result>): Promise<Result> {
    return this.locks.add(id, callback).finally(() => this.lockReleases.publish());
  }

  isLocked(id: string): boolean {
    return this.locks.isBusy(id);
  }

  /** Resolves when the lock of task `id` is free, or every lock if `id` is omitted. */
  waitForUnlock(id?: string): Promise<unknown> {
    return this.locks.waitForIdle(id);
  }

  /**
   * Logs a `saved` event and any `notices`. `unseen` marks changes that the agent did not make, so that its next turn
   * is notified of them.
   */
  recordSavedCommit(id: string, { commit, stat, notices }: SavedWork, { unseen }: { unseen: boolean }): void {
    const { tasks } = this.deps;
    const task = tasks.findIndexed(id);
    if (task?.saved?.commit !== commit || (!unseen && task.lastSeen !== commit))
      tasks.logEvent(id, { type: "saved", commit, stat, ...(unseen && { unseen }) });
    for (const text of notices) tasks.logEvent(id, { type: "notice", text });
  }

  /** Commits uncommitted changes in the task's worktree. The caller must hold the worktree lock. */
  async commitPendingChanges(id: string, options: CommitPendingOptions = {}): Promise<void> {
    const { runner, store, tasks } = this.deps;
    const task = tasks.findIndexed(id);
    if (!task?.workspace || !store.projects.get(task.project)) return;
    const saved = await runner.commitPendingChanges(buildWorkspaceSpec(store, task), options);
    if (saved) this.recordSavedCommit(id, saved, { unseen: !options.afterRun });
  }

  /**
   * Returns the task's working directory, recreating a removed worktree from its branch. Returns the project directory
   * before the first run.
   */
  async ensureTaskDirectory(task: Task): Promise<string> {
    const workspaceSpec = buildWorkspaceSpec(this.deps.store, task);
    const { site: worktreeConfig, workspace, lastSaved } = workspaceSpec;
    if (!workspace) return worktreeConfig.projectPath;
    if (task.run?.isRemote && !hasWorktree(workspaceSpec))
      throw new DomainError(
        "refused",
        `${task.id} is at work on ${task.worker ?? "a worker"}, and has no folder here yet. Wait for it to deliver, stop it, or take it over.`,
      );
    if (!workspace.checkout && !hasWorktree(workspaceSpec) && !task.run) {
      await this.runExclusive(task.id, () => prepareWorkspace(worktreeConfig, workspace, lastSaved));
      this.deps.tasks.logEvent(task.id, { type: "restored" });
    }
    return getWorkingDirectory(worktreeConfig, workspace);
  }

  /** Returns the paths in `task.conflicts` that still contain conflict markers in the task's saved commit. */
  async listUnresolvedConflicts(task: Task): Promise<string[]> {
    if (!task.saved || task.conflicts.length === 0) return [];
    const { git } = getRepository(buildWorkspaceSpec(this.deps.store, task).site);
    return filterPathsWithConflictMarkers(git, task.saved.commit, task.conflicts);
  }
}
