import type { Task } from "../../core/task/task.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import type { SqlClause } from "./filters.ts";
import { getInboxSortKey } from "./index-row.ts";
import {
  buildScopedClause,
  selectNumber,
  selectTasksWithTotal,
  type TaskQueryResult,
  type TaskQueryScope,
} from "./scoped-queries.ts";
import { buildSummaryFieldSql, IS_IN_QUEUE, IS_WORK } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

interface AskFilter extends TaskQueryScope {
  kind?: Ask["kind"];
}

function collectSortedAsks(tasks: Task[], { project, agent, kind }: AskFilter): Ask[] {
  return tasks
    .filter((task) => (!project || task.project === project) && (!agent || task.agent === agent))
    .flatMap((task) => task.asks.filter((ask) => !kind || ask.kind === kind))
    .map((ask) => ({ ask, sortKey: getInboxSortKey(ask) }))
    .sort((left, right) => Number(left.sortKey > right.sortKey) - Number(left.sortKey < right.sortKey))
    .map(({ ask }) => ask);
}

/**
 * Returns at least the first `minCount` open asks, and the total count. If `task` is null, asks of all tasks are
 * included.
 */
export function listOpenAsks(
  reader: IndexReader,
  task: Task | null,
  filter: AskFilter,
  minCount: number,
): { asks: Ask[]; total: number } {
  if (task || filter.kind) {
    const asks = collectSortedAsks(task ? [task] : reader.queries.listWithAsks(), filter);
    return { asks, total: asks.length };
  }
  const where =
    "INDEXED BY by_asked WHERE asked IS NOT NULL AND (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR agent = ?2)";
  const scope = [filter.project || null, filter.agent || null];
  // Tasks are ordered by their first ask, so the first `minCount` tasks contain the first `minCount` asks.
  return {
    asks: collectSortedAsks(
      reader.queries.selectSummaries(`${where} ORDER BY asked LIMIT ?3`, ...scope, minCount),
      filter,
    ),
    total: countAsks(reader, filter),
  };
}

/** Returns the tasks that occupy a slot, followed by the queued tasks in dispatch order. */
export function listQueueTasks(reader: IndexReader, scope: TaskQueryScope, limit: number): TaskQueryResult {
  return selectTasksWithTotal(reader, [IS_IN_QUEUE], scope, "slot DESC, turn, num", limit);
}

export function listActiveTasks(reader: IndexReader, scope: TaskQueryScope, limit: number): TaskQueryResult {
  return selectTasksWithTotal(
    reader,
    ["status = 'active' AND archived = 0"],
    scope,
    "slot DESC, urgency, num",
    limit,
  );
}

export function listUpcomingReviews(
  reader: IndexReader,
  scope: TaskQueryScope,
  limit: number,
): TaskQueryResult {
  // Exclude operations, which are reviewed with their parent, and waiting tasks, which are already listed under
  // "Needs you".
  const needsReviewSql = `parent IS NULL AND ${IS_WORK} AND agent IS NOT 'me' AND NOT (isMission AND ${buildSummaryFieldSql("isManual")})`;
  const order = `CASE WHEN slot THEN 1 + ${buildSummaryFieldSql("run.verifying")} END DESC, status = 'queued', due IS NULL, due, turn`;
  return selectTasksWithTotal(
    reader,
    [`status IN ('queued', 'active') AND archived = 0 AND ${needsReviewSql}`],
    scope,
    order,
    limit,
  );
}

export function countAsks(reader: IndexReader, scope: TaskQueryScope): number {
  if (!scope.project && !scope.agent) return reader.queries.getTotals().asks;
  const [where, ...parameters] = buildScopedClause(["asks > 0"], scope, "with_asks");
  return selectNumber(reader, `SELECT total(asks) FROM tasks ${where}`, ...parameters);
}

/**
 * Returns the tasks that moved to `waiting`, `review`, `done` or `cancelled` after `since`, newest first, with counts
 * by status.
 */
export function listTasksSettledSince(
  reader: IndexReader,
  since: string,
  scope: TaskQueryScope,
  limit: number,
): TaskQueryResult & { statuses: Record<string, number> } {
  const clause: SqlClause = [
    "moved > ? AND +status IN ('waiting', 'review', 'done', 'cancelled') AND NOT archived",
    since,
  ];
  const [where, ...parameters] = buildScopedClause(clause, scope);
  const counts = reader.database.selectRows<{ status: string; count: number }>(
    `SELECT status, count(*) AS count FROM tasks ${where} GROUP BY +status`,
    ...parameters,
  );
  return {
    ...selectTasksWithTotal(reader, clause, scope, "moved DESC, num DESC", limit),
    statuses: Object.fromEntries(counts.map(({ status, count }) => [status, count])),
  };
}
