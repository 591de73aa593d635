import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import type { TaskFilter } from "../../contract/operations/board.ts";
import {
  BOARD_COLUMNS,
  type BoardColumnId,
  isOpenStatus,
  TASK_STATUSES,
  type TaskStatus,
} from "../../core/task/vocabulary.ts";
import { type BoardView, parseBoardView } from "./parse-board-view.ts";

export const LENS_ROUTES = [
  { href: "/board", label: "Board" },
  { href: "/status", label: "Status" },
  { href: "/live", label: "Live" },
  { href: "/review", label: "Review" },
];

export function isLensPath(path: string): boolean {
  return LENS_ROUTES.some(({ href }) => path.startsWith(href));
}

/** True if the screen at `path` is filtered by the project selected in the header. */
export function isProjectScopedPath(path: string): boolean {
  return isLensPath(path) || path.startsWith("/missions");
}

export const EMPTY_FILTERS = {
  query: undefined,
  status: undefined,
  agent: undefined,
  label: undefined,
  priority: undefined,
  source: undefined,
  base: undefined,
  attention: undefined,
  doneWithin: undefined,
  archived: undefined,
} satisfies TaskFilter;

export const FILTER_PRESETS: Record<string, Pick<BoardView, "status" | "attention">> = {
  All: { status: undefined, attention: undefined },
  Active: { status: TASK_STATUSES.filter(isOpenStatus), attention: undefined },
  "Needs attention": { status: undefined, attention: true },
  History: { status: ["done", "cancelled"], attention: undefined },
};

const STATUSES_BY_COLUMN: Record<BoardColumnId, TaskStatus[]> = {
  backlog: ["backlog"],
  working: ["queued", "active"],
  "needs-you": ["waiting"],
  review: ["review"],
  done: ["done", "cancelled"],
};

export function useBoardView(): BoardView {
  const search = useSearch();
  return useMemo(() => parseBoardView(search), [search]);
}

export function buildBoardViewHref(changes: Partial<BoardView>): string {
  const { sort, ...view } = { ...parseBoardView(location.search), ...changes };
  const pairs = Object.entries({ ...view, sort: sort === "urgency" ? undefined : sort }).flatMap(
    ([name, value]) => [value || []].flat().map((item) => [name, String(item)]),
  );
  // The project filter applies to every lens; the other filters apply only to the board.
  const { pathname } = location;
  const isProjectOnly = Object.keys(changes).every((name) => name === "project");
  const path =
    pathname.startsWith("/board") || (isProjectScopedPath(pathname) && isProjectOnly) ? pathname : "/board";
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function updateBoardView(changes: Partial<BoardView>, replace = false): void {
  navigate(buildBoardViewHref(changes), { replace });
}

export function findActivePreset({ status, attention }: BoardView): string | undefined {
  return Object.keys(FILTER_PRESETS).find(
    (name) =>
      String(FILTER_PRESETS[name]?.status) === String(status) &&
      FILTER_PRESETS[name]?.attention === attention,
  );
}

export function hasActiveFilters(view: BoardView): boolean {
  return Object.keys(EMPTY_FILTERS).some((name) => view[name as keyof BoardView] !== undefined);
}

/** Omits columns that the `status` filter excludes, because their count of 0 would be misleading. */
export function listVisibleColumns({ status }: BoardView): BoardColumnId[] {
  return BOARD_COLUMNS.filter(
    (column) => !status || STATUSES_BY_COLUMN[column].some((columnStatus) => status.includes(columnStatus)),
  );
}
