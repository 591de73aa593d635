import { TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import type { MissionCard, OperationSummary } from "../../../contract/views/missions.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { TaskStateIcon, TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { capitalizeText } from "../../task/labels.ts";
import { Badge } from "../../ui/badge.tsx";

export function GoalsMeter({ goals: { met, total } }: Pick<MissionCard, "goals">) {
  if (total === 0) return null;
  return (
    <span className="flex min-w-0 flex-1 items-center gap-2 text-faint text-xs tabular-nums">
      <span className="h-1 min-w-8 max-w-40 flex-1 overflow-clip rounded-full bg-edge/70">
        <span className="block h-full rounded-full bg-good" style={{ width: `${(met / total) * 100}%` }} />
      </span>
      {met}/{total} met
    </span>
  );
}

export function LintBadge({ lint }: Pick<MissionCard, "lint">) {
  if (lint.length === 0) return null;
  return (
    <Badge icon={TriangleAlert} title={lint.map(({ text }) => text).join("\n")}>
      Lint {lint.length}
    </Badge>
  );
}

/**
 * Shows a pill only for states that the mission's column does not convey, such as blocked, paused, waiting, running or
 * in review.
 */
export function MissionStatePill({ mission }: { mission: MissionCard }) {
  const { state, blockedBy, paused, progress } = mission;
  if (blockedBy > 0) return <TaskStatePill card={{ state: "blocked", blockedBy }} />;
  if (paused) return <TaskStatePill card={{ state: "paused" }} />;
  const hasWaitingOperation = state === "active" && Boolean(progress.statuses.waiting);
  if (hasWaitingOperation) return <TaskStatePill card={{ state: "waiting" }} />;
  return ["backlog", "active", "done", "cancelled"].includes(state) ? null : <TaskStatePill card={mission} />;
}

export function OperationLink({ operation, className }: { operation: OperationSummary; className: string }) {
  const { id, title, state } = operation;
  return (
    <Link
      href={useTaskHref()(id)}
      title={`${id} ${title}: ${capitalizeText(state)}`}
      draggable={false}
      className={`flex min-w-0 items-center gap-1.5 text-xs ${className}`}
    >
      <TaskStateIcon state={state} />
      <span className="min-w-0 flex-1 truncate">{title}</span>
      <span className="shrink-0 text-2xs text-faint">{capitalizeText(state)}</span>
    </Link>
  );
}
