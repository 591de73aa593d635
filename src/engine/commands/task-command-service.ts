import { existsSync, rmSync } from "node:fs";
import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { validateDeletion } from "../../core/lifecycle/editing.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { isOpenStatus, type TaskSource } from "../../core/task/vocabulary.ts";
import type { Runner } from "../../runner/runner.ts";
import type { Store } from "../../storage/store.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import { resolveProject } from "../projects/projects.ts";
import type { ActiveRuns } from "../runs/active-runs.ts";
import { validateUploads } from "../tasks/attachments.ts";
import { buildTaskFields, validateBaseBranch } from "../tasks/task-input.ts";
import type { TaskService } from "../tasks/task-service.ts";
import type { WorkspaceService } from "../workspaces/workspace-service.ts";
import { buildWorkspaceSpec } from "../workspaces/workspace-spec.ts";

interface Dependencies {
  hooks: HookRegistry;
  runner: Runner;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
}

/** The user's commands on a task that also involve its files, its worktree or its run. */
export class TaskCommandService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /** Validates `input`, and returns the arguments for `TaskService.create`. */
  async prepareTask(
    input: ParsedOperationInput<"task.add">,
    { source, actor }: { source: TaskSource; actor: Actor },
  ): Promise<Parameters<TaskService["create"]>> {
    const { store } = this.deps;
    // `defaults.permission` applies only to top-level tasks that the user adds directly, not to child tasks or tasks
    // from a token or an agent.
    const isCreatedByUser = actor.kind === "person" && !actor.via && !input.parent;
    const permission =
      input.permission ?? (isCreatedByUser ? store.config.settings["defaults.permission"] : undefined);
    const fields = buildTaskFields(this.deps, { ...input, permission }, source);
    await validateBaseBranch(store, fields.project, fields.base);
    const uploads = (await validateUploads(store.home, input.attachments)).prepareAttachments([]);
    const startCommands: TaskCommand[] = input.start ? [{ type: "start", confirmed: input.confirm }] : [];
    const commands = [...uploads.commands, ...startCommands];
    return [fields, { actor, titleIsDerived: !input.title, commands, beforeCommit: uploads.store }];
  }

  async addTask(
    input: ParsedOperationInput<"task.add">,
    caller: { source: TaskSource; actor: Actor },
  ): Promise<Task> {
    return this.deps.tasks.create(...(await this.prepareTask(input, caller)));
  }

  /** Applies `command` to task `id`. If `command` ends a run, resolves only after the run's processes have exited. */
  async executeCommand(id: string, command: TaskCommand, actor: Actor): Promise<Task> {
    const { tasks, runs } = this.deps;
    const isAcceptance = command.type === "accept" || (command.type === "move" && command.to === "done");
    if (isAcceptance) await this.prepareAcceptance(id, command, actor);
    const task = tasks.applyCommands(id, command, actor);
    const driver = runs.findDriver(id);
    if (driver && !driver.isCurrent()) await runs.waitForRunCleanup(id);
    else if (isOpenStatus(task.status) || !task.workspace) return task;
    if (!isOpenStatus(task.status)) await runs.syncWorktreeChanges(id, { release: true }).catch(() => {});
    return tasks.get(id);
  }

  /** Deletes the task and its history. The task's branch and kept files are preserved. */
  async deleteTask(id: string) {
    const { tasks, runs, workspaces, store, runner, agents } = this.deps;
    const getDeletableTask = () => {
      const task = tasks.get(id);
      const domainError = validateDeletion(task, tasks.getDecisionContext(task));
      if (domainError) throw domainError;
      return task;
    };
    getDeletableTask();
    await runs.waitForRunCleanup(id);
    return workspaces.runExclusive(id, async () => {
      const { workspace, project } = getDeletableTask();
      let keptFiles = workspace && !workspace.checkout ? store.home.getWorktreePath(id) : null;
      if (store.projects.get(project)?.path) {
        if (existsSync(resolveProject(store, project).path)) await workspaces.commitPendingChanges(id);
        keptFiles = await runner.removeWorktree(buildWorkspaceSpec(store, getDeletableTask()));
      }
      store.tasks.delete(getDeletableTask());
      rmSync(agents.getStateDirectory(id), { recursive: true, force: true });
      // Re-sync the ID, because another file with the same ID is no longer a duplicate.
      store.getFreshTask(id);
      return { id, branch: workspace?.branch ?? null, keptFiles };
    });
  }

  private async prepareAcceptance(id: string, command: TaskCommand, actor: Actor): Promise<void> {
    // A failure to commit or merge the work must not block a forced acceptance.
    const rethrowUnlessForced = (error: unknown) => {
      if (!("force" in command && command.force)) throw error;
    };
    try {
      await this.deps.runs.syncWorktreeChanges(id);
    } catch (error) {
      return rethrowUnlessForced(error);
    }
    for (const beforeAccept of this.deps.hooks.list("beforeAccept"))
      await beforeAccept(id, command, actor).catch(rethrowUnlessForced);
  }
}
