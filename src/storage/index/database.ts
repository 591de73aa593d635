import { rmSync } from "node:fs";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { LRUCache } from "lru-cache";

const SQLITE_IOERR = 10;
const SQLITE_CORRUPT = 11;
const SQLITE_FULL = 13;
const SQLITE_CANTOPEN = 14;
const SQLITE_NOTADB = 26;
const MAX_CACHED_STATEMENT_COUNT = 300;
/** Commits can be infrequent, because changes lost in a crash are re-read from the files. */
const COMMIT_DELAY_MS = 250;

function classifySqliteError(error: unknown): "damaged" | "unwritable" | null {
  const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
  if (code === SQLITE_CORRUPT || code === SQLITE_NOTADB) return "damaged";
  return [SQLITE_IOERR, SQLITE_FULL, SQLITE_CANTOPEN].includes(code) ? "unwritable" : null;
}

export interface DatabaseSchema {
  version: number;
  schema: string;
}

function openDatabase(path: string, databaseSchema: DatabaseSchema): DatabaseSync {
  const database = new DatabaseSync(path);
  try {
    database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    // Without this pragma, a row deleted by REPLACE does not fire delete triggers.
    database.exec("PRAGMA recursive_triggers = ON");
    const version = database.prepare("PRAGMA user_version").get()?.user_version;
    if (version === 0)
      database.exec(
        `BEGIN; ${databaseSchema.schema} PRAGMA user_version = ${databaseSchema.version}; COMMIT`,
      );
    else if (version !== databaseSchema.version)
      throw new Error("The index's user_version does not match the expected schema version.");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * A SQLite database used as a disposable cache. After a corruption or I/O error, the database is recreated empty and
 * repopulated.
 */
export class IndexDatabase {
  /** Callback that repopulates the empty index from the files. */
  repopulate = () => {};
  private readonly path: string;
  private readonly databaseSchema: DatabaseSchema;
  private database: DatabaseSync;
  private readonly statements = {
    objects: new LRUCache<string, StatementSync>({ max: MAX_CACHED_STATEMENT_COUNT }),
    arrays: new LRUCache<string, StatementSync>({ max: MAX_CACHED_STATEMENT_COUNT }),
    none: new LRUCache<string, StatementSync>({ max: MAX_CACHED_STATEMENT_COUNT }),
  };
  private isInRecoveryScope = false;
  private commitTimer: NodeJS.Timeout | undefined;

  constructor(path: string, databaseSchema: DatabaseSchema) {
    this.path = path;
    this.databaseSchema = databaseSchema;
    try {
      this.database = openDatabase(path, databaseSchema);
    } catch {
      this.database = this.recreateDatabase();
    }
  }

  selectRows<Row>(sql: string, ...parameters: SQLInputValue[]): Row[] {
    return this.withRecovery(() => this.getStatement(sql, "objects").all(...parameters) as Row[]);
  }

  /** Returns each row as an array of values, which is faster to construct than an object. */
  selectTuples<Row extends unknown[]>(sql: string, ...parameters: SQLInputValue[]): Row[] {
    return this.withRecovery(() => this.getStatement(sql, "arrays").all(...parameters) as unknown as Row[]);
  }

  /** Returns the first column of each row. */
  selectColumn<Value>(sql: string, ...parameters: SQLInputValue[]): Value[] {
    return this.selectTuples<[Value]>(sql, ...parameters).map((row) => row[0]);
  }

  executeStatement(sql: string, ...parameters: SQLInputValue[]): void {
    this.runBatch(() => this.getStatement(sql, "none").run(...parameters));
  }

  /**
   * Runs `callback` in the current transaction; after a recovery it runs again. Writes are kept even if `callback`
   * throws, because the mirrored files have already changed.
   */
  runBatch(callback: () => void): void {
    this.withRecovery(() => {
      if (!this.database.isTransaction) this.database.exec("BEGIN");
      this.commitTimer ??= setTimeout(() => this.commit(), COMMIT_DELAY_MS).unref();
      callback();
    });
  }

  /** Deletes the database files, so that no data remains on disk, and opens an empty database. */
  reset(): void {
    this.disconnect();
    this.database = this.recreateDatabase();
  }

  close(): void {
    this.commit();
    this.disconnect();
  }

  private commit(): void {
    this.withRecovery(() => {
      if (this.database.isTransaction) this.database.exec("COMMIT");
    });
    clearTimeout(this.commitTimer);
    this.commitTimer = undefined;
  }

  private disconnect(): void {
    for (const statements of Object.values(this.statements)) statements.clear();
    this.database.close();
  }

  private getStatement(sql: string, rowFormat: "objects" | "arrays" | "none"): StatementSync {
    const statements = this.statements[rowFormat];
    const cachedStatement = statements.get(sql);
    if (cachedStatement) return cachedStatement;
    const statement = this.database.prepare(sql);
    statement.setReturnArrays(rowFormat === "arrays");
    // `run()` returns the last inserted rowid and throws if that exceeds 2^53, as FTS5's internal rowids do.
    statement.setReadBigInts(rowFormat === "none");
    statements.set(sql, statement);
    return statement;
  }

  private withRecovery<Result>(callback: () => Result): Result {
    if (this.isInRecoveryScope) return callback();
    this.isInRecoveryScope = true;
    try {
      return callback();
    } catch (error) {
      const errorKind = classifySqliteError(error);
      if (!errorKind) throw error;
      this.disconnect();
      this.database =
        errorKind === "damaged" ? this.recreateDatabase() : openDatabase(":memory:", this.databaseSchema);
      this.repopulate();
      return callback();
    } finally {
      this.isInRecoveryScope = false;
    }
  }

  /**
   * Deletes and recreates the database. Falls back to an in-memory database if the disk is full, so that the board
   * remains available.
   */
  private recreateDatabase(): DatabaseSync {
    for (const suffix of ["", "-wal", "-shm"]) rmSync(this.path + suffix, { force: true });
    try {
      return openDatabase(this.path, this.databaseSchema);
    } catch {
      return openDatabase(":memory:", this.databaseSchema);
    }
  }
}
