import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { MissionDocument } from "../../contract/views/missions.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { MAX_FILE_BYTES } from "../../storage/files/disk.ts";
import { readPageFile, writePageFile } from "../../storage/missions/page-files.ts";
import { readDirectoryEntries } from "../../storage/missions/paths.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionFinder } from "./mission-finder.ts";
import { invalidateMissionQueries } from "./query-invalidation.ts";

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  finder: MissionFinder;
}

const MAX_PATH_DEPTH = 6;
const MAX_NAME_BYTES = 200;

/**
 * Rejects hidden files, the swap, lock and backup files that editors create, and names that are invalid or too long.
 */
function isDocumentName(name: string): boolean {
  return (
    /^[^.#~]/.test(name) &&
    !name.endsWith("~") &&
    !/[\\\p{Cc}]/u.test(name) &&
    Buffer.byteLength(name) <= MAX_NAME_BYTES
  );
}

function listDocumentsRecursively(directory: string, prefix: string, depth: number): MissionDocument[] {
  return readDirectoryEntries(directory).flatMap((entry) => {
    const file = join(directory, entry.name);
    if (!isDocumentName(entry.name)) return [];
    if (entry.isDirectory())
      return depth < MAX_PATH_DEPTH
        ? listDocumentsRecursively(file, `${prefix}${entry.name}/`, depth + 1)
        : [];
    const stats = entry.isFile() ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
    return stats
      ? { path: prefix + entry.name, bytes: stats.size, updatedAt: stats.mtime.toISOString() }
      : [];
  });
}

/**
 * Reads and writes the files in a mission's `docs/` directory. Paths are relative to that directory and may start with
 * `docs/`.
 */
export class MissionDocuments {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  list(name: string): MissionDocument[] {
    return this.listByMission(this.deps.finder.getByName(name));
  }

  listByMission(mission: Task): MissionDocument[] {
    return listDocumentsRecursively(this.getDocsDirectory(mission), "", 1).sort((left, right) =>
      left.path.localeCompare(right.path),
    );
  }

  read(name: string, path: string): string {
    const text = readPageFile(this.getFilePath(name, path));
    if (text !== null) return text;
    throw new DomainError(
      "not_found",
      `The mission ${name} has no document ${path}. \`missionctl mission files ${name}\` lists those that it has.`,
    );
  }

  /**
   * `author` is an agent's name, or null for the user. `baseText` is the content on which the author's edit is based.
   */
  write(
    name: string,
    path: string,
    text: string,
    author: string | null,
    baseText?: string,
  ): { path: string; file: string } {
    const mission = this.deps.finder.getByName(name);
    if (Buffer.byteLength(text) > MAX_FILE_BYTES)
      throw new DomainError("too_large", "A document may be 4 MB at most. Split it up.");
    const location = this.resolveDocumentPath(mission, path);
    const isNew = !existsSync(location.file);
    writePageFile(location.file, text, baseText);
    if (isNew)
      this.deps.tasks.logEvent(mission.id, { type: "documented", document: location.path, by: author });
    invalidateMissionQueries(this.deps.feed);
    return location;
  }

  getFilePath(name: string, path: string): string {
    return this.resolveDocumentPath(this.deps.finder.getByName(name), path).file;
  }

  private getDocsDirectory(mission: Task): string {
    return this.deps.store.home.resolvePath(dirname(mission.file), "docs");
  }

  private resolveDocumentPath(mission: Task, inputPath: string): { path: string; file: string } {
    const path = inputPath.replace(/^(?:\.\/)?(?:docs\/)?/, "");
    const segments = path.split("/");
    const directory = this.getDocsDirectory(mission);
    const file = join(directory, path);
    const createPathError = (reason: string) =>
      new DomainError("invalid", `"${inputPath}" cannot be a document: ${reason}.`);
    if (!segments.every(isDocumentName) || segments.length > MAX_PATH_DEPTH)
      throw createPathError("give a path inside the mission's docs/, such as notes/api.md");
    let nearestExistingPath = file;
    while (!existsSync(nearestExistingPath)) nearestExistingPath = dirname(nearestExistingPath);
    const realPath = realpathSync(nearestExistingPath);
    if (
      nearestExistingPath.startsWith(directory + sep) &&
      !realPath.startsWith(realpathSync(directory) + sep)
    )
      throw createPathError("a link on its way leads out of docs/");
    if (lstatSync(realPath).isDirectory() === (nearestExistingPath === file))
      throw createPathError(
        nearestExistingPath === file ? "it is a folder" : "a file is in the way of its folder",
      );
    return { path, file };
  }
}
