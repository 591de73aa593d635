import type { IndexReader } from "./task-queries.ts";

/**
 * Returns the tasks that have had a run and are in progress or were updated at or after `since`. Running tasks come
 * first.
 */
export function listRecentlyRunTasks(
  { database, queries }: IndexReader,
  since: string,
  projects: string[],
  limit: number,
) {
  const projectCondition = projects.length > 0 ? ` AND project IN (${projects.map(() => "?")})` : "";
  const where = `INDEXED BY by_ran WHERE ran >= ?${projectCondition}`;
  const [counts] = database.selectRows<{ total: number; working: number }>(
    `SELECT count(*) AS total, total(slot) AS working FROM tasks ${where}`,
    since,
    ...projects,
  );
  const tasks = queries.selectSummaries(
    `${where} ORDER BY slot DESC, ran DESC, num LIMIT ?`,
    since,
    ...projects,
    limit,
  );
  return { tasks, total: counts?.total ?? 0, working: counts?.working ?? 0 };
}
