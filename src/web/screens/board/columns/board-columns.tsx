import { memo, useEffect, useEffectEvent, useRef } from "react";
import { BOARD_COLUMNS, type BoardColumnId } from "../../../../core/task/vocabulary.ts";
import { listVisibleColumns } from "../../../navigation/board-view.ts";
import { useTaskPanelRoute } from "../../../navigation/task-route.ts";
import { COLUMN_TITLES } from "../../../task/labels.ts";
import { ShortcutKeys, useShortcuts } from "../../../ui/keyboard-shortcuts.tsx";
import { getRowIndex, type PagedListHandle } from "../../../ui/lists/paged-list.tsx";
import { type BoardData, findCardPosition } from "../board-queries.ts";
import { useCardDrag } from "../card/card-drag.ts";
import { BoardColumn } from "./board-column.tsx";
import { ColumnCount } from "./column-header.tsx";

function KeyboardDragHint() {
  const activeDrag = useCardDrag(({ activeDrag }) => (activeDrag?.isKeyboardDrag ? activeDrag : null));
  return (
    <div role="status" className="pointer-events-none absolute inset-x-0 bottom-16 z-20 flex justify-center">
      {activeDrag && (
        <p className="floating flex flex-wrap items-center gap-2 px-3 py-2 text-soft">
          <strong className="font-medium text-ink">
            {activeDrag.card.id} is over {COLUMN_TITLES[activeDrag.dropColumn]}.
          </strong>
          <ShortcutKeys keys="← →" /> move <ShortcutKeys keys="Space" /> drop <ShortcutKeys keys="Esc" /> put
          back
        </p>
      )}
    </div>
  );
}

/** Buttons that scroll to each column, for small screens where one column fills the width. */
function ColumnNavigation({
  displayedColumns,
  columns,
}: {
  displayedColumns: BoardColumnId[];
  columns: BoardData["columns"];
}) {
  return (
    <nav aria-label="Columns" className="flex justify-between px-2 pb-1 sm:hidden">
      {displayedColumns.map((column) => (
        <button
          key={column}
          type="button"
          className="grid flex-1 rounded-md py-1 text-2xs text-faint"
          onClick={() =>
            document
              .getElementById(`column-${column}`)
              ?.scrollIntoView({ block: "nearest", inline: "center" })
          }
        >
          <span className="font-semibold text-ink text-sm tabular-nums">
            <ColumnCount total={columns[column].total} />
          </span>{" "}
          {COLUMN_TITLES[column]}
        </button>
      ))}
    </nav>
  );
}

export const BoardColumns = memo(function BoardColumns({
  columns,
  scope,
  hidesEmpty,
}: BoardData & { hidesEmpty?: boolean }) {
  const displayedColumns = listVisibleColumns(scope).filter(
    (column) => !hidesEmpty || columns[column].total > 0,
  );
  const lists = useRef(new Map<BoardColumnId, PagedListHandle | null>());
  // All columns are rendered during a drag, so that hidden columns are available as drop targets.
  const renderedColumns = useCardDrag(({ activeDrag }) => activeDrag !== null)
    ? BOARD_COLUMNS
    : displayedColumns;

  const openTaskId = useTaskPanelRoute()?.id;
  const scrollToTask = useEffectEvent(async (id: string, signal: AbortSignal) => {
    const card = document.querySelector(`[data-column] [data-row="${id}"]`);
    if (card) return card.scrollIntoView({ block: "nearest", inline: "nearest" });
    // The error is ignored because the task panel reports a missing task.
    const position = await findCardPosition(id, scope).catch(() => null);
    if (position && !signal.aborted) lists.current.get(position.column)?.showRow(position.index);
  });
  useEffect(() => {
    const abortController = new AbortController();
    if (openTaskId) void scrollToTask(openTaskId, abortController.signal);
    return () => abortController.abort();
  }, [openTaskId]);

  /** Moves focus by `step` non-empty columns. If no card has focus, focuses the open card, or else the first card. */
  function focusAdjacentColumn(step: number) {
    const focusedElement = document.activeElement ?? document.body;

    const openCard = document.querySelector<HTMLElement>("[data-row][aria-current]");
    if (openCard && !focusedElement.matches("[data-row]")) return openCard.focus();
    const nonEmptyColumns = displayedColumns.filter((column) => columns[column].total > 0);
    const currentColumn = focusedElement.matches("[data-row]")
      ? focusedElement.closest<HTMLElement>("[data-column]")?.dataset.column
      : undefined;
    const targetColumn =
      nonEmptyColumns[currentColumn ? nonEmptyColumns.indexOf(currentColumn as BoardColumnId) + step : 0];
    if (targetColumn)
      lists.current.get(targetColumn)?.focusRow(currentColumn ? getRowIndex(focusedElement) : 0);
  }
  const focusPreviousColumn = () => focusAdjacentColumn(-1);
  const focusNextColumn = () => focusAdjacentColumn(1);
  const focusCurrentColumn = () => focusAdjacentColumn(0);
  useShortcuts({
    ArrowLeft: focusPreviousColumn,
    h: focusPreviousColumn,
    ArrowRight: focusNextColumn,
    l: focusNextColumn,
    ArrowDown: focusCurrentColumn,
    j: focusCurrentColumn,
  });

  return (
    <>
      <ColumnNavigation displayedColumns={displayedColumns} columns={columns} />
      <p id="card-keys" hidden>
        Enter opens. Space lifts, arrows move, and Space drops. M opens its menu.
      </p>
      <div
        tabIndex={displayedColumns.includes("backlog") ? undefined : 0}
        className="relative flex min-h-0 flex-1 gap-1.5 overflow-x-auto px-2 pb-2 max-sm:snap-x max-sm:snap-mandatory"
      >
        {renderedColumns.map((column) => (
          <BoardColumn
            key={column}
            column={column}
            counts={columns[column]}
            scope={scope}
            listRef={(list) => void lists.current.set(column, list)}
          />
        ))}
      </div>
      <KeyboardDragHint />
    </>
  );
});
