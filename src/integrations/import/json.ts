/** Reads a Mission Control JSON export, or any array of objects, as a table. */

import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { formatCriterion } from "../../core/task/criteria.ts";
import { criterionSchema } from "../../core/task/task-fields.ts";
import { isMapping } from "../../storage/formats/yaml.ts";
import { escapeCell } from "./cell-escaping.ts";
import { ColumnMapping } from "./column-mapping.ts";
import { type ProgressReporter, validateImportTaskCount } from "./source.ts";
import type { ImportTable } from "./table.ts";

/** Matches a fenced code block, as pasted from a chat. Valid JSON never contains a line of backticks. */
const FENCED_BLOCK_PATTERN = /^[^"]{0,2000}?(?<![^\n])(`{3,}|~{3,})\w*[ \t\r]*\n(.*?)(?:\n\1|$)/s;
const MAX_VALUE_DEPTH = 1000;
const JSON_START_PATTERN = /^\s*(?:\{|\[\s*[{\]])/;

/** Returns the JSON in `text`, either bare or in a fenced code block, or null if there is none. */
export function extractJson(text: string): string | null {
  if (JSON_START_PATTERN.test(text)) return text;
  const fencedText = FENCED_BLOCK_PATTERN.exec(text)?.[2] ?? "";
  return JSON_START_PATTERN.test(fencedText) ? fencedText : null;
}

function exceedsDepth(value: unknown, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return maxDepth === 0 || Object.values(value).some((child) => exceedsDepth(child, maxDepth - 1));
}

function formatCellValue(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const criterion = criterionSchema.safeParse(value).data;
  if (criterion) return formatCriterion(criterion);
  return "name" in value && typeof value.name === "string" ? value.name : JSON.stringify(value);
}

export async function readJsonTable(
  text: string,
  headingOverrides: Record<string, string>,
  reportProgress: ProgressReporter,
): Promise<ImportTable> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new DomainError("invalid", `The file is not JSON: ${getErrorMessage(error)}. Export it again.`);
  }
  const items = isMapping(json) ? (json.items ?? json.tasks) : json;
  if (!Array.isArray(items) || !items.every(isMapping))
    throw new DomainError(
      "invalid",
      "The JSON holds no list of tasks. Give what `missionctl export` writes, or a list of objects with a title.",
    );
  validateImportTaskCount(items.length);
  const headingSet = new Set<string>();
  for (const item of items) for (const heading of Object.keys(item)) headingSet.add(heading);
  const headings = [...headingSet];
  new ColumnMapping(headings, headingOverrides).validateHeadings();
  const indexByHeading = new Map(headings.map((heading, columnIndex) => [heading, columnIndex]));
  const rows: ImportTable["rows"] = [];
  for (const [index, item] of items.entries()) {
    await reportProgress(index, items.length);
    const location = `item ${index + 1}`;
    const cells: string[] = [];
    let fault: string | undefined;
    for (const [heading, value] of Object.entries(item)) {
      if (exceedsDepth(value, MAX_VALUE_DEPTH)) fault = "It is nested too deeply to be a task.";
      else
        cells[indexByHeading.get(heading) ?? 0] = escapeCell([value].flat().map(formatCellValue).join("\n"));
    }
    rows.push({ where: location, cells, fault });
  }
  return { headings, rows };
}
