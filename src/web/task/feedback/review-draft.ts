/** Stores unsent verdicts in `localStorage`, so that they persist across reloads and closed tabs. */
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Card } from "../../../contract/views/tasks.ts";
import type { LineComment, Scores } from "../../../core/task/task-schemas.ts";

interface ReviewDraft {
  scores: Scores;
  comment: string;
  comments: LineComment[];
}

export type LineAnchor = Omit<LineComment, "text">;
type TaskIdentity = Pick<Card, "id" | "createdAt">;

const STORAGE_KEY = "missionctl.reviews";
const EMPTY_DRAFT: ReviewDraft = { scores: {}, comment: "", comments: [] };

const useDraftStore = create(
  persist<Record<string, ReviewDraft>>(() => ({}), {
    name: STORAGE_KEY,
    merge: (stored) => ({ ...(stored as object) }),
  }),
);
addEventListener("storage", ({ key }) => key === STORAGE_KEY && useDraftStore.persist.rehydrate());

/** Includes `createdAt` because another home served on the same port can have a task with the same `id`. */
const getDraftKey = ({ id, createdAt }: TaskIdentity) => `${id} ${createdAt}`;

export function isReviewDraftEmpty({ scores, comment, comments }: ReviewDraft): boolean {
  return Object.keys(scores).length + comment.length + comments.length === 0;
}

export function useReviewDraft(task: TaskIdentity): ReviewDraft {
  return useDraftStore((drafts) => drafts[getDraftKey(task)] ?? EMPTY_DRAFT);
}

export function useLineComments(task: TaskIdentity): LineComment[] {
  return useDraftStore((drafts) => (drafts[getDraftKey(task)] ?? EMPTY_DRAFT).comments);
}

export function updateReviewDraft(
  task: TaskIdentity,
  getChanges: (draft: ReviewDraft) => Partial<ReviewDraft>,
): void {
  const key = getDraftKey(task);
  useDraftStore.setState(({ [key]: draft = EMPTY_DRAFT, ...otherEntries }) => {
    const updatedDraft = { ...draft, ...getChanges(draft) };
    return isReviewDraftEmpty(updatedDraft) ? otherEntries : { ...otherEntries, [key]: updatedDraft };
  }, true);
}

/** Removes the contents of `sentDraft` from the task's draft, and keeps comments written since. */
export function clearSentReviewDraft(task: TaskIdentity, sentDraft: ReviewDraft): void {
  updateReviewDraft(task, ({ comment, comments }) => ({
    scores: {},
    comment: comment === sentDraft.comment ? "" : comment,
    comments: comments.filter(
      (draftComment) =>
        !sentDraft.comments.some(
          (sentComment) => isSameAnchor(sentComment, draftComment) && sentComment.text === draftComment.text,
        ),
    ),
  }));
}

/**
 * Compares `quote` as well as the position, so a comment is attached to a line only while the line's text is unchanged.
 */
export function isSameAnchor(left: LineAnchor, right: LineAnchor): boolean {
  return (
    left.line === right.line &&
    left.side === right.side &&
    left.path === right.path &&
    left.quote === right.quote
  );
}

/** Sets the draft comment at `anchor`. An empty `text` removes the comment. */
export function setLineComment(task: TaskIdentity, anchor: LineAnchor, text: string): void {
  updateReviewDraft(task, ({ comments }) => ({
    comments: [
      ...comments.filter((comment) => !isSameAnchor(comment, anchor)),
      ...(text ? [{ ...anchor, text }] : []),
    ].sort((left, right) => left.path.localeCompare(right.path) || left.line - right.line),
  }));
}

export function setDraftScore(task: TaskIdentity, dimension: keyof Scores, score: number | null): void {
  updateReviewDraft(task, ({ scores: { [dimension]: _, ...otherEntries } }) => ({
    scores: score === null ? otherEntries : { ...otherEntries, [dimension]: score },
  }));
}
