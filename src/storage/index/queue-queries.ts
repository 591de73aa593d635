/**
 * Queries that the dispatcher runs on each tick. Blocked tasks are filtered out in SQL, because a queue may contain
 * thousands of tasks.
 */
import { buildTaskIdSql, TASK_ID_SQL } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

const DEPENDENCY_JOIN = `json_each(tasks.needs) AS link
  LEFT JOIN tasks AS needed ON needed.num = CAST(substr(link.value, 3) AS INTEGER)`;
/** SQL equivalent of the `satisfied` link state in `core`. */
const IS_SATISFIED = "needed.status = 'done' OR (tasks.after = 'verified' AND needed.verified)";
const IS_UNBLOCKED = `(needs = '[]' OR NOT EXISTS (SELECT 1 FROM ${DEPENDENCY_JOIN} WHERE (${IS_SATISFIED}) IS NOT TRUE))`;

function listUnblockedIds({ database }: IndexReader, where: string, limit: number, offset: number): string[] {
  return database.selectColumn(
    `SELECT ${TASK_ID_SQL} FROM tasks WHERE ${where} AND archived = 0 AND ${IS_UNBLOCKED}
     ORDER BY turn, num LIMIT ? OFFSET ?`,
    limit,
    offset,
  );
}

/** Returns the ids of queued tasks whose dependencies are satisfied, in dispatch order. */
export function listUnblockedQueuedIds(reader: IndexReader, limit: number, offset = 0): string[] {
  return listUnblockedIds(reader, "status = 'queued'", limit, offset);
}

export function listUnblockedBacklogIds(reader: IndexReader, limit: number, offset = 0): string[] {
  return listUnblockedIds(reader, "status = 'backlog' AND auto", limit, offset);
}

/** Returns, for each affected queued task, the first dependency that was cancelled or deleted. */
export function listBrokenDependencies({ database }: IndexReader): { id: string; link: string }[] {
  return database.selectRows(
    `SELECT ${buildTaskIdSql("tasks.num")} AS id, link.value AS link, min(link.key)
     FROM tasks INDEXED BY queued_with_needs, ${DEPENDENCY_JOIN}
     WHERE tasks.status = 'queued' AND tasks.needs != '[]' AND coalesce(needed.status, 'cancelled') = 'cancelled'
     GROUP BY tasks.num`,
  );
}
