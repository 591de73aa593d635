/** Decides the commands for asks, answers and messages between the user and the agent. */

import { DomainError } from "../errors/domain-error.ts";
import type { NewTaskEvent } from "../task/events.ts";
import type { Task } from "../task/task.ts";
import { isOpenStatus } from "../task/vocabulary.ts";
import type { CommandDecision, DecisionContext, TaskCommandOfType } from "./commands.ts";
import { applyConfirmedEdit } from "./editing.ts";
import {
  chainDecisions,
  changeStatus,
  createRefusedError,
  createStatusError,
  withdrawBlockingAsks,
} from "./steps.ts";
import {
  cancelTask,
  requestChanges,
  resumeIfUnblocked,
  retryTask,
  routeToAssignee,
  stopTask,
} from "./task-control.ts";

const ALLOWED_BY_ANSWER = new Map([
  ["allow", true],
  ["deny", false],
]);

const APPROVAL_PATTERN = /^(yes|ok|okay|approved?|go ahead|lgtm)[.!]?$/;

export function openAgentAsk(task: Task, command: TaskCommandOfType<"ask">): CommandDecision {
  return [{ type: "asked", ask: command.ask }, ...changeStatus(task, "waiting", "asked")];
}

export function withdrawAsk(task: Task, id: string, context: DecisionContext): CommandDecision {
  if (!task.asks.some((existingAsk) => existingAsk.id === id && existingAsk.kind !== "review")) return [];
  return chainDecisions(
    task,
    () => [{ type: "withdrawn", ask: id }],
    (current) => resumeIfUnblocked(current, "answered", context),
  );
}

export const MISSING_DEPENDENCY_OPTIONS = ["Go on without it", "Cancel this task"] as const;

function resolveMissingDependency(
  task: Task,
  askId: string,
  dependencyId: string,
  normalizedAnswer: string,
  context: DecisionContext,
): CommandDecision {
  const [continueOption, cancelOption] = MISSING_DEPENDENCY_OPTIONS;
  const shouldContinue = normalizedAnswer === continueOption.toLowerCase() || normalizedAnswer === "allow";
  if (!shouldContinue && normalizedAnswer !== cancelOption.toLowerCase() && normalizedAnswer !== "deny") {
    return new DomainError(
      "invalid",
      `Answer "${continueOption}" (or \`allow\`) or "${cancelOption}" (or \`deny\`). Reopening ${dependencyId} settles it too.`,
    );
  }
  return chainDecisions(
    task,
    () => [{ type: "answered", ask: askId, text: shouldContinue ? continueOption : cancelOption }],
    () =>
      shouldContinue
        ? [{ type: "edited", changes: { needs: task.needs.filter((id) => id !== dependencyId) } }]
        : [],
    (current) =>
      shouldContinue
        ? resumeIfUnblocked(current, "answered", context)
        : cancelTask(current, `It needs ${dependencyId}, which is gone`),
  );
}

export function answerAsk(
  task: Task,
  command: Omit<TaskCommandOfType<"answer">, "type">,
  context: DecisionContext,
): CommandDecision {
  const { text, note } = command;
  const targetAsk = task.asks.find(({ id }) => id === command.ask);
  if (!targetAsk) {
    return new DomainError(
      "not_found",
      `${command.ask} is not an open ask. \`missionctl ask list\` shows those that are.`,
    );
  }
  if (targetAsk.kind === "review") {
    return createRefusedError(
      `This is a review. Use \`missionctl task accept ${task.id}\`, or \`task return\` with a comment.`,
    );
  }
  const normalizedAnswer = text.trim().toLowerCase();
  if (targetAsk.kind === "failure")
    return normalizedAnswer === "retry" ? retryTask(task, context) : sendUserMessage(task, text, context);

  if (targetAsk.link)
    return resolveMissingDependency(task, targetAsk.id, targetAsk.link, normalizedAnswer, context);

  const isApproval = targetAsk.kind === "plan" && APPROVAL_PATTERN.test(normalizedAnswer);
  const allowed =
    targetAsk.kind === "question" ? undefined : isApproval || ALLOWED_BY_ANSWER.get(normalizedAnswer);
  if (targetAsk.kind === "budget" && allowed === undefined) {
    return new DomainError("invalid", "Answer with `allow` to lift the cap, or `deny` to keep it.");
  }
  if (targetAsk.kind === "permission" && allowed === undefined) {
    return new DomainError(
      "invalid",
      "Answer a permission with `allow` or `deny`. Words for the agent go in the note.",
    );
  }
  const answeredEvent: NewTaskEvent = {
    type: "answered",
    ask: targetAsk.id,
    text,
    ...(allowed !== undefined && { allowed }),
    ...(note && { note }),
  };
  return chainDecisions(
    task,
    () => [answeredEvent],
    (current) => {
      if (targetAsk.edit) return allowed ? applyConfirmedEdit(current, targetAsk.edit, context) : [];
      if (targetAsk.cap === "task" && !allowed) return stopTask(current);
      if (targetAsk.kind !== "plan" || allowed !== false)
        return resumeIfUnblocked(current, "answered", context);
      return [...withdrawBlockingAsks(current), ...changeStatus(current, "backlog", "dismissed")];
    },
  );
}

export function sendUserMessage(task: Task, text: string, context: DecisionContext): CommandDecision {
  if (!isOpenStatus(task.status)) return createStatusError(task, "Reopen it to talk to its agent.");
  if (task.status === "review") return requestChanges(task, { text }, context);
  const pendingAsk = task.asks.find(({ kind, link }) => (kind === "question" && !link) || kind === "plan");
  if (pendingAsk) return answerAsk(task, { ask: pendingAsk.id, text }, context);
  return chainDecisions(
    task,
    () => [{ type: "message", text, wakes: true }],
    (current) => {
      if (current.asks.some(({ kind }) => kind === "failure")) return retryTask(current, context);
      const isWaitingForChildren = current.status === "active" && !current.run && current.session;
      return isWaitingForChildren ? routeToAssignee(current, "woken", context) : [];
    },
  );
}
