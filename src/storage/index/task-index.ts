import type { FileProblem } from "../../contract/views/server.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import type { Home } from "../files/home.ts";
import type { IndexDatabase } from "./database.ts";
import { toIndexRow, toTaskSummary } from "./index-row.ts";
import { TASK_ID_SQL } from "./sql-fragments.ts";
import { dependsOnRuntimeState, serializeTaskSummary, toTaskRow } from "./task-projections.ts";

/** Sentinel version for a file whose changes have not been imported yet. */
export const UNSYNCED_FILE_VERSION = "";

interface IndexedFile {
  path: string;
  /** The file's version when its contents were last fully imported. */
  version: string;
  id: string | null;
}

/** The index's copy of the task files. Queries over multiple tasks are in `task-queries.ts`. */
export class TaskIndex {
  private readonly database: IndexDatabase;
  private readonly home: Home;
  private putSql: string | undefined;

  constructor(database: IndexDatabase, home: Home) {
    this.home = home;
    this.database = database;
  }

  get(id: string): Task | null {
    const [json] = this.database.selectColumn<string>(
      "SELECT task FROM states WHERE num = ?",
      parseTaskNumber(id),
    );
    return json ? (JSON.parse(json) as Task) : null;
  }

  /**
   * Returns the indexed version of the task's history: null if the task has no history, undefined if the task does not
   * exist.
   */
  getHistoryVersion(id: string): string | null | undefined {
    return this.database.selectColumn<string | null>(
      "SELECT history FROM states WHERE num = ?",
      parseTaskNumber(id),
    )[0];
  }

  getHistoryVersions(): Map<string, string> {
    return new Map(
      this.database.selectTuples<[string, string]>(
        `SELECT ${TASK_ID_SQL}, history FROM states WHERE history IS NOT NULL`,
      ),
    );
  }

  put(task: Task, historyVersion: string | null): void {
    const row = toIndexRow(task);
    const values = Object.values(row);
    const rowJson = JSON.stringify(toTaskRow(task, this.home));
    this.putSql ??= `REPLACE INTO tasks (${Object.keys(row)}) VALUES (${values.map(() => "?")})`;
    const { putSql } = this;
    this.database.runBatch(() => {
      this.database.executeStatement(putSql, ...values);
      this.database.executeStatement(
        "REPLACE INTO rows VALUES (?, ?, ?)",
        row.num,
        Number(dependsOnRuntimeState(task)),
        rowJson,
      );
      this.database.executeStatement(
        "REPLACE INTO states VALUES (?, ?, ?)",
        row.num,
        historyVersion,
        JSON.stringify(task),
      );
      this.database.executeStatement(
        "REPLACE INTO summaries VALUES (?, ?)",
        row.num,
        serializeTaskSummary(toTaskSummary(task)),
      );
    });
  }

  remove(id: string): void {
    this.database.runBatch(() => {
      for (const table of ["tasks", "states", "summaries", "rows"]) {
        this.database.executeStatement(`DELETE FROM ${table} WHERE num = ?`, parseTaskNumber(id));
      }
    });
  }

  findFile(path: string): IndexedFile | undefined {
    return this.database.selectRows<IndexedFile>("SELECT * FROM files WHERE path = ?", path)[0];
  }

  getFileVersions(): Map<string, string> {
    return new Map(this.database.selectTuples<[string, string]>("SELECT path, version FROM files"));
  }

  /**
   * Returns the paths of the files that claim `id`, shortest first, because a copy has a longer name than its original.
   */
  listTaskFilePaths(id: string): string[] {
    return this.database.selectColumn("SELECT path FROM files WHERE id = ? ORDER BY length(path), path", id);
  }

  listFilesInDirectory(directory: string): IndexedFile[] {
    // Prefix range scan: `0` is the character after `/`.
    return this.database.selectRows(
      "SELECT * FROM files WHERE path > ? AND path < ?",
      `${directory}/`,
      `${directory}0`,
    );
  }

  putFile({ path, version: fileVersion, id }: IndexedFile): void {
    this.database.executeStatement("REPLACE INTO files VALUES (?, ?, ?)", path, fileVersion, id);
  }

  removeFile(path: string): void {
    this.database.executeStatement("DELETE FROM files WHERE path = ?", path);
    this.setProblem(path, null);
  }

  getHighestClaimedNumber(): number {
    return (
      this.database.selectColumn<number | null>(
        "SELECT max(CAST(substr(id, 3) AS INTEGER)) FROM files WHERE length(id) < 11",
      )[0] ?? 0
    );
  }

  /** Sets or clears a problem. `source` is a task file's path, or a task id for a problem in that task's history. */
  setProblem(source: string, problem: FileProblem | null): void {
    if (!problem) this.database.executeStatement("DELETE FROM problems WHERE source = ?", source);
    else
      this.database.executeStatement(
        "REPLACE INTO problems VALUES (?, ?, ?, ?)",
        source,
        problem.file,
        problem.line,
        problem.message,
      );
  }

  findProblemMessage(source: string): string | null {
    return (
      this.database.selectColumn<string>("SELECT message FROM problems WHERE source = ?", source)[0] ?? null
    );
  }

  listProblems(): FileProblem[] {
    return this.database.selectRows("SELECT file, line, message FROM problems ORDER BY file");
  }
}
