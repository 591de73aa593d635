/** Decides the commands with which the user starts, stops and redirects a task. */

import { DomainError } from "../errors/domain-error.ts";
import type { NewTaskEvent, TransitionCause } from "../task/events.ts";
import { findMoveCommand } from "../task/moves.ts";
import { isManuallyRun, isMission, listBlockingAsks, type Task } from "../task/task.ts";
import { getChangedFields } from "../task/task-fields.ts";
import { listAuditableCriteria, listTaskChecks } from "../task/verification.ts";
import { isInProgressStatus, isOpenStatus, USER_ASSIGNEE } from "../task/vocabulary.ts";
import type { CommandDecision, DecisionContext, TaskCommandOfType } from "./commands.ts";
import { acceptTask } from "./gate.ts";
import { validateReferences, withCanonicalNames } from "./references.ts";
import {
  chainDecisions,
  changeStatus,
  createRefusedError,
  createStatusError,
  endRun,
  withdrawAllAsks,
  withdrawBlockingAsks,
} from "./steps.ts";

/**
 * Stores the default project and agent in a task that has none, so that later changes to the defaults do not affect the
 * task.
 */
export function assignDefaults(task: Task, context: DecisionContext): NewTaskEvent[] {
  const names = {
    project: task.project ?? context.defaultProject,
    agent: context.teamLead ?? task.agent ?? context.defaultAgent,
  };
  const changes = getChangedFields(task, { ...withCanonicalNames(names, context), draft: false });
  return Object.keys(changes).length > 0 ? [{ type: "edited", changes }] : [];
}

function validateRunnable(
  { id, project, agent, environment, needs }: Task,
  context: DecisionContext,
): DomainError | null {
  if (!project) {
    const hint =
      context.projects.length > 0
        ? `Choose one of: ${context.projects.join(", ")}.`
        : "Add one with `missionctl project add PATH`.";
    return createRefusedError(`${id} has no project to work in. ${hint}`);
  }
  if (!agent) {
    return createRefusedError(
      `${id} has no agent, and none is set up as the default. \`missionctl agent list\` shows them.`,
    );
  }
  return validateReferences(id, { project, agent, environment, needs }, needs, context);
}

/** Queues `task` if it is assigned to an agent, or makes it active immediately if the user works on it manually. */
export function routeToAssignee(
  task: Task,
  cause: TransitionCause,
  context: DecisionContext,
): CommandDecision {
  const staysManual = task.agent === USER_ASSIGNEE || (task.isManual && cause !== "started");
  // A manual task still needs a run for its checks.
  if (staysManual && cause !== "rechecking" && !task.pendingVerify)
    return changeStatus(task, "active", "taken");
  if (context.branchHeldBy && !isInProgressStatus(task.status)) {
    return createRefusedError(
      `${context.branchHeldBy} is at work on that branch. Wait for it, or give ${task.id} a new branch.`,
    );
  }
  return chainDecisions(
    task,
    (current) => assignDefaults(current, context),
    (current) => validateRunnable(current, context) ?? changeStatus(current, "queued", cause),
  );
}

export function startTask(
  task: Task,
  confirmed: boolean | undefined,
  context: DecisionContext,
): CommandDecision {
  const isActiveWithoutRun = task.status === "active" && !task.run;
  if (task.status === "review") return createStatusError(task, "Return it with a comment to have more done.");
  if (!isOpenStatus(task.status)) return createStatusError(task, "Reopen it first.");
  if (task.status !== "backlog" && !isActiveWithoutRun)
    return createStatusError(task, "It has been started already.");
  const shouldAssignAgent = isActiveWithoutRun && task.agent === USER_ASSIGNEE;
  const usesCheckout =
    !task.workspace && (task.agent !== USER_ASSIGNEE || shouldAssignAgent) && context.ownCheckout;
  if (usesCheckout && !confirmed) {
    return new DomainError(
      "needs_confirmation",
      `${task.id} would work in your own checkout, ${context.ownCheckout}, beside your uncommitted changes. Nothing is committed for you. Go ahead?`,
    );
  }
  return chainDecisions(
    task,
    () => (usesCheckout ? [{ type: "checkout-confirmed" }] : []),
    () => (shouldAssignAgent ? [{ type: "edited", changes: { agent: context.defaultAgent } }] : []),
    (current) => routeToAssignee(current, "started", context),
  );
}

export function stopTask(task: Task): CommandDecision {
  if (task.status === "review") return createStatusError(task, "Accept it, return it or cancel it.");
  if (!isInProgressStatus(task.status)) return createStatusError(task, "There is nothing to stop.");
  return [
    ...endRun(task, "stopped"),
    ...withdrawBlockingAsks(task),
    ...changeStatus(task, "backlog", "stopped"),
  ];
}

export function cancelTask(task: Task, reason: string): CommandDecision {
  if (!isOpenStatus(task.status)) return createStatusError(task, "Only an open task can be cancelled.");
  if (!reason.trim()) return new DomainError("invalid", "Give a reason for cancelling it.");
  return [
    ...endRun(task, "stopped"),
    ...withdrawAllAsks(task),
    ...changeStatus(task, "cancelled", "cancelled", reason),
  ];
}

export function reopenTask(task: Task): CommandDecision {
  if (isOpenStatus(task.status))
    return createStatusError(task, "Only a done or cancelled task can be reopened.");
  return changeStatus(task, "backlog", "reopened");
}

export function requestChanges(
  task: Task,
  {
    text = "",
    comments = [],
    scores = {},
    allowReopen,
    isLearningSource,
  }: Omit<TaskCommandOfType<"return">, "type">,
  context: DecisionContext,
): CommandDecision {
  const isReopened = allowReopen && task.status === "done";
  if (task.status !== "review" && !isReopened)
    return createStatusError(task, "Only work in review can be returned.");
  const feedbackEvent: NewTaskEvent =
    text || comments.length > 0
      ? { type: "message", text, wakes: true, ...(comments.length > 0 && { comments }) }
      : { type: "noted", text: "The person returned your work. Check it against the brief.", wakes: true };
  const isFeedback = Object.keys(scores).length > 0 || (isLearningSource && text !== "");
  return chainDecisions(
    task,
    () => (isReopened ? reopenTask(task) : []),
    () => (isFeedback ? [{ type: "scored", scores, comment: text }, feedbackEvent] : [feedbackEvent]),
    (current) => routeToAssignee(current, "returned", context),
  );
}

/** Requeues a waiting task if it has no blocking asks left. */
export function resumeIfUnblocked(
  task: Task,
  cause: TransitionCause,
  context: DecisionContext,
): CommandDecision {
  if (task.status !== "waiting" || listBlockingAsks(task).length > 0) return [];
  return task.run ? changeStatus(task, "queued", cause) : routeToAssignee(task, cause, context);
}

/** Reruns the checks and the audit on the current work without running the task's agent. */
export function reverifyTask(task: Task, context: DecisionContext): CommandDecision {
  const isDelivered =
    task.status === "review" && task.saved && (task.agent !== USER_ASSIGNEE || isMission(task));
  if (!isDelivered && !isManuallyRun(task))
    return createStatusError(
      task,
      "Only an agent's work in review, or a mission run by hand, can be verified.",
    );
  const [child] = context.openChildren;
  if (child)
    return createRefusedError(
      `${task.id} has an open child, ${child}. Its checks run on the whole, so close that first.`,
    );
  if (listTaskChecks(task, context.projectCheck).length === 0 && !needsAudit(task, context)) {
    return createRefusedError(
      `${task.id} has nothing to verify. Give it a check, or an auditor for its criteria.`,
    );
  }
  return routeToAssignee(task, "rechecking", context);
}

export function needsAudit(task: Task, context: Pick<DecisionContext, "auditor">): boolean {
  return context.auditor !== null && listAuditableCriteria(task).length > 0;
}

export function retryTask(task: Task, context: DecisionContext): CommandDecision {
  const failure = task.asks.find((ask) => ask.kind === "failure");
  if (!failure) {
    return createStatusError(
      task,
      task.status === "waiting" ? "Answer its ask to let it go on." : "It has not failed.",
    );
  }
  return chainDecisions(
    task,
    () => [{ type: "answered", ask: failure.id, text: "retry" }],
    // A task that only reports a failing schedule is finished once the retry re-enables the schedule.
    (current) => {
      if (!failure.schedule) return resumeIfUnblocked(current, "retried", context);
      return current.review === "score"
        ? changeStatus(current, "backlog", "stopped")
        : changeStatus(current, "done", "accepted");
    },
  );
}

export function moveTask(
  task: Task,
  command: Omit<TaskCommandOfType<"move">, "type">,
  context: DecisionContext,
): CommandDecision {
  const { to, note, confirmed } = command;
  if (to === task.status) return createStatusError(task, "It is there already.");
  switch (findMoveCommand(task.status, to)) {
    case "start":
      return startTask(task, confirmed, context);
    case "stop":
      return stopTask(task);
    case "reopen":
      return reopenTask(task);
    case "retry":
      return retryTask(task, context);
    case "return":
      return requestChanges(task, { text: note, isLearningSource: true }, context);
    case "accept":
      return acceptTask(task, { comment: note }, context);
    case "cancel":
      return cancelTask(task, note ?? "");
    default:
      return createRefusedError(
        to === "review"
          ? "A task reaches Review when its agent delivers. To close it yourself, accept it."
          : "A task needs you when its agent asks something; it cannot be put there.",
      );
  }
}
