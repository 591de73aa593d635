/**
 * Reads Vibe Kanban's `db.sqlite`. Supports the schemas before and after attempts were renamed to workspaces and
 * projects gained multiple repositories.
 */
import { existsSync } from "node:fs";
import { copyFile, mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import {
  type ExternalTask,
  type ImportSource,
  type ProgressReporter,
  validateImportTaskCount,
} from "./source.ts";

type VibeKanbanRow = Record<
  "id" | "title" | "description" | "status" | "project" | "path" | "parent",
  string | null
>;

const SOURCE_TABLES = ["tasks", "projects", "repos", "project_repos", "workspaces", "task_attempts"];

function buildTaskQuery(database: DatabaseSync): string {
  // Reject views, because a view can be a non-terminating query.
  const views = database.prepare("SELECT lower(name) AS name FROM sqlite_schema WHERE type = 'view'").all();
  const view = views.find(({ name }) => SOURCE_TABLES.includes(String(name)));
  if (view) throw new Error(`${view.name} is not a table`);
  const hasColumn = (table: string, column: string) =>
    database.prepare("SELECT 1 FROM pragma_table_info(?) WHERE name = ?").get(table, column) !== undefined;
  const pathSql = hasColumn("project_repos", "repo_id")
    ? "(SELECT path FROM project_repos JOIN repos ON repos.id = repo_id WHERE project_id = projects.id)"
    : "git_repo_path";
  // A subtask references a workspace or attempt of its parent, not the parent itself.
  const [column, table] = hasColumn("tasks", "parent_workspace_id")
    ? ["parent_workspace_id", "workspaces"]
    : ["parent_task_attempt", "task_attempts"];
  const parentSql = hasColumn("tasks", column)
    ? `(SELECT lower(hex(task_id)) FROM ${table} WHERE id = tasks.${column})`
    : "NULL";
  return `SELECT lower(hex(tasks.id)) AS id, CAST(title AS TEXT) AS title, CAST(status AS TEXT) AS status,
    CAST(tasks.description AS TEXT) AS description, CAST(projects.name AS TEXT) AS project,
    CAST(${pathSql} AS TEXT) AS path, ${parentSql} AS parent
    FROM tasks LEFT JOIN projects ON projects.id = tasks.project_id ORDER BY tasks.created_at, tasks.rowid`;
}

function toExternalTask({
  id,
  title,
  description,
  status,
  project,
  path,
  parent,
}: VibeKanbanRow): ExternalTask {
  return {
    where: id?.slice(0, 8) ?? "",
    origin: `vibe-kanban:${id}`,
    keys: id ? [id] : [],
    title: title ?? "",
    prompt: description ?? "",
    status: status ?? "",
    parent: parent ?? undefined,
    project: { name: project ?? undefined, path: path ?? undefined },
  };
}

/**
 * Opens a temporary copy of the database, because even a reader creates files next to a database that has a write-ahead
 * log.
 */
export async function readVibeKanban(
  file: { path: string } | { bytes: Uint8Array },
  reportProgress: ProgressReporter,
): Promise<ImportSource> {
  await using temporaryDirectory = await mkdtempDisposable(join(tmpdir(), "missionctl-import-"));
  const copyPath = join(temporaryDirectory.path, "db.sqlite");
  let database: DatabaseSync | undefined;
  try {
    if ("bytes" in file) await writeFile(copyPath, file.bytes);
    else
      for (const suffix of ["", "-wal", "-journal"])
        if (existsSync(file.path + suffix)) await copyFile(file.path + suffix, copyPath + suffix);
    database = new DatabaseSync(copyPath);
    const tasks: ExternalTask[] = [];
    const statement = database.prepare(buildTaskQuery(database));
    for (const row of statement.iterate()) {
      validateImportTaskCount(tasks.push(toExternalTask(row as VibeKanbanRow)));
      await reportProgress(tasks.length, null);
    }
    return { format: "Vibe Kanban", tasks, skipped: [] };
  } catch (error) {
    if (!database || error instanceof DomainError) throw error;
    throw new DomainError(
      "invalid",
      `This is no Vibe Kanban database that can be read (${getErrorMessage(error)}). Give its db.sqlite.`,
    );
  } finally {
    database?.close();
  }
}
