/** The feed attributes of an event that is not grouped into a run item or an ask item. */
import type { FeedCategory, FeedStatus } from "../../core/history/activity.ts";
import type { TaskEvent, TaskEventOfType } from "../../core/task/events.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import type { AskKind } from "../../core/task/vocabulary.ts";

export interface EventClassification {
  category: FeedCategory;
  status: FeedStatus;
  /** Whether the event indicates an actual or possible failure. */
  isFlag?: boolean;
  isDecision?: boolean;
  /** The suggested next step, shown only until the task progresses. */
  next?: string;
}

const ASK_NEXT_STEP_MESSAGES: Record<AskKind, string> = {
  question: "Answer the question",
  permission: "Allow or deny it",
  plan: "Approve or dismiss the plan",
  failure: "Retry it, or send the agent a message",
  budget: "Allow more, or leave it paused",
  review: "Review the work, then accept or return it",
};

export function getAskNextStep(ask: Ask): string {
  return ask.edit ? "Allow or deny the change" : ASK_NEXT_STEP_MESSAGES[ask.kind];
}

function classifyVerification({
  results,
  audit,
  error,
}: TaskEventOfType<"verified">): EventClassification | null {
  if (!error && results.length + audit.length === 0) return null;
  const hasPassed = !error && results.every(({ passed }) => passed) && audit.every(({ met }) => met);
  return hasPassed
    ? { category: "evidence", status: "successful" }
    : { category: "evidence", status: "failed", isFlag: true, next: "Read what verification found" };
}

function classifyMove({ cause, actor }: TaskEventOfType<"moved">): EventClassification | null {
  const isDecision = actor.kind === "person";
  if (cause === "accepted" || cause === "forced" || cause === "verified")
    return { category: "reviews", status: "successful", isDecision };
  const isNotable = ["cancelled", "reopened", "taken", "stopped"].includes(cause);
  return isNotable
    ? { category: "work", status: "monitor", isDecision: isDecision && cause === "cancelled" }
    : null;
}

/** Returns null for bookkeeping events, which appear only in the task's timeline. */
export function classifyEvent(event: TaskEvent): EventClassification | null {
  const createWarning = (next: string): EventClassification => ({
    category: "awareness",
    status: "monitor",
    isFlag: true,
    next,
  });
  switch (event.type) {
    case "created":
    case "message":
    case "launched":
    case "rewound":
    case "paused":
      return { category: "work", status: "monitor" };
    case "moved":
      return classifyMove(event);
    case "verified":
      return classifyVerification(event);
    case "evidenced":
    case "documented":
    case "attached":
      return { category: "evidence", status: "monitor" };
    case "learned":
      return { category: "learnings", status: "successful" };
    case "scored":
      return { category: "reviews", status: "monitor" };
    case "advised":
      if (event.advice.state === "convening") return null;
      return { category: "reviews", status: event.advice.verdict ? "monitor" : "failed" };
    case "merged":
      return event.merge
        ? { category: "work", status: "successful" }
        : createWarning("Merge it again if you want it");
    case "pull-request":
      if (event.pullRequest.checks.failed === 0) return { category: "reviews", status: "monitor" };
      return { category: "reviews", status: "failed", isFlag: true, next: "Read the pull request's checks" };
    case "updated":
      return event.conflicts.length > 0 ? createWarning("Have the conflicts resolved") : null;
    case "stalled":
      return createWarning("It is retried by itself; stop it if you would rather not wait");
    case "limited":
      return createWarning("It resumes by itself");
    case "edit-refused":
      return createWarning("Look at the task's file");
    case "notice":
      return { category: "awareness", status: "monitor" };
    default:
      return null;
  }
}
