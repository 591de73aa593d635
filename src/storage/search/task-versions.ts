/**
 * Reads the task data that the search index needs. The data is passed as JSON text, so that the main thread does no
 * parsing.
 */

import type { IndexDatabase } from "../index/database.ts";
import { buildTaskIdSql } from "../index/sql-fragments.ts";

/** Changes whenever the task may have changed. A task without a history uses its file's version. */
const TASK_VERSION_SQL = `coalesce(history, (SELECT min(version) FROM files WHERE files.id = ${buildTaskIdSql("states.num")}), '')`;

/** Returns a JSON object that maps each task number to its version. */
export function getTaskVersionsJson(database: IndexDatabase): string {
  return (
    database.selectColumn<string>(`SELECT json_group_object(num, ${TASK_VERSION_SQL}) FROM states`)[0] ?? "{}"
  );
}

export interface SerializedTaskState {
  num: number;
  version: string;
  /** The task as JSON, or null if the task was deleted. */
  task: string | null;
}

export function listSerializedTaskStates(
  database: IndexDatabase,
  taskNumbers: number[],
): SerializedTaskState[] {
  return database.selectRows(
    `SELECT value AS num, ${TASK_VERSION_SQL} AS version, task FROM json_each(?) LEFT JOIN states ON states.num = value`,
    JSON.stringify(taskNumbers),
  );
}
