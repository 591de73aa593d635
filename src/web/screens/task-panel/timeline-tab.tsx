import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { describeActor, describeEvent } from "../../../core/history/describe-event.ts";
import type { TaskEvent } from "../../../core/task/events.ts";
import { createQueryOptions } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { VerificationResults } from "../../task/criteria/criteria-results.tsx";
import { TaskRunList } from "../../task/details/task-run-list.tsx";
import { TaskStateIcon } from "../../task/indicators/task-indicators.tsx";
import { stripDirectoryPrefix } from "../../task/labels.ts";
import { TimelineEntry, TimelineList, useExpandableLimit } from "../../ui/lists/timeline.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";

function TaskEventEntry({ event, worktree }: { event: TaskEvent; worktree: string | null }) {
  const isMove = event.type === "moved";
  return (
    <TimelineEntry
      marker={isMove && <TaskStateIcon state={event.to} />}
      isMajor={isMove}
      actor={event.actor.kind !== "system" && describeActor(event.actor)}
      at={event.at}
    >
      <MessageText text={stripDirectoryPrefix(worktree, describeEvent(event))} />
      {event.type === "verified" && <VerificationResults verification={event} />}
    </TimelineEntry>
  );
}

export function TimelineTab({ task: { id, worktree } }: { task: TaskView }) {
  const [limit, showMore] = useExpandableLimit();
  const events = useQuery({
    ...createQueryOptions("task.timeline", { id, limit }),
    placeholderData: keepPreviousData,
  });
  return (
    <QueryBoundary query={events}>
      {({ items, total }) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto px-5 py-4 -outline-offset-2">
          <TaskRunList id={id} className="mb-5" />
          <TimelineList hiddenCount={total - items.length} onPress={showMore}>
            {items.map((event) => (
              <TaskEventEntry key={event.seq} event={event} worktree={worktree} />
            ))}
          </TimelineList>
        </div>
      )}
    </QueryBoundary>
  );
}
