import type { SQLInputValue } from "node:sqlite";
import type { TaskRow } from "../../contract/views/task-row.ts";
import type { TaskLinks } from "../../core/task/dependencies.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import type { UsageLimit } from "../../core/task/task-schemas.ts";
import { getTimeThresholds, TIME_FLAG_RULES } from "../../core/task/time-thresholds.ts";
import type { BoardColumnId, TaskSortKey } from "../../core/task/vocabulary.ts";
import type { IndexDatabase } from "./database.ts";
import {
  buildOrderClause,
  buildWhereClause,
  canUseTaskCounts,
  IS_CLOSED_SQL,
  type SqlClause,
  type TaskIndexFilter,
} from "./filters.ts";
import { buildTimeFlagSql, TASK_ID_SQL } from "./sql-fragments.ts";
import { deserializeTaskSummary } from "./task-projections.ts";

interface PageOptions {
  limit: number;
  offset: number;
}

interface ColumnCounts {
  lane: BoardColumnId;
  total: number;
  attention: number;
  overdue: number;
  stale: number;
}

/** Returns a SQL join that selects the rows of `table` whose `num` is in a bound JSON array, in array order. */
const buildNumberJoin = (table: string) =>
  `json_each(?) AS requested CROSS JOIN ${table} ON num = requested.value`;

/** The parts of the store that the query modules read. */
export interface IndexReader {
  database: IndexDatabase;
  queries: TaskQueries;
}

/** Queries over multiple tasks. Returned tasks are summaries; see `toTaskSummary`. */
export class TaskQueries {
  private readonly database: IndexDatabase;

  constructor(database: IndexDatabase) {
    this.database = database;
  }

  countTasks(filter: TaskIndexFilter, now: Date): number {
    const [where, ...parameters] = this.buildFilterClause(filter, now);
    const from = canUseTaskCounts(filter) ? "total(total) FROM task_counts" : "count(*) FROM tasks";
    return this.selectNumber(`SELECT ${from} WHERE ${where}`, ...parameters);
  }

  listTasks(filter: TaskIndexFilter, sort: TaskSortKey, page: PageOptions, now: Date): Task[] {
    return this.selectSummaries(...this.buildPageClause(filter, sort, page, now));
  }

  /**
   * Returns a page of rows as comma-separated JSON. SQLite concatenates the rows, so that a long list allocates no
   * object per row.
   */
  serializeRows(
    filter: TaskIndexFilter,
    sort: TaskSortKey,
    page: PageOptions,
    now: Date,
    buildLiveRow: (task: Task) => TaskRow,
  ): Uint8Array {
    const numbersJson = this.selectTaskNumbers(...this.buildPageClause(filter, sort, page, now));
    const liveRowsSql =
      "SELECT num FROM rows INDEXED BY live_rows WHERE isLive AND +num IN (SELECT value FROM json_each(?))";
    let joinedJson: Uint8Array | null | undefined;
    this.database.runBatch(() => {
      for (const task of this.selectSummaries(`WHERE num IN (${liveRowsSql})`, numbersJson))
        this.database.executeStatement(
          "UPDATE rows SET json = ? WHERE num = ?",
          JSON.stringify(buildLiveRow(task)),
          parseTaskNumber(task.id),
        );
      [joinedJson] = this.database.selectColumn<Uint8Array | null>(
        `SELECT CAST(group_concat(rows.json) AS BLOB) FROM ${buildNumberJoin("rows")}`,
        numbersJson,
      );
    });
    return joinedJson ?? new Uint8Array();
  }

  /** Returns the number of tasks listed before `id`, or the total count if `id` is not in the list. */
  countTasksBefore(id: string, filter: TaskIndexFilter, sort: TaskSortKey, now: Date): number {
    const [where, ...parameters] = this.buildFilterClause(filter, now);
    const positionsSql = `SELECT num, row_number() OVER (ORDER BY ${buildOrderClause(filter, sort)}) - 1 AS position FROM tasks WHERE ${where}`;
    const sql = `SELECT coalesce(max(position) FILTER (WHERE num = ?), count(*)) FROM (${positionsSql})`;
    return this.selectNumber(sql, parseTaskNumber(id), ...parameters);
  }

  getColumnCounts(filter: TaskIndexFilter, now: Date): ColumnCounts[] {
    this.refreshTimeFlags(now);
    const [where, ...parameters] = buildWhereClause(filter, now);
    const [total, attention, table] = canUseTaskCounts(filter)
      ? ["total", "attention", "task_counts"]
      : ["1", "asks > 0", "tasks"];
    const sums = `sum(${total}) AS total, sum(${attention}) AS attention, sum(overdue) AS overdue, sum(stale) AS stale`;
    return this.database.selectRows(
      `SELECT lane, ${sums} FROM ${table} WHERE ${where} GROUP BY lane`,
      ...parameters,
    );
  }

  getFacets() {
    const countByValue = (value: string, from: string) =>
      this.database.selectRows<{ value: string; count: number }>(
        `SELECT ${value} AS value, count(*) AS count FROM ${from} WHERE ${value} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1`,
      );
    return {
      labels: countByValue("value", "tasks, json_each(labels)"),
      bases: countByValue("base", "tasks"),
      agents: countByValue("agent", "tasks"),
    };
  }

  /** Returns up to 20 open tasks that contain at least half of `words`, most matches first. */
  listSimilarTasks(words: string[], project: string | undefined): Task[] {
    const matchCountSql = words.map(() => "(instr(words, ?) > 0)").join(" + ");
    const where = `NOT ${IS_CLOSED_SQL} AND NOT archived AND (? IS NULL OR project = ?) AND (${matchCountSql}) * 2 >= ?`;
    const scope = project ?? null;
    const order = `(${matchCountSql}) DESC, length(words)`;
    return this.selectSummaries(
      `WHERE ${where} ORDER BY ${order} LIMIT 20`,
      scope,
      scope,
      ...words,
      words.length,
      ...words,
    );
  }

  findLinks(id: string): TaskLinks | null {
    return this.selectLinks("num = ?", parseTaskNumber(id))[0] ?? null;
  }

  listOpenChildIds(id: string): string[] {
    return this.database.selectColumn(
      `SELECT ${TASK_ID_SQL} FROM tasks WHERE parent = ? AND NOT ${IS_CLOSED_SQL} ORDER BY num`,
      id,
    );
  }

  listChildren(id: string): Task[] {
    return this.selectSummaries("WHERE parent = ? ORDER BY num", id);
  }

  listDependents(id: string): Task[] {
    return this.selectSummaries("INDEXED BY with_needs WHERE needs != '[]' AND instr(needs, ?)", `"${id}"`);
  }

  listWithAsks(): Task[] {
    return this.selectSummaries("INDEXED BY with_asks WHERE asks > 0");
  }

  /** Returns the tasks that have an ask about a budget, a dependency or a schedule. */
  listWithServerAsks(): Task[] {
    return this.selectSummaries("INDEXED BY with_server_ask WHERE serverAsk");
  }

  listWithAdvisors(): Task[] {
    return this.selectSummaries("INDEXED BY with_advisors WHERE advising");
  }

  /** Returns the active tasks that have no run and may be waiting for child tasks. */
  listActiveWithoutRun(): Task[] {
    return this.selectSummaries("INDEXED BY asleep WHERE asleep");
  }

  listLaunchedMissions(): Task[] {
    return this.selectSummaries("WHERE mission IS NOT NULL AND isMission").filter(
      (mission) => mission.launch,
    );
  }

  countRunningChildren(parent: string): number {
    return this.selectNumber("SELECT total(slot) FROM tasks WHERE parent = ?", parent);
  }

  listQueuedWithUsage(): Task[] {
    return this.selectSummaries("INDEXED BY queued_with_usage WHERE status = 'queued' AND used");
  }

  /** Returns the links of open tasks that have a dependency or a parent. */
  listOpenLinks(): TaskLinks[] {
    return this.selectLinks(`NOT ${IS_CLOSED_SQL} AND (needs != '[]' OR parent IS NOT NULL)`);
  }

  listUsageLimits(): UsageLimit[] {
    return this.database
      .selectColumn<string>("SELECT limited FROM tasks WHERE limited IS NOT NULL")
      .map((json) => JSON.parse(json) as UsageLimit);
  }

  countRunning(): number {
    return this.selectNumber("SELECT total(slot) FROM tasks WHERE run IS NOT NULL");
  }

  countRunningLocally(): number {
    return this.selectNumber("SELECT total(slot) FROM tasks WHERE run IS NOT NULL AND NOT remote");
  }

  listCurrentRuns(): { id: string; run: string; slot: number; remote: number }[] {
    return this.database.selectRows(
      `SELECT ${TASK_ID_SQL} AS id, run, slot, remote FROM tasks WHERE run IS NOT NULL`,
    );
  }

  findRunId(id: string): string | null {
    return (
      this.database.selectColumn<string | null>(
        "SELECT run FROM tasks WHERE num = ?",
        parseTaskNumber(id),
      )[0] ?? null
    );
  }

  /** Returns the in-progress tasks in `project` that work directly on their base branch. */
  listRunningInPlace(project: string): Task[] {
    return this.selectSummaries(
      "WHERE status IN ('queued', 'active', 'waiting') AND inPlace AND project = ?",
      project,
    );
  }

  countOpenTasks(field: "project" | "agent" | "environment", name: string): number {
    const from = "tasks JOIN summaries USING (num)";
    return this.selectNumber(
      `SELECT count(*) FROM ${from} WHERE NOT ${IS_CLOSED_SQL} AND task ->> ? = ?`,
      `$.${field}`,
      name,
    );
  }

  getTotals() {
    return {
      running: this.countRunning(),
      queued: this.selectNumber(
        "SELECT total(total) FROM task_counts WHERE status = 'queued' AND archived = 0",
      ),
      asks: this.selectNumber("SELECT total(asks) FROM task_counts"),
    };
  }

  private selectNumber(sql: string, ...parameters: SQLInputValue[]): number {
    return this.database.selectColumn<number>(sql, ...parameters)[0] ?? 0;
  }

  private selectLinks(where: string, ...parameters: SQLInputValue[]): TaskLinks[] {
    type Row = Omit<TaskLinks, "needs" | "isVerified" | "isMission"> & {
      needs: string;
      verified: number;
      isMission: number;
    };
    const sql = `SELECT ${TASK_ID_SQL} AS id, status, needs, after, parent, agent, verified, isMission FROM tasks WHERE ${where}`;
    return this.database.selectRows<Row>(sql, ...parameters).map(({ needs, verified, ...row }) => ({
      ...row,
      needs: JSON.parse(needs) as string[],
      isVerified: verified === 1,
      isMission: row.isMission === 1,
    }));
  }

  /**
   * Returns the task summaries selected by `clauses`. Sorts and limits on the narrow `tasks` table first, then loads
   * only the selected summaries.
   */
  selectSummaries(clauses: string, ...parameters: SQLInputValue[]): Task[] {
    const numbersJson = this.selectTaskNumbers(clauses, ...parameters);
    return numbersJson === "[]"
      ? []
      : this.database
          .selectColumn<string>(`SELECT task FROM ${buildNumberJoin("summaries")}`, numbersJson)
          .map(deserializeTaskSummary);
  }

  /** Returns the numbers of the tasks selected by `clauses`, as a JSON array. */
  private selectTaskNumbers(clauses: string, ...parameters: SQLInputValue[]): string {
    const sql = `SELECT json_group_array(num) FROM (SELECT num FROM tasks ${clauses})`;
    return this.database.selectColumn<string>(sql, ...parameters)[0] ?? "[]";
  }

  private buildPageClause(
    filter: TaskIndexFilter,
    sort: TaskSortKey,
    { limit, offset }: PageOptions,
    now: Date,
  ): SqlClause {
    const [where, ...parameters] = this.buildFilterClause(filter, now);
    return [
      `WHERE ${where} ORDER BY ${buildOrderClause(filter, sort)} LIMIT ? OFFSET ?`,
      ...parameters,
      limit,
      offset,
    ];
  }

  private buildFilterClause(filter: TaskIndexFilter, now: Date): SqlClause {
    if (filter.attention || filter.query) this.refreshTimeFlags(now);
    return buildWhereClause(filter, now);
  }

  /**
   * Updates the `overdue` and `stale` flags, which change over time without an event. Only rows whose flag changed
   * since the last call are written.
   */
  private refreshTimeFlags(now: Date): void {
    const thresholds = getTimeThresholds(now);
    for (const flag of ["overdue", "stale"] as const) {
      const { indexName, timeColumn, eligibilitySql } = buildTimeFlagSql(flag);
      const threshold = thresholds[TIME_FLAG_RULES[flag].threshold];
      const toggleSql = `UPDATE tasks INDEXED BY ${indexName} SET ${flag} = NOT ${flag} WHERE ${eligibilitySql}`;
      this.database.executeStatement(`${toggleSql} AND ${flag} = 0 AND ${timeColumn} < ?`, threshold);
      // Clear the flag if the clock was set back.
      this.database.executeStatement(`${toggleSql} AND ${flag} = 1 AND ${timeColumn} >= ?`, threshold);
    }
  }
}
