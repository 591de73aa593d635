import clsx from "clsx";
import {
  ArrowRight,
  ChevronRight,
  CircleAlert,
  CircleCheck,
  CircleDot,
  CircleX,
  type LucideIcon,
} from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { FeedItem } from "../../../../contract/operations/activity.ts";
import { FEED_STATUS_LABELS, type FeedCategory, type FeedStatus } from "../../../../core/history/activity.ts";
import { describeActor, describeEvent } from "../../../../core/history/describe-event.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { type PanelTab, useTaskHref } from "../../../navigation/task-route.ts";
import { VerificationResults } from "../../../task/criteria/criteria-results.tsx";
import { StatusPill } from "../../../task/indicators/task-indicators.tsx";
import { capitalizeText } from "../../../task/labels.ts";
import { Badge, type Tone } from "../../../ui/badge.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";

const STATUS_STYLES: Record<FeedStatus, { icon: LucideIcon; tone: Tone }> = {
  action: { icon: CircleAlert, tone: "needs" },
  monitor: { icon: CircleDot, tone: "neutral" },
  successful: { icon: CircleCheck, tone: "good" },
  failed: { icon: CircleX, tone: "bad" },
};

const PANEL_TAB_BY_CATEGORY: Partial<Record<FeedCategory, PanelTab>> = {
  evidence: "timeline",
  awareness: "timeline",
};

function FeedItemEvents({ item }: { item: FeedItem }) {
  return (
    <QueryBoundary query={useLiveApi("activity.events", { key: item.key })}>
      {({ items }) => (
        <ol
          aria-label="Events behind it"
          className="mt-2 grid grid-cols-1 gap-1.5 rounded-md bg-well p-3 text-xs"
        >
          {items.map((event) => (
            <li key={event.seq} className="flex items-baseline gap-3">
              <div className="wrap-anywhere min-w-0 flex-1 text-soft">
                <MessageText text={describeEvent(event).slice(0, 2000)} />
                {event.type === "verified" && <VerificationResults verification={event} />}
              </div>
              {event.actor.kind !== "system" && (
                <span className="text-faint">{describeActor(event.actor)}</span>
              )}
              <RelativeTime at={event.at} />
            </li>
          ))}
        </ol>
      )}
    </QueryBoundary>
  );
}

function FeedRow({ item }: { item: FeedItem }) {
  const { task, title, category, status, severity, agent, project, at, summary, next, events } = item;
  const getTaskHref = useTaskHref();
  const [isOpen, setOpen] = useState(false);
  return (
    <li className="px-4 py-2.5">
      <div className="flex items-baseline gap-3">
        <Link
          href={task ? getTaskHref(task, PANEL_TAB_BY_CATEGORY[category]) : "/settings/budgets"}
          data-row={task ?? item.key}
          className="min-w-0 flex-1 truncate rounded-sm font-medium hover:underline"
        >
          {task && <span className="mr-1 font-normal text-faint">{task}</span>} {title}
        </Link>
        <RelativeTime at={at} timeStyle="ago" />
      </div>
      <p className="wrap-anywhere line-clamp-2 text-soft">
        <MessageText text={summary} />
      </p>
      {next && (
        <p className="mt-0.5 flex items-start gap-1.5 text-xs">
          <ArrowRight className="mt-0.5 size-3 text-faint" />
          <span className="sr-only">Next step:</span>
          {next}
        </p>
      )}
      <div className="mt-1 flex flex-wrap items-center gap-x-2.5 gap-y-1 text-faint text-xs">
        <StatusPill label={FEED_STATUS_LABELS[status]} {...STATUS_STYLES[status]} />
        {severity !== "info" && (
          <Badge tone={severity === "critical" ? "bad" : "neutral"} title="Severity">
            {capitalizeText(severity)}
          </Badge>
        )}
        <span className="min-w-0 flex-1 truncate">
          {[capitalizeText(category), agent, project].filter(Boolean).join(" · ")}
        </span>
        {events.length > 0 && (
          <button
            type="button"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
            className="-my-1 flex h-6 items-center gap-1 rounded hover:text-ink"
          >
            {pluralize(events.length, "event")}
            <ChevronRight className={clsx("size-3 transition-transform", isOpen && "rotate-90")} />
          </button>
        )}
      </div>
      {isOpen && <FeedItemEvents item={item} />}
    </li>
  );
}

export function FeedRows({ items }: { items: FeedItem[] }) {
  return (
    <ul className="divide-y">
      {items.map((item) => (
        <FeedRow key={item.key} item={item} />
      ))}
    </ul>
  );
}
