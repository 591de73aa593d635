import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { type LearningTarget, toScheduleSeries } from "../../core/learning/learning-selection.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { Actor } from "../../core/task/events.ts";
import { isMission, type Task } from "../../core/task/task.ts";
import { DEFAULT_TASK_FIELDS, getChangedFields, type TaskFields } from "../../core/task/task-fields.ts";
import type { TaskSource } from "../../core/task/vocabulary.ts";
import { readAttachment, validateUploads } from "../../engine/tasks/attachments.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";

export function getSeriesId(tasks: TaskService, task: Task): string {
  const schedule = task.schedule ?? (task.repeats && tasks.findIndexed(task.repeats)?.schedule);
  return schedule ? toScheduleSeries(schedule) : (task.repeats ?? task.id);
}

export function getTaskAudience(tasks: TaskService, task: Task): LearningTarget {
  return { series: getSeriesId(tasks, task), agent: task.run?.agent || task.agent, project: task.project };
}

/** Returns the commands and the commit callback that copy the attachments of `task` to a new task. */
export async function prepareAttachmentCopies(store: Store, task: Task | null) {
  const uploads = task?.attachments.map(({ name }) => readAttachment(store.home, task, name));
  return (await validateUploads(store.home, uploads)).prepareAttachments([]);
}

/**
 * Copies the fields of `task` and resets those specific to the original: status, dependencies, dates, parent, schedule,
 * comparison, origin and draft.
 */
function buildRepeatFields(task: Task, source: TaskSource): TaskFields {
  const { status, needs, after, due, parent, schedule, comparison, origin, draft } = DEFAULT_TASK_FIELDS;
  return {
    ...DEFAULT_TASK_FIELDS,
    ...getChangedFields(DEFAULT_TASK_FIELDS, task),
    ...{ status, needs, after, due, parent, schedule, comparison, origin, draft, source },
    ...(task.parent && { base: null, review: task.review === "none" ? "accept" : task.review }),
    criteria: task.criteria.map((criterion) => ({ ...criterion, ticked: false })),
    repeats: task.repeats ?? task.id,
  };
}

export async function repeatTask(
  { store, tasks }: { store: Store; tasks: TaskService },
  { id, start, confirm }: ParsedOperationInput<"task.repeat">,
  { source, actor }: { source: TaskSource; actor: Actor },
): Promise<Task> {
  const task = tasks.get(id);
  if (isMission(task))
    throw new DomainError("refused", `${task.id} is a mission. Repeat its operations, or add a new mission.`);
  const attachments = await prepareAttachmentCopies(store, task);
  const startCommands: TaskCommand[] = start ? [{ type: "start", confirmed: confirm }] : [];
  return tasks.create(buildRepeatFields(task, source), {
    actor,
    titleIsDerived: false,
    commands: [...attachments.commands, ...startCommands],
    beforeCommit: attachments.store,
  });
}
