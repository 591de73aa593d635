import { hash } from "node:crypto";
import type { SearchHitKind } from "../../core/history/activity.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import { buildIndexText } from "../../core/text/search-text.ts";
import type { IndexDatabase } from "../index/database.ts";

/** One searchable unit of text. */
export interface SearchDocument {
  kind: SearchHitKind;
  at: string;
  /** Title terms have a higher ranking weight than body terms. */
  title?: string;
  body: string;
  /** Number of the task that the document belongs to. */
  num?: number;
  /** Unset for a mission document, which uses its mission's project. */
  project?: string | null;
  within?: string;
  path?: string;
  /** For a note, its aliases, tags and link targets. */
  entry?: object;
}

/** A file, or a part of a task, from which search documents are extracted. */
interface DocumentSource {
  name: string;
  /** A version string that changes whenever the source's documents may have changed. */
  version: string;
  num: number | null;
}

/**
 * Returns the token that is indexed with every document of the project or knowledge set `name`. A user's query cannot
 * produce this token.
 */
export function getScopeToken(name: string): string {
  return `§${Buffer.from(name).toString("hex")}`;
}

/** Writes the full-text part of the search index. */
export class DocumentIndex {
  masker = new SecretMasker([]);
  private readonly database: IndexDatabase;

  constructor(database: IndexDatabase) {
    this.database = database;
  }

  getTaskSourceVersions(num: number): Map<string, string> {
    return this.selectSourceVersions("num = ?", num);
  }

  getDirectorySourceVersions(directory: string): Map<string, string> {
    // Prefix range scan: `0` is the character after `/`.
    return this.selectSourceVersions("source > ? AND source < ?", `${directory}/`, `${directory}0`);
  }

  /** Replaces the source's documents. Unchanged documents are not rewritten, so updating a long history is cheap. */
  put({ name, version, num }: DocumentSource, documents: SearchDocument[]): void {
    const documentsByDigest = new Map(
      documents.map((document) => [hash("sha1", JSON.stringify(document), "base64").slice(0, 16), document]),
    );
    this.database.runBatch(() => {
      const existing = this.removeStaleDocuments(name, documentsByDigest);
      for (const [digest, document] of documentsByDigest)
        if (!existing.has(digest)) this.insertDocument(name, digest, document);
      this.database.executeStatement("REPLACE INTO sources VALUES (?, ?, ?)", name, version, num);
    });
  }

  remove(source: string): void {
    this.database.runBatch(() => {
      this.removeStaleDocuments(source, new Map());
      this.database.executeStatement("DELETE FROM sources WHERE source = ?", source);
    });
  }

  containsText(secret: string): boolean {
    const sql = "SELECT 1 FROM texts WHERE instr(body, ?) OR instr(title, ?) LIMIT 1";
    return this.database.selectRows(sql, secret, secret).length > 0;
  }

  private selectSourceVersions(where: string, ...parameters: (string | number)[]): Map<string, string> {
    const sql = `SELECT source, version FROM sources WHERE ${where}`;
    const rows = this.database.selectRows<{ source: string; version: string }>(sql, ...parameters);
    return new Map(rows.map(({ source, version }) => [source, version]));
  }

  private removeStaleDocuments(source: string, documentsByDigest: Map<string, SearchDocument>): Set<string> {
    const sql = "SELECT id, digest, kind FROM texts WHERE source = ?";
    const existing = this.database.selectRows<{ id: number; digest: string; kind: SearchHitKind }>(
      sql,
      source,
    );
    for (const { id, kind } of existing.filter(({ digest }) => !documentsByDigest.has(digest))) {
      this.database.executeStatement("DELETE FROM texts WHERE id = ?", id);
      this.database.executeStatement(`DELETE FROM ${kind}_words WHERE rowid = ?`, id);
    }
    return new Set(existing.map(({ digest }) => digest));
  }

  private insertDocument(source: string, digest: string, document: SearchDocument): void {
    const { kind, num, project, within, path, at, entry } = document;
    const [title, body] = [this.masker.maskText(document.title ?? ""), this.masker.maskText(document.body)];
    const scope = kind === "note" ? within : project;
    const values = [source, digest, kind, num, project, within, path, at, title, JSON.stringify(entry), body];
    this.database.executeStatement(
      `INSERT INTO texts VALUES (NULL, ${values.map(() => "?")})`,
      ...values.map((value) => value ?? null),
    );
    this.database.executeStatement(
      `INSERT INTO ${kind}_words (rowid, title, body) VALUES (last_insert_rowid(), ?, ?)`,
      buildIndexText(title),
      `${buildIndexText(body)} ${scope ? getScopeToken(scope) : ""}`,
    );
  }
}
