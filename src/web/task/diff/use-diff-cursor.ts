import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import { isSameAnchor } from "../feedback/review-draft.ts";
import type { DiffLocation } from "./diff-location.ts";
import { type DiffRow, isChangedRow, listRowAnchors } from "./diff-rows.ts";

/** Last cursor location in each task's diff, by task id. */
const savedLocations = new Map<string, DiffLocation>();

/** Tracks the row with the keyboard cursor, and restores the cursor after a layout change or a tab switch. */
export function useDiffCursor(
  id: string,
  rows: DiffRow[],
  virtualizer: Virtualizer<HTMLElement, Element>,
  isSplit: boolean,
) {
  const [cursor, setCursor] = useState<number | null>(null);
  const [prefersLeft, setPrefersLeft] = useState(false);
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const isScrollPending = useRef(false);
  // If the cursor was scrolled out of view, keyboard navigation continues from the first visible row.
  const isCursorActive =
    cursor !== null && (isScrollPending.current || (cursor >= startIndex && cursor <= endIndex));
  const activeIndex = isCursorActive ? cursor : startIndex;

  useEffect(() => {
    // After `moveTo`, an off-screen cursor stays active until it has been scrolled into view.
    if (cursor !== null && cursor >= startIndex && cursor <= endIndex) isScrollPending.current = false;
  });

  function moveTo(index: number, align: "auto" | "center" | "start" = "auto"): void {
    if (!rows[index]) return;
    setCursor(index);
    isScrollPending.current = true;
    if (align === "start") virtualizer.scrollToOffset(virtualizer.measurementsCache[index]?.start ?? 0);
    else virtualizer.scrollToIndex(index, { align });
  }

  function scrollToLocation({ path, anchor }: DiffLocation): void {
    const rowIndex = rows.findIndex(
      (row) =>
        anchor &&
        row.file.path === path &&
        listRowAnchors(row).some((rowAnchor) => isSameAnchor(rowAnchor, anchor)),
    );
    if (rowIndex >= 0) moveTo(rowIndex, "center");
    else
      moveTo(
        rows.findIndex((row) => row.file.path === path),
        "start",
      );
  }

  const previousIsSplit = useRef<boolean | null>(null);
  useEffect(() => {
    const [savedLocation, row] = [savedLocations.get(id), rows[activeIndex]];
    if (previousIsSplit.current !== isSplit && savedLocation) scrollToLocation(savedLocation);
    else if (row && activeIndex > 0)
      savedLocations.set(id, { id, path: row.file.path, anchor: listRowAnchors(row).at(-1) });
    else savedLocations.delete(id);
    previousIsSplit.current = isSplit;
  });

  const isNextChange = (row: DiffRow, index: number) =>
    index > activeIndex && isChangedRow(row) && !isChangedRow(rows[index - 1]);
  return {
    cursor,
    setCursor,
    activeIndex,
    moveTo,
    scrollToLocation,
    getActiveSide: (row: DiffRow) =>
      row.type === "lines" && row.lines[1] && !(prefersLeft && row.lines[0]) ? 1 : 0,
    navigationBindings: {
      ArrowDown: () => moveTo(activeIndex + 1),
      ArrowUp: () => moveTo(activeIndex - 1),
      ArrowLeft: () => setPrefersLeft(true),
      ArrowRight: () => setPrefersLeft(false),
      n: () => moveTo(rows.findIndex(isNextChange), "center"),
      "]": () =>
        moveTo(
          rows.findIndex((row, index) => index > activeIndex && row.type === "file"),
          "start",
        ),
      "[": () =>
        moveTo(
          rows.findLastIndex((row, index) => index < activeIndex && row.type === "file"),
          "start",
        ),
    },
  };
}
