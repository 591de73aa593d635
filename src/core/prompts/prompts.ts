/** Builds the prompts for a task's agent and auditor. */

import { describeAction } from "../history/describe-action.ts";
import { formatCriterion } from "../task/criteria.ts";
import type { TaskEvent, TaskEventOfType } from "../task/events.ts";
import { isPlanning, type Task } from "../task/task.ts";
import type { Criterion, TaskFields } from "../task/task-fields.ts";
import type { Ask, LineComment, Verification } from "../task/task-schemas.ts";
import { joinParagraphs } from "../text/paragraphs.ts";

const MAX_RECAP_LENGTH = 12_000;
const MAX_CHECK_OUTPUT_LENGTH = 6000;

export function formatBrief(fields: Pick<TaskFields, "prompt" | "title" | "criteria">): string {
  const criteria = fields.criteria.map(
    (criterion) => `- ${formatCriterion({ ...criterion, ticked: false })}`,
  );
  return joinParagraphs(
    fields.prompt || fields.title,
    criteria.length > 0 && `## Done when\n\n${criteria.join("\n")}`,
  );
}

function formatLineComment({ path, line, side, quote, text }: LineComment): string {
  const location = `${path}:${line}${side === "old" ? " (a line that you removed)" : ""}`;
  return [location, quote && `> ${quote}`, text].filter(Boolean).join("\n");
}

export function formatMessageNote({ text, wakes, comments = [], actor }: TaskEventOfType<"message">): string {
  if (actor.kind === "delegate")
    return `${actor.name}${wakes ? ", who handed out this task, wrote" : " posted an update"}: ${text}`;
  if (!wakes) return `The person posted an update: ${text}`;
  return joinParagraphs(
    text,
    comments.length > 0 && "The person commented on these lines. Deal with each.",
    ...comments.map(formatLineComment),
  );
}

export function formatAnswerNote(ask: Ask, answer: TaskEventOfType<"answered">): string | null {
  const note = answer.note && `They added: ${answer.note}`;
  if (ask.link) return null;
  if (ask.kind === "question") return `You asked: ${ask.text}\nThe person answered: ${answer.text}`;
  if (ask.kind === "plan") {
    if (answer.allowed === undefined) return `The person asked for changes to your plan: ${answer.text}`;
    const verdict = answer.allowed ? "approved your plan. Carry it out now." : "dismissed your plan.";
    return joinParagraphs(`The person ${verdict}`, note);
  }
  if (!ask.action) return null;
  const action = describeAction(ask.action);
  return answer.allowed
    ? joinParagraphs(`The person allowed this, once: ${action}\nDo it now if you have not yet.`, note)
    : joinParagraphs(
        `The person denied this: ${action}\nDo not try it again, by this or any other means.`,
        note,
      );
}

export function buildFailedVerificationPrompt({ results, audit }: Verification): string {
  const checks = results
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `$ ${command}\n${output.slice(-MAX_CHECK_OUTPUT_LENGTH)}`);
  const criteria = audit
    .filter(({ met }) => !met)
    .map(({ criterion, evidence }) => `- ${criterion}: ${evidence}`);
  return joinParagraphs(
    checks.length > 0 && "These checks failed on your work.",
    ...checks,
    criteria.length > 0 && `An auditor found these criteria unmet.\n${criteria.join("\n")}`,
    "Mend the cause, then deliver again.",
  );
}

export function buildAuditPrompt(task: Task, criteria: Criterion[], patch: string): string {
  const numberedCriteria = criteria.map(
    ({ text, evidence }, index) =>
      `${index + 1}. ${text}${evidence ? ` (evidence wanted: ${evidence})` : ""}`,
  );
  return joinParagraphs(
    `# Audit of ${task.id}: ${task.title}`,
    "Another agent did this task in your working folder. Judge its work from the files. You can read, but not change anything or ask anyone.",
    `## The brief\n\n${task.prompt || task.title}`,
    `## The changes\n\n${patch || "None."}`,
    task.summary && `## Its own summary, which is a claim and no evidence\n\n${task.summary}`,
    `## Criteria\n\n${numberedCriteria.join("\n")}`,
    "End with one line for each criterion: its number, then PASS or FAIL, a colon, and your evidence in a sentence. If you cannot tell, that is a FAIL.",
  );
}

export const AUDIT_REMINDER_PROMPT =
  "Give your verdicts now, from what you have seen: for each criterion a line with its number, PASS or FAIL, a colon and your evidence.";

export const RESUME_AFTER_PAUSE_PROMPT =
  "Your turn was broken off by a pause, which is over. Go on with the task from where you were.";

export function buildExternalChangesPrompt(patch: string): string {
  return `Since your last turn, these files were changed in your working folder, most likely by the person. Keep their changes.\n\n${patch}`;
}

function formatRecapLine(event: TaskEvent): string | null {
  switch (event.type) {
    case "message":
      if (event.withheld) return null;
      return event.actor.kind === "delegate"
        ? formatMessageNote(event)
        : `The person wrote: ${formatMessageNote({ ...event, wakes: true })}`;
    case "asked":
      return `The agent asked: ${event.ask.text}`;
    case "answered":
      return `The person answered: ${[event.text, event.note].filter(Boolean).join(". ")}`;
    case "progress":
      return `The agent reported: ${event.text}`;
    case "summarised":
      return `The agent handed in: ${event.summary}`;
    default:
      return null;
  }
}

/**
 * Summarises the conversation so far for an agent that cannot resume its session. Returns null if `task` has no
 * session.
 */
function buildRecap(task: Task, events: TaskEvent[]): string | null {
  if (!task.session) return null;
  const pendingSeqs = new Set(task.notes.map((note) => note.seq));
  const lines = events.flatMap((event) => (pendingSeqs.has(event.seq) ? [] : (formatRecapLine(event) ?? [])));
  return joinParagraphs(
    "## So far\n\nWork on this task has begun, and its changes are in your working folder.",
    lines.join("\n").slice(-MAX_RECAP_LENGTH),
  );
}

export interface PromptContext {
  instructions: string;
  projectContext: string;
  /** Additional prompt sections, each with its heading: the fleet role, learnings and knowledge. */
  sections: string[];
  hasTools: boolean;
}

function buildRulesSection(task: Task, promptContext: PromptContext): string {
  // The sandbox cannot grant write access to one shared branch without granting it for the sibling branches.
  const commitInstruction = task.newBranch
    ? "What you leave uncommitted is committed for you."
    : "Do not commit: that is done for you.";
  const workspaceInstruction = task.workspace?.checkout
    ? "You work in the person's own checkout. Do not commit, switch branches or discard their changes."
    : `You work in a git worktree of your own, on the branch ${task.workspace?.branch}. Stay on it and do not merge it. ${commitInstruction}`;
  const toolInstruction =
    "If you need a decision, call the `ask` tool of the `board` server and end your turn. When you are done, call its `deliver` tool with a short summary.";
  const selfCheck =
    !task.onePass &&
    task.criteria.length > 0 &&
    "Check your work against each criterion, and go on until all are met.";
  return joinParagraphs(
    "## How this works",
    workspaceInstruction,
    selfCheck,
    promptContext.hasTools ? toolInstruction : "End with a short summary.",
  );
}

const PLAN_ONLY_PROMPT =
  "Plan only: change nothing yet. Read what you need, then end your turn with two sections. Under `## My read of the brief`, say in your own words what is wanted, how you will know that it is done, and what you assume. Under `## Plan`, give your steps. The person approves it before you build.";

/** Builds the prompt for the next turn. `sessionStart` is non-null for a new session, which needs the whole brief. */
export function buildTurnPrompt(
  task: Task,
  sessionStart: { promptContext: PromptContext; events: TaskEvent[] } | null,
): string {
  const notes = task.notes.map((note) => note.text);
  const planOnly = isPlanning(task) && PLAN_ONLY_PROMPT;
  if (!sessionStart) {
    const resume = !task.notes.some((note) => note.wakes) && "Go on with the task from where you were.";
    return joinParagraphs(...notes, resume, planOnly);
  }
  const { promptContext, events } = sessionStart;
  return joinParagraphs(
    `# ${task.id}: ${task.title}`,
    formatBrief(task),
    promptContext.projectContext && `## About the project\n\n${promptContext.projectContext}`,
    promptContext.instructions && `## Your instructions\n\n${promptContext.instructions}`,
    ...promptContext.sections,
    buildRulesSection(task, promptContext),
    buildRecap(task, events),
    notes.length > 0 && "## Latest",
    ...notes,
    planOnly,
  );
}
