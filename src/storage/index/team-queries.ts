import { selectNumber } from "./scoped-queries.ts";
import { buildSummaryFieldSql, IS_OPEN_ON_BOARD } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

/**
 * Counts the open tasks of `team`. Every lead task has `used` set, so that filter avoids reading the summaries of
 * other tasks.
 */
export function countOpenTeamTasks(reader: IndexReader, team: string): number {
  return selectNumber(
    reader,
    `SELECT count(*) FROM tasks WHERE ${IS_OPEN_ON_BOARD} AND used AND ${buildSummaryFieldSql("team")} = ?`,
    team,
  );
}
