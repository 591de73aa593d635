import { useQuery } from "@tanstack/react-query";
import { useDeferredValue, useMemo } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { mergeChatEntries } from "../../../core/history/chat.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { VerbatimText } from "../../ui/text/message-text.tsx";
import { AskCard } from "../asks/ask-card.tsx";
import { AttachmentList } from "../brief/attachment-list.tsx";
import { BriefSections } from "../brief/brief-sections.tsx";
import { TaskStatePill } from "../indicators/task-indicators.tsx";
import { getWaitReason } from "../labels.ts";
import { MergeBox } from "../merge/merge-box.tsx";
import { ChildTaskChecklist } from "../relations/child-task-checklist.tsx";
import { DependencyList } from "../relations/dependency-list.tsx";
import { ReviewCard, ScoreTaskButton } from "../verdict/review-card.tsx";
import { ChatBubble, ChatEvent } from "./chat-event.tsx";
import { ChatHistoryLoader, createLogQuery, type TaskLog } from "./chat-history-loader.tsx";
import { ChatLine } from "./chat-line.tsx";
import { ChatScroller } from "./chat-scroller.tsx";
import { deduplicateEntries } from "./deduplicate-entries.ts";
import { TaskMessageForm } from "./task-message-form.tsx";

/** Shows the task's current activity, open asks and review controls below the chat history. */
function CurrentTaskState({ task, showsSummary }: { task: TaskView; showsSummary: boolean }) {
  return (
    <>
      {(task.column === "working" || task.state === "blocked") && (
        <p className="flex items-center gap-2 text-faint text-xs">
          <TaskStatePill card={task} />
          <span className="wrap-anywhere line-clamp-2">{getWaitReason(task) ?? task.activity}</span>
        </p>
      )}
      {task.blockedBy > 0 && <DependencyList task={task} />}
      <ChildTaskChecklist task={task} />
      {task.asks.map((ask) => (
        <AskCard
          key={ask.id}
          ask={ask}
          className={`card p-3.5 ${ask.kind === "failure" ? "border-bad/40" : "border-amber/60"}`}
        />
      ))}
      {task.status === "review" && (
        <ReviewCard task={task} showsSummary={showsSummary} className="card border-review/35 p-3.5" />
      )}
      <MergeBox task={task} className="card px-3.5 py-2.5" />
      {task.status === "done" && task.branch && <ScoreTaskButton task={task} />}
    </>
  );
}

interface ChatLogProps {
  task: TaskView;
  /** Omits `CurrentTaskState`, including the open asks, for a screen that has its own controls for answering. */
  isHistoryOnly?: boolean;
}

function Conversation({ task, log: latestLog, isHistoryOnly }: ChatLogProps & { log: TaskLog }) {
  // Defer rendering of streamed entries so that it does not block the user's typing.
  const log = useDeferredValue(latestLog);
  const reviewSummary = task.status === "review" && !isHistoryOnly ? task.summary : null;
  const { entries, showsSummary } = useMemo(
    () => deduplicateEntries(mergeChatEntries(log.items), reviewSummary),
    [log.items, reviewSummary],
  );
  return (
    <ChatScroller id={task.id} autoFocus={isHistoryOnly}>
      <div className="[overflow-anchor:none]">
        <ChatBubble author="Brief" at={task.createdAt}>
          {task.briefed ? (
            <BriefSections prompt={task.prompt} />
          ) : (
            <VerbatimText text={task.prompt || task.title} />
          )}
          <AttachmentList task={task} />
        </ChatBubble>
      </div>
      {log.next !== null && (
        <ChatHistoryLoader id={task.id} before={log.next} hiddenCount={log.total - log.items.length} />
      )}
      {entries.map((entry) =>
        "event" in entry ? (
          <ChatEvent key={entry.key} event={entry.event} task={task} />
        ) : (
          <ChatLine
            key={entry.key}
            line={entry.line}
            isLive={entry.run === task.run?.id}
            isLast={entry === entries.at(-1)}
            worktree={task.worktree}
          />
        ),
      )}
      {!isHistoryOnly && <CurrentTaskState task={task} showsSummary={showsSummary} />}
    </ChatScroller>
  );
}

export function ChatLog(props: ChatLogProps) {
  const log = useQuery(createLogQuery(props.task.id));
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <QueryBoundary query={log}>
        {(log) => <Conversation key={props.task.id} {...props} log={log} />}
      </QueryBoundary>
    </div>
  );
}

export function ChatTab({ task }: { task: TaskView }) {
  return (
    <>
      <ChatLog task={task} />
      <TaskMessageForm task={task} />
    </>
  );
}
