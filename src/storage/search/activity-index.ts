import type { SQLInputValue } from "node:sqlite";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { AgentStats, FeedItem, RunRow } from "../../contract/operations/activity.ts";
import { parseTaskNumber } from "../../core/task/task.ts";
import type { SecretMasker } from "../../core/text/masking.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { IndexDatabase } from "../index/database.ts";
import { TASK_ID_SQL } from "../index/sql-fragments.ts";

export interface ActivityItem extends Omit<FeedItem, "key" | "task" | "title" | "project"> {
  isDecision: boolean;
  isFlag: boolean;
}

/** One data point of a chart. A `wait` spans from `since` to `at`; `at` is null while the ask is open. */
export interface ActivityMetric {
  kind: "done" | "score" | "wait" | "output";
  agent: string | null;
  at: string | null;
  since?: string;
  value?: number;
}

/** The feed items, runs and chart data derived from one task's history. */
export interface TaskActivity {
  items: ActivityItem[];
  runs: Omit<RunRow, "task" | "title" | "project">[];
  measures: ActivityMetric[];
}

type ActivityFilter = Partial<ParsedOperationInput<"activity.feed">> & { limit: number; offset: number };

const TASK_COLUMNS_SQL = `${TASK_ID_SQL} AS task, (SELECT title FROM tasks WHERE tasks.num = shown.num) AS title`;

function buildWhereClause(filter: ActivityFilter): [string, ...SQLInputValue[]] {
  const clauses: [string, ...SQLInputValue[]][] = [];
  for (const field of ["category", "status", "severity", "agent", "project"] as const) {
    const values = filter[field] ?? [];
    if (values.length > 0) clauses.push([`${field} IN (${values.map(() => "?")})`, ...values]);
  }
  if (filter.since) clauses.push(["at > ?", filter.since]);
  if (filter.task) clauses.push(["num = ?", parseTaskNumber(filter.task)]);
  if (filter.decisions) clauses.push(["isDecision"]);
  if (filter.flags) clauses.push(["isFlag"]);
  const where = clauses.length > 0 ? `WHERE ${clauses.map(([sql]) => sql).join(" AND ")}` : "";
  return [where, ...clauses.flatMap(([, ...parameters]) => parameters)];
}

/** The time-based part of the search index: feed items, runs and metrics. */
export class ActivityIndex {
  private readonly database: IndexDatabase;

  constructor(database: IndexDatabase) {
    this.database = database;
  }

  put(
    num: number,
    project: string | null,
    { items, runs, measures }: TaskActivity,
    masker: SecretMasker,
  ): void {
    this.remove(num);
    for (const {
      at,
      category,
      status,
      severity,
      agent,
      isDecision,
      isFlag,
      summary,
      next,
      events,
    } of items) {
      const facets = [at, category, status, severity, agent, project, Number(isDecision), Number(isFlag)];
      this.insertRow("items", [
        num,
        events[0],
        ...facets,
        masker.maskText(summary),
        next,
        JSON.stringify(events),
      ]);
    }
    for (const { id, agent, purpose, startedAt, endedAt, outcome, usage } of runs)
      this.insertRow("runs", [
        num,
        id,
        agent,
        project,
        purpose,
        startedAt,
        endedAt,
        outcome,
        JSON.stringify(usage),
      ]);
    for (const { kind, agent, since, at, value } of measures)
      this.insertRow("measures", [num, kind, agent, since, at, value]);
  }

  remove(num: number): void {
    for (const table of ["items", "runs", "measures"])
      this.database.executeStatement(`DELETE FROM ${table} WHERE num = ?`, num);
  }

  listItems(filter: ActivityFilter): { items: FeedItem[]; total: number } {
    const columns = `${TASK_ID_SQL} || '#' || seq AS key, ${TASK_COLUMNS_SQL}, category, status, severity, agent, project, at, summary, next, events`;
    type Row = Omit<FeedItem, "events"> & { events: string };
    const { rows, total } = this.selectPage<Row>("items", columns, "at DESC, num DESC, seq DESC", filter);
    return { items: rows.map((row) => ({ ...row, events: JSON.parse(row.events) })), total };
  }

  listRuns(filter: ActivityFilter): { items: RunRow[]; total: number } {
    const columns = `id, ${TASK_COLUMNS_SQL}, agent, project, purpose, at AS startedAt, endedAt, outcome, usage`;
    const { rows, total } = this.selectPage<Omit<RunRow, "usage"> & { usage: string }>(
      "runs",
      columns,
      "at DESC",
      filter,
    );
    return { items: rows.map((row) => ({ ...row, usage: JSON.parse(row.usage) })), total };
  }

  /**
   * Returns the metrics of each period, counting open waits only up to `now`. The first period must be the earliest.
   */
  getPeriodMetrics(periods: [from: string, to: string][], now: string) {
    const rows = this.database.selectRows<{ start: number; end: number }>(
      `SELECT unixepoch(since, 'subsec') AS start, unixepoch(coalesce(at, ?), 'subsec') AS end FROM measures
       WHERE kind = 'wait' AND (at IS NULL OR at > ?)`,
      now,
      periods[0]?.[0] ?? now,
    );
    // Copy the rows: SQLite row objects are slow to access, and each wait is read once per period.
    const waits = rows.map(({ start, end }) => ({ start, end }));
    return periods.map(([from, to]) => {
      const aggregateInPeriod = (expression: string, kind: ActivityMetric["kind"]) => {
        const sql = `SELECT ${expression} FROM measures WHERE kind = '${kind}' AND at >= ? AND at < ?`;
        return this.database.selectColumn<number | null>(sql, from, to)[0] ?? null;
      };
      const [periodStart, periodEnd] = [Date.parse(from) / SECOND_MS, Date.parse(to) / SECOND_MS];
      let seconds = 0;
      for (const { start, end } of waits)
        seconds += Math.max(0, Math.min(end, periodEnd) - Math.max(start, periodStart));
      const waitedMinutes = Number((seconds / 60).toFixed(2));
      return {
        done: aggregateInPeriod("count(*)", "done") ?? 0,
        score: aggregateInPeriod("avg(value)", "score"),
        waitedMinutes,
      };
    });
  }

  /** Returns statistics for each agent that had a run, completed task or score at or after `since`. */
  listAgentStats(since: string): Omit<AgentStats, "spend" | "running">[] {
    const selectByAgent = <Row>(sql: string) =>
      new Map(
        this.database
          .selectRows<Row & { agent: string }>(sql, since)
          .map(({ agent, ...row }) => [agent, row]),
      );
    const buildMetricSql = (expression: string, kind: ActivityMetric["kind"]) =>
      `SELECT agent, ${expression} FROM measures AS shown WHERE kind = '${kind}' AND at >= ? AND agent IS NOT NULL GROUP BY agent`;
    const runs = selectByAgent<{ runs: number; failed: number }>(
      "SELECT agent, count(*) AS runs, total(outcome IN ('failed', 'lost')) AS failed FROM runs WHERE at >= ? GROUP BY agent",
    );
    const done = selectByAgent<{ done: number }>(buildMetricSql("count(*) AS done", "done"));
    const scores = selectByAgent<{ score: number }>(buildMetricSql("avg(value) AS score", "score"));
    const outputs = selectByAgent<NonNullable<AgentStats["lastOutput"]>>(
      buildMetricSql(`max(at) AS at, ${TASK_COLUMNS_SQL}`, "output"),
    );
    return [...new Set([...runs.keys(), ...done.keys(), ...scores.keys()])].map((agent) => ({
      agent,
      ...(runs.get(agent) ?? { runs: 0, failed: 0 }),
      done: done.get(agent)?.done ?? 0,
      score: scores.get(agent)?.score ?? null,
      lastOutput: outputs.get(agent) ?? null,
    }));
  }

  private selectPage<Row>(table: string, columns: string, order: string, filter: ActivityFilter) {
    const [where, ...parameters] = buildWhereClause(filter);
    const sql = `SELECT ${columns} FROM ${table} AS shown ${where} ORDER BY ${order} LIMIT ? OFFSET ?`;
    return {
      rows: this.database.selectRows<Row>(sql, ...parameters, filter.limit, filter.offset),
      total:
        this.database.selectColumn<number>(`SELECT count(*) FROM ${table} ${where}`, ...parameters)[0] ?? 0,
    };
  }

  private insertRow(table: string, values: (SQLInputValue | undefined)[]): void {
    const sql = `REPLACE INTO ${table} VALUES (${values.map(() => "?")})`;
    this.database.executeStatement(sql, ...values.map((value) => value ?? null));
  }
}
