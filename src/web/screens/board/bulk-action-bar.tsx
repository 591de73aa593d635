import { Archive, ArchiveRestore, ArrowRight, Ban, Play, SignalHigh, Trash2, X } from "lucide-react";
import { useBulkProgress } from "../../task/actions/bulk-action.ts";
import { clearSelection, deselectCards, useCardSelection } from "../../task/actions/card-selection.ts";
import {
  archiveTasks,
  deleteTasks,
  editTasks,
  MOVE_TARGET_COLUMNS,
  moveTasks,
  moveTasksToColumn,
  restoreTasks,
} from "../../task/actions/task-commands.ts";
import { ColumnIcon } from "../../task/indicators/task-indicators.tsx";
import { COLUMN_TITLES, PRIORITY_OPTIONS } from "../../task/labels.ts";
import { formatCount } from "../../ui/badge.tsx";
import { Button, IconButton, Spinner } from "../../ui/controls/button.tsx";
import { DropdownMenu, MenuItem, MenuSeparator } from "../../ui/controls/menu.tsx";
import { useShortcuts } from "../../ui/keyboard-shortcuts.tsx";

/** Progress is shown only above this card count, because smaller batches finish too quickly to read it. */
const PROGRESS_THRESHOLD_COUNT = 20;

/** Cards for which the action fails remain selected. */
function BulkActions() {
  const cards = [...useCardSelection().values()];
  return (
    <>
      <span role="status" className="px-2 font-medium">
        {formatCount(cards.length)} selected
      </span>
      <Button variant="ghost" icon={Play} onPress={() => moveTasks(cards, "queued").then(deselectCards)}>
        Start
      </Button>
      <DropdownMenu
        aria-label="Move to"
        trigger={
          <Button variant="ghost" icon={ArrowRight}>
            Move to
          </Button>
        }
      >
        {MOVE_TARGET_COLUMNS.map((column) => (
          <MenuItem
            key={column}
            label={COLUMN_TITLES[column]}
            marker={<ColumnIcon column={column} />}
            onAction={() => moveTasksToColumn(cards, column).then(deselectCards)}
          />
        ))}
        <MenuSeparator />
        <MenuItem
          label="Cancelled"
          icon={Ban}
          onAction={() => moveTasks(cards, "cancelled").then(deselectCards)}
        />
      </DropdownMenu>
      <DropdownMenu
        aria-label="Priority"
        trigger={
          <Button variant="ghost" icon={SignalHigh}>
            Priority
          </Button>
        }
      >
        {PRIORITY_OPTIONS.map(({ value, label }) => (
          <MenuItem key={value} label={label} onAction={() => editTasks(cards, { priority: value })} />
        ))}
      </DropdownMenu>
      {cards.every((card) => card.archived) ? (
        <Button variant="ghost" icon={ArchiveRestore} onPress={() => restoreTasks(cards).then(deselectCards)}>
          Restore
        </Button>
      ) : (
        <Button variant="ghost" icon={Archive} onPress={() => archiveTasks(cards).then(deselectCards)}>
          Archive
        </Button>
      )}
      <Button variant="ghost" icon={Trash2} onPress={() => deleteTasks(cards)}>
        Delete
      </Button>
      <IconButton icon={X} label="Clear the selection" keys="Esc" onPress={clearSelection} />
    </>
  );
}

export function BulkActionBar() {
  const isSelecting = useCardSelection((cards) => cards.size > 0);
  const progress = useBulkProgress((progress) =>
    progress && progress.total > PROGRESS_THRESHOLD_COUNT ? progress : null,
  );
  useShortcuts({ Escape: progress?.stop ?? (isSelecting && clearSelection) });
  if (!isSelecting && !progress) return null;
  return (
    <div className="pointer-events-none absolute inset-x-2 bottom-4 z-10 flex justify-center">
      <section
        aria-label="Selected tasks"
        className="floating pointer-events-auto flex flex-wrap items-center justify-center gap-0.5 p-1.5"
      >
        {progress ? (
          <>
            <span className="flex items-center gap-2 px-2 font-medium tabular-nums">
              <Spinner />
              {formatCount(progress.done)} of {formatCount(progress.total)}
            </span>
            <Button onPress={progress.stop}>Leave the rest</Button>
          </>
        ) : (
          <BulkActions />
        )}
      </section>
    </div>
  );
}
