import type { Task } from "../../core/task/task.ts";
import { PLANNER_RUN_PROVENANCE } from "../../core/task/task-traits.ts";
import {
  selectTasks,
  selectTasksWithTotal,
  type TaskQueryResult,
  type TaskQueryScope,
} from "./scoped-queries.ts";
import { IS_OPEN_ON_BOARD, IS_PLANNER_RUN, IS_STARTED } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

export function listOpenTasks(reader: IndexReader, scope: TaskQueryScope, limit: number): TaskQueryResult {
  return selectTasksWithTotal(reader, [IS_OPEN_ON_BOARD], scope, "urgency, num", limit);
}

export function listClosedTasks(reader: IndexReader, scope: TaskQueryScope, limit: number): Task[] {
  return selectTasks(reader, ["archived = 0 AND lane = 'done'"], scope, "urgency", limit, "by_lane");
}

export function listActiveMissions(reader: IndexReader, project: string): Task[] {
  return selectTasks(reader, [`${IS_STARTED} AND isMission`], { project }, "num", -1, "by_status");
}

export function listPlannerRunTasks(
  reader: IndexReader,
  scope: TaskQueryScope,
  limit: number,
  offset = 0,
): TaskQueryResult {
  const { items, total } = selectTasksWithTotal(
    reader,
    [`origin = ? AND ${IS_PLANNER_RUN}`, PLANNER_RUN_PROVENANCE.origin],
    scope,
    "num DESC",
    offset + limit,
    "by_origin",
  );
  return { items: items.slice(offset), total };
}

/** Returns the newest tasks whose origin starts with `kind` followed by a colon. */
export function listTasksByOriginKind(
  reader: IndexReader,
  kind: string,
  scope: TaskQueryScope,
  limit: number,
): Task[] {
  return selectTasks(
    reader,
    ["origin > ? AND origin < ?", `${kind}:`, `${kind};`],
    scope,
    "num DESC",
    limit,
    "by_origin",
  );
}
