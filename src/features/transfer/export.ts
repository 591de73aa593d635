import { setImmediate as nextTurn } from "node:timers/promises";
import { stringify } from "csv-stringify/sync";
import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import type { ExportedTask } from "../../contract/operations/transfer.ts";
import { SerializedPage } from "../../contract/pagination/serialized-page.ts";
import { formatCriterion } from "../../core/task/criteria.ts";
import { getMeanScore } from "../../core/task/derived-state.ts";
import { findMissionName, isArchived, type Task } from "../../core/task/task.ts";
import { isCriterionMet } from "../../core/task/verification.ts";
import { escapeCell } from "../../integrations/import/cell-escaping.ts";
import { listTasksAfter } from "../../storage/index/transfer-queries.ts";
import type { Store } from "../../storage/store.ts";

type ExportFilter = Omit<ParsedOperationInput<"export">, "format">;

const BATCH_SIZE = 250;
/** Without a byte order mark, Excel decodes UTF-8 with the system's legacy code page. */
const BYTE_ORDER_MARK = "\uFEFF";

function toExportedTask(task: Task): ExportedTask {
  const { id, title, prompt, status, priority, project, agent, labels, needs, parent, due, estimate } = task;
  const { permission, review, source, origin, summary, scores, usage, createdAt, updatedAt } = task;
  return {
    ...{ id, title, status, priority, project, agent, labels, needs, parent, due, estimate, prompt },
    criteria: task.criteria.map((criterion) => ({ ...criterion, met: isCriterionMet(task, criterion) })),
    ...{ permission, review, source, origin, summary, scores, usage, createdAt, updatedAt },
    mission: findMissionName(task),
    archived: isArchived(task),
    branch: task.workspace?.branch ?? null,
    score: getMeanScore(task),
  };
}

const CSV_COLUMNS = [
  ...[
    "id",
    "title",
    "status",
    "priority",
    "project",
    "agent",
    "labels",
    "needs",
    "parent",
    "due",
    "estimate",
  ],
  ...["prompt", "criteria", "summary", "score", "branch", "mission", "archived", "source", "origin"],
  ...["createdAt", "updatedAt", "cost", "tokens"],
] as const;

/** List items are separated by newlines within their cell, because an item may contain a comma. */
function toCsvRow(task: ExportedTask) {
  const { usage, criteria } = task;
  const values = {
    ...task,
    criteria: criteria.map(formatCriterion),
    cost: usage?.cost,
    tokens: usage?.tokens,
  };
  return CSV_COLUMNS.map((column) => {
    const value = values[column] ?? "";
    if (typeof value === "number") return value;
    if (typeof value === "boolean" || column === "due") return String(value);
    return escapeCell(Array.isArray(value) ? value.join("\n") : value);
  });
}

/**
 * Yields the matching tasks in batches of up to `BATCH_SIZE`, so that the server stays responsive and never loads all
 * tasks at once.
 */
async function* readTaskBatches(
  store: Store,
  { status, project, label }: ExportFilter,
): AsyncGenerator<ExportedTask[]> {
  const matchesFilter = (allowedValues: string[] | undefined, ...values: (string | null)[]) =>
    !allowedValues?.length || allowedValues.some((value) => values.includes(value));
  const isIncluded = (task: Task) =>
    matchesFilter(status, task.status) &&
    matchesFilter(project, task.project) &&
    matchesFilter(label, ...task.labels);
  const readBatchAfter = (last?: Task) => listTasksAfter(store.database, last, BATCH_SIZE);
  for (let tasks = readBatchAfter(); tasks.length > 0; tasks = readBatchAfter(tasks.at(-1))) {
    const batch = tasks.filter(isIncluded);
    if (batch.length > 0) yield batch.map(toExportedTask);
    await nextTurn();
  }
}

/** `joined` contains the tasks as comma-separated JSON objects, without enclosing brackets. */
async function exportTasksAsJson(
  store: Store,
  filter: ExportFilter,
): Promise<{ joined: Buffer; total: number }> {
  const chunks: Buffer[] = [];
  let total = 0;
  for await (const batch of readTaskBatches(store, filter)) {
    chunks.push(Buffer.from((total > 0 ? "," : "") + JSON.stringify(batch).slice(1, -1)));
    total += batch.length;
  }
  return { joined: Buffer.concat(chunks), total };
}

async function exportTasksAsCsv(store: Store, filter: ExportFilter): Promise<{ csv: string; total: number }> {
  let csv = BYTE_ORDER_MARK + stringify([CSV_COLUMNS], { record_delimiter: "windows" });
  let total = 0;
  for await (const batch of readTaskBatches(store, filter)) {
    csv += stringify(batch.map(toCsvRow), { quoted_match: /./s, record_delimiter: "windows" });
    total += batch.length;
  }
  return { csv, total };
}

export async function exportTasks(
  store: Store,
  { format, ...filter }: ParsedOperationInput<"export">,
): Promise<OperationOutput<"export">> {
  if (format === "csv") return { items: [], next: null, ...(await exportTasksAsCsv(store, filter)) };
  const { joined, total } = await exportTasksAsJson(store, filter);
  return new SerializedPage(joined, total, { limit: total, offset: 0 });
}
