/** Task index queries for the Activity page and search. */
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import type { IndexReader } from "./task-queries.ts";

export class ActivityQueries {
  private readonly reader: IndexReader;

  constructor(reader: IndexReader) {
    this.reader = reader;
  }

  listByIds(ids: string[]): Task[] {
    return this.reader.queries.selectSummaries(
      "WHERE num IN (SELECT value FROM json_each(?))",
      JSON.stringify(ids.map(parseTaskNumber)),
    );
  }

  listOpenMissions(): Task[] {
    return this.reader.queries.selectSummaries(
      "INDEXED BY by_mission WHERE mission IS NOT NULL AND isMission AND NOT archived AND lane != 'done' ORDER BY urgency",
    );
  }

  listTopScored(since: string, limit: number): Task[] {
    const where = "score IS NOT NULL AND updated >= ? AND source != 'experiment'";
    return this.reader.queries.selectSummaries(
      `INDEXED BY by_score WHERE ${where} ORDER BY score DESC, num DESC LIMIT ?`,
      since,
      limit,
    );
  }

  listRunning(): Task[] {
    return this.reader.queries.selectSummaries("WHERE run IS NOT NULL AND slot");
  }

  /**
   * Returns the ids of planner runs that created a task, newest first. A task created by a planner has the origin
   * `planner:RUN:N`.
   */
  listPlannerRunIdsWithTasks(): string[] {
    const runNumberSql = "CAST(substr(origin, length('planner:T-') + 1) AS INTEGER)";
    return this.reader.database
      .selectColumn<number>(
        `SELECT DISTINCT ${runNumberSql} FROM tasks WHERE origin GLOB 'planner:T-*' ORDER BY 1 DESC`,
      )
      .map((run) => `T-${run}`);
  }

  listCreatedByPlannerRun(run: string): Task[] {
    // Prefix range scan: `;` is the character after `:`.
    return this.reader.queries.selectSummaries(
      "WHERE origin >= ? AND origin < ? ORDER BY num",
      `planner:${run}:`,
      `planner:${run};`,
    );
  }
}
