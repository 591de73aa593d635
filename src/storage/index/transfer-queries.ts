import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import type { IndexDatabase } from "./database.ts";
import { TASK_ID_SQL } from "./sql-fragments.ts";

export function findTaskIdByOrigin(database: IndexDatabase, origin: string): string | undefined {
  return database.selectColumn<string>(
    `SELECT ${TASK_ID_SQL} FROM tasks WHERE origin = ? LIMIT 1`,
    origin,
  )[0];
}

/** Returns up to `limit` tasks after `lastTask` in id order, including archived tasks. */
export function listTasksAfter(database: IndexDatabase, lastTask: Task | undefined, limit: number): Task[] {
  return database
    .selectColumn<string>(
      "SELECT task FROM states WHERE num > ? ORDER BY num LIMIT ?",
      lastTask ? parseTaskNumber(lastTask.id) : 0,
      limit,
    )
    .map((json) => JSON.parse(json) as Task);
}
