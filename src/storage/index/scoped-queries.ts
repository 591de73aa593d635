/** Helpers for task queries that can be restricted to one project or one agent. */

import type { SQLInputValue } from "node:sqlite";
import type { Task } from "../../core/task/task.ts";
import type { SqlClause } from "./filters.ts";
import type { IndexReader } from "./task-queries.ts";

export interface TaskQueryScope {
  project?: string;
  agent?: string;
}

export interface TaskQueryResult {
  items: Task[];
  total: number;
}

/**
 * A `limit` of -1 means no limit. Without statistics SQLite may choose an unselective index, so `indexName` can force
 * a selective index.
 */
export function selectTasks(
  reader: IndexReader,
  clause: SqlClause,
  scope: TaskQueryScope,
  order: string,
  limit: number,
  indexName?: string,
): Task[] {
  const [where, ...parameters] = buildScopedClause(clause, scope, indexName);
  return reader.queries.selectSummaries(`${where} ORDER BY ${order} LIMIT ?`, ...parameters, limit);
}

export function selectTasksWithTotal(
  reader: IndexReader,
  clause: SqlClause,
  scope: TaskQueryScope,
  order: string,
  limit: number,
  indexName?: string,
): TaskQueryResult {
  const [where, ...parameters] = buildScopedClause(clause, scope, indexName);
  const items = selectTasks(reader, clause, scope, order, limit, indexName);
  const total =
    items.length < limit
      ? items.length
      : selectNumber(reader, `SELECT count(*) FROM tasks ${where}`, ...parameters);
  return { items, total };
}

export function selectNumber(reader: IndexReader, sql: string, ...parameters: SQLInputValue[]): number {
  return reader.database.selectColumn<number>(sql, ...parameters)[0] ?? 0;
}

/**
 * Adds the scope's filters to a clause. The unary plus stops SQLite from using the agent index, since one agent may
 * have nearly every task.
 */
export function buildScopedClause(
  [sql, ...parameters]: SqlClause,
  { project, agent }: TaskQueryScope,
  indexName?: string,
): SqlClause {
  const conditions = [sql, project && "project = ?", agent && "+agent = ?"].filter(Boolean).join(" AND ");
  return [
    `${indexName ? `INDEXED BY ${indexName} ` : ""}WHERE ${conditions}`,
    ...parameters,
    ...[project, agent].flatMap((name) => name || []),
  ];
}
