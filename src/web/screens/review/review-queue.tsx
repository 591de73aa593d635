import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Page } from "../../../contract/pagination/page.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import { createQueryOptions } from "../../api/queries.ts";
import { useBoardView } from "../../navigation/board-view.ts";
import { getReviewHref } from "../../navigation/review-route.ts";
import { isReviewDraftEmpty, useReviewDraft } from "../../task/feedback/review-draft.ts";
import { ProgressBadges } from "../../task/indicators/task-badges.tsx";
import { DiffStatLabel } from "../../task/indicators/task-indicators.tsx";
import { formatShortUsage } from "../../task/labels.ts";
import { Badge, formatCount } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";

const INITIAL_QUEUE_LIMIT = 30;

/**
 * Queries the tasks in review, sorted by urgency and then by waiting time. Doubles `limit` when task `id` is the last
 * loaded item.
 */
export function useReviewQueue(id: string | null) {
  const { project } = useBoardView();
  const [limit, setLimit] = useState(INITIAL_QUEUE_LIMIT);
  const query = useQuery({
    ...createQueryOptions("board.cards", { column: "review", sort: "urgency", project, limit }),
    placeholderData: keepPreviousData,
  });
  const { items = [], total = 0 } = query.data ?? {};
  const currentIndex = items.findIndex((card) => card.id === id);
  if (currentIndex === limit - 1 && total > limit) setLimit(limit * 2);
  return {
    query,
    currentIndex,
    total,
    next: items[currentIndex + 1]?.id ?? null,
    previous: items[currentIndex - 1]?.id ?? null,
    showMore: () => setLimit(limit * 2),
  };
}

function scrollRowIntoView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

function QueueRow({ card, isCurrent }: { card: Card; isCurrent: boolean }) {
  const hasDraft = !isReviewDraftEmpty(useReviewDraft(card));
  return (
    <li ref={isCurrent ? scrollRowIntoView : undefined}>
      <Link
        href={getReviewHref(card.id)}
        aria-current={isCurrent || undefined}
        className="-outline-offset-2 grid grid-cols-1 gap-1 rounded-lg px-2.5 py-2 hover:bg-wash aria-[current]:bg-wash"
      >
        <span className="flex items-center gap-2 text-faint text-xs">
          <span className="shrink-0">{card.id}</span>
          <span className="flex-1 truncate">
            {[card.assignee, card.usage && formatShortUsage(card.usage)].filter(Boolean).join(" · ")}
          </span>
          <RelativeTime at={card.movedAt} />
        </span>
        <span className="wrap-anywhere line-clamp-2 font-medium">{card.title}</span>
        <span className="flex flex-wrap items-center gap-1.5 empty:hidden">
          {card.stat && card.stat.files > 0 && <DiffStatLabel stat={card.stat} />}
          <ProgressBadges card={{ ...card, attention: null }} />

          {hasDraft && (
            <Badge icon={Pencil} title="You have begun a verdict">
              Unsent
            </Badge>
          )}
        </span>
      </Link>
    </li>
  );
}

interface Props {
  page: Page<Card>;
  currentId: string | null;
  onShowMore(): void;
}

export function ReviewQueue({ page: { items, total }, currentId, onShowMore }: Props) {
  return (
    <nav
      aria-label="Review queue"
      className={clsx("relative overflow-y-auto p-1.5", currentId ? "w-56 shrink-0 border-r" : "flex-1")}
    >
      <ul className="grid grid-cols-1 gap-0.5">
        {items.map((card) => (
          <QueueRow key={card.id} card={card} isCurrent={card.id === currentId} />
        ))}
      </ul>
      {total > items.length && (
        <Button variant="ghost" className="mt-1 w-full" onPress={onShowMore}>
          Show more ({formatCount(total - items.length)} left)
        </Button>
      )}
    </nav>
  );
}
