import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { useCallback, useEffect, useRef, useState } from "react";
import type { FileChange } from "../../../contract/views/diffs.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { isTextInput, runKeyBinding } from "../../ui/keyboard-shortcuts.tsx";
import { isSameAnchor, type LineAnchor, setLineComment, useLineComments } from "../feedback/review-draft.ts";
import { DiffFileTree } from "./diff-file-tree.tsx";
import { DiffLineRow } from "./diff-line-row.tsx";
import { requestDiffLocation, useRequestedDiffLocation } from "./diff-location.ts";
import { createLineAnchor, type DiffRow, describeDiffRow, listRowAnchors } from "./diff-rows.ts";
import { DiffFileFallback, DiffFileHeader, DiffGapRow } from "./file-rows.tsx";
import { LineCommentEditor } from "./line-comment-editor.tsx";
import { useDiffCursor } from "./use-diff-cursor.ts";
import { useDiffRows } from "./use-diff-rows.ts";

const ROW_HEIGHTS_PX = { file: 34, body: 40, gap: 24, lines: 20 };
/** Keeps the cursor row below the sticky file header and leaves space under the row for a comment. */
const SCROLL_PADDING = { scrollPaddingStart: ROW_HEIGHTS_PX.file + 40, scrollPaddingEnd: 90 };

interface Props {
  task: TaskView;
  files: FileChange[];
  sinceReview: boolean;
  isSplit: boolean;
  tree: "beside" | "over" | null;
  autoFocus: boolean;
  onFileSelect(): void;
}

export function DiffList({ task, files, sinceReview, isSplit, tree, autoFocus, onFileSelect }: Props) {
  const { id } = task;
  const scrollContainerRef = useRef<HTMLElement>(null);
  const { rows, toggleRow, isLoading } = useDiffRows(id, files, sinceReview, isSplit);
  const comments = useLineComments(task);
  const canComment = task.status === "review";
  const [editingAnchor, setEditingAnchor] = useState<LineAnchor | null>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scrollContainerRef.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => ROW_HEIGHTS_PX[rows[index]?.type ?? "lines"],
    overscan: 20,
    useFlushSync: false,
    ...SCROLL_PADDING,
  });
  const { cursor, setCursor, activeIndex, moveTo, scrollToLocation, getActiveSide, navigationBindings } =
    useDiffCursor(id, rows, virtualizer, isSplit);
  const startIndex = virtualizer.range?.startIndex ?? 0;
  const topRow = rows[startIndex];
  const focusList = () => scrollContainerRef.current?.focus({ preventScroll: true });

  function activateRow(): void {
    const row = rows[activeIndex];
    if (!row) return;
    const line = row.type === "lines" && row.lines[getActiveSide(row)];
    if (!line) void toggleRow(row);
    else if (canComment) setEditingAnchor(createLineAnchor(row.file, line));
  }

  function toggleFileAndAdvance(fromIndex: number): void {
    const headerIndex = rows.findLastIndex((row, index) => index <= fromIndex && row.type === "file");
    const row = rows[headerIndex];
    if (row?.type !== "file") return;
    void toggleRow(row);
    moveTo(headerIndex, "start");
    if (row.isOpen && row.file.path !== files.at(-1)?.path) setCursor(headerIndex + 1);
  }

  useEffect(() => {
    if (autoFocus) scrollContainerRef.current?.focus({ preventScroll: true });
  }, [autoFocus]);

  const requestedLocation = useRequestedDiffLocation();
  useEffect(() => {
    if (requestedLocation?.id !== id) return;
    scrollToLocation(requestedLocation);
    requestDiffLocation(null);
    focusList();
    onFileSelect();
  });
  const selectFile = useCallback((path: string) => requestDiffLocation({ id, path }), [id]);

  function renderRow(row: DiffRow, hasCursor: boolean) {
    if (row.type === "file")
      return <DiffFileHeader file={row.file} isOpen={row.isOpen} onToggle={() => toggleRow(row)} />;
    if (row.type === "gap") return <DiffGapRow gap={row.gap} onOpen={() => toggleRow(row).then(focusList)} />;
    if (row.type === "body") {
      const { file } = row;
      return (
        <DiffFileFallback
          {...{ id, file, sinceReview }}
          isLoading={isLoading(file.path)}
          onLoad={() => toggleRow(row).then(focusList)}
        />
      );
    }
    const mayHaveComments = canComment && (editingAnchor !== null || comments.length > 0);
    return (
      <>
        <DiffLineRow
          row={row}
          cursor={hasCursor ? getActiveSide(row) : null}
          onComment={canComment ? setEditingAnchor : undefined}
        />
        {mayHaveComments && listRowAnchors(row).map(renderComment)}
      </>
    );
  }

  function renderComment(anchor: LineAnchor) {
    const text = comments.find((comment) => isSameAnchor(comment, anchor))?.text ?? "";
    const isEditing = editingAnchor !== null && isSameAnchor(editingAnchor, anchor);
    return (
      (text || isEditing) && (
        <LineCommentEditor
          key={anchor.side}
          {...{ anchor, text, isEditing }}
          onChange={(next) => setLineComment(task, anchor, next)}
          onFocus={() => setEditingAnchor(anchor)}
          onBlur={() => {
            setEditingAnchor((current) => (current && isSameAnchor(current, anchor) ? null : current));
            if (!text.trim()) setLineComment(task, anchor, "");
          }}
          onDone={focusList}
        />
      )
    );
  }

  const items = virtualizer.getVirtualItems();
  const announcedRow = cursor === null ? undefined : rows[cursor];
  return (
    <div className="relative flex min-h-0 flex-1">
      {tree && (
        <DiffFileTree
          {...{ files, comments }}
          currentPath={rows[activeIndex]?.file.path}
          className={
            tree === "over" ? "absolute inset-0 z-2 border-t bg-canvas" : "w-52 shrink-0 border-t border-r"
          }
          onSelect={selectFile}
        />
      )}
      <section
        ref={scrollContainerRef}
        aria-label={task.comparison ? `Diff of ${task.id}` : "Diff"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard moves through its lines
        tabIndex={0}
        className="min-w-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none]"
        onFocus={({ target, currentTarget }) =>
          target === currentTarget &&
          target.matches(":focus-visible") &&
          setCursor((current) => current ?? activeIndex)
        }
        onKeyDown={(event) =>
          !isTextInput(event.target) &&
          runKeyBinding(event, {
            ...navigationBindings,
            x: () => toggleFileAndAdvance(activeIndex),
            Enter: event.target === event.currentTarget && activateRow,
          })
        }
      >
        {topRow && topRow.type !== "file" && (
          <div className="sticky top-0 z-1 h-0">
            <DiffFileHeader file={topRow.file} isOpen onToggle={() => toggleFileAndAdvance(startIndex)} />
          </div>
        )}
        <div
          className="border-b"
          style={{ minHeight: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}
        >
          {items.map(({ index, key }) => {
            const row = rows[index] as DiffRow;
            const isOutlined = index === cursor && row.type !== "lines";
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                className={clsx(isOutlined && "-outline-offset-1 outline outline-accent")}
                onPointerDown={() => setCursor(index)}
              >
                {renderRow(row, index === cursor)}
              </div>
            );
          })}
        </div>
      </section>
      <p aria-live="polite" className="sr-only">
        {announcedRow && describeDiffRow(announcedRow, getActiveSide(announcedRow))}
      </p>
    </div>
  );
}
