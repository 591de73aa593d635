import { parseScheduleName } from "../../core/learning/learning-selection.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import { TASK_ID_SQL } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

export function listUnlearnedTaskIds({ database }: IndexReader): string[] {
  return database.selectColumn(`SELECT ${TASK_ID_SQL} FROM tasks WHERE unlearned ORDER BY num`);
}

/** Returns the ids of the latest `limit` tasks in `series`, oldest first. */
export function listSeriesTaskIds({ database }: IndexReader, series: string, limit: number): string[] {
  const schedule = parseScheduleName(series);
  const rootTasksSql = `SELECT num FROM tasks WHERE ${schedule ? "schedule" : "num"} = ?1 ORDER BY num DESC LIMIT ?2`;
  const sql = `WITH firsts AS (${rootTasksSql}) SELECT ${TASK_ID_SQL} FROM (
    SELECT num FROM firsts UNION SELECT num FROM tasks WHERE repeats IN (SELECT ${TASK_ID_SQL} FROM firsts)
  ) ORDER BY num DESC LIMIT ?2`;
  return database.selectColumn<string>(sql, schedule ?? parseTaskNumber(series), limit).reverse();
}

/** Returns up to `limit` tasks that have recorded failures, newest first. */
export function listTasksWithFailures({ queries }: IndexReader, limit: number): Task[] {
  return queries.selectSummaries("INDEXED BY with_failures WHERE failed ORDER BY num DESC LIMIT ?", limit);
}

export function findTrialTaskByOrigin({ queries }: IndexReader, origin: string): Task | null {
  return (
    queries.selectSummaries(
      "WHERE origin = ? AND source = 'experiment' ORDER BY num DESC LIMIT 1",
      origin,
    )[0] ?? null
  );
}
