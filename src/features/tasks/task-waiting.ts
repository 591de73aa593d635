import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import { isIdleStatus } from "../../core/task/vocabulary.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";

/** Resolves once the task needs the user or is closed. Throws a `timeout` error after `timeout` seconds. */
export async function waitForIdleTask(
  tasks: TaskService,
  { id, timeout }: ParsedOperationInput<"task.wait">,
  signal: AbortSignal,
): Promise<Task> {
  tasks.get(id);
  const timeoutSignals = timeout === undefined ? [] : [AbortSignal.timeout(Math.round(timeout * SECOND_MS))];
  return tasks
    .waitUntil(id, ({ status }) => isIdleStatus(status), AbortSignal.any([signal, ...timeoutSignals]))
    .catch((error) => {
      if (error instanceof DomainError) throw error;
      throw new DomainError(
        "timeout",
        `${id} is still ${tasks.get(id).status} after ${timeout} s. Wait again, or stop it.`,
      );
    });
}
