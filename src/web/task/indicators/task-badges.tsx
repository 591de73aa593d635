import { BadgeCheck, BadgeHelp, BadgeX, Check, Eye, RotateCw, Server, Shield, ShieldOff } from "lucide-react";
import type { Card } from "../../../contract/views/tasks.ts";
import { VERDICT_LABELS } from "../../../core/history/describe-event.ts";
import { isInProgressStatus, isOpenStatus, USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { Badge } from "../../ui/badge.tsx";
import { capitalizeText, PERMISSION_OPTIONS } from "../labels.ts";
import { AdviceBadge } from "./advice-badge.tsx";
import { MentionBadges } from "./mention-badges.tsx";
import { PullRequestBadges } from "./pull-request-badges.tsx";

const VERDICT_BADGE_PROPS = {
  verified: { icon: BadgeCheck, tone: "good" },
  failed: { icon: BadgeX, tone: "bad" },
  error: { icon: BadgeHelp, tone: "bad" },
} as const;

/** Shows badges for the task's retries, acceptance, verification, worker, advice, pull request and mentions. */
export function ProgressBadges({ card }: { card: Card }) {
  const { retry, verdict, attention, column, cause } = card;
  const isDelivered = column === "review" || column === "done";
  return (
    <>
      {retry && (
        <Badge icon={RotateCw} title="Automatic retries, after its agent died or stalled">
          Retry {retry.count}/{retry.of}
        </Badge>
      )}
      {cause === "accepted" && (
        <Badge icon={Check} tone="good">
          Accepted
        </Badge>
      )}
      {cause === "forced" && (
        <Badge icon={Check} title="Accepted although the gate was not met">
          Accepted by force
        </Badge>
      )}
      {verdict && isDelivered && <Badge {...VERDICT_BADGE_PROPS[verdict]}>{VERDICT_LABELS[verdict]}</Badge>}
      {card.worker && isInProgressStatus(card.status) && (
        <Badge icon={Server} title="The worker of its latest run">
          On {card.worker}
        </Badge>
      )}
      <AdviceBadge card={card} />
      <PullRequestBadges pullRequest={card.pullRequest} />
      <MentionBadges card={card} />
      {attention === "Needs review" && (
        <Badge icon={Eye} tone="needs" title="Verification has not passed this work">
          {attention}
        </Badge>
      )}
    </>
  );
}

/**
 * Shows the agent's permission level if it is above `ask` or capped below the requested level, and a badge if the
 * latest run had no sandbox.
 */
export function AccessBadges({ card: { level, permission, confined, status, assignee } }: { card: Card }) {
  if (!isOpenStatus(status) || assignee === USER_ASSIGNEE) return null;
  const isCapped = level !== permission;
  const label = PERMISSION_OPTIONS.find(({ value }) => value === level)?.label;
  return (
    <>
      {(isCapped || level !== "ask") && (
        <Badge
          icon={Shield}
          title={isCapped ? `The agent's ceiling caps ${capitalizeText(permission)}` : "Permission"}
        >
          {isCapped ? `${capitalizeText(level)} (agent's ceiling)` : label}
        </Badge>
      )}
      {confined === false && (
        <Badge
          icon={ShieldOff}
          title="No sandbox held its latest run. `missionctl doctor` says how to get one."
        >
          not confined
        </Badge>
      )}
    </>
  );
}
