import clsx from "clsx";
import type { ColumnView } from "../../../../contract/views/tasks.ts";
import type { BoardColumnId } from "../../../../core/task/vocabulary.ts";
import { useIsOffline } from "../../../api/change-stream.ts";
import { useSettings } from "../../../api/queries.ts";
import type { BoardScope } from "../../../navigation/parse-board-view.ts";
import {
  deselectCards,
  listSelectedInColumn,
  selectAllInColumn,
  useCardSelection,
} from "../../../task/actions/card-selection.ts";
import { ColumnIcon } from "../../../task/indicators/task-indicators.tsx";
import { COLUMN_TITLES } from "../../../task/labels.ts";
import { Badge, formatCount } from "../../../ui/badge.tsx";

/** Shows a dash instead of 0 while offline, because a stale 0 would suggest that nothing is pending. */
export function ColumnCount({ total }: { total: number }) {
  return useIsOffline() && total === 0 ? "–" : formatCount(total);
}

interface Props {
  column: BoardColumnId;
  counts: ColumnView;
  scope: BoardScope;
}

/** Overlays the column's icon on hover or focus, and permanently while any card is selected. */
function SelectAllCheckbox({ column, counts: { total }, scope }: Props) {
  const selectedCount = useCardSelection((cards) => listSelectedInColumn(cards, column).length);
  const isSelecting = useCardSelection((cards) => cards.size > 0);
  const isAllSelected = selectedCount >= total;
  return (
    <input
      ref={(checkbox) => {
        if (checkbox) checkbox.indeterminate = selectedCount > 0 && !isAllSelected;
      }}
      type="checkbox"
      aria-label={`Select all in ${COLUMN_TITLES[column]}`}
      title={`Select all ${formatCount(total)}`}
      checked={isAllSelected}
      onChange={() =>
        isAllSelected
          ? deselectCards(listSelectedInColumn(useCardSelection.getState(), column))
          : selectAllInColumn(scope, column)
      }
      className={clsx(
        "absolute top-3.25 left-3 size-3.5",
        !isSelecting && "not-focus-visible:not-group-hover/column:opacity-0 pointer-coarse:hidden",
      )}
    />
  );
}

export function ColumnHeader({ column, counts, scope }: Props) {
  const settings = useSettings();
  const limit = column === "working" || column === "review" ? settings?.[`limits.${column}`] : undefined;
  const isOverLimit = limit !== undefined && counts.total > limit;
  const countLabels = [
    counts.attention > 0 &&
      counts.attention < counts.total &&
      `${formatCount(counts.attention)} ${counts.attention === 1 ? "needs" : "need"} attention`,
    counts.overdue > 0 && `${formatCount(counts.overdue)} overdue`,
    counts.stale > 0 && `${formatCount(counts.stale)} stale`,
  ].filter(Boolean);
  return (
    <div className="relative flex flex-wrap items-center justify-between gap-x-1 gap-y-0.5 px-3 pt-2.5 pb-2">
      {counts.total > 0 && <SelectAllCheckbox column={column} counts={counts} scope={scope} />}
      <h2 className={clsx("flex shrink-0 items-center gap-1.5 font-medium", isOverLimit && "text-bad")}>
        <ColumnIcon column={column} />
        {COLUMN_TITLES[column]}{" "}
        <span className={clsx("font-normal tabular-nums", !isOverLimit && "text-faint")}>
          <ColumnCount total={counts.total} />
        </span>
      </h2>
      {isOverLimit && <Badge tone="bad">Over limit {limit}</Badge>}

      {countLabels.length > 0 && <p className="text-2xs text-faint">{countLabels.join(" · ")}</p>}
    </div>
  );
}
