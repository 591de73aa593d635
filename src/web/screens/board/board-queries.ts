import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { OperationOutput } from "../../../contract/index.ts";
import { BOARD_COLUMNS, type BoardColumnId } from "../../../core/task/vocabulary.ts";
import { createQueryOptions, queryClient } from "../../api/queries.ts";
import { refetchQueries } from "../../api/query-cache.ts";
import { apiClient } from "../../api/session.ts";
import type { BoardScope, BoardView } from "../../navigation/parse-board-view.ts";
import { LIST_PAGE_SIZE } from "../../ui/lists/page-size.ts";

const REFETCH_INTERVAL_MS = 60_000;

export interface BoardData {
  scope: BoardScope;
  columns: OperationOutput<"board.show">;
}

export function createColumnPageQuery(scope: BoardScope, column: BoardColumnId, offset: number) {
  return createQueryOptions("board.cards", { ...scope, column, offset, limit: LIST_PAGE_SIZE });
}

/** Seeds the query cache with the column counts and the first page of each column. */
export function cacheBoardData(board: BoardData): void {
  for (const column of BOARD_COLUMNS) {
    queryClient.setQueryData(createColumnPageQuery(board.scope, column, 0).queryKey, board.columns[column]);
  }
  queryClient.setQueryData(["board.show", board.scope], board);
}

/**
 * Queries the column counts. The initial fetch also returns each column's first page. Later fetches return only counts,
 * and only changed columns refetch their pages.
 */
export function useBoardQuery({ hideEmpty: _, ...scope }: BoardView) {
  useEffect(() => {
    // Polls because no event is emitted when a card becomes stale or overdue.
    const timer = setInterval(() => {
      refetchQueries("board.show");
      refetchQueries("board.cards");
    }, REFETCH_INTERVAL_MS);
    return () => clearInterval(timer);
  }, []);

  return useQuery({
    queryKey: ["board.show", scope],
    placeholderData: keepPreviousData,
    async queryFn({ queryKey }) {
      const isInitialFetch = queryClient.getQueryData(queryKey) === undefined;
      const columns = await apiClient.call("board.show", {
        ...scope,
        limit: isInitialFetch ? LIST_PAGE_SIZE : 0,
      });
      if (isInitialFetch) cacheBoardData({ scope, columns });
      return { scope, columns };
    },
  });
}

/** Returns the column and index of task `id`, or null if `scope` filters it out. */
export async function findCardPosition(
  id: string,
  scope: BoardScope,
): Promise<{ column: BoardColumnId; index: number } | null> {
  const { column } = await queryClient.ensureQueryData(createQueryOptions("task.show", { id }));
  const { items, next, total } = await apiClient.call("board.cards", {
    ...scope,
    column,
    from: id,
    limit: 1,
  });
  return items.length > 0 ? { column, index: (next ?? total) - 1 } : null;
}
