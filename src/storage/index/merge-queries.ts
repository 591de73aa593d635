import type { Task } from "../../core/task/task.ts";
import { TASK_ID_SQL } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

/** A project's branch that tasks use as their base. */
export interface ProjectBaseBranch {
  project: string;
  base: string;
}

const IS_OPEN = "status IN ('backlog', 'queued', 'active', 'waiting', 'review')";

/**
 * Returns the base branches in use. Mission and team branches are excluded, because only the server merges into them.
 */
export function listProjectBaseBranches({ database }: IndexReader): ProjectBaseBranch[] {
  return database.selectRows(
    "SELECT DISTINCT project, base FROM tasks WHERE project NOT NULL AND base NOT NULL AND NOT inPlace AND (parent IS NULL OR base NOT LIKE 'mc/%')",
  );
}

export function listOpenUnmergedTaskIds({ database }: IndexReader): string[] {
  return database.selectColumn(
    `SELECT ${TASK_ID_SQL} FROM tasks INDEXED BY by_status WHERE ${IS_OPEN} AND NOT archived AND unmerged ORDER BY num`,
  );
}

/** Returns the latest `limit` unmerged tasks on `base`, followed by the latest `limit` merged tasks. */
export function listLatestTasksOnBase(
  { queries }: IndexReader,
  { project, base }: ProjectBaseBranch,
  limit: number,
): Task[] {
  const listLatest = (where: string) =>
    queries.selectSummaries(
      `WHERE ${where} AND project = ? AND base = ? ORDER BY moved DESC LIMIT ?`,
      project,
      base,
      limit,
    );
  return [
    ...listLatest("unmerged"),
    ...listLatest("NOT unmerged AND NOT inPlace AND status IN ('review', 'done')"),
  ];
}

export function listComparisonCandidateIds({ database }: IndexReader, comparison: string): string[] {
  return database.selectColumn(
    `SELECT ${TASK_ID_SQL} FROM tasks WHERE comparison = ? ORDER BY num`,
    comparison,
  );
}
