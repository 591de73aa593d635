import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ScheduleView } from "../../../contract/views/schedules.ts";
import { describeAction } from "../../../core/history/describe-action.ts";
import { describeDiffStat } from "../../../core/history/describe-event.ts";
import { useIsOffline } from "../../api/change-stream.ts";
import { useTaskHref, useTaskPanelRoute } from "../../navigation/task-route.ts";
import { ProgressBadges } from "../../task/indicators/task-badges.tsx";
import {
  getStateTone,
  isRunningState,
  TaskOwner,
  TaskStatePill,
} from "../../task/indicators/task-indicators.tsx";
import { formatShortUsage, getWaitReason, SOURCE_LABELS, stripDirectoryPrefix } from "../../task/labels.ts";
import {
  getSchedulePillProps,
  NextFiringCountdown,
  ScheduleFailureBadge,
  SchedulePill,
} from "../../task/scheduling/schedule-indicators.tsx";
import { Badge, TONE_CLASSES, type Tone } from "../../ui/badge.tsx";
import { toSingleLine } from "../../ui/text/escaped-text.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";
import type { StatusSectionData } from "./use-status-lens.ts";

type StatusTask = StatusSectionData["items"][number];

interface StatusRowProps {
  id: string;
  href: string;
  tone: Tone;
  isLive: boolean;
  isOpen?: boolean;
  title: ReactNode;
  context: ReactNode;
  badges: ReactNode;
  pill: ReactNode;
  source: string;
  timing: ReactNode;
}

function StatusRow({
  id,
  href,
  tone,
  isLive,
  isOpen,
  title,
  context,
  badges,
  pill,
  source,
  timing,
}: StatusRowProps) {
  // While the event stream is disconnected, `isLive` may be stale, so disable the animation.
  const isAnimated = !useIsOffline() && isLive;
  return (
    <li>
      <Link
        href={href}
        data-row={id}
        aria-current={isOpen || undefined}
        className={clsx(
          "grid @3xl:grid-cols-[auto_minmax(0,1fr)_auto] grid-cols-[auto_minmax(0,1fr)] @3xl:items-center gap-x-3 gap-y-1 px-3.5 py-2 -outline-offset-2 hover:bg-well",
          isOpen && "bg-well",
        )}
      >
        <span
          data-live={isAnimated || undefined}
          className={clsx("relative mt-1.5 size-2 self-start rounded-full bg-current", TONE_CLASSES[tone])}
        >
          {isAnimated && (
            <span className="absolute inset-0 rounded-full bg-current motion-safe:animate-ping" />
          )}
        </span>
        <span className="min-w-0">
          <span className="wrap-anywhere line-clamp-2 font-medium">{title}</span>
          <span className="flex items-center gap-2 text-faint text-xs">{context}</span>
        </span>
        <span className="flex flex-wrap items-center gap-x-3 gap-y-1 @max-3xl:col-start-2">
          <span className="flex flex-wrap gap-1 empty:hidden @max-3xl:order-1">{badges}</span>
          <span className="flex @3xl:w-26">{pill}</span>
          <span className="flex @3xl:w-18">
            <Badge title="Source">{source}</Badge>
          </span>
          <span className="@3xl:w-28 whitespace-nowrap @3xl:text-right text-faint text-xs">{timing}</span>
        </span>
      </Link>
    </li>
  );
}

function describeTaskContext(task: StatusTask): string | null {
  const ask = task.asks.find(({ kind }) => kind !== "review");
  if (ask?.kind === "plan") return task.attention;
  if (ask)
    return stripDirectoryPrefix(
      task.worktree,
      ask.action ? toSingleLine(describeAction(ask.action)) : ask.text,
    );
  if (task.behind) return `Held up by ${task.behind}, which needs attention`;
  if (task.column === "working" || task.state === "blocked") return getWaitReason(task) ?? task.activity;
  const result = [task.stat && describeDiffStat(task.stat), task.usage && formatShortUsage(task.usage)];
  return result.filter(Boolean).join(" · ");
}

function TaskTiming({ task }: { task: StatusTask }) {
  const isFinished = task.column === "review" || task.column === "done";
  const at =
    task.status === "active" && task.run ? (task.run.stalledSince ?? task.run.startedAt) : task.movedAt;
  return <RelativeTime at={at} timeStyle={isFinished ? "ago" : "for"} />;
}

export function TaskStatusRow({ task, showsProject }: { task: StatusTask; showsProject: boolean }) {
  const getHref = useTaskHref();
  const context = describeTaskContext(task);
  return (
    <StatusRow
      id={task.id}
      href={getHref(task.id)}
      tone={getStateTone(task.state)}
      isLive={isRunningState(task.state)}
      isOpen={useTaskPanelRoute()?.id === task.id}
      title={
        <>
          <span className="mr-1 font-normal text-faint">{task.id}</span> {task.title}
        </>
      }
      context={
        <>
          {showsProject && task.project && <span className="max-w-32 shrink-0 truncate">{task.project}</span>}
          <span className="flex max-w-48 shrink-0 empty:hidden @max-md:hidden">
            <TaskOwner card={task} />
          </span>
          {context && (
            <span title={context} className="wrap-anywhere @3xl:line-clamp-1 line-clamp-2 text-soft">
              {context}
            </span>
          )}
        </>
      }
      badges={<ProgressBadges card={task} />}
      pill={<TaskStatePill card={task} />}
      source={SOURCE_LABELS[task.source]}
      timing={<TaskTiming task={task} />}
    />
  );
}

export function ScheduleStatusRow({ schedule }: { schedule: ScheduleView }) {
  const { name, words: cadenceText, run, title, prompt, last, failures } = schedule;
  const error = failures > 0 && last?.detail?.trim().split("\n").slice(-2).join(" · ");
  return (
    <StatusRow
      id={`schedule ${name}`}
      href={`/schedules/${name}`}
      tone={getSchedulePillProps(schedule).tone}
      isLive={last?.outcome === "running"}
      title={name}
      context={
        <span className="wrap-anywhere @3xl:line-clamp-1 line-clamp-2">
          {cadenceText}{" "}
          <span className="ml-1 text-soft">
            {error || run || schedule.mission || title || prompt.split("\n")[0]}
          </span>
        </span>
      }
      badges={<ScheduleFailureBadge schedule={schedule} />}
      pill={<SchedulePill schedule={schedule} />}
      source={SOURCE_LABELS.schedule}
      timing={<NextFiringCountdown schedule={schedule} />}
    />
  );
}
