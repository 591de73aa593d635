import clsx from "clsx";
import { useIsOffline } from "../../api/change-stream.ts";
import { formatCount } from "../../ui/badge.tsx";
import type { InboxSectionName, InboxSummaryData } from "./inbox-summary-data.ts";

const SCROLL_FRAME_COUNT = 20;

/**
 * Scrolls to `section` and focuses it. The scroll repeats for `SCROLL_FRAME_COUNT` frames, because the virtualized asks
 * above the section shift it as they are measured.
 */
export function scrollToInboxSection(section: string, remainingFrameCount = SCROLL_FRAME_COUNT): void {
  const element = document.getElementById(section);
  element?.scrollIntoView({ block: "start" });
  if (remainingFrameCount === SCROLL_FRAME_COUNT) element?.focus({ preventScroll: true });
  if (remainingFrameCount > 0 && element === document.activeElement)
    requestAnimationFrame(() => scrollToInboxSection(section, remainingFrameCount - 1));
}

interface CountTileProps {
  label: string;
  count: number | undefined;
  isHighlighted?: boolean;
  onPress(): void;
}

function CountTile({ label, count, isHighlighted, onPress }: CountTileProps) {
  const isOffline = useIsOffline();
  const hasCount = count !== undefined && !isOffline;
  return (
    <button
      type="button"
      onClick={onPress}
      className="card min-w-22 flex-1 px-3 py-1.5 text-left -outline-offset-1 hover:bg-well"
    >
      <span
        className={clsx(
          "block font-semibold text-base tabular-nums",
          !(hasCount && count) ? "text-faint" : isHighlighted && "text-needs",
        )}
      >
        {hasCount ? (
          formatCount(count)
        ) : (
          <span role="img" aria-label={isOffline ? "Unreachable" : "Not known yet"}>
            –
          </span>
        )}
      </span>{" "}
      <span className="block whitespace-nowrap text-faint text-xs">{label}</span>
    </button>
  );
}

export function InboxTiles({
  data,
  askCount,
  onPressAsks,
}: {
  data: InboxSummaryData;
  askCount: number | undefined;
  onPressAsks(): void;
}) {
  const summary = data.summaryQuery.data;
  const tiles: [InboxSectionName, string, number | undefined][] = [
    ["since", "Changed", summary?.since.total],
    ["queue", "In queue", summary?.queue.total],
    ["flags", "Flags", data.flags.data?.total],
    ["awareness", "Awareness", summary?.awareness.total],
    ["active", "Active", summary?.active.total],
    ["upcoming", "Upcoming", summary?.upcoming.total],
  ];
  return (
    <nav aria-label="Sections of the inbox" className="shrink-0 border-b px-3">
      <div className="mx-auto flex max-w-3xl gap-2 overflow-x-auto py-2.5">
        <CountTile label="Needs you" count={askCount} isHighlighted onPress={onPressAsks} />
        {tiles.map(([section, label, count]) => (
          <CountTile
            key={section}
            label={label}
            count={count}
            onPress={() => scrollToInboxSection(section)}
          />
        ))}
      </div>
    </nav>
  );
}
