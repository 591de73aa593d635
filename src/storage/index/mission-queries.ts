import type { SQLInputValue } from "node:sqlite";
import type { MissionName } from "../../contract/views/missions.ts";
import { getMissionStage, listStageStatuses, type MissionStage } from "../../core/missions/stages.ts";
import type { Task } from "../../core/task/task.ts";
import { TASK_STATUSES, type TaskStatus } from "../../core/task/vocabulary.ts";
import type { IndexDatabase } from "./database.ts";
import { TASK_ID_SQL } from "./sql-fragments.ts";
import type { TaskQueries } from "./task-queries.ts";

const MISSIONS_CLAUSE = "INDEXED BY by_mission WHERE mission IS NOT NULL AND isMission AND archived = ?";
const OPERATIONS_CLAUSE = "INDEXED BY by_mission WHERE mission = ? AND isMission = 0 AND archived = ?";

interface MissionFilter {
  archived: boolean;
  stage?: MissionStage;
  project?: string[];
}

/** Binds a JSON array of project names to both parameters. An empty array matches every project. */
const IS_IN_PROJECTS = "(? = '[]' OR project IN (SELECT value FROM json_each(?)))";

function buildMissionClause({ archived, stage, project = [] }: MissionFilter): [string, ...SQLInputValue[]] {
  const projects = JSON.stringify(project);
  return [
    `${MISSIONS_CLAUSE} AND ${IS_IN_PROJECTS} AND status IN (SELECT value FROM json_each(?))`,
    Number(archived),
    projects,
    projects,
    JSON.stringify(stage ? listStageStatuses(stage) : TASK_STATUSES),
  ];
}

/** Mission queries. Returned tasks are summaries; see `toTaskSummary`. */
export class MissionQueries {
  private readonly queries: TaskQueries;
  private readonly database: IndexDatabase;

  constructor(queries: TaskQueries, database: IndexDatabase) {
    this.queries = queries;
    this.database = database;
  }

  /** Returns the ids of unarchived missions, oldest first. */
  listIds(): string[] {
    return this.database.selectColumn(`SELECT ${TASK_ID_SQL} FROM tasks ${MISSIONS_CLAUSE} ORDER BY num`, 0);
  }

  countMissions(filter: MissionFilter): number {
    const [clauses, ...parameters] = buildMissionClause(filter);
    return this.database.selectColumn<number>(`SELECT count(*) FROM tasks ${clauses}`, ...parameters)[0] ?? 0;
  }

  listMissions(filter: MissionFilter, { limit, offset } = { limit: -1, offset: 0 }): Task[] {
    const [clauses, ...parameters] = buildMissionClause(filter);
    return this.queries.selectSummaries(
      `${clauses} ORDER BY urgency, num LIMIT ? OFFSET ?`,
      ...parameters,
      limit,
      offset,
    );
  }

  /** Returns mission names in alphabetical order, without loading any task. */
  listNames(filter: MissionFilter): MissionName[] {
    const [clauses, ...parameters] = buildMissionClause(filter);
    const sql = `SELECT ${TASK_ID_SQL} AS id, mission AS name, status FROM tasks ${clauses} ORDER BY mission`;
    return this.database
      .selectRows<{ id: string; name: string; status: TaskStatus }>(sql, ...parameters)
      .map(({ id, name, status }) => ({
        id,
        name,
        stage: getMissionStage(status),
        archived: filter.archived,
      }));
  }

  /** Returns the operation count and latest update time for each status that occurs in the mission `name`. */
  countOperationsByStatus(
    name: string,
    archived: boolean,
  ): { status: TaskStatus; count: number; updatedAt: string }[] {
    return this.database.selectRows(
      `SELECT status, count(*) AS count, max(updated) AS updatedAt FROM tasks ${OPERATIONS_CLAUSE} GROUP BY +status`,
      name,
      Number(archived),
    );
  }

  /**
   * Returns the mission called `name`, or null. An unarchived mission takes precedence over an archived mission with
   * the same name.
   */
  findByName(name: string): Task | null {
    return (
      this.queries.selectSummaries(
        "WHERE mission = ? AND isMission = 1 ORDER BY archived LIMIT 1",
        name,
      )[0] ?? null
    );
  }

  /** Returns all tasks in the mission's `operations/` directory, at any nesting depth. */
  listOperations(name: string, archived: boolean): Task[] {
    return this.queries.selectSummaries(`${OPERATIONS_CLAUSE} ORDER BY num`, name, Number(archived));
  }
}
