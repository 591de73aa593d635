/** List rows shared by the inbox, the agent page and the planner. */
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Card } from "../../contract/views/tasks.ts";
import { useTaskHref } from "../navigation/task-route.ts";
import { TaskStatePill } from "../task/indicators/task-indicators.tsx";
import { getWaitReason } from "../task/labels.ts";
import { formatCount } from "../ui/badge.tsx";
import { RelativeTime } from "../ui/text/time.tsx";

interface SummaryRowProps {
  /** Id of the task that the row links to, unless `href` is set. */
  task?: string | null;
  href?: string;
  title: string;
  detail?: ReactNode;
  indicator?: ReactNode;
  timestamp?: string | null;
  /** Buttons rendered next to the link. */
  children?: ReactNode;
}

export function SummaryRow({ task, href, title, detail, indicator, timestamp, children }: SummaryRowProps) {
  const getTaskHref = useTaskHref();
  const target = href ?? (task && getTaskHref(task));
  const className = "flex min-w-0 flex-1 items-start gap-3 px-4 py-2";
  const content = (
    <>
      <span className="min-w-0 flex-1">
        <span className="wrap-anywhere line-clamp-2">
          {task && <span className="text-faint">{task} </span>}
          <span className="font-medium">{title}</span>
        </span>
        {detail && <span className="wrap-anywhere line-clamp-2 text-faint text-xs">{detail}</span>}
      </span>
      <span className="flex h-5 shrink-0 items-center gap-2.5">
        {indicator}
        {timestamp && <RelativeTime at={timestamp} />}
      </span>
    </>
  );
  return (
    <li className="flex items-center">
      {target ? (
        <Link href={target} className={`${className} -outline-offset-2 hover:bg-wash`}>
          {content}
        </Link>
      ) : (
        <div className={className}>{content}</div>
      )}
      {children && <div className="flex shrink-0 gap-1 pr-3">{children}</div>}
    </li>
  );
}

export function TaskSummaryRow({ card, note }: { card: Card; note?: string | false }) {
  const activityText = card.attention ?? getWaitReason(card) ?? card.activity;
  const detail = [
    note,
    card.project,
    card.run?.agent ?? card.assignee,
    card.run && card.worker && `on ${card.worker}`,
    activityText,
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <SummaryRow
      task={card.id}
      title={card.title}
      detail={detail}
      indicator={<TaskStatePill card={card} />}
      timestamp={card.movedAt}
    />
  );
}

export function SectionMessage({ children }: { children: ReactNode }) {
  return <p className="px-4 py-2.5 text-faint">{children}</p>;
}

interface SummaryRowListProps<Item> {
  page: { items: Item[]; total: number };
  emptyMessage: string;
  /** URL of the full list, or a callback that loads more rows. */
  showMore: string | (() => void);
  children(item: Item, index: number): ReactNode;
}

export function SummaryRowList<Item>({
  page: { items, total },
  emptyMessage,
  showMore,
  children,
}: SummaryRowListProps<Item>) {
  if (total === 0) return <SectionMessage>{emptyMessage}</SectionMessage>;
  const moreLabel = `+${formatCount(total - items.length)} more`;
  const className =
    "block w-full px-4 py-2 text-left font-medium text-link text-xs -outline-offset-2 hover:bg-wash";
  return (
    <>
      <ul className="divide-y">{items.map(children)}</ul>
      {total > items.length &&
        (typeof showMore === "string" ? (
          <Link href={showMore} className={className}>
            {moreLabel}
          </Link>
        ) : (
          <button type="button" className={className} onClick={showMore}>
            {moreLabel}
          </button>
        ))}
    </>
  );
}
