import clsx from "clsx";
import { useState } from "react";
import { STATUS_SECTION_LABELS } from "../../../core/history/describe-event.ts";
import { STATUS_SECTIONS, type StatusSectionId } from "../../../core/task/vocabulary.ts";
import { useProjects } from "../../api/queries.ts";
import { useBoardView } from "../../navigation/board-view.ts";
import { formatCount, TONE_CLASSES, type Tone } from "../../ui/badge.tsx";
import { Pagination } from "../../ui/lists/pagination.tsx";
import { ScheduleStatusRow, TaskStatusRow } from "./status-rows.tsx";
import {
  countSectionRows,
  STATUS_PAGE_SIZE,
  type StatusLensData,
  type StatusSectionData,
  useStatusLens,
} from "./use-status-lens.ts";

const SECTION_TONES: Partial<Record<StatusSectionId, Tone>> = {
  attention: "needs",
  active: "working",
  verifying: "working",
};

function scrollToSection(name: StatusSectionId): void {
  const section = document.getElementById(`section-${name}`);
  section?.scrollIntoView({ block: "start" });
  section?.querySelector<HTMLElement>("[data-row]")?.focus({ preventScroll: true });
}

/**
 * Shows the row count of each section. If `isStale` (the last fetch failed), a count of 0 is shown as a dash because it
 * may be wrong.
 */
export function StatusSummaryTiles({ lens, isStale }: { lens: StatusLensData; isStale: boolean }) {
  return (
    <nav aria-label="Sections" className="grid @2xl:grid-cols-6 grid-cols-3 gap-2">
      {STATUS_SECTIONS.map((name) => {
        const count = countSectionRows(lens[name]);
        const tone = SECTION_TONES[name];
        return (
          <button
            key={name}
            type="button"
            disabled={count === 0}
            className="card grid content-start px-3 py-2 text-left enabled:hover:border-edge disabled:bg-transparent disabled:opacity-55 disabled:shadow-none"
            onClick={() => scrollToSection(name)}
          >
            <span
              className={clsx("font-semibold text-xl tabular-nums", count > 0 && tone && TONE_CLASSES[tone])}
            >
              {isStale && count === 0 ? "–" : formatCount(count)}
            </span>{" "}
            <span className="text-soft text-xs">{STATUS_SECTION_LABELS[name]}</span>
          </button>
        );
      })}
    </nav>
  );
}

export function StatusSection({ name, firstPage }: { name: StatusSectionId; firstPage: StatusSectionData }) {
  const [offset, setOffset] = useState(0);
  if (offset > 0 && offset >= firstPage.total) setOffset(offset - STATUS_PAGE_SIZE);
  const { items } = useStatusLens(offset).data?.[name] ?? firstPage;
  const { project } = useBoardView();
  const showsProject = useProjects().length > 1 && project?.length !== 1;
  // Schedules are repeated on every page, so that they are visible without paging through the tasks.
  const schedules = firstPage.schedules.map((schedule) => (
    <ScheduleStatusRow key={schedule.name} schedule={schedule} />
  ));
  return (
    <section id={`section-${name}`} aria-label={STATUS_SECTION_LABELS[name]} className="scroll-mt-3">
      <div className="mb-1 flex min-h-7 items-center justify-between pl-1">
        <h2 className="font-semibold">
          {STATUS_SECTION_LABELS[name]}{" "}
          <span className="ml-0.5 font-normal text-faint tabular-nums">
            {formatCount(countSectionRows(firstPage))}
          </span>
        </h2>
        <Pagination offset={offset} size={STATUS_PAGE_SIZE} total={firstPage.total} onChange={setOffset} />
      </div>
      <ul className="card divide-y overflow-clip">
        {items.map((task) => (
          <TaskStatusRow key={task.id} task={task} showsProject={showsProject} />
        ))}
        {schedules}
      </ul>
    </section>
  );
}
