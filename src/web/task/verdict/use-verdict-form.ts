import { useRef, useState } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { SCORE_DIMENSIONS, SCORE_REQUIRED_MESSAGE } from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useCommandSender } from "../../api/send-command.ts";
import type { KeyBindings } from "../../ui/keyboard-shortcuts.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { clearSentReviewDraft, setDraftScore, useReviewDraft } from "../feedback/review-draft.ts";
import { acceptAndMerge } from "../merge/merge-commands.ts";

const MAX_LOW_SCORE = 2;

export type VerdictOutcome = "Accepted" | "Accepted and merged" | "Returned" | "Scored";
export type VerdictForm = ReturnType<typeof useVerdictForm>;

/**
 * Binds each digit key to score the active dimension and advance to the next, so that six scores take six keystrokes.
 */
function useScoreKeys(task: TaskView) {
  const [activeIndex, setActiveIndex] = useState(0);
  function scoreDimension(index: number, value: number | null, nextIndex: number): void {
    const dimension = SCORE_DIMENSIONS[index];
    if (!dimension) return;
    setDraftScore(task, dimension, value);
    setActiveIndex(nextIndex);
  }
  const keys: KeyBindings = {
    ...Object.fromEntries(
      [0, 1, 2, 3, 4, 5].map((value) => [
        value,
        () => scoreDimension(activeIndex, value || null, activeIndex + 1),
      ]),
    ),
    Backspace: () => scoreDimension(activeIndex - 1, null, activeIndex - 1),
  };
  return { activeIndex, setActiveIndex, keys };
}

function formatFailureMessage({ results, audit }: TaskView): string {
  return [
    "Mend what failed, then deliver again.",
    ...results.filter(({ passed }) => !passed).map(({ command }) => `- The check \`${command}\``),
    ...audit.filter(({ met }) => !met).map(({ criterion, evidence }) => `- ${criterion}: ${evidence}`),
  ].join("\n");
}

/**
 * Returns the user's draft verdict on `task` and the actions that submit it. Shared by the review lens and the accept
 * dialog.
 */
export function useVerdictForm(task: TaskView, onDone: (outcome: VerdictOutcome) => void) {
  const { id } = task;
  const draft = useReviewDraft(task);
  const { send, pending, error } = useCommandSender();
  const commentField = useRef<HTMLTextAreaElement>(null);
  const [wasSubmittedEmpty, setSubmittedEmpty] = useState(false);
  const scores = { ...task.scores, ...draft.scores };
  const comment = draft.comment.trim() || undefined;
  const comments = draft.comments.filter(({ text }) => text.trim());
  const isScored = Object.keys(scores).length > 0;
  const hasFeedbackText = comment !== undefined || comments.length > 0;

  const sendsFailureReport = task.verdict === "failed" && !hasFeedbackText && !isScored;

  function completeVerdict(result: unknown, outcome: VerdictOutcome): void {
    if (!result) return;
    clearSentReviewDraft(task, draft);
    onDone(outcome);
  }

  async function confirmDiscardComments(): Promise<boolean> {
    if (comments.length === 0) return true;
    const body = `Only Return sends line comments to the agent. Accepting drops your ${pluralize(comments.length, "line comment")}.`;
    return (await requestConfirmation({ title: `Accept ${id}?`, body, confirmLabel: "Accept" })) !== null;
  }

  return {
    task,
    draft,
    scores,
    comments,
    pending,
    sendsFailureReport,
    commentField,
    scoreKeys: useScoreKeys(task),
    error:
      wasSubmittedEmpty && !hasFeedbackText
        ? "Say what should change, here or on a line of the diff."
        : error,
    unmetRequirements: task.unmet.filter((item) => !(isScored && item === SCORE_REQUIRED_MESSAGE)),
    suggestsChanges:
      task.status === "review" &&
      (comments.length > 0 ||
        task.verdict === "failed" ||
        Object.values(scores).some((score) => score <= MAX_LOW_SCORE)),

    async accept(force = false) {
      setSubmittedEmpty(false);
      if (await confirmDiscardComments())
        completeVerdict(await send("task.accept", { id, scores: draft.scores, comment, force }), "Accepted");
    },

    async acceptAndMerge() {
      setSubmittedEmpty(false);
      if (await confirmDiscardComments())
        completeVerdict(await acceptAndMerge(task, { scores: draft.scores, comment }), "Accepted and merged");
    },

    async requestChanges() {
      // Send with `task.say`, because this text is generated rather than written by the user and must not create
      // learnings.
      if (sendsFailureReport)
        return completeVerdict(await send("task.say", { id, text: formatFailureMessage(task) }), "Returned");
      setSubmittedEmpty(!hasFeedbackText);
      if (!hasFeedbackText) return commentField.current?.focus();
      completeVerdict(
        await send("task.return", { id, text: comment, comments, scores: draft.scores }),
        "Returned",
      );
    },

    async scoreCompletedTask() {
      completeVerdict(await send("task.score", { id, scores: draft.scores, comment }), "Scored");
    },
  };
}
