import { addUsage, ZERO_USAGE } from "../budgets/budget.ts";
import { deriveLearnings } from "../learning/learnings.ts";
import { formatAnswerNote, formatBrief, formatMessageNote } from "../prompts/prompts.ts";
import { getActionKey } from "../task/action.ts";
import { isFullBrief } from "../task/brief.ts";
import type { TaskEvent, TaskEventOfType, TransitionCause } from "../task/events.ts";
import { appendFailures } from "../task/failures.ts";
import type { AgentNote, Task } from "../task/task.ts";
import { deriveTaskKind } from "../task/task-traits.ts";
import { isInProgressStatus, USER_ASSIGNEE } from "../task/vocabulary.ts";
import { appendAsk, createInitialTask, REVIEW_ASK } from "./initial-state.ts";

function removeAsk(task: Task, id: string): Partial<Task> {
  return { asks: task.asks.filter((ask) => ask.id !== id) };
}

function addNote(task: Task, note: AgentNote): Partial<Task> {
  return { notes: [...task.notes, note] };
}

const PENDING_VERIFY_BY_CAUSE: Partial<Record<TransitionCause, Task["pendingVerify"]>> = {
  verifying: "delivery",
  rechecking: "again",
};

function applyMoved(task: Task, event: TaskEventOfType<"moved">): Partial<Task> {
  const { to, cause } = event;
  const isNewAttempt = cause === "started" || cause === "returned" || cause === "retried";
  const asks = task.asks.filter((ask) => ask.kind !== "review");
  return {
    status: to,
    movedAt: event.at,
    cause,
    held: to === "backlog",
    retries: isNewAttempt ? 0 : task.retries + Number(cause === "lost"),
    turns: isNewAttempt ? 0 : task.turns + Number(cause === "checks-failed"),
    ...(!isInProgressStatus(to) && { grants: [], openedPaths: [] }),
    ...(isNewAttempt && { limitCount: 0 }),
    pendingVerify:
      PENDING_VERIFY_BY_CAUSE[cause] ??
      (isInProgressStatus(to) && cause !== "checks-failed" ? task.pendingVerify : null),
    ...(!isInProgressStatus(to) && { limit: null, limitCount: 0, isPaused: false }),
    // Scores apply to the reviewed work only, and must not satisfy the gate for the next delivery.
    ...((cause === "returned" || cause === "started") && { scores: {} }),
    ...(cause === "returned" && event.actor.kind === "person" && { reviewed: task.saved?.commit ?? null }),
    ...(cause === "returned" && { leadReturns: event.actor.kind === "delegate" ? task.leadReturns + 1 : 0 }),
    isManual:
      cause === "taken"
        ? task.agent !== USER_ASSIGNEE
        : task.isManual && cause !== "started" && isInProgressStatus(to),
    ...(cause === "verified" && { conflicts: [] }),
    asks,
    ...(to === "review" && appendAsk({ ...task, asks }, REVIEW_ASK, event.at)),
  };
}

function applyEdited(task: Task, { changes, accepted = [], seq }: TaskEventOfType<"edited">): Partial<Task> {
  const editedTask = { ...task, ...changes };
  const brief = formatBrief(editedTask);
  const shouldNotifyAgent = (task.session || task.run) && brief !== formatBrief(task);
  const otherNotes = task.notes.filter((note) => !note.isBrief);
  return {
    ...changes,
    kind: deriveTaskKind(editedTask),
    ...(changes.title !== undefined && { titleIsDerived: false }),
    ...(changes.mode && { planApproved: false }),
    ...(changes.criteria && { tickedByAcceptance: accepted }),
    ...(changes.prompt !== undefined && { hasFullBrief: isFullBrief(changes.prompt) }),
    ...(shouldNotifyAgent && {
      notes: [
        ...otherNotes,
        { seq, text: `The person edited the brief. It now reads:\n\n${brief}`, wakes: false, isBrief: true },
      ],
    }),
  };
}

function applyAnswered(task: Task, event: TaskEventOfType<"answered">): Partial<Task> {
  const ask = task.asks.find((openAsk) => openAsk.id === event.ask);
  if (!ask) return {};
  const text = formatAnswerNote(ask, event);
  return {
    ...removeAsk(task, ask.id),
    ...(text && addNote(task, { seq: event.seq, text, wakes: true })),
    ...(ask.kind === "plan" && event.allowed && { planApproved: true }),
    ...(ask.cap === "task" && event.allowed && { budgetBaseline: ask.used ?? task.usage ?? ZERO_USAGE }),
    ...(ask.action &&
      event.allowed && {
        grants: [...task.grants, { ask: ask.id, key: getActionKey(ask.action) }],
        openedPaths: [...new Set([...task.openedPaths, ...(ask.opens ?? [])])],
      }),
  };
}

function applyUsed({ usage, session, run }: Task, event: TaskEventOfType<"used">): Partial<Task> {
  const isSessionUsage =
    session?.agent === event.agent && run?.purpose !== "verify" && !event.aside && !event.usage.estimated;
  return {
    usage: addUsage(usage, event.usage),
    ...(session &&
      isSessionUsage && { session: { ...session, cost: session.cost + (event.usage.cost ?? 0) } }),
  };
}

function applyRunStarted(
  task: Task,
  { run: id, agent, purpose, model, isRemote = false, at }: TaskEventOfType<"run-started">,
): Partial<Task> {
  const isVerifying = purpose === "verify";
  return {
    run: {
      id,
      agent,
      purpose,
      model: model ?? null,
      isRemote,
      startedAt: at,
      confined: null,
      verifying: isVerifying,
      stalledSince: null,
    },
    runCount: task.runCount + 1,
    hasFailed: false,
    ...(!isVerifying && { summary: null, verification: null, pendingVerify: null }),
  };
}

function withBaseCommit({ workspace }: Task, baseCommit: string): Task["workspace"] {
  return workspace && { ...workspace, baseCommit };
}

function getEventChanges(task: Task, event: TaskEvent): Partial<Task> {
  const { seq, at } = event;
  switch (event.type) {
    case "edited":
      return applyEdited(task, event);
    case "filed":
      return { file: event.file, kind: deriveTaskKind({ ...task, file: event.file }) };
    case "moved":
      return applyMoved(task, event);
    case "message": {
      return event.withheld ? {} : addNote(task, { seq, text: formatMessageNote(event), wakes: event.wakes });
    }
    case "noted":
      return addNote(task, { seq, text: event.text, wakes: event.wakes });
    case "attached": {
      const { name } = event.attachment;
      return {
        attachments: [...task.attachments, event.attachment],
        ...addNote(task, { seq, text: `The person attached @${name}.`, wakes: false, attachment: name }),
      };
    }
    case "detached":
      return {
        attachments: task.attachments.filter(({ name }) => name !== event.name),
        notes: task.notes.filter((note) => note.attachment !== event.name),
      };
    case "run-started":
      return applyRunStarted(task, event);
    case "prepared":
      return {
        workspace: event.workspace,
        needsSetup: false,
        confined: event.confined,
        worker: event.worker ?? null,
        run: task.run && { ...task.run, confined: event.confined },
      };
    case "branched":
      return { workspace: event.workspace, needsSetup: true };
    case "heard":
      return {
        session: task.run && {
          id: event.session,
          agent: task.run.agent,
          cost: task.session?.id === event.session ? task.session.cost : 0,
        },
        notes: task.notes.filter((note) => !event.notes.includes(note.seq)),
      };
    case "run-ended":
      return {
        run: null,
        hasFailed: event.outcome === "failed",
        failures: appendFailures(task.failures, event, task.run?.agent ?? ""),
        ...(task.grants.length === 0 && { openedPaths: [] }),
      };
    case "asked":
      return appendAsk(task, event.ask, at);
    case "answered":
      return applyAnswered(task, event);
    case "withdrawn":
      return removeAsk(task, event.ask);
    case "decided":
      return { grants: task.grants.filter((grant) => grant.ask !== event.grant) };
    case "used":
      return applyUsed(task, event);
    case "stalled":
    case "revived":
      return {
        run: task.run && { ...task.run, stalledSince: event.type === "stalled" ? event.since : null },
      };
    case "limited":
      return { limit: event.limit, limitCount: task.limitCount + 1 };
    case "retired":
    case "restored":
      return { needsSetup: true };
    case "summarised":
      return { summary: event.summary };
    case "saved":
      return {
        saved: { commit: event.commit, stat: event.stat },
        lastSeen: event.unseen ? task.lastSeen : event.commit,
      };
    case "checkout-confirmed":
      return { canUseCheckout: true };
    case "verifying":
      return { run: task.run && { ...task.run, verifying: true } };
    case "verified":
      return {
        failures: appendFailures(task.failures, event, task.run?.agent ?? ""),
        verification: {
          commit: event.commit,
          results: event.results,
          audit: event.audit,
          error: event.error,
        },
      };
    case "scored":
      return {
        scores: { ...task.scores, ...event.scores },
        hasPendingLearnings:
          task.hasPendingLearnings || deriveLearnings(event.scores, event.comment).length > 0,
      };
    case "learned":
      return { hasPendingLearnings: false };
    case "given":
      return { given: { learnings: event.learnings, notes: event.notes } };
    case "consulted":
      return { given: { ...task.given, notes: [...new Set([...task.given.notes, ...event.notes])] } };
    case "merged":
      return { merged: event.merge };
    case "updated":
      return {
        workspace: withBaseCommit(task, event.baseCommit),
        conflicts: [...new Set([...task.conflicts, ...event.conflicts])],
      };
    case "rewound":
      return { workspace: withBaseCommit(task, event.baseCommit), summary: null };
    case "pull-request":
      return { pullRequest: event.pullRequest };
    case "advised":
      return { advice: event.advice };
    case "mentioned": {
      const { agent, message } = event.mention;
      const otherMentions = task.mentions.filter(
        (mention) => mention.agent !== agent || mention.message !== message,
      );
      return { mentions: [...otherMentions, event.mention] };
    }
    case "evidenced":
      return { evidenceNotes: [...task.evidenceNotes, event.note] };
    case "launched":
      return { launch: { at, rows: event.rows } };
    case "paused":
      return { isPaused: event.paused };
    default:
      return {};
  }
}

/** Returns the state of `task` after `event`. Every change to a task goes through this function. */
export function evolve(task: Task, event: TaskEvent): Task {
  // Worktree cleanup does not count as task activity.
  const updatedAt = event.type === "retired" ? task.updatedAt : event.at;
  return { ...task, ...getEventChanges(task, event), seq: event.seq, rev: event.rev, updatedAt };
}

/** Rebuilds a task from `events`. Returns null if `events` does not start with a `created` event. */
export function replayEvents(id: string, events: readonly TaskEvent[]): Task | null {
  const [firstEvent, ...laterEvents] = events;
  return firstEvent?.type === "created"
    ? laterEvents.reduce(evolve, createInitialTask(id, firstEvent))
    : null;
}
