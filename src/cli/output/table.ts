import { colourStatus, colourText, stripColourMarkers } from "./colour.ts";

export type TableRow = (string | number | null)[];

const WIDE_CHARACTER_PATTERN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/gu;

/** Returns the width of `text` in terminal cells. */
function getDisplayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [
    ...stripColourMarkers(text)
      .replace(WIDE_CHARACTER_PATTERN, "  ")
      .replace(/[\p{M}\p{Cf}]/gu, ""),
  ].length;
}

/**
 * Formats `rows` as aligned columns. The last column is not padded, so use it for free text. An uppercase first row is
 * styled as a header.
 */
export function formatTable(rows: TableRow[]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? "").replace(/\s*\n\s*/g, " ")));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce(
      (maxWidth, row) => Math.max(maxWidth, column < row.length - 1 ? getDisplayWidth(row[column] ?? "") : 0),
      0,
    ),
  );
  const padCell = (cell: string, column: number) =>
    colourStatus(cell) + " ".repeat(Math.max(0, (widths[column] ?? 0) - getDisplayWidth(cell)));
  const [firstLine = "", ...remainingLines] = cells.map((row) => row.map(padCell).join("  ").trimEnd());
  return [/^[A-Z ]+$/.test(firstLine) ? colourText("faint", firstLine) : firstLine, ...remainingLines].join(
    "\n",
  );
}

/** Formats `values` as label-value rows, omitting empty values other than 0. */
export function formatDetails(values: Record<string, string | number | null | undefined | false>): string {
  return formatTable(
    Object.entries(values).flatMap(([label, value]) => (value || value === 0 ? [[label, value]] : [])),
  );
}

export function indentText(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, "  ");
}

export function formatRemovedMessage({ name }: { name: string }): string {
  return `Removed ${name}.`;
}
