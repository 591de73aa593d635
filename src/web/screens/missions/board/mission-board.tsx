import clsx from "clsx";
import { Archive, ChevronUp, Flag, Plus } from "lucide-react";
import { type DragEvent, type ReactNode, useState } from "react";
import type { OperationInput } from "../../../../contract/index.ts";
import type { MissionName } from "../../../../contract/views/missions.ts";
import { MISSION_STAGES, type MissionStage } from "../../../../core/missions/stages.ts";
import { createQueryOptions, operationsInvalidatedByAnyTask } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { useBoardView } from "../../../navigation/board-view.ts";
import { TaskStateIcon } from "../../../task/indicators/task-indicators.tsx";
import { formatCount } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { EmptyState } from "../../../ui/layout/empty-state.tsx";
import { LIST_PAGE_SIZE } from "../../../ui/lists/page-size.ts";
import { PagedList } from "../../../ui/lists/paged-list.tsx";
import {
  getMissionDestination,
  type MissionDestination,
  moveMission,
  openMissionDialog,
} from "../mission-commands.ts";
import { STAGE_ICON_STATES, STAGE_LABELS, useProjectMissions } from "../mission-data.ts";
import { MISSION_MIME_TYPE, MissionBoardCard, useMissionDrag } from "./mission-board-card.tsx";

const EMPTY_STAGE_MESSAGES: Record<MissionStage, string> = {
  planned: "New missions wait here",
  active: "No mission is under way",
  completed: "Completed missions land here",
  cancelled: "Nothing was cancelled",
};

operationsInvalidatedByAnyTask.add("mission.list");

interface DropTargetProps {
  to: MissionDestination;
  label: string;
  className: string;
  children: ReactNode;
}

/** A drop is not optimistic: the card moves only after the user confirms and the server reports the change. */
function DropTarget({ to, label, className, children }: DropTargetProps) {
  const [isDragOver, setDragOver] = useState(false);
  const draggedMission = useMissionDrag(({ draggedMission }) =>
    draggedMission && getMissionDestination(draggedMission) !== to ? draggedMission : null,
  );
  function handleDragOver(event: DragEvent) {
    if (!draggedMission || !event.dataTransfer.types.includes(MISSION_MIME_TYPE)) return;
    event.preventDefault();
    setDragOver(true);
  }
  return (
    <section
      aria-label={label}
      className={clsx(
        "rounded-xl bg-well",
        className,
        draggedMission && isDragOver && "outline-2 outline-accent -outline-offset-2",
      )}
      onDragEnter={handleDragOver}
      onDragOver={handleDragOver}
      onDragLeave={() => setDragOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setDragOver(false);
        useMissionDrag.setState({ draggedMission: null });
        if (draggedMission) void moveMission(draggedMission, to);
      }}
    >
      {children}
    </section>
  );
}

interface MissionCardListProps {
  label: string;
  filter: Pick<OperationInput<"mission.list">, "stage" | "archived">;
  total: number;
}

function MissionCardList({ label, filter, total }: MissionCardListProps) {
  const { project } = useBoardView();
  return (
    <PagedList
      key={String(project)}
      label={`${label} missions`}
      total={total}
      rowHeight={124}
      className="px-1.5 pt-px"
      rowClassName="max-w-md pb-1.5"
      getPageQuery={(offset) =>
        createQueryOptions("mission.list", { ...filter, project, offset, limit: LIST_PAGE_SIZE })
      }
    >
      {(mission) => <MissionBoardCard mission={mission} />}
    </PagedList>
  );
}

function StageColumn({ stage, total }: { stage: MissionStage; total: number }) {
  return (
    <DropTarget
      to={stage}
      label={STAGE_LABELS[stage]}
      className="flex min-w-[84vw] flex-1 basis-0 snap-center flex-col sm:min-w-48 sm:max-w-md"
    >
      <h2 className="flex items-center gap-1.5 px-3 pt-2.5 pb-2 font-medium">
        <TaskStateIcon state={STAGE_ICON_STATES[stage]} />
        {STAGE_LABELS[stage]}{" "}
        <span className="font-normal text-faint tabular-nums">{formatCount(total)}</span>
      </h2>
      {total === 0 ? (
        <p className="px-5 py-8 text-center text-faint text-xs">{EMPTY_STAGE_MESSAGES[stage]}</p>
      ) : (
        <MissionCardList label={STAGE_LABELS[stage]} filter={{ stage }} total={total} />
      )}
    </DropTarget>
  );
}

function ArchivedMissionList({ total }: { total: number }) {
  return total === 0 ? (
    <p className="pb-6 text-center text-faint text-xs">
      Drop a mission here to put it away. Everything in it is kept.
    </p>
  ) : (
    <div className="flex max-h-[35dvh] flex-col">
      <MissionCardList label="Archived" filter={{ archived: true }} total={total} />
    </div>
  );
}

function ArchiveDrawer({ total }: { total: number }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <DropTarget to="archive" label="Archive" className="mx-2 mb-2 shrink-0">
      <h2>
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex h-10 w-full items-center gap-1.5 rounded-xl px-3 font-medium -outline-offset-2"
          onClick={() => setOpen(!isOpen)}
        >
          <Archive className="text-faint" />
          Archive <span className="font-normal text-faint tabular-nums">{formatCount(total)}</span>
          <ChevronUp className={clsx("ml-auto text-faint transition-transform", isOpen && "rotate-180")} />
        </button>
      </h2>
      {isOpen && <ArchivedMissionList total={total} />}
    </DropTarget>
  );
}

function StageColumns({ missions }: { missions: MissionName[] }) {
  const missionsByDestination = Map.groupBy(missions, getMissionDestination);
  const countMissions = (destination: MissionDestination) =>
    missionsByDestination.get(destination)?.length ?? 0;
  return (
    <>
      <div className="relative flex min-h-0 flex-1 snap-x gap-2 overflow-x-auto p-2">
        {MISSION_STAGES.map((stage) => (
          <StageColumn key={stage} stage={stage} total={countMissions(stage)} />
        ))}
      </div>
      <ArchiveDrawer total={countMissions("archive")} />
    </>
  );
}

export function MissionBoard() {
  const { project } = useBoardView();
  return (
    <QueryBoundary query={useProjectMissions()}>
      {({ items }) =>
        items.length > 0 ? (
          <StageColumns missions={items} />
        ) : (
          <EmptyState
            icon={Flag}
            title={project ? `No missions in ${project.join(" or ")}` : "No missions yet"}
            text="A mission is a large goal. Split it into operations yourself, or dispatch a fleet whose commander does."
          >
            <Button variant="primary" icon={Plus} onPress={() => openMissionDialog({ dialog: "mission" })}>
              Plan a mission
            </Button>
          </EmptyState>
        )
      }
    </QueryBoundary>
  );
}
