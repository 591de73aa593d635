import type { Task } from "../../core/task/task.ts";
import {
  selectTasks,
  selectTasksWithTotal,
  type TaskQueryResult,
  type TaskQueryScope,
} from "./scoped-queries.ts";
import { IS_STARTED, IS_WORK } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

/** Returns the started tasks that do not occupy a slot. */
export function listWaitingTasks(reader: IndexReader, scope: TaskQueryScope, limit: number): TaskQueryResult {
  return selectTasksWithTotal(
    reader,
    [`${IS_STARTED} AND NOT slot`],
    scope,
    "asks > 0 DESC, urgency, num",
    limit,
  );
}

export function listDeliveredTasks(reader: IndexReader, agent: string, limit: number): Task[] {
  const listLatest = (status: string) =>
    selectTasks(
      reader,
      [`agent = ? AND status = ? AND NOT archived AND ${IS_WORK}`, agent, status],
      {},
      "moved DESC",
      limit,
      "by_agent",
    );
  return [...listLatest("review"), ...listLatest("done")].sort((left, right) =>
    right.movedAt.localeCompare(left.movedAt),
  );
}

export function getAgentTaskStats(
  reader: IndexReader,
  agent: string,
): { done: number; scored: number; score: number | null } {
  const [row] = reader.database.selectRows<{ done: number; scored: number; score: number | null }>(
    `SELECT total(status = 'done') AS done, count(score) AS scored, avg(score) AS score FROM tasks
       WHERE agent = ? AND ${IS_WORK}`,
    agent,
  );
  return { done: 0, scored: 0, score: null, ...row };
}
