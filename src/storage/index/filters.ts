/** Translates the board's filters and sort orders to SQL. */

import type { SQLInputValue } from "node:sqlite";
import type { TaskFilter } from "../../contract/operations/board.ts";
import type { BoardColumnId, TaskSortKey } from "../../core/task/vocabulary.ts";
import { DAY_MS } from "../../core/time/durations.ts";
import { normalizeForSearch } from "./index-row.ts";
import { formatSqlStringList } from "./sql-fragments.ts";

export type TaskIndexFilter = TaskFilter & { column?: BoardColumnId; columns?: BoardColumnId[] };
export type SqlClause = [sql: string, ...parameters: SQLInputValue[]];

export const IS_CLOSED_SQL = "status IN ('done', 'cancelled')";
const PRECOUNTED_FILTER_KEYS: string[] = [
  "archived",
  "column",
  "columns",
  "status",
  "project",
] satisfies (keyof TaskIndexFilter)[];

const ORDER_BY_SORT: Record<TaskSortKey, string> = {
  id: "num",
  urgency: "urgency, num",
  updated: "updated DESC, num DESC",
  due: "due IS NULL, due, urgency, num",
  priority: "priority, urgency, num",
};

export function buildWhereClause(filter: TaskIndexFilter, now: Date): SqlClause {
  const clauses: SqlClause[] = [["archived = ?", Number(filter.archived ?? false)]];
  for (const field of ["status", "project", "agent", "priority", "source", "base"] as const) {
    const values = filter[field] ?? [];
    if (values.length > 0) clauses.push([`${field} IN (${values.map(() => "?")})`, ...values]);
  }
  if (filter.label?.length) {
    const labels = filter.label;
    clauses.push([
      `EXISTS (SELECT 1 FROM json_each(labels) WHERE value IN (${labels.map(() => "?")}))`,
      ...labels,
    ]);
  }
  for (const term of normalizeForSearch(filter.query ?? "").match(/\S+/g) ?? []) {
    // `overdue` and `stale` depend on the current time, so they are not in the `words` column.
    if (term === "overdue" || term === "stale") clauses.push([`(instr(words, ?) OR ${term})`, term]);
    else clauses.push(["instr(words, ?)", term]);
  }
  if (filter.column) clauses.push(["lane = ?", filter.column]);
  if (filter.columns) clauses.push([`lane IN (${formatSqlStringList(filter.columns)})`]);
  if (filter.schedule) clauses.push(["schedule = ?", filter.schedule]);
  if (filter.parent) clauses.push(["parent = ?", filter.parent]);
  if (filter.attention) clauses.push(["(asks > 0 OR overdue OR stale)"]);
  if (filter.doneWithin) {
    const since = new Date(Math.max(0, now.getTime() - filter.doneWithin * DAY_MS));
    clauses.push([`(NOT ${IS_CLOSED_SQL} OR moved >= ?)`, since.toISOString()]);
  }
  return [clauses.map(([sql]) => sql).join(" AND "), ...clauses.flatMap(([, ...parameters]) => parameters)];
}

/** Returns the ORDER BY terms for `sort`. If `query` is a task number, that task sorts first. */
export function buildOrderClause({ query = "" }: TaskIndexFilter, sort: TaskSortKey): string {
  const queriedNumber = /^\s*(?:t-)?(\d{1,9})\s*$/i.exec(query)?.[1];
  return `${queriedNumber ? `num != ${queriedNumber}, ` : ""}${ORDER_BY_SORT[sort]}`;
}

/** Returns whether the matches of `filter` can be counted from the precomputed `task_counts` table. */
export function canUseTaskCounts(filter: TaskIndexFilter): boolean {
  const isUnset = (value: unknown) => !value || (Array.isArray(value) && value.length === 0);
  return Object.entries(filter).every(
    ([name, value]) => PRECOUNTED_FILTER_KEYS.includes(name) || isUnset(value),
  );
}
