/** Preconditions and locking shared by the user's commands on a task's branch. */

import { DomainError } from "../../core/errors/domain-error.ts";
import { needsAudit } from "../../core/lifecycle/task-control.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { getCurrentVerification } from "../../core/task/verification.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { MergeDependencies } from "./dependencies.ts";

export function isRunningOrQueued(task: Task): boolean {
  return task.run !== null || task.status === "queued";
}

export function assertTaskIdle(task: Task): void {
  if (isRunningOrQueued(task))
    throw new DomainError("refused", `${task.id} is still at work. Wait for it to deliver, or stop it.`);
}

/** Runs `callback` with no agent process in the task's worktree, and blocks new runs until `callback` settles. */
export async function withWorktreeLock<Result>(
  deps: Pick<MergeDependencies, "tasks" | "workspaces" | "runs">,
  id: string,
  callback: () => Promise<Result>,
): Promise<Result> {
  const { tasks, workspaces, runs } = deps;
  assertTaskIdle(tasks.get(id));
  await runs.waitForRunCleanup(id);
  return workspaces.runExclusive(id, () => {
    assertTaskIdle(tasks.get(id));
    return callback();
  });
}

/**
 * Starts verification if the task is in review and has no current evidence. Skips tasks that need an audit, which calls
 * a model and must be requested by the user.
 */
export function reverifyIfStale(tasks: TaskService, id: string, actor: Actor): void {
  const task = tasks.get(id);
  if (
    task.status === "review" &&
    !getCurrentVerification(task) &&
    !needsAudit(task, tasks.getDecisionContext(task))
  )
    tasks.tryApplyCommand(id, { type: "verify" }, actor);
}
