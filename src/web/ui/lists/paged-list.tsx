import { type UseQueryOptions, useQueries } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import {
  type ReactNode,
  type Ref,
  useCallback,
  useDeferredValue,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Page } from "../../../contract/pagination/page.ts";
import { runKeyBinding } from "../keyboard-shortcuts.tsx";
import { LIST_PAGE_SIZE } from "./page-size.ts";

export interface PagedListHandle {
  focusRow(index: number): void;
  showRow(index: number): void;
}

interface Props<Item, Key extends unknown[]> {
  ref?: Ref<PagedListHandle>;
  label: string;
  /** Row count to use until a fetched page provides `total`. */
  total: number;
  rowHeight: number;
  className?: string;
  rowClassName?: string;
  /** Rendered after the rows, inside the scroll container. */
  footer?: ReactNode;
  /** Returns whether focus moves to the next row when the focused row is removed. Defaults to true. */
  shouldMoveFocus?(): boolean;
  getPageQuery(offset: number): UseQueryOptions<Page<Item>, Error, Page<Item>, Key>;
  /** Renders a row, whose `data-row` element receives focus. `isTabStop` is true for the first visible row. */
  children(item: Item, isTabStop: boolean): ReactNode;
}

/** Mean row height in pixels of each list at its last render, by `label`. */
const meanRowHeights = new Map<string, number>();

export function getRowIndex(element: Element): number {
  return Number(element.closest<HTMLElement>("[data-index]")?.dataset.index);
}

/** A virtualized list that fetches and renders only the visible pages. The arrow keys can reach every row. */
export function PagedList<Item extends { id: string }, Key extends unknown[]>(props: Props<Item, Key>) {
  const scrollContainerRef = useRef<HTMLDivElement>(null);
  const focusedRow = useRef<{ element: Element; index: number } | null>(null);
  const [pendingFocusIndex, setPendingFocusIndex] = useState<number | null>(null);
  const [count, setCount] = useState(props.total);
  const [rowHeight] = useState(meanRowHeights.get(props.label) ?? props.rowHeight);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scrollContainerRef.current,
    estimateSize: () => rowHeight,
    measureElement: (row) => (row as HTMLElement).offsetHeight,
    // The first render includes only rows that may be visible; overscan rows are added after the first paint.
    initialRect: { width: 0, height: innerHeight - rowHeight },
    overscan: useDeferredValue(4, 0),
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const getPageIndex = (index: number) => Math.floor(index / LIST_PAGE_SIZE);
  const pageIndexes = [...new Set(rows.length > 0 ? rows.map((row) => getPageIndex(row.index)) : [0])];
  const pages = useQueries({
    queries: pageIndexes.map((pageIndex) => props.getPageQuery(pageIndex * LIST_PAGE_SIZE)),
  });
  const total =
    pages.toSorted((left, right) => right.dataUpdatedAt - left.dataUpdatedAt)[0]?.data?.total ?? props.total;
  if (total !== count) setCount(total);

  useEffect(() => {
    if (rows.length > 0 && pages.every(({ data }) => data))
      meanRowHeights.set(props.label, rows.reduce((sum, { size }) => sum + size, 0) / rows.length);
  });

  function focusRow(index: number) {
    const clampedIndex = Math.max(0, Math.min(index, count - 1));
    virtualizer.scrollToIndex(clampedIndex);
    setPendingFocusIndex(clampedIndex);
  }
  useImperativeHandle(props.ref, () => ({
    focusRow,
    showRow: (index) => virtualizer.scrollToIndex(index, { align: "center" }),
  }));

  useLayoutEffect(() => {
    const findRowElement = (index: number) =>
      scrollContainerRef.current?.querySelector<HTMLElement>(`[data-index="${index}"] [data-row]`);
    if (pendingFocusIndex !== null) {
      const row = findRowElement(Math.min(pendingFocusIndex, count - 1));
      row?.focus();
      if (row || count === 0) setPendingFocusIndex(null);
    } else if (
      focusedRow.current?.element.isConnected === false &&
      document.activeElement === document.body
    ) {
      // The focused row was removed from the list, so move focus to the row that now has its index.
      if (props.shouldMoveFocus?.() === false) focusedRow.current = null;
      else findRowElement(Math.min(focusedRow.current.index, count - 1))?.focus({ preventScroll: true });
    }
  });

  // Pages are fetched independently, so two pages may briefly contain the same item.
  const renderedIds = new Set<string>();
  return (
    <div
      ref={scrollContainerRef}
      className={clsx("relative min-h-0 flex-1 overflow-y-auto [overflow-anchor:none]", props.className)}
    >
      <ul
        aria-label={props.label}
        style={{ minHeight: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}
        onFocus={({ target, currentTarget }) => {
          if (currentTarget.contains(target))
            focusedRow.current = { element: target, index: getRowIndex(target) };
        }}
        onKeyDown={(event) => {
          const row = event.target as Element;
          if (event.defaultPrevented || !row.matches("[data-row]")) return;
          const index = pendingFocusIndex ?? getRowIndex(row);
          const focusNextRow = () => focusRow(index + 1);
          const focusPreviousRow = () => focusRow(index - 1);
          runKeyBinding(event, {
            ArrowDown: focusNextRow,
            j: focusNextRow,
            ArrowUp: focusPreviousRow,
            k: focusPreviousRow,
            Home: () => focusRow(0),
            End: () => focusRow(count),
          });
        }}
      >
        {rows.map(({ index, size }) => {
          const pageItem =
            pages[pageIndexes.indexOf(getPageIndex(index))]?.data?.items[index % LIST_PAGE_SIZE];
          const item = pageItem && !renderedIds.has(pageItem.id) ? pageItem : null;
          if (item) renderedIds.add(item.id);
          return (
            <VirtualRow
              key={item?.id ?? index}
              index={index}
              count={count}
              measure={virtualizer.measureElement}
              className={props.rowClassName}
            >
              {item ? (
                props.children(item, index === virtualizer.range?.startIndex)
              ) : (
                <div className="rounded-lg bg-wash" style={{ height: Math.min(size, rowHeight) - 8 }} />
              )}
            </VirtualRow>
          );
        })}
      </ul>
      {props.footer}
    </div>
  );
}

interface VirtualRowProps {
  index: number;
  count: number;
  className?: string;
  measure(row: Element | null): void;
  children: ReactNode;
}

function VirtualRow({ index, count, className, measure, children }: VirtualRowProps) {
  // A row keeps its element when earlier rows are inserted or removed, so measure it again whenever `index` changes.
  const ref = useCallback(
    (row: HTMLElement | null) => {
      row?.setAttribute("data-index", String(index));
      measure(row);
    },
    [index, measure],
  );
  return (
    <li ref={ref} aria-posinset={index + 1} aria-setsize={count} className={className}>
      {children}
    </li>
  );
}
