/** SQL expressions that the schema and several query modules share. */

import { PLANNER_RUN_PROVENANCE } from "../../core/task/task-traits.ts";
import { TIME_FLAG_RULES, type TimeFlag } from "../../core/task/time-thresholds.ts";

const TIME_COLUMN_BY_FIELD = { due: "due", updatedAt: "updated" };

/** Returns the SQL expression for the id of the task whose number is in `numberColumn`. */
export function buildTaskIdSql(numberColumn: string): string {
  return `'T-' || ${numberColumn}`;
}

export const TASK_ID_SQL = buildTaskIdSql("num");

export function formatSqlStringList(values: string[]): string {
  return values.map((value) => `'${value}'`).join();
}

/**
 * Translates the rule of `flag` to SQL. A row has the flag if it matches `eligibilitySql`, which is the condition of the
 * partial index `indexName`, and its `timeColumn` is before the rule's threshold.
 */
export function buildTimeFlagSql(flag: TimeFlag) {
  const { statuses, field } = TIME_FLAG_RULES[flag];
  const statusSql = `status IN (${formatSqlStringList(statuses)})`;
  return {
    indexName: `by_${flag}`,
    timeColumn: TIME_COLUMN_BY_FIELD[field],
    eligibilitySql: field === "due" ? `${statusSql} AND due IS NOT NULL` : statusSql,
  };
}

export const IS_STARTED = "status IN ('queued', 'active', 'waiting', 'review') AND archived = 0";
export const IS_OPEN = "status NOT IN ('done', 'cancelled')";
export const IS_OPEN_ON_BOARD = `archived = 0 AND lane IN ('backlog', 'working', 'needs-you', 'review') AND ${IS_OPEN}`;
export const IS_IN_QUEUE =
  "archived = 0 AND lane IN ('working', 'needs-you') AND (status = 'queued' OR slot)";

export const IS_PLANNER_RUN = `origin IS '${PLANNER_RUN_PROVENANCE.origin}' AND source = '${PLANNER_RUN_PROVENANCE.source}'`;
/** SQL equivalent of the `isWork` flag in `core`: excludes planner runs and experiment trials. */
export const IS_WORK = `NOT (${IS_PLANNER_RUN}) AND source != 'experiment'`;

/** Returns a SQL expression that reads `path` from the task summary JSON, for fields that have no column. */
export function buildSummaryFieldSql(path: string): string {
  return `(SELECT task ->> '$.${path}' FROM summaries WHERE summaries.num = tasks.num)`;
}
