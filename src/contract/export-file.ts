import type { OperationOutput } from "./index.ts";

/** Returns the contents of an export file: `csv` if present, otherwise the tasks as JSON. */
export function formatExportFile({ csv, ...tasks }: OperationOutput<"export">): string {
  return csv ?? `${JSON.stringify(tasks, null, 2)}\n`;
}
