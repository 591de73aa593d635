import { hash } from "node:crypto";
import type { NotificationDelivery } from "../../contract/views/notifications.ts";
import { formatAskHeadline, getAskTab } from "../../core/history/ask-headline.ts";
import type { Task } from "../../core/task/task.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { getBoardUrl, getTaskUrl } from "../../engine/runtime/board-url.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { NotificationMessage } from "../../integrations/notifications/notification-message.ts";
import type { Store } from "../../storage/store.ts";

export const TEST_NOTIFICATION_TITLE = "A test from Mission Control";

interface Dependencies {
  runtime: Runtime;
  store: Store;
  tasks: TaskService;
}

/** Returns the ask `id` and its task, or null if the ask is no longer open. */
export function findOpenAsk(tasks: TaskService, id: string): { task: Task; ask: Ask } | null {
  const task = tasks.findIndexed(id.split(".")[0] ?? "");
  const ask = task?.asks.find((candidate) => candidate.id === id);
  return task && ask ? { task, ask } : null;
}

/**
 * Returns false for the review ask of a task that never ran (imported or created in Review), and for the review or
 * failure ask of an experiment trial.
 */
export function shouldNotify(task: Task, { kind }: Ask): boolean {
  if (task.kind === "trial" && (kind === "review" || kind === "failure")) return false;
  return kind !== "review" || task.runCount > 0;
}

export function buildNotificationContent(
  deps: Pick<Dependencies, "runtime" | "store">,
  task: Task,
  ask: Ask,
) {
  return {
    title: formatAskHeadline(ask, task.title),
    text: (ask.kind === "review" && task.summary) || ask.text,
    link: getTaskUrl(deps, task.id, getAskTab(ask)),
  };
}

/** Returns null if the delivery's ask is no longer open. */
export function buildNotification(
  deps: Dependencies,
  { id, at, ask: askId }: NotificationDelivery,
): NotificationMessage | null {
  const key = hash("sha256", `${id} ${at}`).slice(0, 32);
  if (!askId) {
    const text = "You will be told here when something needs you.";
    return {
      key,
      at,
      title: TEST_NOTIFICATION_TITLE,
      text,
      link: `${getBoardUrl(deps)}/inbox`,
      about: null,
    };
  }
  const openAsk = findOpenAsk(deps.tasks, askId);
  if (!openAsk) return null;
  const { task, ask } = openAsk;
  const about = { ask, task: { id: task.id, title: task.title, project: task.project } };
  return { key, at: ask.at, ...buildNotificationContent(deps, task, ask), about };
}
