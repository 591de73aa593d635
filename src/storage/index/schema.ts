/** The tables of the task index. */
import { crc32 } from "node:zlib";
import { DEFAULT_TASK_FIELDS } from "../../core/task/task-fields.ts";
import type { TimeFlag } from "../../core/task/time-thresholds.ts";
import type { DatabaseSchema } from "./database.ts";
import { buildTimeFlagSql } from "./sql-fragments.ts";

/** Increment whenever the values derived into the tables change. */
const INDEX_VERSION = 13;

function buildTimeFlagIndexSql(flag: TimeFlag): string {
  const { indexName, timeColumn, eligibilitySql } = buildTimeFlagSql(flag);
  return `CREATE INDEX ${indexName} ON tasks (${flag}, ${timeColumn}) WHERE ${eligibilitySql};`;
}

/**
 * Returns the trigger SQL that updates the board's counts in `task_counts`, so that the cost of a count is independent
 * of the number of tasks.
 */
function buildCountUpdateSql(row: "old" | "new", sign: number): string {
  return `
    INSERT INTO task_counts VALUES (
      ${row}.archived, ${row}.lane, ${row}.status, coalesce(${row}.project, ''),
      ${sign}, ${sign} * ${row}.asks, ${sign} * (${row}.asks > 0), ${sign} * ${row}.overdue, ${sign} * ${row}.stale
    ) ON CONFLICT DO UPDATE SET
      total = total + excluded.total, asks = asks + excluded.asks, attention = attention + excluded.attention,
      overdue = overdue + excluded.overdue, stale = stale + excluded.stale;`;
}

const SCHEMA_SQL = `
  CREATE TABLE files (path TEXT PRIMARY KEY, version TEXT NOT NULL, id TEXT) WITHOUT ROWID;
  CREATE INDEX files_by_id ON files (id);
  CREATE TABLE problems (source TEXT PRIMARY KEY, file TEXT, line INTEGER, message TEXT) WITHOUT ROWID;
  CREATE TABLE states (num INTEGER PRIMARY KEY, history TEXT, task TEXT NOT NULL);
  CREATE TABLE summaries (num INTEGER PRIMARY KEY, task TEXT NOT NULL);
  CREATE TABLE rows (num INTEGER PRIMARY KEY, isLive INTEGER, json TEXT);
  CREATE INDEX live_rows ON rows (num) WHERE isLive;
  CREATE INDEX with_history ON states (history) WHERE history IS NOT NULL;
  CREATE TABLE tasks (
    num INTEGER PRIMARY KEY, archived INTEGER, lane TEXT, status TEXT, project TEXT, agent TEXT, priority TEXT,
    source TEXT, base TEXT, parent TEXT, labels TEXT, needs TEXT, due TEXT, updated TEXT, moved TEXT,
    urgency TEXT, turn TEXT, asks INTEGER, run TEXT, slot INTEGER, remote INTEGER, asleep INTEGER, auto INTEGER, inPlace INTEGER, words TEXT,
    after TEXT, verified INTEGER, used INTEGER, limited TEXT, serverAsk INTEGER, mission TEXT, isMission INTEGER, schedule TEXT, repeats TEXT,
    comparison TEXT, origin TEXT, score REAL, unlearned INTEGER, failed INTEGER, mentions INTEGER, unmerged INTEGER, pull TEXT, advising INTEGER, ran TEXT, asked TEXT,
    overdue INTEGER DEFAULT 0, stale INTEGER DEFAULT 0
  );
  CREATE INDEX by_lane ON tasks (archived, lane, urgency, num, status, asks, project);
  ${buildTimeFlagIndexSql("overdue")}
  ${buildTimeFlagIndexSql("stale")}
  CREATE INDEX by_status ON tasks (status, archived, turn);
  CREATE INDEX by_agent ON tasks (agent, status, moved, score);
  CREATE INDEX by_moved ON tasks (moved);
  CREATE INDEX by_parent ON tasks (parent) WHERE parent IS NOT NULL;
  CREATE INDEX with_needs ON tasks (needs) WHERE needs != '[]';
  CREATE INDEX queued_with_needs ON tasks (num) WHERE status = 'queued' AND needs != '[]';
  CREATE INDEX queued_with_usage ON tasks (num) WHERE status = 'queued' AND used;
  CREATE INDEX with_limit ON tasks (limited) WHERE limited IS NOT NULL;
  CREATE INDEX with_server_ask ON tasks (num) WHERE serverAsk;
  CREATE INDEX with_asks ON tasks (asks) WHERE asks > 0;
  CREATE INDEX by_asked ON tasks (asked) WHERE asked IS NOT NULL;
  CREATE INDEX by_mission ON tasks (mission, isMission) WHERE mission IS NOT NULL;
  CREATE INDEX by_schedule ON tasks (schedule) WHERE schedule IS NOT NULL;
  CREATE INDEX by_repeats ON tasks (repeats) WHERE repeats IS NOT NULL;
  CREATE INDEX by_comparison ON tasks (comparison) WHERE comparison IS NOT NULL;
  CREATE INDEX by_origin ON tasks (origin) WHERE origin IS NOT NULL;
  CREATE INDEX by_score ON tasks (score) WHERE score IS NOT NULL;
  CREATE INDEX with_mentions ON tasks (mentions) WHERE mentions > 0;
  CREATE INDEX with_unmerged ON tasks (project) WHERE unmerged;
  CREATE INDEX with_pull ON tasks (pull) WHERE pull IS NOT NULL;
  CREATE INDEX with_advisors ON tasks (num) WHERE advising;
  CREATE INDEX with_unlearned ON tasks (num) WHERE unlearned;
  CREATE INDEX with_failures ON tasks (num) WHERE failed;
  CREATE INDEX by_ran ON tasks (ran) WHERE ran IS NOT NULL;
  CREATE INDEX asleep ON tasks (num) WHERE asleep;
  CREATE INDEX with_run ON tasks (run, slot, remote) WHERE run IS NOT NULL;

  CREATE TABLE task_counts (
    archived INTEGER, lane TEXT, status TEXT, project TEXT, total INTEGER, asks INTEGER, attention INTEGER, overdue INTEGER, stale INTEGER,
    PRIMARY KEY (archived, lane, status, project)
  ) WITHOUT ROWID;
  CREATE TRIGGER count_after_insert AFTER INSERT ON tasks BEGIN ${buildCountUpdateSql("new", 1)} END;
  CREATE TRIGGER count_after_delete AFTER DELETE ON tasks BEGIN ${buildCountUpdateSql("old", -1)} END;
  CREATE TRIGGER count_after_update AFTER UPDATE ON tasks BEGIN ${buildCountUpdateSql("old", -1)} ${buildCountUpdateSql("new", 1)} END;
`;

/**
 * The version is a checksum that includes `root`: rows contain absolute paths, so the index must be rebuilt if the home
 * is moved. The checksum also includes `DEFAULT_TASK_FIELDS`, because tasks are stored as JSON, which would lack a new
 * field.
 */
export function getTaskIndexSchema(root: string): DatabaseSchema {
  const defaultsJson = JSON.stringify(DEFAULT_TASK_FIELDS);
  return { version: crc32(`${INDEX_VERSION}${SCHEMA_SQL}${defaultsJson}${root}`) | 1, schema: SCHEMA_SQL };
}
