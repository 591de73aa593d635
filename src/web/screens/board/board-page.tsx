import { SearchX } from "lucide-react";
import { useDeferredValue, useEffect } from "react";
import { BOARD_COLUMNS } from "../../../core/task/vocabulary.ts";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import {
  EMPTY_FILTERS,
  hasActiveFilters,
  updateBoardView,
  useBoardView,
} from "../../navigation/board-view.ts";
import { PageTitle } from "../../shared/page-layout.tsx";
import { clearSelection } from "../../task/actions/card-selection.ts";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { useDebouncedValue } from "../../ui/text/time.tsx";
import { ActiveFilterChips } from "./board-filters.tsx";
import { type BoardData, useBoardQuery } from "./board-queries.ts";
import { BoardToolbar } from "./board-toolbar.tsx";
import { BulkActionBar } from "./bulk-action-bar.tsx";
import { BoardColumns } from "./columns/board-columns.tsx";

function NoMatchesState() {
  return (
    <EmptyState icon={SearchX} title="No task matches" text="Try other words, or fewer filters.">
      <Button onPress={() => updateBoardView(EMPTY_FILTERS)}>Show all tasks</Button>
    </EmptyState>
  );
}

function UnknownProjectState({ name }: { name: string }) {
  return (
    <EmptyState
      icon={SearchX}
      title={`No project named ${name}`}
      text="It was removed, or the link is mistyped."
    >
      <Button onPress={() => updateBoardView({ project: undefined })}>Show all projects</Button>
    </EmptyState>
  );
}

interface BoardContentProps {
  boardData: BoardData;
  hideEmpty?: boolean;
}

function BoardContent({ boardData, hideEmpty }: BoardContentProps) {
  // A filter change replaces every card, so rendering is deferred to keep typing responsive.
  const { columns, scope } = useDeferredValue(boardData);
  const projects = useApi("project.list", {}).data?.items;
  const unknownProject = scope.project?.find((name) => projects?.every((project) => project.name !== name));
  const isEmpty = BOARD_COLUMNS.every((column) => columns[column].total === 0);
  if (isEmpty && unknownProject) return <UnknownProjectState name={unknownProject} />;
  if (isEmpty && hasActiveFilters(scope)) return <NoMatchesState />;
  return <BoardColumns columns={columns} scope={scope} hidesEmpty={hideEmpty && !isEmpty} />;
}

export function BoardPage() {
  const view = useBoardView();
  const boardQuery = useBoardQuery({ ...view, query: useDebouncedValue(view.query, 100) });
  const filterKey = JSON.stringify({ ...view, sort: undefined, hideEmpty: undefined });
  // Clears the selection when the filters change, so that hidden cards do not stay selected.
  useEffect(() => clearSelection, [filterKey]);
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <PageTitle title="Board" />
      <h1 className="sr-only">Board</h1>
      <BoardToolbar view={view} />
      <ActiveFilterChips view={view} />
      <QueryBoundary query={boardQuery}>
        {(boardData) => <BoardContent boardData={boardData} hideEmpty={view.hideEmpty} />}
      </QueryBoundary>
      <BulkActionBar />
    </div>
  );
}
