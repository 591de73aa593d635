import { rmSync } from "node:fs";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { FileUpload } from "../../contract/schemas/input-schemas.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { Actor } from "../../core/task/events.ts";
import { mergeText } from "../../core/task/merge-edits.ts";
import type { Task } from "../../core/task/task.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import { validateUploads } from "../../engine/tasks/attachments.ts";
import { dedupeLabelsAndNeeds, parseBriefInput, validateBaseBranch } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  runs: ActiveRuns;
}

/** Changes a task's fields, attachments and messages on behalf of the user. */
export class TaskEditor {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /** With `promptWas`, merges the new prompt with changes that were made since the caller read that prompt. */
  async editTask(
    {
      id,
      prompt: inputPrompt,
      promptWas: basePrompt,
      criteria,
      checks,
      ...fields
    }: ParsedOperationInput<"task.edit">,
    actor: Actor,
  ): Promise<Task> {
    const { store, tasks, runs } = this.deps;
    if (fields.base) await validateBaseBranch(store, fields.project ?? tasks.get(id).project, fields.base);
    const task = tasks.get(id);
    const merged =
      inputPrompt === undefined || basePrompt === undefined
        ? null
        : mergeText(basePrompt, inputPrompt, task.prompt);
    if (merged?.isClean === false)
      throw new DomainError(
        "refused",
        `The same words of the brief of ${id} were changed elsewhere meanwhile. Compare the two, then save again.`,
      );
    const prompt = merged?.text ?? inputPrompt;
    const changes = {
      ...fields,
      ...dedupeLabelsAndNeeds(fields),
      ...parseBriefInput({ prompt, criteria, checks }, task.criteria),
    };
    tasks.applyCommands(id, { type: "edit", changes }, actor);
    if (fields.permission) runs.reevaluatePendingAsks();
    await runs.waitForRunCleanup(id);
    return tasks.get(id);
  }

  async sendMessage(
    { id, text, interrupt, attachments }: ParsedOperationInput<"task.say">,
    actor: Actor,
  ): Promise<Task> {
    const { tasks, runs } = this.deps;
    await this.attachFiles(id, attachments, actor, [{ type: "say", text }]);
    if (interrupt) runs.findDriver(id)?.interrupt();
    return tasks.get(id);
  }

  /** Attaches `files` and applies `followingCommands` in the same commit. */
  async attachFiles(
    id: string,
    files: FileUpload[] | undefined,
    actor: Actor,
    followingCommands: TaskCommand[] = [],
  ): Promise<Task> {
    const { store, tasks } = this.deps;
    const uploads = await validateUploads(store.home, files);
    const { commands, store: storeUploads } = uploads.prepareAttachments(tasks.get(id).attachments);
    return tasks.applyCommands(id, [...commands, ...followingCommands], actor, storeUploads);
  }

  detachFile(id: string, name: string, actor: Actor): Task {
    const task = this.deps.tasks.applyCommands(id, { type: "detach", name }, actor);
    rmSync(this.deps.store.home.getHistoryPath(id, "attachments", name), { force: true });
    return task;
  }
}
