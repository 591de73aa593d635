/** Reads and updates the `@agent` mentions of a task. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { MentionView } from "../../contract/views/mentions.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskEvent, TaskEventOfType } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { Mention } from "../../core/task/task-schemas.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { readHistory } from "../../storage/files/task-history.ts";
import { listTasksWithPendingMentions } from "../../storage/index/mention-queries.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

export type TaskUpdateEvent = TaskEventOfType<"message" | "progress">;

const MAX_EXCERPT_LENGTH = 300;

export function formatReplyOrigin(task: string, { message, agent }: Mention, hop: number): string {
  return ["mention", task, message, agent, hop].join(":");
}

/**
 * Parses `task.origin` into the id of the task being replied to (`to`, null if `task` is not a reply) and the reply
 * depth (`hop`).
 */
export function parseReplyOrigin(task: Task | null): { to: string | null; hop: number } {
  const [, to = null, hop = 0] = /^mention:(T-\d+):.*:(\d+)$/.exec(task?.origin ?? "") ?? [];
  return { to, hop: Number(hop) };
}

/**
 * Returns the agent that wrote an update and the task that the agent was working on. Returns null if the author is not
 * an agent.
 */
export function getUpdateAuthor(tasks: TaskService, task: Task, { actor }: TaskUpdateEvent) {
  if (actor.kind === "agent") return { name: actor.name, task };
  return actor.kind === "delegate" ? { name: actor.name, task: tasks.findIndexed(actor.task) } : null;
}

export function isUpdateEvent(event: TaskEvent): event is TaskUpdateEvent {
  return event.type === "message" || event.type === "progress";
}

export function readTaskUpdates(store: Store, id: string): Map<number, TaskUpdateEvent> {
  return new Map(
    readHistory(store.home, id)
      .events.filter(isUpdateEvent)
      .map((event) => [event.seq, event]),
  );
}

export function listPendingMentions(task: Task, agent: string): Mention[] {
  return task.mentions.filter((mention) => mention.agent === agent && mention.state === "pending");
}

export function updateMentions(
  tasks: TaskService,
  id: string,
  mentions: Mention[],
  changes: Partial<Mention>,
): void {
  for (const mention of mentions)
    tasks.logEvent(id, { type: "mentioned", mention: { ...mention, ...changes } });
}

function toMentionViews(deps: Dependencies, entries: { task: Task; mention: Mention }[]): MentionView[] {
  const ids = new Set(entries.map(({ task }) => task.id));
  const updates = new Map([...ids].map((id) => [id, readTaskUpdates(deps.store, id)]));
  return entries.map(({ task, mention }) => {
    const update = updates.get(task.id)?.get(mention.message);
    return {
      ...mention,
      task: task.id,
      title: task.title,
      author: (update && getUpdateAuthor(deps.tasks, task, update)?.name) ?? "You",
      text: update?.text.slice(0, MAX_EXCERPT_LENGTH) ?? "",
      at: update?.at ?? task.updatedAt,
    };
  });
}

/** Lists all mentions on the task `input.task`, or the pending mentions on all tasks if it is omitted. */
export function listMentions(
  deps: Dependencies,
  { task: id, project, agent, ...page }: ParsedOperationInput<"mention.list">,
) {
  const tasks = id ? [deps.tasks.get(id)] : listTasksWithPendingMentions(deps.store);
  const matchingMentions = tasks
    .filter((task) => !project || task.project === project)
    .flatMap((task) => task.mentions.map((mention) => ({ task, mention })))
    .filter(({ mention }) => (id || mention.state === "pending") && (!agent || mention.agent === agent));
  const { items, ...pagination } = paginateItems(matchingMentions, page);
  return { items: toMentionViews(deps, items), ...pagination };
}

/** Marks the pending mentions of `agent` on task `id` as seen, so that they start no reply. */
export function dismissMentions(tasks: TaskService, id: string, agent: string): Task {
  const pendingMentions = listPendingMentions(tasks.get(id), agent);
  if (pendingMentions.length === 0)
    throw new DomainError(
      "not_found",
      `No mention of ${agent} is pending on ${id}. \`missionctl mention list\` shows those that are.`,
    );
  updateMentions(tasks, id, pendingMentions, { state: "seen" });
  return tasks.get(id);
}
