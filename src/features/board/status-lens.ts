/** Builds the status lens: tasks and schedules grouped into sections, most urgent first. */
import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import type { ScheduleView } from "../../contract/views/schedules.ts";
import { MAX_CONSECUTIVE_SCHEDULE_FAILURES } from "../../core/schedules/schedule.ts";
import { findStuckDependency } from "../../core/task/dependencies.ts";
import { getBoardColumn } from "../../core/task/derived-state.ts";
import type { Task } from "../../core/task/task.ts";
import { type BoardColumnId, STATUS_SECTIONS, type StatusSectionId } from "../../core/task/vocabulary.ts";
import type { Scheduler } from "../schedules/scheduler.ts";
import type { BoardDependencies } from "./dependencies.ts";

/** Sections that can be very large and are paginated by the index query. The other sections are computed in memory. */
const PAGINATED_SECTION_COLUMNS: Partial<Record<StatusSectionId, BoardColumnId[]>> = {
  completed: ["review", "done"],
  idle: ["backlog"],
};
const UNLIMITED_PAGE = { limit: -1, offset: 0 };

export interface StatusLensDependencies extends BoardDependencies {
  scheduler: Pick<Scheduler, "listViews">;
}

function needsAttention(task: Task): boolean {
  return getBoardColumn(task) === "needs-you" || Boolean(task.run?.stalledSince);
}

function getTaskSection(task: Task, blockerId: string | null): StatusSectionId {
  if (needsAttention(task) || blockerId) return "attention";
  if (task.status === "queued") return "scheduled";
  return task.run?.verifying ? "verifying" : "active";
}

function getScheduleSection({ enabled, failures, last: lastFiring }: ScheduleView): StatusSectionId {
  if (lastFiring?.outcome === "running") return "active";
  if (
    failures >= MAX_CONSECUTIVE_SCHEDULE_FAILURES ||
    (enabled && lastFiring?.outcome === "failed" && failures > 0)
  )
    return "attention";
  return enabled ? "scheduled" : "idle";
}

export function buildStatusLens(
  deps: StatusLensDependencies,
  { project, limit, offset }: ParsedOperationInput<"board.status">,
): OperationOutput<"board.status"> {
  const { queries } = deps.store;
  const now = deps.runtime.now();
  const isInScope = (item: { project: string | null }) =>
    !project?.length || project.includes(item.project ?? "");
  const inProgressTasks = queries.listTasks(
    { columns: ["working", "needs-you"] },
    "urgency",
    UNLIMITED_PAGE,
    now,
  );
  const attentionTaskIds = new Set(inProgressTasks.filter(needsAttention).map(({ id }) => id));
  const rows = inProgressTasks.filter(isInScope).map((task) => {
    const behind =
      task.status === "queued"
        ? findStuckDependency(
            task,
            (id) => queries.findLinks(id),
            (id) => attentionTaskIds.has(id),
          )
        : null;
    return { task, behind, section: getTaskSection(task, behind) };
  });
  const allSchedules = deps.scheduler.listViews().filter(isInScope);

  const sections = STATUS_SECTIONS.map((section) => {
    const columns = PAGINATED_SECTION_COLUMNS[section];
    const sectionRows = rows.filter((row) => row.section === section);
    const tasks = columns
      ? queries.listTasks({ columns, project }, "urgency", { limit, offset }, now)
      : sectionRows.slice(offset, offset + limit).map((row) => row.task);
    const total = columns ? queries.countTasks({ columns, project }, now) : sectionRows.length;
    const items = deps.views
      .toCards(tasks)
      .map((card, index) => ({ ...card, behind: sectionRows[offset + index]?.behind ?? null }));
    const schedules = allSchedules.filter((schedule) => getScheduleSection(schedule) === section);
    schedules.sort((left, right) => (left.next[0] ?? "").localeCompare(right.next[0] ?? ""));
    return [section, { items, total, next: offset + limit < total ? offset + limit : null, schedules }];
  });
  return Object.fromEntries(sections);
}
