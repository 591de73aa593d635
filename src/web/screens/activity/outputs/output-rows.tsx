import { Star } from "lucide-react";
import { Link } from "wouter";
import type { Card } from "../../../../contract/views/tasks.ts";
import { describeDiffStat, VERDICT_LABELS } from "../../../../core/history/describe-event.ts";
import { useTaskHref } from "../../../navigation/task-route.ts";
import { TaskStatePill } from "../../../task/indicators/task-indicators.tsx";
import { formatShortUsage } from "../../../task/labels.ts";
import { Badge } from "../../../ui/badge.tsx";
import { EmptySectionMessage } from "../../../ui/lists/empty-section-message.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";

function formatOutputDetails({ agent, project, stat, verdict, usage, merged }: Card): string {
  const details = [agent, project, stat && describeDiffStat(stat), verdict && VERDICT_LABELS[verdict]];
  return [...details, usage && formatShortUsage(usage), merged && "Merged"].filter(Boolean).join(" · ");
}

export function OutputRows({ cards, emptyMessage }: { cards: Card[]; emptyMessage: string }) {
  const getTaskHref = useTaskHref();
  if (cards.length === 0) return <EmptySectionMessage>{emptyMessage}</EmptySectionMessage>;
  return cards.map((card) => (
    <Link
      key={card.id}
      href={getTaskHref(card.id, card.stat?.files ? "changes" : "chat")}
      data-row={card.id}
      className="flex items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-well"
    >
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">
          <span className="mr-1 font-normal text-faint">{card.id}</span> {card.title}
        </span>
        <span className="block truncate text-faint text-xs">{formatOutputDetails(card)}</span>
      </span>
      {card.score !== null && (
        <Badge icon={Star} title="Your mean score">
          {card.score.toFixed(1)}
        </Badge>
      )}
      <span className="flex max-sm:hidden">
        <TaskStatePill card={card} />
      </span>
      <RelativeTime at={card.movedAt} />
    </Link>
  ));
}
