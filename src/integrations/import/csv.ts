/** Parses CSV text into a table, detecting the delimiter and ignoring text around the table. */
import { pipeline } from "node:stream/promises";
import { Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { ColumnMapping } from "./column-mapping.ts";
import { type ProgressReporter, validateImportTaskCount } from "./source.ts";
import type { ImportTable } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const MAX_HEADER_SEARCH_ROW_COUNT = 30;
const CHUNK_BYTES = 32_768;

const PARSER_OPTIONS = {
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  ltrim: true,
  record_delimiter: ["\r\n", "\n", "\r"],
};

/** Markdown syntax around and inside a table that was pasted from a chat or a web page. */
const CODE_FENCE_PATTERN = /^(?:`{3,}|~{3,})\w*\s*$/;
const TABLE_RULE_PATTERN = /^:?-+:?\s*$/;

/** Returns the delimiter and header row that yield the most recognized headings. */
function findHeaderRow(text: string, headingOverrides: Record<string, string>) {
  const sample = text.slice(0, 200_000);
  const candidates = DELIMITERS.flatMap((delimiter) =>
    parse(sample, {
      ...PARSER_OPTIONS,
      delimiter,
      to: MAX_HEADER_SEARCH_ROW_COUNT,
      skip_records_with_error: true,
    }).map((headings, row) => ({
      delimiter,
      headings,
      row,
      columns: new ColumnMapping(headings, headingOverrides),
    })),
  );
  const [best = { delimiter: ",", headings: [], row: 0, columns: new ColumnMapping([], headingOverrides) }] =
    candidates.sort(
      (left, right) =>
        Number(right.columns.hasTextColumn) - Number(left.columns.hasTextColumn) ||
        right.columns.mappedFieldCount - left.columns.mappedFieldCount ||
        (left.columns.hasTextColumn ? left.row - right.row : 0) ||
        right.headings.length - left.headings.length,
    );
  best.columns.validateHeadings();
  return best;
}

/**
 * Parses `text` in chunks of `CHUNK_BYTES` and calls `onRow` with each row's cells and 1-based spreadsheet row number.
 */
async function forEachRow(
  text: string,
  options: { delimiter: string; from: number },
  reportProgress: ProgressReporter,
  onRow: (cells: string[], rowNumber: number) => void,
): Promise<void> {
  const bytes = Buffer.from(text);
  async function* generateChunks() {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      await reportProgress(0, null);
      yield bytes.subarray(start, start + CHUNK_BYTES);
    }
  }
  const parser = new Parser({
    ...PARSER_OPTIONS,
    ...options,
    on_record: (cells, { records, empty_lines }) => void onRow(cells, records + empty_lines),
  });
  await pipeline(generateChunks, parser).catch((error) => {
    if (error instanceof DomainError) throw error;
    const row = parser.info.records + parser.info.empty_lines + 1;
    const isQuoteUnclosed = error.code === "CSV_QUOTE_NOT_CLOSED";
    const cause = isQuoteUnclosed ? `A quote in row ${row} is never closed` : getErrorMessage(error);
    throw new DomainError("invalid", `${cause}. Mend that, or export the file again.`);
  });
}

export async function readCsv(
  text: string,
  headingOverrides: Record<string, string>,
  reportProgress: ProgressReporter,
): Promise<ImportTable> {
  const { delimiter, headings, row } = findHeaderRow(text, headingOverrides);
  const headerLine = headings.join();
  const rows: ImportTable["rows"] = [];
  let hasEnded = false;
  await forEachRow(text, { delimiter, from: row + 2 }, reportProgress, (cells, rowNumber) => {
    const nonEmptyCells = cells.filter((cell) => cell.trim());
    const isRule =
      rows.length === 0 && delimiter === "|" && nonEmptyCells.every((cell) => TABLE_RULE_PATTERN.test(cell));
    if (nonEmptyCells.length === 1 && CODE_FENCE_PATTERN.test(cells[0] ?? "")) hasEnded = true;
    else if (cells.join() === headerLine) hasEnded = false;
    else if (nonEmptyCells.length > 0 && !isRule) {
      const isTooWide = cells.slice(headings.length).some((cell) => cell.trim());
      const skipReason = hasEnded
        ? "It stands below the line of backticks that ends the table."
        : isTooWide &&
          "It has more cells than there are headings. Put quotes around text that holds the separator.";
      validateImportTaskCount(
        rows.push({ where: `row ${rowNumber}`, cells, fault: skipReason || undefined }),
      );
    }
  });
  return { headings, rows };
}
