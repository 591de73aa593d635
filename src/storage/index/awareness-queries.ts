import type { Task } from "../../core/task/task.ts";
import type { TimeFlag } from "../../core/task/time-thresholds.ts";
import {
  selectTasks,
  selectTasksWithTotal,
  type TaskQueryResult,
  type TaskQueryScope,
} from "./scoped-queries.ts";
import { buildTimeFlagSql, IS_OPEN, IS_WORK } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

const IS_IN_PROGRESS = "status IN ('queued', 'active', 'waiting') AND archived = 0";

export function listOverdueTasks(
  reader: IndexReader,
  today: string,
  scope: TaskQueryScope,
  limit: number,
): TaskQueryResult {
  return listTasksWithTimeFlag(reader, "overdue", today, scope, limit);
}

export function listStaleTasks(
  reader: IndexReader,
  staleBefore: string,
  scope: TaskQueryScope,
  limit: number,
): TaskQueryResult {
  return listTasksWithTimeFlag(reader, "stale", staleBefore, scope, limit);
}

export function listInProgressTasksWithUsage(reader: IndexReader, scope: TaskQueryScope): Task[] {
  return selectTasks(reader, [`${IS_IN_PROGRESS} AND used`], scope, "num", -1, "by_status");
}

export function listOpenTasksWithChanges(reader: IndexReader, scope: TaskQueryScope): Task[] {
  return selectTasks(reader, [`unmerged AND ${IS_OPEN} AND NOT archived`], scope, "num", -1, "with_unmerged");
}

/** Excludes operations, whose commits go to the parent's branch and are merged with that branch. */
export function listAcceptedUnmergedTasks(
  reader: IndexReader,
  scope: TaskQueryScope,
  limit: number,
): TaskQueryResult {
  const clause = `unmerged AND status = 'done' AND NOT archived AND parent IS NULL AND ${IS_WORK}`;
  return selectTasksWithTotal(reader, [clause], scope, "moved DESC", limit, "with_unmerged");
}

/** Compares times directly, because the indexed flags are refreshed only when the board is queried. */
function listTasksWithTimeFlag(
  reader: IndexReader,
  flag: TimeFlag,
  threshold: string,
  scope: TaskQueryScope,
  limit: number,
): TaskQueryResult {
  const { indexName, timeColumn, eligibilitySql } = buildTimeFlagSql(flag);
  return selectTasksWithTotal(
    reader,
    [`${eligibilitySql} AND ${flag} IN (0, 1) AND ${timeColumn} < ? AND NOT archived`, threshold],
    scope,
    `${timeColumn}, num`,
    limit,
    indexName,
  );
}
