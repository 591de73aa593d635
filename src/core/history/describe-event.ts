import type { Actor, RunOutcome, TaskEvent, TaskEventOfType, TransitionCause } from "../task/events.ts";
import type { Advice, DiffStat, PullRequest, Usage } from "../task/task-schemas.ts";
import type { StatusSectionId, VerificationVerdict } from "../task/vocabulary.ts";
import { pluralize } from "../text/pluralize.ts";
import { formatTruncatedList } from "../text/truncate.ts";
import { describeAction } from "./describe-action.ts";

const CAUSE_LABELS: Record<TransitionCause, string> = {
  started: "Started",
  taken: "Taken on, with no agent",
  dispatched: "Took a free slot",
  asked: "Waiting for you",
  answered: "Queued to go on",
  retried: "Queued to try again",
  returned: "Returned to the agent",
  stopped: "Stopped",
  dismissed: "Plan dismissed",
  interrupted: "Queued to resume",
  lost: "Queued to retry after losing its agent",
  failed: "Failed",
  "checks-failed": "Sent back with what failed verification",
  delivered: "Ready for review",
  woken: "Woken by its children",
  accepted: "Accepted",
  forced: "Accepted by force",
  verified: "Done: verified, and needs no review",
  cancelled: "Cancelled",
  reopened: "Reopened",
  verifying: "Queued for verification",
  rechecking: "Queued to be verified again",
  limited: "Queued to wait for the limit to lift",
  paused: "Paused",
  unfinished: "Ready for review, though its last turn was cut short",
};

const RUN_OUTCOME_LABELS: Record<RunOutcome, string> = {
  delivered: "The run delivered",
  planned: "The run made its plan",
  stopped: "The run was stopped",
  failed: "The run failed",
  lost: "The run lost its agent",
  interrupted: "The run was interrupted",
  parked: "The idle agent was ended to free memory; it resumes with your answer",
  delegated: "The run ended to wait for child tasks",
  limited: "The run met a usage limit",
  verified: "The verification ended",
};

export const VERDICT_LABELS: Record<VerificationVerdict, string> = {
  verified: "Verified",
  failed: "Failed audit",
  error: "Could not verify",
};

export const STATUS_SECTION_LABELS: Record<StatusSectionId, string> = {
  attention: "Needs attention",
  active: "Active now",
  verifying: "Verifying",
  scheduled: "Scheduled",
  completed: "Completed",
  idle: "Idle",
};

const FIELD_LABELS: Record<string, string> = {
  prompt: "the brief",
  newBranch: "new branch",
  maxCost: "cost cap",
  maxTokens: "token cap",
  after: "start after",
  onePass: "one pass",
};

export function describeActor(actor: Actor): string {
  if (actor.kind === "agent") return actor.name;
  if (actor.kind === "system") return "Mission Control";
  if (actor.kind === "delegate") return `${actor.name}, from ${actor.task}`;
  return actor.via
    ? { file: "You, in the file", token: "Your assistant", slack: "You, in Slack" }[actor.via]
    : "You";
}

export function describeDiffStat(stat: DiffStat): string {
  return `${pluralize(stat.files, "file")}, +${stat.added} -${stat.removed}`;
}

export function describeUsage(usage: Usage): string {
  const price =
    usage.cost === null ? "cost unknown" : `${usage.estimated ? "about " : ""}$${usage.cost.toFixed(2)}`;
  const unpricedSuffix =
    usage.cost !== null && usage.unpriced
      ? ` plus ${pluralize(usage.unpriced, "token")} of unknown cost`
      : "";
  return (usage.tokens > 0 ? `${pluralize(usage.tokens, "token")}, ${price}` : price) + unpricedSuffix;
}

export function describeSpend(spend: Usage): string {
  return spend.tokens === 0 && spend.cost === null ? "nothing" : describeUsage(spend);
}

function describeChanges({ changes }: TaskEventOfType<"edited">): string {
  const parts = Object.entries(changes).map(([name, value]) => {
    const field = FIELD_LABELS[name] ?? name;
    if (name === "prompt" || name === "criteria") return field;
    const formattedValue = Array.isArray(value) ? value.join(", ") : String(value ?? "");
    return `${field} to ${formattedValue || "none"}`;
  });
  return `Changed ${parts.join("; ")}`;
}

function describeVerification({ results, audit, error }: TaskEventOfType<"verified">): string {
  const parts = [
    results.length > 0 &&
      `${results.filter(({ passed }) => passed).length} of ${pluralize(results.length, "check")} passed`,
    audit.length > 0 && `The audit found ${audit.filter(({ met }) => met).length} of ${audit.length} met`,
    error && `Verification could not run: ${error}`,
  ];
  return parts.filter(Boolean).join(". ") || "There was nothing to verify";
}

const MERGE_METHOD_LABELS = { merge: "Merged into", squash: "Squashed into", outside: "Found merged into" };

function describePullRequest({ number, state, checks }: PullRequest): string {
  const counts = Object.entries(checks).flatMap(([checkState, count]) =>
    count > 0 ? `${count} ${checkState}` : [],
  );
  return `Pull request #${number} is ${state === "draft" ? "a draft" : state}${counts.length > 0 ? `; checks: ${counts.join(", ")}` : ""}`;
}

export function describeAdvice({ state, verdict }: Advice): string {
  if (!verdict) return state === "convening" ? "Advisors are convening" : "The advisors could not finish";
  return verdict === "split" ? "The advisors are split" : `The advisors would ${verdict} it`;
}

function appendNote(text: string, note: string | undefined): string {
  return note ? `${text}: ${note}` : text;
}

/** Returns a human-readable description of `event` for the timeline and the CLI. */
export function describeEvent(event: TaskEvent): string {
  switch (event.type) {
    case "created":
      return "Created";
    case "edited":
      return describeChanges(event);
    case "edit-refused":
      return `An edit to the file was put back. ${event.reason}`;
    case "filed":
      return `The file is now ${event.file}`;
    case "moved":
      if (event.cause === "reopened" && event.to === "review") return "Acceptance undone";
      return appendNote(CAUSE_LABELS[event.cause], event.note);
    case "message": {
      const comments = event.comments?.length
        ? `, with ${pluralize(event.comments.length, "line comment")}`
        : "";
      return appendNote(event.wakes ? `Message${comments}` : "Update", event.text);
    }
    case "noted":
      // Only the first paragraph is displayed. Later paragraphs, such as a diff, are intended for the agent.
      return `Noted for the agent: ${event.text.split("\n\n")[0]}`;
    case "notice":
    case "progress":
      return event.text;
    case "attached":
      return `Attached ${event.attachment.name}`;
    case "detached":
      return `Removed the attachment ${event.name}`;
    case "run-started":
      return `${event.agent} began ${{ plan: "planning", work: "work", verify: "verifying", advise: "advising" }[event.purpose]}`;
    case "prepared": {
      const { branch, base } = event.workspace;
      const baseSuffix = base === branch ? "" : `, from ${base}`;
      return `On ${branch}${baseSuffix}, ${event.confined ? "in a sandbox" : "not confined"}${event.worker ? `, at ${event.worker}` : ""}`;
    }
    case "branched":
      return `On ${event.workspace.branch}, from ${event.workspace.base}`;
    case "heard":
      return event.notes.length > 0
        ? `Received ${pluralize(event.notes.length, "note")}`
        : "Received the brief";
    case "run-ended":
      return appendNote(RUN_OUTCOME_LABELS[event.outcome], event.error);
    case "asked":
      return event.ask.kind === "failure" ? event.ask.text : `Asked (${event.ask.kind}): ${event.ask.text}`;
    case "answered":
      if (event.allowed === undefined) return `Answered: ${event.text}`;
      return appendNote(event.allowed ? "Allowed" : "Denied", event.note);
    case "withdrawn":
      return "An open ask no longer applies";
    case "decided":
      return `${event.allowed ? "Allowed" : "Denied"}: ${describeAction(event.action)}. ${event.reason}`;
    case "used":
      // Tokens that are reported separately from their cost are stored with a cost of 0, so the cost is omitted.
      return `Used ${event.usage.cost === 0 ? pluralize(event.usage.tokens, "token") : describeUsage(event.usage)}`;
    case "summarised":
      return `Summary: ${event.summary}`;
    case "saved":
      return `Work saved as ${event.commit.slice(0, 7)} (${describeDiffStat(event.stat)})`;
    case "verifying":
      return "Running the checks";
    case "verified":
      return describeVerification(event);
    case "restored":
      return "The worktree was brought back";
    case "checkout-confirmed":
      return "Agreed to work in your own checkout";
    case "stalled":
      return "Stalled: its lease lapsed with no sign of life";
    case "revived":
      return "It shows signs of life again";
    case "limited":
      return `${event.limit.agent} is paused until ${new Date(event.limit.until).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}. It said: ${event.limit.message}`;
    case "retired":
      return `The worktree was removed to free space; it comes back when needed${event.kept ? `. Its ignored files are in ${event.kept}` : ""}`;
    case "given": {
      const parts = [
        event.learnings.length > 0 && pluralize(event.learnings.length, "learning"),
        event.notes.length > 0 && pluralize(event.notes.length, "note"),
      ];
      return `The agent was given ${parts.filter(Boolean).join(" and ") || "no learning or note"}`;
    }
    case "consulted":
      return `The agent looked up ${formatTruncatedList(event.notes)}`;
    case "learned":
      return `Learned: ${event.text}`;
    case "merged":
      return event.merge
        ? `${MERGE_METHOD_LABELS[event.merge.how]} ${event.merge.into}`
        : "Its base no longer holds its work";
    case "updated":
      return `Took in its base${event.conflicts.length > 0 ? `, with conflicts in ${formatTruncatedList(event.conflicts)}` : ""}`;
    case "rewound":
      return `Rewound to ${event.to.slice(0, 7)}. The later work is kept as ${event.ref}`;
    case "pull-request":
      return describePullRequest(event.pullRequest);
    case "advised":
      return describeAdvice(event.advice);
    case "mentioned":
      return `The mention of ${event.mention.agent} is ${event.mention.state}`;
    case "evidenced":
      return `${event.note.by} gave evidence for "${event.note.criterion}": ${event.note.text}`;
    case "documented":
      return `${event.document} was added${event.by ? ` by ${event.by}` : ""}`;
    case "launched":
      return `Dispatched a fleet of ${event.rows.length}`;
    case "paused":
      return event.paused ? "Paused, with everything under it" : "Resumed";
    case "scored": {
      const scores = Object.entries(event.scores).map(([name, score]) => `${name} ${score}`);
      return appendNote(scores.length > 0 ? `Scored ${scores.join(", ")}` : "Commented", event.comment);
    }
  }
}
