/** One line of a file's patch, with its old and new line numbers. */

export interface DiffLine {
  kind: "added" | "removed" | "same";
  text: string;
  /**
   * Line numbers in the old and new file. On a side that lacks the line, this is the number of the next line on that
   * side.
   */
  old: number;
  new: number;
  /** The removed line that this line replaces, or the added line that replaces this line. */
  counterpart?: DiffLine;
  isMissingNewline?: true;
}

export interface DiffHunk {
  /** The enclosing function or section name from git's hunk header. */
  heading: string;
  lines: DiffLine[];
}

const HUNK_HEADER_PATTERN = /^@@ -(\d+)(?:(,0)|,\d+)? \+(\d+)(?:(,0)|,\d+)? @@ ?(.*)/;
const LINE_KINDS_BY_PREFIX: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "same" };

/** Pairs each sequence of removed lines with the added lines that follow it, and sets `counterpart` on both. */
function pairChangedLines(lines: DiffLine[]): void {
  let removedLines: DiffLine[] = [];
  let pairedCount = 0;
  for (const [index, line] of lines.entries()) {
    if (line.kind === "added") {
      const counterpart = removedLines[pairedCount++];
      if (counterpart) [line.counterpart, counterpart.counterpart] = [counterpart, line];
      continue;
    }
    if (line.kind === "same" || lines[index - 1]?.kind !== "removed") [removedLines, pairedCount] = [[], 0];
    if (line.kind === "removed") removedLines.push(line);
  }
}

export function parseHunks(patch: string): DiffHunk[] {
  const hunks: DiffHunk[] = [];
  let lines: DiffLine[] | null = null;
  const nextLineNumbers = { old: 0, new: 0 };
  for (const text of patch.split("\n")) {
    const header = HUNK_HEADER_PATTERN.exec(text);
    const kind = LINE_KINDS_BY_PREFIX[text.charAt(0)];
    if (header) {
      // For a side with zero lines, the header gives the number of the preceding line.
      nextLineNumbers.old = Number(header[1]) + (header[2] ? 1 : 0);
      nextLineNumbers.new = Number(header[3]) + (header[4] ? 1 : 0);
      lines = [];
      hunks.push({ heading: header[5] ?? "", lines });
    } else if (lines && kind) {
      lines.push({ kind, text: text.slice(1), ...nextLineNumbers });
      if (kind !== "added") nextLineNumbers.old++;
      if (kind !== "removed") nextLineNumbers.new++;
    } else if (text.startsWith("\\")) {
      Object.assign(lines?.at(-1) ?? {}, { isMissingNewline: true });
    } else {
      lines = null;
    }
  }
  for (const hunk of hunks) pairChangedLines(hunk.lines);
  return hunks;
}

/** A range of unchanged lines that a patch omits. */
export interface DiffGap {
  old: number;
  new: number;
  /** Number of lines, or null for the gap after the last hunk, since a patch does not include the file's length. */
  count: number | null;
  heading: string;
}

export function getGapBetween(previousHunk: DiffHunk | undefined, nextHunk: DiffHunk | undefined): DiffGap {
  const lastLine = previousHunk?.lines.at(-1);
  const oldStart = lastLine ? lastLine.old + Number(lastLine.kind !== "added") : 1;
  const newStart = lastLine ? lastLine.new + Number(lastLine.kind !== "removed") : 1;
  const firstLine = nextHunk?.lines[0];
  return {
    old: oldStart,
    new: newStart,
    count: firstLine ? firstLine.new - newStart : null,
    heading: nextHunk?.heading ?? "",
  };
}

/** Returns the lines of `gap` as a hunk, read from `content`, the file's current text. */
export function expandGap(gap: DiffGap, content: string): DiffHunk {
  const texts = content.replace(/\n$/, "").split("\n");
  const gapTexts = texts.slice(gap.new - 1, gap.count === null ? undefined : gap.new - 1 + gap.count);
  return {
    heading: "",
    lines: gapTexts.map((text, index) => ({
      kind: "same",
      text,
      old: gap.old + index,
      new: gap.new + index,
    })),
  };
}

/** Returns the line's text without its trailing carriage return, unless the line ending is part of the change. */
export function getDisplayText({ text, counterpart }: DiffLine): string {
  return counterpart && !counterpart.text.endsWith("\r") ? text : text.replace(/\r$/, "");
}
