import { formatExportFile } from "../../contract/export-file.ts";
import type { ImportProgress, ImportRemark, ImportReport } from "../../contract/operations/transfer.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatTable, indentText } from "./table.ts";

const MAX_ROW_COUNT = 20;

function formatSection(heading: string, rows: (string | number | null)[][]): string | false {
  const overflowHint =
    rows.length > MAX_ROW_COUNT ? `\nand ${rows.length - MAX_ROW_COUNT} more; --json lists them all` : "";
  return (
    rows.length > 0 && `${heading}\n${indentText(formatTable(rows.slice(0, MAX_ROW_COUNT)) + overflowHint)}`
  );
}

/** Sorts the least frequent reasons first, so that a frequently repeated reason does not hide a rare error. */
function toRemarkRows(remarks: ImportRemark[]) {
  const remarksByReason = Map.groupBy(remarks, ({ reason }) => reason.replace(/\d+/g, ""));
  return [...remarksByReason.values()]
    .sort((left, right) => left.length - right.length)
    .flat()
    .map(({ where, title, reason }) => [where, title.length > 40 ? `${title.slice(0, 39)}…` : title, reason]);
}

function formatImportReport({
  format,
  dryRun,
  imported,
  items,
  skipped,
  notes,
  statuses,
}: ImportReport): string {
  const counts = `${pluralize(imported, "task")} from ${format}, ${skipped.length.toLocaleString("en-US")} skipped`;
  return joinParagraphs(
    formatSection(
      "Tasks",
      items.map(({ id, where, status, project, title }) => [
        id ?? where,
        status,
        project ?? "no project",
        title,
      ]),
    ),
    formatSection(
      "Statuses",
      statuses.map(({ from, to, count }) => [from, "->", to, count]),
    ),
    formatSection("Skipped", toRemarkRows(skipped)),
    formatSection("Notes", toRemarkRows(notes)),
    dryRun ? `Would import ${counts}. This was a dry run, so nothing was changed.` : `Imported ${counts}.`,
  );
}

export function formatImportProgress({ step, done, total }: ImportProgress): string {
  if (step === "idle") return "No import is running.";
  return `${step === "reading" ? "Reading" : "Writing"} tasks: ${done}${total === null ? "" : ` of ${total}`}`;
}

export const TRANSFER_RENDERERS: OutputRenderers = {
  import: formatImportReport,
  "import.status": formatImportProgress,
  export: (output) => formatExportFile(output).trimEnd(),
};
