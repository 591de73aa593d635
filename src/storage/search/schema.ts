import { SEARCH_HIT_KINDS } from "../../core/history/activity.ts";
import type { Home } from "../files/home.ts";
import type { DatabaseSchema } from "../index/database.ts";

/** Each kind has its own FTS table, so that a large number of messages does not slow down the ranking of tasks. */
const FTS_TABLE_STATEMENTS = SEARCH_HIT_KINDS.map(
  (kind) =>
    `CREATE VIRTUAL TABLE ${kind}_words USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'ascii');`,
);

/** The schema of `.cache/search.db`. Increment `version` whenever the tables or the values derived into them change. */
export const SEARCH_INDEX_SCHEMA: DatabaseSchema = {
  version: 6,
  schema: `
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
    INSERT INTO facts VALUES ('epoch', hex(randomblob(8)));
    CREATE TABLE tasks (num INTEGER PRIMARY KEY, version TEXT, title TEXT, project TEXT, mission TEXT);
    CREATE INDEX missions ON tasks (mission) WHERE mission IS NOT NULL;
    CREATE TABLE sources (source TEXT PRIMARY KEY, version TEXT, num INTEGER) WITHOUT ROWID;
    CREATE INDEX sources_by_task ON sources (num);
    CREATE TABLE deliveries (num INTEGER PRIMARY KEY, delivery TEXT);

    CREATE TABLE texts (
      id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT, digest TEXT, kind TEXT, num INTEGER, project TEXT,
      within TEXT, path TEXT, at TEXT, title TEXT, entry TEXT, body TEXT
    );
    CREATE INDEX texts_by_source ON texts (source, digest, kind);
    CREATE INDEX notes ON texts (within, path) WHERE kind = 'note';
    ${FTS_TABLE_STATEMENTS.join("\n")}

    CREATE TABLE items (
      num INTEGER, seq INTEGER, at TEXT, category TEXT, status TEXT, severity TEXT, agent TEXT, project TEXT,
      isDecision INTEGER, isFlag INTEGER, summary TEXT, next TEXT, events TEXT, UNIQUE (num, seq)
    );
    CREATE INDEX items_by_time ON items (at, num, seq, category, status, severity, agent, project, isDecision, isFlag);
    CREATE TABLE runs (
      num INTEGER, id TEXT, agent TEXT, project TEXT, purpose TEXT, at TEXT, endedAt TEXT, outcome TEXT, usage TEXT
    );
    CREATE INDEX runs_by_task ON runs (num);
    CREATE INDEX runs_by_time ON runs (at, agent, project, outcome);
    CREATE TABLE measures (num INTEGER, kind TEXT, agent TEXT, since TEXT, at TEXT, value REAL);
    CREATE INDEX measures_by_task ON measures (num);
    CREATE INDEX measures_by_time ON measures (kind, at);
  `,
};

export function getSearchIndexPath(home: Home): string {
  return home.resolvePath(".cache", "search.db");
}
