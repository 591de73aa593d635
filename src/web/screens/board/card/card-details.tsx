import { CalendarDays, Hourglass, Star, Timer } from "lucide-react";
import type { Card } from "../../../../contract/views/tasks.ts";
import { MergeBadges } from "../../../task/indicators/merge-badges.tsx";
import { MissionLinkBadge } from "../../../task/indicators/mission-badge.tsx";
import { AccessBadges, ProgressBadges } from "../../../task/indicators/task-badges.tsx";
import { BranchLabel, DiffStatLabel } from "../../../task/indicators/task-indicators.tsx";
import { formatShortUsage } from "../../../task/labels.ts";
import { Badge } from "../../../ui/badge.tsx";
import { formatDay } from "../../../ui/text/time.tsx";

export function CardBadges({ card }: { card: Card }) {
  // After acceptance, the count of passed checks makes the "verified" badge redundant.
  const isVerdictRedundant = card.cause === "accepted" && card.verdict === "verified" && card.checks !== null;
  const dueLabel = card.due && formatDay(new Date(`${card.due}T00:00`));
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      <MissionLinkBadge card={card} isTabbable={false} />
      <ProgressBadges card={isVerdictRedundant ? { ...card, verdict: null } : card} />
      <MergeBadges card={card} isTabbable={false} />
      {dueLabel && (
        <Badge icon={CalendarDays} tone={card.overdue ? "bad" : "neutral"}>
          {card.overdue ? "Overdue" : "Due"} {dueLabel}
        </Badge>
      )}
      {card.stale && (
        <Badge icon={Hourglass} title="Untouched for six hours">
          Stale
        </Badge>
      )}
      <AccessBadges card={card} />
      {card.estimate && (
        <Badge icon={Timer} title="Estimate">
          {card.estimate}
        </Badge>
      )}
      {card.labels.map((label) => (
        <Badge key={label}>{label}</Badge>
      ))}
    </div>
  );
}

/** Shows the diff stat, checks, usage and score of a task in the Review or Done column. */
export function CardResult({ card: { column, stat, checks, usage, score, branch, merged } }: { card: Card }) {
  if (column !== "review" && column !== "done") return null;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 text-faint text-xs empty:hidden">
        {stat && (stat.files > 0 ? <DiffStatLabel stat={stat} /> : <span>No changes</span>)}
        {checks && (
          <span className={checks.passed === checks.total ? "text-good" : "text-bad"}>
            {checks.passed}/{checks.total} checks
          </span>
        )}
        {usage && <span>{formatShortUsage(usage)}</span>}
        {score !== null && (
          <span title="Your score" className="flex items-center gap-0.5">
            <Star className="size-3" />
            <span className="sr-only">Score</span>
            {score.toFixed(1)}
          </span>
        )}
      </div>
      {column === "done" && branch && !merged && <BranchLabel name={branch} />}
    </>
  );
}
