import clsx from "clsx";
import { type DragEvent, type Ref, useEffect, useRef, useState } from "react";
import type { ColumnView } from "../../../../contract/views/tasks.ts";
import type { BoardColumnId } from "../../../../core/task/vocabulary.ts";
import { useIsOffline } from "../../../api/change-stream.ts";
import { useProjects } from "../../../api/queries.ts";
import { hasActiveFilters } from "../../../navigation/board-view.ts";
import type { BoardScope } from "../../../navigation/parse-board-view.ts";
import { useTaskPanelRoute } from "../../../navigation/task-route.ts";
import { selectAllInColumn } from "../../../task/actions/card-selection.ts";
import { canMoveToColumn } from "../../../task/actions/task-commands.ts";
import { COLUMN_TITLES } from "../../../task/labels.ts";
import { runKeyBinding } from "../../../ui/keyboard-shortcuts.tsx";
import { PagedList, type PagedListHandle } from "../../../ui/lists/paged-list.tsx";
import { createColumnPageQuery } from "../board-queries.ts";
import { BoardCard } from "../card/board-card.tsx";
import { CARD_MIME_TYPE, dropCard, setDropColumn, useCardDrag } from "../card/card-drag.ts";
import { ColumnHeader } from "./column-header.tsx";
import { QuickAddField, useAddToBacklog } from "./quick-add-field.tsx";

const EMPTY_COLUMN_MESSAGES: Record<BoardColumnId, string> = {
  backlog: "Tasks wait here until you start them",
  working: "No agent is working",
  "needs-you": "Nothing needs you",
  review: "Nothing to review",
  done: "Accepted work lands here",
};

function EmptyColumnMessage({ column, scope }: { column: BoardColumnId; scope: BoardScope }) {
  const message = hasActiveFilters(scope)
    ? "Nothing matches"
    : EMPTY_COLUMN_MESSAGES[column] +
      (scope.project && column !== "backlog" && column !== "done" ? ` in ${scope.project.join(", ")}` : "");
  return (
    <p className="px-5 py-8 text-center text-faint text-xs">
      {useIsOffline() ? "Not known while offline" : message}
    </p>
  );
}

interface Props {
  column: BoardColumnId;
  counts: ColumnView;
  scope: BoardScope;
  listRef: Ref<PagedListHandle>;
}

export function BoardColumn({ column, counts, scope, listRef }: Props) {
  const element = useRef<HTMLElement>(null);
  const [isTextDropTarget, setTextDropTarget] = useState(false);
  const isCardDropTarget = useCardDrag(
    ({ activeDrag }) =>
      activeDrag?.dropColumn === column &&
      activeDrag.card.column !== column &&
      canMoveToColumn(activeDrag.card, column),
  );
  const isKeyboardTarget = useCardDrag(
    ({ activeDrag }) => activeDrag?.dropColumn === column && activeDrag.isKeyboardDrag,
  );
  const addToBacklog = useAddToBacklog();
  const openTaskId = useTaskPanelRoute()?.id;
  const showsProject = useProjects().length > 1 && scope.project?.length !== 1;

  useEffect(() => {
    if (isKeyboardTarget) element.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isKeyboardTarget]);

  function handleDragOver(event: DragEvent) {
    const { types } = event.dataTransfer;
    if (types.includes(CARD_MIME_TYPE)) setDropColumn(column);
    else if (column === "backlog" && types.includes("text/plain")) setTextDropTarget(true);
    else return;
    event.preventDefault();
  }

  function handleDrop(event: DragEvent) {
    event.preventDefault();
    setTextDropTarget(false);
    if (event.dataTransfer.types.includes(CARD_MIME_TYPE)) {
      setDropColumn(column);
      void dropCard();
    } else if (column === "backlog") {
      void addToBacklog(event.dataTransfer.getData("text/plain"));
    }
  }

  return (
    <section
      ref={element}
      id={`column-${column}`}
      data-column={column}
      aria-label={COLUMN_TITLES[column]}
      className={clsx(
        "group/column flex min-w-[84vw] flex-1 basis-0 snap-center scroll-mx-2 flex-col rounded-xl bg-well sm:min-w-55 sm:max-w-md",
        (isCardDropTarget || isTextDropTarget) && "outline-2 outline-accent -outline-offset-2",
      )}
      onKeyDown={(event) => {
        if ((event.target as Element).matches("[data-row]"))
          runKeyBinding(event, { "Mod+a": () => selectAllInColumn(scope, column) });
      }}
      onDragEnter={handleDragOver}
      onDragOver={handleDragOver}
      onDragLeave={() => setTextDropTarget(false)}
      onDrop={handleDrop}
    >
      <ColumnHeader column={column} counts={counts} scope={scope} />
      {column === "backlog" && !scope.archived && <QuickAddField />}
      {counts.total === 0 ? (
        <EmptyColumnMessage column={column} scope={scope} />
      ) : (
        <PagedList
          key={JSON.stringify(scope)}
          ref={listRef}
          label={`${COLUMN_TITLES[column]} tasks`}
          shouldMoveFocus={() => !useCardDrag.getState().focusTarget}
          total={counts.total}
          rowHeight={92}
          className="px-1.5 pt-px"
          rowClassName="pb-1.5"
          getPageQuery={(offset) => createColumnPageQuery(scope, column, offset)}
        >
          {(card, isTabStop) => (
            <BoardCard
              card={card}
              isTabStop={isTabStop}
              isOpen={card.id === openTaskId}
              showsProject={showsProject}
            />
          )}
        </PagedList>
      )}
    </section>
  );
}
