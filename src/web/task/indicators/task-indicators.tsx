import clsx from "clsx";
import {
  Bot,
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CirclePause,
  CircleSlash,
  CircleX,
  Contrast,
  GitBranch,
  LoaderCircle,
  type LucideIcon,
  ScrollText,
  User,
} from "lucide-react";
import type { Card } from "../../../contract/views/tasks.ts";
import type { DiffStat } from "../../../core/task/task-schemas.ts";
import {
  type BoardColumnId,
  type DisplayState,
  type TaskPriority,
  USER_ASSIGNEE,
} from "../../../core/task/vocabulary.ts";
import { useAgents } from "../../api/queries.ts";
import { Badge, formatCount, TONE_CLASSES, type Tone } from "../../ui/badge.tsx";
import { capitalizeText } from "../labels.ts";

const STATE_STYLES: Record<DisplayState, [LucideIcon, Tone]> = {
  backlog: [Circle, "neutral"],
  draft: [CircleDashed, "neutral"],
  blocked: [CircleSlash, "neutral"],
  queued: [CircleEllipsis, "neutral"],
  paused: [CirclePause, "neutral"],
  active: [Contrast, "working"],
  planning: [LoaderCircle, "working"],
  running: [LoaderCircle, "working"],
  verifying: [LoaderCircle, "working"],
  waiting: [CircleAlert, "needs"],
  stalled: [CirclePause, "bad"],
  failed: [CircleX, "bad"],
  review: [CircleDot, "review"],
  done: [CircleCheck, "good"],
  cancelled: [CircleX, "neutral"],
};

const COLUMN_STATES: Record<BoardColumnId, DisplayState> = {
  backlog: "backlog",
  working: "active",
  "needs-you": "waiting",
  review: "review",
  done: "done",
};

export function getStateTone(state: DisplayState): Tone {
  return STATE_STYLES[state][1];
}

/** Returns true if `state` means that a run is in progress: planning, running or verifying. */
export function isRunningState(state: DisplayState): boolean {
  return STATE_STYLES[state][0] === LoaderCircle;
}

function ToneIcon({ icon: Icon, tone }: { icon: LucideIcon; tone: Tone }) {
  return (
    <Icon
      className={clsx(
        TONE_CLASSES[tone],
        Icon === LoaderCircle && "motion-safe:animate-spin",
        Icon === Contrast && "[&>path]:fill-current",
      )}
    />
  );
}

export function TaskStateIcon({ state }: { state: DisplayState }) {
  const [icon, tone] = STATE_STYLES[state];
  return <ToneIcon icon={icon} tone={tone} />;
}

export function ColumnIcon({ column }: { column: BoardColumnId }) {
  return <TaskStateIcon state={COLUMN_STATES[column]} />;
}

export function StatusPill({ label, icon, tone }: { label: string; icon: LucideIcon; tone: Tone }) {
  return (
    <span className={clsx("inline-flex shrink-0 items-center gap-1 font-medium text-xs", TONE_CLASSES[tone])}>
      <ToneIcon icon={icon} tone={tone} />
      {label}
    </span>
  );
}

export function TaskStatePill({
  card: { state, blockedBy },
}: {
  card: { state: DisplayState; blockedBy?: number };
}) {
  const [icon, tone] = STATE_STYLES[state];
  const label = state === "blocked" && blockedBy ? `Blocked by ${blockedBy}` : capitalizeText(state);
  return <StatusPill label={label} icon={icon} tone={tone} />;
}

export function PriorityBadge({ priority }: { priority: TaskPriority }) {
  const emphasisClasses = { P0: "bg-ink text-canvas", P1: "border border-faint text-ink" }[
    priority as string
  ];
  return (
    <span
      title={`Priority ${priority}`}
      className={clsx("shrink-0 rounded px-1 font-semibold text-2xs", emphasisClasses ?? "text-faint")}
    >
      {priority}
    </span>
  );
}

export function ScriptedBadge() {
  return (
    <Badge icon={ScrollText} title="This agent follows a script instead of a model">
      Scripted
    </Badge>
  );
}

/**
 * Shows who currently works on the task: the agent of the current run (possibly an auditor or a fallback agent),
 * otherwise the assignee.
 */
export function TaskOwner({ card: { run, assignee } }: { card: Card }) {
  const name = run?.agent || assignee;
  const isScripted = useAgents().some((agent) => agent.name === name && agent.scripted);
  if (!name) return null;
  const Icon = name === USER_ASSIGNEE ? User : isScripted ? ScrollText : Bot;
  const role = assignee && name !== assignee && (run?.purpose === "verify" ? "Auditing" : `For ${assignee}`);
  const displayName = name === USER_ASSIGNEE ? "Me" : !(isScripted && name === "scripted") && name;
  const text = [displayName, role, isScripted && "Scripted"].filter(Boolean).join(" · ");
  return (
    <span title={text} className="flex min-w-0 items-center gap-1 text-faint text-xs">
      <Icon className="size-3" />
      <span className="truncate">{text}</span>
    </span>
  );
}

export function BranchLabel({ name }: { name: string }) {
  return (
    <span title={name} className="flex min-w-0 items-center gap-1 text-faint">
      <GitBranch className="size-3" />
      <span className="truncate font-mono text-2xs">{name}</span>
    </span>
  );
}

export function DiffStatLabel({ stat }: { stat: Pick<DiffStat, "added" | "removed"> }) {
  return (
    <span className="shrink-0 font-mono text-2xs">
      <span className="text-good">+{formatCount(stat.added)}</span>{" "}
      <span className="text-bad">−{formatCount(stat.removed)}</span>
    </span>
  );
}
