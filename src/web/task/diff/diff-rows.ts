/** One row of a diff. A diff is flattened into a list of rows so that it can be virtualized. */
import type { FileChange } from "../../../contract/views/diffs.ts";
import type { LineAnchor } from "../feedback/review-draft.ts";
import { type DiffGap, type DiffHunk, type DiffLine, getGapBetween, parseHunks } from "./hunks.ts";

export type DiffRow = { key: string; file: FileChange } & (
  | { type: "file"; isOpen: boolean }
  /** Replaces the lines of a file that has none: a preview or an explanation. */
  | { type: "body" }
  | { type: "gap"; gap: DiffGap }
  /** One line in the unified view, or a left and a right line in the split view. */
  | { type: "lines"; hunk: DiffHunk; lines: (DiffLine | null)[] }
);

interface DiffLayout {
  isSplit: boolean;
  isOpen(file: FileChange): boolean;
  /** Contents of the expanded gaps, by row key. */
  expandedGaps: ReadonlyMap<string, DiffHunk>;
}

const CONTEXT_LINE_COUNT = 3;
const MAX_QUOTE_LENGTH = 300;
const hunkCache = new WeakMap<FileChange, DiffHunk[]>();

function getHunks(file: FileChange): DiffHunk[] {
  const hunks = hunkCache.get(file) ?? parseHunks(file.patch ?? "");
  hunkCache.set(file, hunks);
  return hunks;
}

function toSplitLines(line: DiffLine): (DiffLine | null)[] | null {
  if (line.kind === "same") return [line, line];
  if (line.kind === "removed") return [line, line.counterpart ?? null];
  return line.counterpart ? null : [null, line];
}

function* generateLineRows(file: FileChange, hunk: DiffHunk, isSplit: boolean): Generator<DiffRow> {
  // Added and deleted files have only one side, so splitting them would leave half of the view empty.
  const hasTwoSides = isSplit && file.status !== "added" && file.status !== "deleted";
  for (const line of hunk.lines) {
    const lines = hasTwoSides ? toSplitLines(line) : [line];
    if (lines)
      yield { type: "lines", key: `${file.path}\n${line.kind} ${line.old} ${line.new}`, file, hunk, lines };
  }
}

function canHaveTrailingLines({ lines }: DiffHunk): boolean {
  return lines.slice(-CONTEXT_LINE_COUNT).every((line) => line.kind === "same" && !line.isMissingNewline);
}

function* generateFileRows(
  file: FileChange,
  { isSplit, isOpen, expandedGaps }: DiffLayout,
): Generator<DiffRow> {
  yield { type: "file", key: file.path, file, isOpen: isOpen(file) };
  if (!isOpen(file)) return;
  const hunks = getHunks(file);
  if (hunks.length === 0) yield { type: "body", key: `${file.path}\nbody`, file };
  for (const [index, hunk] of [...hunks, undefined].entries()) {
    const previousHunk = hunks[index - 1];
    const gap = getGapBetween(previousHunk, hunk);
    if (hunk ? (gap.count ?? 0) > 0 : previousHunk && canHaveTrailingLines(previousHunk)) {
      const key = `${file.path}\ngap ${gap.new}`;
      const expandedHunk = expandedGaps.get(key);
      yield* expandedHunk
        ? generateLineRows(file, expandedHunk, isSplit)
        : [{ type: "gap" as const, key, file, gap }];
    }
    if (hunk) yield* generateLineRows(file, hunk, isSplit);
  }
}

export function buildDiffRows(files: FileChange[], layout: DiffLayout): DiffRow[] {
  return files.flatMap((file) => [...generateFileRows(file, layout)]);
}

export function createLineAnchor({ path }: FileChange, line: DiffLine): LineAnchor {
  const side = line.kind === "removed" ? "old" : "new";
  return {
    path,
    side,
    line: line[side],
    quote: line.text.trimEnd().slice(0, MAX_QUOTE_LENGTH).toWellFormed(),
  };
}

export function isChangedRow(row: DiffRow | undefined): boolean {
  return row?.type === "lines" && row.lines.some((line) => line?.kind !== "same");
}

/** Returns the screen reader announcement for `row` when the keyboard cursor is on it. */
export function describeDiffRow(row: DiffRow, side: number): string {
  if (row.type === "gap") return "Unchanged lines, left out";
  const line = row.type === "lines" && row.lines[side];
  if (!line) return `${row.file.path}, ${row.file.status}`;
  const { line: lineNumber, quote } = createLineAnchor(row.file, line);
  return `Line ${lineNumber}${line.kind === "same" ? "" : `, ${line.kind}`}: ${quote}`;
}

export function listRowAnchors(row: DiffRow | undefined): LineAnchor[] {
  if (row?.type !== "lines") return [];
  return [...new Set(row.lines)].flatMap((line) => (line ? createLineAnchor(row.file, line) : []));
}
