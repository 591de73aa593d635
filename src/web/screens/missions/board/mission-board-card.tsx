import clsx from "clsx";
import { Ellipsis } from "lucide-react";
import { memo, useState } from "react";
import { MenuTrigger } from "react-aria-components";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { create } from "zustand";
import type { MissionCard } from "../../../../contract/views/missions.ts";
import type { TaskStatus } from "../../../../core/task/vocabulary.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useLiveApi, useProjects } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { useBoardView } from "../../../navigation/board-view.ts";
import { getMissionHref } from "../../../navigation/mission-routes.ts";
import {
  GoalsMeter,
  LintBadge,
  MissionStatePill,
  OperationLink,
} from "../../../shared/missions/mission-indicators.tsx";
import { getStateTone, PriorityBadge } from "../../../task/indicators/task-indicators.tsx";
import { Badge, TONE_CLASSES } from "../../../ui/badge.tsx";
import { IconButton } from "../../../ui/controls/button.tsx";
import { Popover } from "../../../ui/controls/menu.tsx";
import { Disclosure } from "../../../ui/text/code-block.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";
import { STAGE_LABELS } from "../mission-data.ts";
import { MissionMenu } from "../mission-menu.tsx";

export const MISSION_MIME_TYPE = "application/x-missionctl-mission";
const MAX_DOT_COUNT = 24;

export const useMissionDrag = create<{ draggedMission: MissionCard | null }>(() => ({
  draggedMission: null,
}));

/** Finished statuses come first, so that the dots fill from the left. */
const DOT_STATUS_ORDER: TaskStatus[] = [
  "done",
  "review",
  "waiting",
  "active",
  "queued",
  "backlog",
  "cancelled",
];

function ProgressDots({ progress: { total, statuses } }: Pick<MissionCard, "progress">) {
  const dotsPerOperation = Math.min(1, MAX_DOT_COUNT / total);
  return (
    <span aria-hidden className="flex min-w-0 flex-wrap gap-0.75">
      {DOT_STATUS_ORDER.flatMap((status) =>
        Array.from({ length: Math.ceil((statuses[status] ?? 0) * dotsPerOperation) }, (_, index) => (
          <span
            key={`${status} ${index}`}
            title={`${statuses[status]} ${status}`}
            className={clsx(
              "size-2 rounded-full border border-current",
              TONE_CLASSES[getStateTone(status)],
              status !== "backlog" && "bg-current",
            )}
          />
        )),
      )}
    </span>
  );
}

function OperationList({ name }: { name: string }) {
  return (
    <QueryBoundary query={useLiveApi("mission.show", { name })}>
      {({ operations }) => (
        <ul aria-label="Operations" className="-mx-1 -mt-1">
          {operations.map((operation) => (
            <li key={operation.id}>
              <OperationLink operation={operation} className="h-6 rounded px-1 hover:bg-wash" />
            </li>
          ))}
        </ul>
      )}
    </QueryBoundary>
  );
}

function OperationProgress({ mission: { name, progress } }: { mission: MissionCard }) {
  if (progress.total === 0) return null;
  const summary = (
    <>
      <ProgressDots progress={progress} />
      <span className="ml-auto shrink-0 text-xs tabular-nums">
        {progress.statuses.done ?? 0}/{progress.total} done
        <span className="sr-only"> of {pluralize(progress.total, "operation")}</span>
      </span>
    </>
  );
  return (
    <Disclosure summary={summary} className="gap-1!">
      <OperationList name={name} />
    </Disclosure>
  );
}

export const MissionBoardCard = memo(function MissionBoardCard({ mission }: { mission: MissionCard }) {
  const { name } = mission;
  const isSingleProject = useBoardView().project?.length === 1;
  const showsProject = useProjects().length > 1 && !isSingleProject;
  const [isMenuOpen, setMenuOpen] = useState(false);
  const isDragging = useMissionDrag(({ draggedMission }) => draggedMission?.id === mission.id);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard has the link in its heading
    <article
      aria-label={name}
      draggable
      className={clsx(
        "card grid cursor-default select-none grid-cols-1 gap-1.5 px-2.5 py-2  hover:border-edge",
        isDragging && "opacity-40",
      )}
      onClick={({ target, currentTarget }) => {
        // Clicks in the card's menu also bubble here through the React portal.
        if (currentTarget.contains(target as Node) && !(target as Element).closest("button, a"))
          navigate(getMissionHref(name));
      }}
      onContextMenu={(event) => {
        event.preventDefault();
        setMenuOpen(true);
      }}
      onDragStart={({ dataTransfer }) => {
        dataTransfer.setData(MISSION_MIME_TYPE, name);
        dataTransfer.effectAllowed = "move";
        useMissionDrag.setState({ draggedMission: mission });
      }}
      onDragEnd={() => useMissionDrag.setState({ draggedMission: null })}
    >
      <div className="flex items-start gap-1">
        <h3 className="wrap-anywhere line-clamp-2 min-w-0 flex-1 font-medium">
          <Link
            href={getMissionHref(name)}
            draggable={false}
            data-row={mission.id}
            className="-outline-offset-2"
          >
            {name}
          </Link>
        </h3>
        <span className="mt-0.5 flex">
          <PriorityBadge priority={mission.priority} />
        </span>
        <MenuTrigger isOpen={isMenuOpen} onOpenChange={setMenuOpen}>
          <IconButton
            size="small"
            icon={Ellipsis}
            label={`Actions for ${name}`}
            className="-my-0.5 -mr-1.5"
          />
          <Popover placement="bottom end">
            <MissionMenu mission={mission} />
          </Popover>
        </MenuTrigger>
      </div>
      <p title={mission.title} className="wrap-anywhere line-clamp-2 text-soft text-xs">
        {mission.title}
      </p>
      <GoalsMeter goals={mission.goals} />
      <OperationProgress mission={mission} />
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <MissionStatePill mission={mission} />
        {mission.archived && <Badge>{STAGE_LABELS[mission.stage]}</Badge>}
        <LintBadge lint={mission.lint} />
        <span className="ml-auto flex min-w-0 items-center gap-2 text-faint text-xs">
          {showsProject && <span className="truncate">{mission.project}</span>}
          <RelativeTime at={mission.updatedAt} />
        </span>
      </div>
    </article>
  );
});
