import { Lightbulb, MessageSquare } from "lucide-react";
import { deriveLearnings } from "../../../core/learning/learnings.ts";
import type { LineComment } from "../../../core/task/task-schemas.ts";
import { TextArea } from "../../ui/forms/field.tsx";
import { LineCommentList } from "../feedback/line-comment-list.tsx";
import { setLineComment, updateReviewDraft } from "../feedback/review-draft.ts";
import { ScoreFields } from "./score-fields.tsx";
import type { VerdictForm } from "./use-verdict-form.ts";

function LearningsPreview({ verdict: { draft } }: { verdict: VerdictForm }) {
  const learnings = deriveLearnings(draft.scores, draft.comment);

  return (
    <section aria-label="The next run learns" className="grid grid-cols-1 gap-1 text-xs">
      <p className="flex items-center gap-1.5 font-medium text-soft">
        <Lightbulb className="size-3" />
        The next run learns
      </p>
      {learnings.length === 0 ? (
        <p className="text-faint">Nothing yet. Your comment and the weakest scores become its learnings.</p>
      ) : (
        <ul className="grid grid-cols-1 gap-1">
          {learnings.map(({ dimension, text }) => (
            <li key={dimension} className="wrap-anywhere whitespace-pre-wrap rounded-md bg-wash px-2 py-1.5">
              {text}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

/** Renders the score fields, the comment, the line comments and a preview of the resulting learnings. */
export function FeedbackFields({
  verdict,
  onOpenComment,
}: {
  verdict: VerdictForm;
  onOpenComment?(comment: LineComment): void;
}) {
  const { task, draft, comments, commentField } = verdict;
  return (
    <div className="grid grid-cols-1 content-start gap-3.5">
      <ScoreFields verdict={verdict} />
      <TextArea
        ref={commentField}
        label="Comment"
        placeholder="What should the next run do differently?"
        value={draft.comment}
        onChange={(comment) => updateReviewDraft(task, () => ({ comment }))}
      />
      <LearningsPreview verdict={verdict} />
      {comments.length > 0 && (
        <div className="grid grid-cols-1 gap-1">
          <p className="flex items-center gap-1.5 font-medium text-soft text-xs">
            <MessageSquare className="size-3" />
            Line comments
          </p>
          <LineCommentList
            comments={comments}
            onOpen={onOpenComment}
            onRemove={(comment) => setLineComment(task, comment, "")}
          />
        </div>
      )}
    </div>
  );
}
