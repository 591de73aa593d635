import { X } from "lucide-react";
import type { LineComment } from "../../../core/task/task-schemas.ts";
import { IconButton } from "../../ui/controls/button.tsx";
import { toSingleLine } from "../../ui/text/escaped-text.tsx";
import { VerbatimText } from "../../ui/text/message-text.tsx";

interface Props {
  comments: LineComment[];
  onOpen?(comment: LineComment): void;
  onRemove?(comment: LineComment): void;
}

export function LineCommentList({ comments, onOpen, onRemove }: Props) {
  if (comments.length === 0) return null;
  return (
    <ul aria-label="Line comments" className="card divide-y">
      {comments.map((comment, index) => {
        const locationLabel = `${toSingleLine(comment.path)}:${comment.line}${comment.side === "old" ? " (removed)" : ""}`;
        return (
          <li key={index} className="grid grid-cols-1 gap-0.5 px-2.5 py-1.5">
            <div className="wrap-anywhere flex items-center justify-between gap-1 font-mono text-2xs text-soft">
              {onOpen ? (
                <button type="button" className="link min-h-6 text-left" onClick={() => onOpen(comment)}>
                  {locationLabel}
                </button>
              ) : (
                locationLabel
              )}
              {onRemove && (
                <IconButton
                  size="small"
                  icon={X}
                  label={`Remove the comment on ${locationLabel}`}
                  className="-mr-1.5"
                  onPress={() => onRemove(comment)}
                />
              )}
            </div>
            {comment.quote.trim() && (
              <code className="truncate border-l-2 pl-2 text-2xs text-faint">
                {toSingleLine(comment.quote)}
              </code>
            )}
            <VerbatimText text={comment.text} />
          </li>
        );
      })}
    </ul>
  );
}
