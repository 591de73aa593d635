import type { SQLInputValue } from "node:sqlite";
import type { SearchHit } from "../../contract/operations/search.ts";
import { SEARCH_HIT_KINDS, type SearchHitKind } from "../../core/history/activity.ts";
import { getNoteTitle, stripMarkup } from "../../core/text/note-links.ts";
import {
  buildFtsQuery,
  buildHighlightPattern,
  createSnippet,
  type SearchPhrase,
} from "../../core/text/search-text.ts";
import type { IndexDatabase } from "../index/database.ts";
import { getScopeToken } from "./document-index.ts";

export interface SearchQuery {
  phrases: SearchPhrase[];
  joint: "AND" | "OR";
  kinds?: readonly SearchHitKind[];
  project?: string;
  set?: string;
  /** The task number if the query is a task id. That task is ranked first. */
  named?: number;
  limit: number;
  offset: number;
}

/**
 * The standard constant of reciprocal rank fusion, which prevents the top result of one list from dominating the other
 * lists.
 */
const RANK_OFFSET = 60;
/** Ranking time grows with the number of matches, so only the latest matches of a very common term are ranked. */
const MAX_RANKED_MATCH_COUNT = 200;
const WEIGHT_BY_KIND: Record<SearchHitKind, number> = {
  task: 1,
  note: 0.98,
  learning: 0.98,
  document: 0.98,
  message: 0.95,
  file: 0.95,
  event: 0.92,
};

const OWNER_TASK_SQL = `CASE kind WHEN 'document' THEN (SELECT num FROM tasks WHERE mission = within) ELSE texts.num END`;
const PROJECT_SQL =
  "CASE kind WHEN 'document' THEN (SELECT project FROM tasks WHERE mission = within) ELSE texts.project END";

interface HitRow {
  id: number;
  kind: SearchHitKind;
  owner: number | null;
  project: string | null;
  taskTitle: string | null;
  within: string | null;
  path: string | null;
  at: string;
  title: string;
  body: string;
}

/** Returns ids sorted by the weighted sum of their reciprocal ranks in `lists`. */
function fuseRankings(lists: { ids: number[]; weight: number }[]): number[] {
  const scores = new Map<number, number>();
  for (const { ids, weight } of lists) {
    let rank = RANK_OFFSET;
    for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + weight / ++rank);
  }
  return [...scores].sort((left, right) => right[1] - left[1]).map(([id]) => id);
}

/**
 * Builds the FROM and WHERE clauses for `kind`. Notes have no project, so a search within a project includes only the
 * notes of `set`.
 */
function buildMatchClause(
  kind: SearchHitKind,
  match: string,
  { project, set }: SearchQuery,
): [string, ...SQLInputValue[]] {
  const ftsTable = `${kind}_words`;
  const scope = kind === "note" ? (set ?? (project === undefined ? undefined : "")) : project;
  if (scope === undefined) return [`FROM ${ftsTable} WHERE ${ftsTable} MATCH ?`, match];
  if (kind !== "document")
    return [`FROM ${ftsTable} WHERE ${ftsTable} MATCH ?`, `(${match}) AND "${getScopeToken(scope)}"`];
  const joinClause = `FROM ${ftsTable} CROSS JOIN texts ON id = ${ftsTable}.rowid WHERE ${ftsTable} MATCH ?`;
  return [`${joinClause} AND ${PROJECT_SQL} = ?`, match, scope];
}

function toSearchHit(row: HitRow, pattern: RegExp | null): Omit<SearchHit, "state"> {
  const { id, kind, owner, project, taskTitle, within, path, at } = row;
  const task = taskTitle === null ? null : `T-${owner}`;
  // A learning's name is only a file name, so use the title of its source task instead.
  const name = kind === "note" ? path && getNoteTitle(path) : kind === "learning" ? taskTitle : path;
  const title = name ?? taskTitle ?? path ?? "";
  const bodySnippet = createSnippet(
    kind === "note" || kind === "document" ? stripMarkup(row.body) : row.body,
    pattern,
  );
  const titleSnippet = bodySnippet.marks.length === 0 ? createSnippet(row.title, pattern) : null;
  const snippet = titleSnippet?.marks.length ? titleSnippet : bodySnippet;
  return { key: String(id), kind, task, project, title, ...snippet, within, path, at };
}

/**
 * Executes search queries. Each kind is ranked by term relevance, title match and exact phrase, and the rankings are
 * then fused.
 */
export class FullTextSearch {
  private readonly database: IndexDatabase;

  constructor(database: IndexDatabase) {
    this.database = database;
  }

  find(query: SearchQuery) {
    const { phrases, joint, limit, offset } = query;
    const match = buildFtsQuery(phrases, joint);
    const countKind = (kind: SearchHitKind) => (match ? this.countMatches(kind, match, query) : 0);
    const counts = Object.fromEntries(SEARCH_HIT_KINDS.map((kind) => [kind, countKind(kind)])) as Record<
      SearchHitKind,
      number
    >;
    const kinds = SEARCH_HIT_KINDS.filter(
      (kind) => counts[kind] > 0 && (query.kinds?.includes(kind) ?? true),
    );
    const rankedIds = fuseRankings(kinds.flatMap((kind) => this.buildRankings(kind, match, query)));
    const ids = new Set([
      ...(kinds.includes("task") ? this.findReferencedTaskTexts(query) : []),
      ...rankedIds,
    ]);
    for (const kind of kinds) {
      if (ids.size >= offset + limit) break;
      for (const id of this.listLatestMatches(kind, match, query, offset + limit)) ids.add(id);
    }
    const pattern = buildHighlightPattern(phrases);
    const items = this.selectRows([...ids].slice(offset, offset + limit)).map((row) =>
      toSearchHit(row, pattern),
    );
    const total = kinds.reduce((sum, kind) => sum + counts[kind], 0);
    return { items, total: Math.max(total, ids.size), counts };
  }

  private countMatches(kind: SearchHitKind, match: string, query: SearchQuery): number {
    const [from, ...parameters] = buildMatchClause(kind, match, query);
    return this.database.selectColumn<number>(`SELECT count(*) ${from}`, ...parameters)[0] ?? 0;
  }

  private buildRankings(kind: SearchHitKind, match: string, query: SearchQuery) {
    const [from, ...parameters] = buildMatchClause(kind, match, query);
    const ftsTable = `${kind}_words`;
    // With OR, the latest matches are unlikely to include the best matches, so rank more candidates.
    const candidateLimit = query.joint === "OR" ? MAX_RANKED_MATCH_COUNT * 100 : MAX_RANKED_MATCH_COUNT;
    const scoredSql = `SELECT ${ftsTable}.rowid AS id, bm25(${ftsTable}, 6, 1) AS score ${from} ORDER BY 1 DESC LIMIT ?`;
    const sql = `SELECT id FROM (${scoredSql}) ORDER BY score, id DESC LIMIT ${MAX_RANKED_MATCH_COUNT}`;
    const idsByRelevance = this.database.selectColumn<number>(sql, ...parameters, candidateLimit);

    const rankNarrowerMatch = (narrowerMatch: string) => {
      const remainingIds = new Set(
        this.listLatestMatches(kind, narrowerMatch, query, MAX_RANKED_MATCH_COUNT),
      );
      return idsByRelevance.filter((id) => remainingIds.delete(id)).concat([...remainingIds]);
    };
    const exactPhrase = { words: query.phrases.flatMap((phrase) => phrase.words), isPrefix: false };
    const lists = [idsByRelevance, rankNarrowerMatch(buildFtsQuery([exactPhrase], "AND"))];
    if (kind !== "message" && kind !== "event") lists.push(rankNarrowerMatch(`title : (${match})`));
    return lists.map((ids) => ({ ids, weight: WEIGHT_BY_KIND[kind] }));
  }

  private listLatestMatches(kind: SearchHitKind, match: string, query: SearchQuery, limit: number): number[] {
    const [from, ...parameters] = buildMatchClause(kind, match, query);
    const sql = `SELECT ${kind}_words.rowid ${from} ORDER BY 1 DESC LIMIT ?`;
    return this.database.selectColumn(sql, ...parameters, limit);
  }

  private findReferencedTaskTexts({ named, project }: SearchQuery): number[] {
    if (!named) return [];
    const sql = `SELECT id FROM texts WHERE source = ? AND kind = 'task' AND (? IS NULL OR ${PROJECT_SQL} = ?)`;
    return this.database.selectColumn(sql, `T-${named}`, project ?? null, project ?? null);
  }

  private selectRows(ids: number[]): HitRow[] {
    return this.database.selectRows(
      `SELECT texts.id, kind, ${OWNER_TASK_SQL} AS owner, ${PROJECT_SQL} AS project, within, texts.path, at, title, body,
        (SELECT title FROM tasks WHERE num = ${OWNER_TASK_SQL}) AS taskTitle
       FROM json_each(?) AS requested CROSS JOIN texts ON texts.id = requested.value`,
      JSON.stringify(ids),
    );
  }
}
