/** Converts table rows to tasks. Supports Jira, Linear and Mission Control exports, and arbitrary spreadsheets. */

import { hash } from "node:crypto";
import type { ImportedStatus } from "../../contract/operations/transfer.ts";
import { unescapeCell, unescapeLinearCell } from "./cell-escaping.ts";
import { ColumnMapping, type ImportField } from "./column-mapping.ts";
import {
  detectDialect,
  JIRA_DIALECT,
  LINEAR_DIALECT,
  NATIVE_EXPORT_DIALECT,
  SPREADSHEET_DIALECT,
} from "./dialects.ts";
import { normalizeRowKey, parseRowKeys } from "./row-keys.ts";
import type { ExternalTask, ImportSource, ProgressReporter } from "./source.ts";
import { parseImportedStatus } from "./value-parsers.ts";

export interface ImportTable {
  headings: string[];
  /** A row with a `fault` is reported as skipped and is not imported. */
  rows: { where: string; cells: string[]; fault?: string }[];
}

const MULTI_VALUE_FIELDS: ImportField[] = ["labels", "criteria", "needs", "blocks"];
const SINGLE_VALUE_FIELDS: ImportField[] = [
  "title",
  "prompt",
  "id",
  "status",
  "priority",
  "due",
  "estimate",
  "parent",
  "agent",
];
const BULLET_PATTERN = /^\s*(?:[-*•]|\d+[.)])\s+/;
/** Matches the placeholders that users and spreadsheets write in an empty cell. */
const EMPTY_VALUE_PATTERN = /^(?:[-–—]|#?n\/a|null)$/i;

export async function convertTableToSource(
  { headings, rows }: ImportTable,
  headingOverrides: Record<string, string>,
  reportProgress: ProgressReporter,
): Promise<ImportSource> {
  const columns = new ColumnMapping(headings, headingOverrides);
  columns.validateHeadings();
  const dialect = detectDialect(columns);
  const isNativeExport = dialect === NATIVE_EXPORT_DIALECT;
  const mappedIndexes = [
    ...MULTI_VALUE_FIELDS.flatMap((field) => columns.getFieldIndexes(field)),
    ...SINGLE_VALUE_FIELDS.map((field) => columns.getFieldIndexes(field)[0]),
  ];
  const extraIndexes = dialect.extraHeadings
    ? columns.findIndexes(...dialect.extraHeadings)
    : [...headings.keys()].filter((columnIndex) => !mappedIndexes.includes(columnIndex));
  const [
    categoryIndexes,
    resolutionIndexes,
    cancelledAtIndexes,
    completedAtIndexes,
    originIndexes,
    archivedIndexes,
  ] = ["Status Category", "Resolution", "Canceled", "Completed", "origin", "archived"].map((heading) =>
    columns.findIndexes(heading),
  );
  const getOrigin = dialect.tracker ? (key: string) => `${dialect.tracker}:${key}` : undefined;
  const source: ImportSource = {
    format: dialect.format,
    tasks: [],
    skipped: [],
    isNativeExport,
    hasSiteScopedKeys: Boolean(dialect.tracker),
    getOrigin,
  };
  const countByDigest = new Map<string, number>();
  const unescapeValue = dialect === LINEAR_DIALECT ? unescapeLinearCell : unescapeCell;
  const [titleIndex = -1] = dialect === SPREADSHEET_DIALECT ? columns.getFieldIndexes("title") : [];
  const titles = new Set<string>();
  for (const { cells } of rows) {
    await reportProgress(0, rows.length);
    titles.add(normalizeRowKey(unescapeValue(cells[titleIndex] ?? "").trim()));
  }

  /**
   * Builds an origin from a hash of `parts`, which include the title, because a spreadsheet's ids may be missing and
   * are not unique beyond the file.
   */
  function buildContentOrigin(...parts: string[]): string {
    const digest = hash("sha256", JSON.stringify(parts)).slice(0, 16);
    const count = (countByDigest.get(digest) ?? 0) + 1;
    countByDigest.set(digest, count);
    return `table:${digest}${count > 1 ? `.${count}` : ""}`;
  }

  function toExternalTask(rowLabel: string, cells: string[]): ExternalTask {
    const getNonEmptyCells = (columnIndexes: number[] = []) =>
      columnIndexes.flatMap((columnIndex) => unescapeValue(cells[columnIndex] ?? "").trim() || []);
    const getValues = (columnIndexes?: number[]) =>
      getNonEmptyCells(columnIndexes).filter((value) => isNativeExport || !EMPTY_VALUE_PATTERN.test(value));
    const getFirstValue = (field: ImportField) => getValues(columns.getFieldIndexes(field))[0] ?? "";
    const getListValues = (field: ImportField, separator: RegExp) =>
      getValues(columns.getFieldIndexes(field)).flatMap((cell) =>
        cell.split(isNativeExport ? /\r?\n/ : separator).flatMap((item) => item.trim() || []),
      );
    const getKeys = (field: ImportField) =>
      getListValues(field, /\n/).flatMap((line) => parseRowKeys(line, titles));
    const [title = "", prompt = ""] = [
      columns.getFieldIndexes("title"),
      columns.getFieldIndexes("prompt"),
    ].map((columnIndexes) => getNonEmptyCells(columnIndexes.slice(0, 1))[0]);
    const id = getFirstValue("id");

    function inferStatus(): ImportedStatus | undefined {
      if (dialect === LINEAR_DIALECT && getValues(cancelledAtIndexes).length > 0) return "cancelled";
      if (dialect === LINEAR_DIALECT) return getValues(completedAtIndexes).length > 0 ? "done" : undefined;
      if (dialect !== JIRA_DIALECT) return undefined;
      const [resolution] = getValues(resolutionIndexes).filter((statusText) => statusText !== "Unresolved");
      if (
        [resolution ?? "", getFirstValue("status")].some(
          (statusText) => parseImportedStatus(statusText) === "cancelled",
        )
      )
        return "cancelled";
      return parseImportedStatus(getValues(categoryIndexes)[0] ?? "") ?? (resolution ? "done" : undefined);
    }

    return {
      where: id && dialect !== SPREADSHEET_DIALECT ? id : rowLabel,
      origin:
        (isNativeExport && getValues(originIndexes)[0]) ||
        (id && getOrigin?.(normalizeRowKey(id))) ||
        buildContentOrigin(
          normalizeRowKey(id),
          title || prompt,
          dialect === SPREADSHEET_DIALECT ? getFirstValue("project") : "",
        ),
      // Jira references a parent by number and a link by key. Spreadsheet users reference a row by title.
      keys: [
        ...getValues(columns.getFieldIndexes("id")),
        ...(dialect === SPREADSHEET_DIALECT ? [title] : []),
      ].map(normalizeRowKey),
      title,
      prompt,
      criteria: getListValues("criteria", /\r?\n/).map((line) => line.replace(BULLET_PATTERN, "")),
      status: getFirstValue("status"),
      mappedStatus: inferStatus(),
      priority: getFirstValue("priority"),
      labels: getListValues("labels", /[,;\n]/),
      due: getFirstValue("due"),
      estimate: getFirstValue("estimate"),
      needs: getKeys("needs"),
      blocks: getKeys("blocks"),
      parent: normalizeRowKey(getFirstValue("parent")),
      project: { name: getFirstValue("project") },
      agent: getFirstValue("agent"),
      archived: isNativeExport && getValues(archivedIndexes)[0]?.toLowerCase() === "true",
      extras: extraIndexes
        .filter((columnIndex) => cells[columnIndex])
        .map((columnIndex) => [
          headings[columnIndex]?.trim() || `column ${columnIndex + 1}`,
          getValues([columnIndex])[0] ?? "",
        ]),
    };
  }

  for (const [index, { where: location, cells, fault: rowError }] of rows.entries()) {
    await reportProgress(index, rows.length);
    const lacksKey = dialect.tracker && !cells[columns.getFieldIndexes("id")[0] ?? 0]?.trim();
    const reason = rowError ?? (lacksKey && `It has no key, so it is no issue of ${dialect.format}.`);
    if (reason) source.skipped.push({ where: location, title: cells.join(" ").trim(), reason });
    else source.tasks.push(toExternalTask(location, cells));
  }
  return source;
}
