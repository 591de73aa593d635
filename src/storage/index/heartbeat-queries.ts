import type { Task } from "../../core/task/task.ts";
import { selectTasks } from "./scoped-queries.ts";
import { buildSummaryFieldSql, IS_IN_QUEUE } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

/** Returns the task of `agent` that occupies a slot or is next in the queue, if any. */
export function findForegroundTask(reader: IndexReader, agent: string): Task | undefined {
  return selectTasks(
    reader,
    [`${IS_IN_QUEUE} AND (slot OR needs = '[]')`],
    { agent },
    "slot DESC, turn",
    1,
  )[0];
}

/** Returns the backlog tasks that may start automatically and are assigned to `agent` or to one of `teams`. */
export function listAssignedBacklogTasks(
  reader: IndexReader,
  agent: string,
  teams: string[],
  limit: number,
): Task[] {
  const isTeamTaskSql = `${buildSummaryFieldSql("team")} IN (SELECT value FROM json_each(?))`;
  return reader.queries.selectSummaries(
    `WHERE status = 'backlog' AND archived = 0 AND auto AND (agent = ? OR (? AND used AND ${isTeamTaskSql})) ORDER BY turn, num LIMIT ?`,
    agent,
    teams.length,
    JSON.stringify(teams),
    limit,
  );
}

export function findLatestTaskByOrigin(reader: IndexReader, origin: string): Task | undefined {
  return selectTasks(reader, ["origin = ?", origin], {}, "num DESC", 1, "by_origin")[0];
}
