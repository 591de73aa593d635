import { Info } from "lucide-react";
import { Link } from "wouter";
import type { TaskView } from "../../../contract/views/tasks.ts";
import type { TaskEvent } from "../../../core/task/events.ts";
import { useTaskApi } from "../../api/queries.ts";
import { getReviewHref } from "../../navigation/review-route.ts";
import { LineCommentList } from "../../task/feedback/line-comment-list.tsx";
import { TitledSection } from "../../ui/layout/titled-section.tsx";
import { MessageText, VerbatimText } from "../../ui/text/message-text.tsx";

const EVENT_LIMIT = 200;
const MAX_NOTICE_COUNT = 4;

/**
 * Returns the message that the user sent when last returning the task (null if none), and the server's notices since
 * then.
 */
function getPreviousRound(eventsNewestFirst: TaskEvent[]) {
  const returnIndex = eventsNewestFirst.findIndex(
    (event) => event.type === "moved" && event.cause === "returned" && event.actor.kind === "person",
  );
  const laterEvents = returnIndex < 0 ? eventsNewestFirst : eventsNewestFirst.slice(0, returnIndex);
  const { at: returnedAt } = eventsNewestFirst[returnIndex] ?? {};
  const returnMessage = eventsNewestFirst
    .slice(laterEvents.length)
    .find((event) => event.type === "message" && event.at === returnedAt);
  return {
    request: returnMessage?.type === "message" ? returnMessage : null,
    notices: [...new Set(laterEvents.flatMap((event) => (event.type === "notice" ? event.text : [])))].slice(
      0,
      MAX_NOTICE_COUNT,
    ),
  };
}

export function PreviousReviewRound({ task: { id } }: { task: TaskView }) {
  const events = useTaskApi("task.timeline", { id, limit: EVENT_LIMIT }).data?.items ?? [];
  const { request, notices } = getPreviousRound(events);
  return (
    <>
      {request && (
        <TitledSection title="You returned it, asking">
          {request.text && (
            <div className="rounded-lg bg-well px-3.5 py-2.5">
              <VerbatimText text={request.text} />
            </div>
          )}
          <LineCommentList comments={request.comments ?? []} />
          <Link
            href={getReviewHref(id, "changes")}
            className="link justify-self-start text-xs"
            state={{ sinceReview: true }}
          >
            See what changed since
          </Link>
        </TitledSection>
      )}
      {notices.length > 0 && (
        <TitledSection title="Worth knowing">
          <ul className="grid grid-cols-1 gap-1 text-soft">
            {notices.map((text) => (
              <li key={text} className="flex gap-2">
                <Info className="mt-0.75 text-faint" />
                <MessageText text={text} />
              </li>
            ))}
          </ul>
        </TitledSection>
      )}
    </>
  );
}
