/** Paths of missions and task files. Paths are relative to the home and use forward slashes. */
import { readdirSync } from "node:fs";
import { findMissionName, isMission, type Task } from "../../core/task/task.ts";
import { toSlug } from "../../core/task/title.ts";
import { getErrorCode, getFileVersion, isMarkdownFileName } from "../files/disk.ts";
import type { Home } from "../files/home.ts";

export const TASK_DIRECTORIES = ["tasks", "archive/tasks"];
export const MISSION_ROOT_DIRECTORIES = ["missions", "archive/missions"];
export const MISSION_LOG_PATH = "missions/LOG.md";

const TASK_FILE_PATTERN =
  /^(?:archive\/)?(?:tasks\/[^/]+|missions\/[^/]+\/(?:mission\.md|operations\/[^/]+))$/;

export function isTaskFile(path: string): boolean {
  return TASK_FILE_PATTERN.test(path);
}

export function getDossierPath(directory: string): string {
  return `${directory}/mission.md`;
}

/** Returns the mission directory that equals or contains `path`, or null if `path` is outside the mission roots. */
export function findMissionDirectory(path: string): string | null {
  return /^(?:archive\/)?missions\/[^/]+/.exec(path)?.[0] ?? null;
}

/** Returns the entries of `path`, or an empty array if `path` is missing or is not a directory. */
export function readDirectoryEntries(path: string) {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    if (getErrorCode(error) === "ENOENT" || getErrorCode(error) === "ENOTDIR") return [];
    throw error;
  }
}

export function listMissionDirectories(home: Home, roots = MISSION_ROOT_DIRECTORIES): string[] {
  return roots.flatMap((root) =>
    readDirectoryEntries(home.resolvePath(root))
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith("."))
      .map(({ name }) => `${root}/${name}`),
  );
}

function listMarkdownFiles(home: Home, directory: string): string[] {
  return readDirectoryEntries(home.resolvePath(directory)).flatMap(({ name }) =>
    isMarkdownFileName(name) ? `${directory}/${name}` : [],
  );
}

export function listMissionTaskFiles(home: Home, directory: string): string[] {
  const dossierPaths = getFileVersion(home.resolvePath(getDossierPath(directory)))
    ? [getDossierPath(directory)]
    : [];
  return [...dossierPaths, ...listMarkdownFiles(home, `${directory}/operations`)];
}

export function* iterateTaskFiles(home: Home): Generator<string> {
  for (const directory of TASK_DIRECTORIES) yield* listMarkdownFiles(home, directory);
  for (const directory of listMissionDirectories(home)) yield* listMissionTaskFiles(home, directory);
}

/** Returns the directory for the file of a task whose parent is `parent`. */
export function getChildTaskDirectory(parent: Task | null): string {
  return parent && findMissionName(parent) ? `${findMissionDirectory(parent.file)}/operations` : "tasks";
}

export function buildNewTaskPath(id: string, title: string, parent: Task | null): string {
  return `${getChildTaskDirectory(parent)}/${id}-${toSlug(title)}.md`;
}

/**
 * Returns the source and destination directories when a mission's file moves, since the entire directory moves with the
 * file. Returns null for other tasks.
 */
export function findMissionDirectoryMove(before: Task, after: Task): { from: string; to: string } | null {
  const [from, to] = [findMissionDirectory(before.file), findMissionDirectory(after.file)];
  return from && to && isMission(before) && isMission(after) ? { from, to } : null;
}
