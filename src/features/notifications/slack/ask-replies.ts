/** Defines how an ask can be answered from Slack. */

import { DomainError } from "../../../core/errors/domain-error.ts";
import type { Task } from "../../../core/task/task.ts";
import type { Ask } from "../../../core/task/task-schemas.ts";
import { isOpenStatus } from "../../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../../core/text/paragraphs.ts";
import { listPreReviewDependents, listTaskLineage } from "../../../engine/tasks/related-tasks.ts";
import {
  canRenderAsButtons,
  isWithinSlackTextLimit,
  type SlackMessageContent,
} from "../../../integrations/slack/messages.ts";
import type { Store } from "../../../storage/store.ts";

type SlackAskReply =
  { verb: "answer"; text: string; note?: string } | { verb: "accept" } | { verb: "return"; text: string };

const APPROVAL_PATTERN = /^(allow|approved?|accept(ed)?|yes|ok(ay)?|lgtm|go ahead)[.!]?$/i;
const DENIAL_PATTERN = /^(?:deny|no|dismiss)(?:[.!]?$|\s*[:,]\s*(.+))/is;

const createAnswer = (text: string): SlackAskReply => ({ verb: "answer", text });

/** Returns true if `text` is only an approval, a denial or a retry of an ask. */
export const isVerdictText = (text: string) =>
  APPROVAL_PATTERN.test(text) || /^(deny|no|dismiss|retry)[.!]?$|^deny:/i.test(text);

/** Returns everything that the user must see before allowing `ask`. */
function formatFullAskText(ask: Ask): string {
  const { action, edit, opens, options = [] } = ask;
  return joinParagraphs(
    ask.text,
    ask.kind !== "failure" && ask.detail,
    !canRenderAsButtons(options) && options.map((option) => `• ${option}`).join("\n"),
    action?.kind === "other" && action.detail,
    action?.kind === "execute" && action.cwd && `In ${action.cwd}`,
    ...(action?.kind === "edit"
      ? action.edits.map(({ path, newText }) => `${path} would get:\n${newText}`)
      : []),
    opens && `Allowing opens ${opens.join(", ")}`,
    edit &&
      Object.entries(edit)
        .map(([field, value]) => `${field}: ${JSON.stringify(value)}`)
        .join("\n"),
  );
}

/**
 * Returns an error if `ask` grants Full access or if `task` or a related open task has Full access, otherwise null.
 * Anyone who can message an agent acts with its permission level, and parent and child tasks message each other.
 */
export function findFullAccessError(store: Store, task: Task, ask?: Ask): DomainError | null {
  const hasFullAccess = ({ permission, status }: Task) => permission === "full" && isOpenStatus(status);
  if (
    ask?.edit?.permission !== "full" &&
    ![...listTaskLineage(store, task), ...listPreReviewDependents(store, task)].some(hasFullAccess)
  )
    return null;
  return new DomainError("forbidden", "This involves Full access, so it can only be answered on the board.");
}

function findReplyError(store: Store, task: Task, ask: Ask): DomainError | null {
  const isTruncated =
    (ask.kind === "permission" || ask.kind === "plan") && !isWithinSlackTextLimit(formatFullAskText(ask));
  return (
    findFullAccessError(store, task, ask) ??
    (isTruncated
      ? new DomainError("refused", "This is too long to show here. Answer it on the board.")
      : null)
  );
}

function listChoices(ask: Ask): [label: string, reply: SlackAskReply][] {
  const createVerdictChoices = (allowLabel: string, denyLabel: string): [string, SlackAskReply][] => [
    [allowLabel, createAnswer("allow")],
    [denyLabel, createAnswer("deny")],
  ];
  switch (ask.kind) {
    case "question":
      return (ask.options ?? []).map((option) => [option, createAnswer(option)]);
    case "permission":
      return createVerdictChoices(ask.edit ? "Allow" : "Allow once", "Deny");
    case "plan":
      return createVerdictChoices("Approve", "Dismiss");
    case "budget":
      return createVerdictChoices("Allow more", "Keep the cap");
    case "failure":
      return [["Retry", createAnswer("retry")]];
    case "review":
      return [["Accept", { verb: "accept" }]];
  }
}

const REPLY_HINT_MESSAGES: Partial<Record<Ask["kind"], string>> = {
  question: "Reply in the thread to answer.",
  plan: "Reply in the thread to ask for changes.",
  review: "Reply in the thread to return it with your comment.",
};

/** Returns the text, buttons and hint with which `ask` can be answered in Slack. */
export function buildAskForm(store: Store, task: Task, ask: Ask): Partial<SlackMessageContent> {
  const content = ask.kind === "review" ? {} : { text: formatFullAskText(ask) };
  const replyError = findReplyError(store, task, ask);
  if (replyError) return { ...content, hint: replyError.message };
  const buttons = listChoices(ask).map(([label], index) => ({
    label,
    value: String(index),
    isPrimary: index === 0 && ask.kind !== "question",
  }));
  return { ...content, buttons, hint: REPLY_HINT_MESSAGES[ask.kind] };
}

/**
 * Converts a button value or typed text into the reply to `ask`. Throws a `DomainError` if `input` is invalid or `ask`
 * cannot be answered in Slack.
 */
export function parseAskReply(
  store: Store,
  task: Task,
  ask: Ask,
  input: { value: string } | { text: string },
): SlackAskReply {
  const replyError = findReplyError(store, task, ask);
  if (replyError) throw replyError;
  if ("value" in input) {
    const reply = listChoices(ask)[Number(input.value)]?.[1];
    if (!reply)
      throw new DomainError("invalid", "That button is not one of this ask's. Answer it on the board.");
    return reply;
  }
  const { text } = input;
  if (ask.kind === "question" || ask.kind === "failure") return createAnswer(text);
  if (ask.kind === "review")
    return APPROVAL_PATTERN.test(text) ? { verb: "accept" } : { verb: "return", text };
  if (APPROVAL_PATTERN.test(text)) return createAnswer("allow");
  const [denial, note] = DENIAL_PATTERN.exec(text) ?? [];
  // A denial with a note, such as "No, use a queue", requests another plan instead of dismissing the task.
  if (ask.kind === "plan") return createAnswer(denial && !note ? "deny" : text);
  if (denial) return { verb: "answer", text: "deny", note };
  throw new DomainError("invalid", "Reply “allow”, “deny”, or “deny: your note”.");
}
