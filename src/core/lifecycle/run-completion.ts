/** Decides the next status of a task when its run delivers or fails. */

import { buildFailedVerificationPrompt } from "../prompts/prompts.ts";
import type { NewTaskEvent } from "../task/events.ts";
import type { Task } from "../task/task.ts";
import { isMerged } from "../task/task.ts";
import { getCurrentVerification, getVerificationVerdict, isCriterionMet } from "../task/verification.ts";
import type { CommandDecision, DecisionContext, TaskCommandOfType } from "./commands.ts";
import { listUnmetRequirements } from "./gate.ts";
import { hasPendingMessages, suspendRun } from "./runs.ts";
import { chainDecisions, changeStatus, endRun } from "./steps.ts";
import { needsAudit } from "./task-control.ts";

function decideAfterVerification(task: Task, context: DecisionContext): NewTaskEvent[] {
  const evidence = getCurrentVerification(task);
  const verdict = getVerificationVerdict(task);
  const reviewEvents = changeStatus(task, "review", "delivered");
  // The user requested only a verdict, so the task returns to review without starting an agent or closing.
  if (task.pendingVerify === "again") return reviewEvents;
  if (evidence && verdict === "failed" && !task.onePass && task.turns < context.maxTurns) {
    return [
      { type: "noted", text: buildFailedVerificationPrompt(evidence), wakes: true },
      ...changeStatus(task, "queued", "checks-failed"),
    ];
  }
  if (verdict === "failed" || verdict === "error") return reviewEvents;
  if (task.run?.purpose === "work" && needsAudit(task, context))
    return changeStatus(task, "queued", "verifying");
  if (task.notes.some((note) => note.isBrief)) {
    const text =
      "The brief was edited during the agent's last turn. Return the task to have it work to the new one.";
    return [{ type: "notice", text }, ...reviewEvents];
  }
  const shouldAutoClose =
    task.review === "none" &&
    task.criteria.every((criterion) => isCriterionMet(task, criterion)) &&
    listUnmetRequirements(task, context).length === 0 &&
    (!context.mergesIntoParent || isMerged(task));
  return shouldAutoClose ? changeStatus(task, "done", "verified") : reviewEvents;
}

function completeRun(task: Task, context: DecisionContext, isUnfinished = false): NewTaskEvent[] {
  const purpose = task.run?.purpose;
  if (hasPendingMessages(task))
    return [...endRun(task, "interrupted"), ...changeStatus(task, "queued", "interrupted")];
  if (purpose === "plan") {
    const text = task.summary ?? "The agent ended its turn without a plan.";
    const askedEvent: NewTaskEvent = { type: "asked", ask: { kind: "plan", text } };
    return [...endRun(task, "planned"), askedEvent, ...changeStatus(task, "waiting", "asked")];
  }
  if (purpose === "work" && context.openChildren.length > 0) return endRun(task, "delegated");
  // An unfinished turn goes to review even if its checks pass.
  if (purpose === "work" && isUnfinished && getVerificationVerdict(task) !== "failed")
    return [...endRun(task, "delivered"), ...changeStatus(task, "review", "unfinished")];
  return [
    ...endRun(task, purpose === "verify" ? "verified" : "delivered"),
    ...decideAfterVerification(task, context),
  ];
}

export function deliverRun(
  task: Task,
  { verification, isUnfinished }: Omit<TaskCommandOfType<"deliver">, "type" | "run">,
  context: DecisionContext,
): CommandDecision {
  if (task.status !== "active") return suspendRun(task);
  return chainDecisions(
    task,
    () => (verification ? [{ type: "verified", ...verification }] : []),
    (current) => completeRun(current, context, isUnfinished),
  );
}

export function failRun(
  task: Task,
  { error, detail, isRetryable }: TaskCommandOfType<"fail">,
  context: DecisionContext,
): CommandDecision {
  // No work is lost if the agent exits while the task is not active: the answer to the ask starts a new run.
  if (task.status !== "active") return endRun(task, "lost", error);
  if (isRetryable && task.retries < context.maxRetries)
    return [...endRun(task, "lost", error), ...changeStatus(task, "queued", "lost")];
  // Only verification failed. The work was delivered, so the user can still review it.
  if (task.run?.purpose === "verify" && task.saved) {
    const results = getCurrentVerification(task)?.results ?? [];
    return deliverRun(
      task,
      { verification: { commit: task.saved.commit, results, audit: [], error } },
      context,
    );
  }
  const askedEvent: NewTaskEvent = {
    type: "asked",
    ask: { kind: "failure", text: error, ...(detail && { detail }) },
  };
  return [...endRun(task, "failed", error), askedEvent, ...changeStatus(task, "waiting", "failed")];
}
