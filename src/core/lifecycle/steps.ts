import { DomainError } from "../errors/domain-error.ts";
import { type NewTaskEvent, type RunOutcome, SYSTEM_ACTOR, type TransitionCause } from "../task/events.ts";
import { listBlockingAsks, type Task } from "../task/task.ts";
import type { TaskStatus } from "../task/vocabulary.ts";
import type { CommandDecision } from "./commands.ts";
import { evolve } from "./evolve.ts";

const STATUS_LABELS: Record<TaskStatus, string> = {
  backlog: "in the backlog",
  queued: "queued",
  active: "being worked on",
  waiting: "waiting for you",
  review: "in review",
  done: "done",
  cancelled: "cancelled",
};

export function createRefusedError(message: string): DomainError {
  return new DomainError("refused", message);
}

export function createStatusError(task: Task, hint: string): DomainError {
  return createRefusedError(`${task.id} is ${STATUS_LABELS[task.status]}. ${hint}`);
}

export function changeStatus(
  task: Task,
  to: TaskStatus,
  cause: TransitionCause,
  note?: string,
): NewTaskEvent[] {
  return task.status === to ? [] : [{ type: "moved", from: task.status, to, cause, ...(note && { note }) }];
}

export function endRun(task: Task, outcome: RunOutcome, error?: string): NewTaskEvent[] {
  return task.run ? [{ type: "run-ended", run: task.run.id, outcome, ...(error && { error }) }] : [];
}

export function withdrawBlockingAsks(task: Task): NewTaskEvent[] {
  return listBlockingAsks(task).map((ask) => ({ type: "withdrawn", ask: ask.id }));
}

/**
 * Withdraws every ask except the review ask, including edits that await confirmation. Used when a task is closed or
 * archived.
 */
export function withdrawAllAsks(task: Task): NewTaskEvent[] {
  return task.asks.flatMap((ask) => (ask.kind === "review" ? [] : { type: "withdrawn", ask: ask.id }));
}

/**
 * Runs `steps` in order, each on the task state that the previous steps produce. Returns all events, or the first
 * `DomainError`.
 */
export function chainDecisions(task: Task, ...steps: ((task: Task) => CommandDecision)[]): CommandDecision {
  const events: NewTaskEvent[] = [];
  let current = task;
  for (const step of steps) {
    const decision = step(current);
    if (decision instanceof DomainError) return decision;
    for (const event of decision) {
      const eventMetadata = {
        seq: current.seq + 1,
        rev: current.rev,
        at: current.updatedAt,
        actor: SYSTEM_ACTOR,
      };
      current = evolve(current, { ...eventMetadata, ...event });
      events.push(event);
    }
  }
  return events;
}
