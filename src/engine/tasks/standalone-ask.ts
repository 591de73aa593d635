import type { NewAsk } from "../../core/lifecycle/commands.ts";
import { SYSTEM_ACTOR } from "../../core/task/events.ts";
import { DEFAULT_TASK_FIELDS, type TaskFields } from "../../core/task/task-fields.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { TaskService } from "./task-service.ts";

/** Raises `ask` on a new task assigned to the user, because every ask must belong to a task. */
export function raiseStandaloneAsk(tasks: TaskService, fields: Partial<TaskFields>, ask: NewAsk): void {
  tasks.create(
    { ...DEFAULT_TASK_FIELDS, prompt: ask.text, agent: USER_ASSIGNEE, ...fields },
    { actor: SYSTEM_ACTOR, titleIsDerived: false, commands: [{ type: "start" }, { type: "raise", ask }] },
  );
}
