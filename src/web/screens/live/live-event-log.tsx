import { Link } from "wouter";
import { describeEvent } from "../../../core/history/describe-event.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { TaskStateIcon } from "../../task/indicators/task-indicators.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";
import type { LiveLensData } from "./live-data.ts";

const MAX_EVENT_TEXT_LENGTH = 300;

export function LiveEventLog({ events }: { events: LiveLensData["events"] }) {
  const getTaskHref = useTaskHref();
  if (events.length === 0) return null;
  return (
    <section aria-label="Events" className="flex h-40 max-h-1/4 shrink-0 flex-col border-t bg-well">
      <h2 className="px-4 pt-2 pb-1 font-medium text-faint text-xs">Events, as they happen</h2>
      <ol className="min-h-0 overflow-y-auto px-1.5 pb-1.5 text-xs">
        {events.map(({ task, event }) => (
          <li key={`${task} ${event.seq}`} className="motion-safe:animate-rise">
            <Link
              href={getTaskHref(task, "timeline")}
              className="-outline-offset-2 flex h-6 items-center gap-2.5 rounded px-2.5 hover:bg-wash"
            >
              <time dateTime={event.at} className="shrink-0 text-faint tabular-nums">
                {formatTimestamp(event.at)}
              </time>
              <span className="min-w-10 shrink-0 text-faint">{task}</span>
              <span className="grid w-3.5 shrink-0 place-items-center">
                {event.type === "moved" ? (
                  <TaskStateIcon state={event.to} />
                ) : (
                  <span className="size-1 rounded-full bg-faint" />
                )}
              </span>
              <span className="truncate text-soft">
                {describeEvent(event).slice(0, MAX_EVENT_TEXT_LENGTH)}
              </span>
            </Link>
          </li>
        ))}
      </ol>
    </section>
  );
}
