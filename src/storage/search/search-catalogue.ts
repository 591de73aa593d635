import type { IndexDatabase } from "../index/database.ts";

interface CatalogueEntry {
  num: number;
  version: string;
  title: string;
  project: string | null;
  /** The mission name if the task is a mission, otherwise null. */
  mission: string | null;
}

/** The search index's bookkeeping: which tasks are indexed, and which deliveries are pending. */
export class SearchCatalogue {
  private readonly database: IndexDatabase;

  constructor(database: IndexDatabase) {
    this.database = database;
  }

  getMetadata(name: "epoch" | "secrets"): string {
    return this.database.selectColumn<string>("SELECT value FROM facts WHERE name = ?", name)[0] ?? "";
  }

  setMetadata(name: "secrets", value: string): void {
    this.database.executeStatement("REPLACE INTO facts VALUES (?, ?)", name, value);
  }

  /**
   * Returns the numbers of tasks that are new, changed or deleted since indexing. `versions` is the result of
   * `getTaskVersionsJson`.
   */
  listOutdatedTaskNumbers(versions: string): number[] {
    return this.database.selectColumn(
      `WITH current AS MATERIALIZED (SELECT CAST(key AS INTEGER) AS num, value AS version FROM json_each(?))
       SELECT num FROM current LEFT JOIN tasks USING (num) WHERE tasks.version IS NOT current.version
       UNION SELECT num FROM tasks WHERE num NOT IN (SELECT num FROM current) ORDER BY num`,
      versions,
    );
  }

  put({ num: taskNumber, version, title, project, mission }: CatalogueEntry): void {
    this.database.executeStatement(
      "REPLACE INTO tasks VALUES (?, ?, ?, ?, ?)",
      taskNumber,
      version,
      title,
      project,
      mission,
    );
  }

  remove(taskNumber: number): void {
    for (const table of ["tasks", "deliveries"])
      this.database.executeStatement(`DELETE FROM ${table} WHERE num = ?`, taskNumber);
  }

  enqueueDelivery(taskNumber: number, json: string): void {
    this.database.executeStatement("REPLACE INTO deliveries VALUES (?, ?)", taskNumber, json);
  }

  /**
   * Returns up to `limit` pending deliveries, oldest first, because ranking treats text that was indexed later as
   * newer.
   */
  listPendingDeliveries(limit: number): string[] {
    return this.database.selectColumn("SELECT delivery FROM deliveries ORDER BY num LIMIT ?", limit);
  }

  /**
   * Removes a pending delivery. Returns false if the task was deleted, or saved newer work, after the delivery was
   * enqueued.
   */
  dequeueDelivery(taskNumber: number, json: string): boolean {
    const sql = "DELETE FROM deliveries WHERE num = ? AND delivery = ? RETURNING num";
    return this.database.selectRows(sql, taskNumber, json).length > 0;
  }
}
