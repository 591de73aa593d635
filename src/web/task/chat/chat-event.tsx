import type { ReactNode } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { describeActor, describeEvent } from "../../../core/history/describe-event.ts";
import type { TaskEvent, TransitionCause } from "../../../core/task/events.ts";
import type { LineComment } from "../../../core/task/task-schemas.ts";
import { Badge } from "../../ui/badge.tsx";
import { toSingleLine } from "../../ui/text/escaped-text.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { MessageText, VerbatimText } from "../../ui/text/message-text.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";
import { VerificationResults } from "../criteria/criteria-results.tsx";
import { LineCommentList } from "../feedback/line-comment-list.tsx";

/**
 * Causes of `moved` events that the chat omits because adjacent entries already show them. The timeline lists every
 * move.
 */
const HIDDEN_MOVE_CAUSES = new Set<TransitionCause>([
  "started",
  "dispatched",
  "asked",
  "answered",
  "delivered",
  "failed",
]);

interface ChatBubbleProps {
  author: string;
  at: string;
  badge?: ReactNode;
  children: ReactNode;
}

export function ChatBubble({ author, at, badge, children }: ChatBubbleProps) {
  return (
    <div className="grid grid-cols-1 gap-1 rounded-lg bg-well px-3.5 py-2.5">
      <p className="flex items-center gap-2 font-medium text-soft text-xs">
        {author} <RelativeTime at={at} /> {badge}
      </p>
      {children}
    </div>
  );
}

function SystemMessage({ text }: { text: string }) {
  return (
    <p className="flex gap-2 text-faint text-xs">
      <span className="mx-1.25 mt-1.5 size-1 shrink-0 rounded-full bg-faint" />
      <MessageText text={text} />
    </p>
  );
}

export function ChatEvent({ event, task }: { event: TaskEvent; task: TaskView }) {
  const queuedBadge = task.unheard.includes(event.seq) && (
    <Badge title="The agent has not received this yet">Queued</Badge>
  );
  const author = event.actor.kind === "person" ? "You" : describeActor(event.actor);
  const renderMessage = (text: string, comments: LineComment[] = [], name = author) => (
    <ChatBubble author={name} at={event.at} badge={queuedBadge}>
      {text && <VerbatimText text={text} />}
      <LineCommentList comments={comments} />
    </ChatBubble>
  );
  switch (event.type) {
    case "created":
      return null;
    case "message":
      return renderMessage(
        event.text,
        event.comments,
        event.wakes || event.actor.kind !== "person" ? author : "Your update",
      );
    case "answered":
      return event.allowed === undefined ? (
        renderMessage(event.text)
      ) : (
        <SystemMessage text={describeEvent(event)} />
      );
    case "moved":
      return !HIDDEN_MOVE_CAUSES.has(event.cause) && <SystemMessage text={describeEvent(event)} />;
    case "run-ended":
      return (
        (event.outcome === "lost" || event.outcome === "parked") && (
          <SystemMessage text={describeEvent(event)} />
        )
      );
    case "asked": {
      const { kind, text } = event.ask;
      // An open ask is rendered at the end of the chat with its buttons, so skip it here.
      if (kind === "review" || task.asks.some((ask) => ask.at === event.at && ask.kind === kind)) return null;
      if (kind !== "question" && kind !== "plan")
        return <SystemMessage text={kind === "permission" ? `Asked: ${toSingleLine(text)}` : text} />;
      return (
        <ChatBubble author={kind === "plan" ? "Plan" : "Question"} at={event.at}>
          <Markdown text={text} />
        </ChatBubble>
      );
    }
    case "scored":
      // Omit `comment`, which appears next as a message to the agent or as a learning.
      return (
        Object.keys(event.scores).length > 0 && (
          <SystemMessage text={describeEvent({ ...event, comment: "" })} />
        )
      );
    case "summarised":
      return (
        <ChatBubble author="Summary" at={event.at}>
          <Markdown text={event.summary} />
        </ChatBubble>
      );
    case "verified":
      return (
        <div>
          <SystemMessage text={describeEvent(event)} />
          <div className="pl-5.5">
            <VerificationResults verification={event} />
          </div>
        </div>
      );
    default:
      return <SystemMessage text={describeEvent(event)} />;
  }
}
