/** Suggests directories when the user adds a project. */
import { existsSync, realpathSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join, sep } from "node:path";
import { expandTilde } from "../../storage/files/home.ts";
import type { Store } from "../../storage/store.ts";

interface DirectorySuggestion {
  path: string;
  repository: boolean;
}

/** Directories that are never scanned, because reading them on macOS triggers a consent prompt. */
const PROTECTED_DIRECTORIES = ["Desktop", "Documents", "Downloads", "Library", "Movies", "Music", "Pictures"];
const CODE_DIRECTORY_PATTERN =
  /^(?:code|dev|developer|git|github|projects|repos|source|src|work|workspace)$/i;
const MAX_SUGGESTION_COUNT = 6;

async function listSubdirectories(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true }).catch(() => []);
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

export async function completeDirectoryPath(partialPath: string): Promise<DirectorySuggestion[]> {
  const parentPath = partialPath.slice(0, partialPath.lastIndexOf(sep) + 1);
  const namePrefix = partialPath.slice(parentPath.length).toLowerCase();
  const directory = expandTilde(parentPath);
  const names = isAbsolute(directory) ? await listSubdirectories(directory) : [];
  return names
    .filter((name) => (namePrefix ? name.toLowerCase().startsWith(namePrefix) : !name.startsWith(".")))
    .map((name) => ({ path: parentPath + name, repository: existsSync(join(directory, name, ".git")) }));
}

/**
 * Returns the mtime of `.git`, which git updates on every commit and checkout, or 0 if `directory` is not a repository.
 */
function getLastUsedTime(directory: string): number {
  const gitDirectory = join(directory, ".git");
  return existsSync(gitDirectory) ? statSync(gitDirectory).mtimeMs : 0;
}

/** Returns repositories in common locations that are not yet projects, most recently used first. */
export async function suggestProjectDirectories({ projects, home }: Store): Promise<DirectorySuggestion[]> {
  const userHome = homedir();
  const topLevelNames = (await listSubdirectories(userHome)).filter(
    (name) => !PROTECTED_DIRECTORIES.includes(name),
  );
  const codeDirectories = topLevelNames.filter((name) => CODE_DIRECTORY_PATTERN.test(name));
  const nestedPaths = await Promise.all(
    codeDirectories.map(async (codeDirectory) =>
      (await listSubdirectories(join(userHome, codeDirectory))).map((name) => join(codeDirectory, name)),
    ),
  );
  const excludedPaths = new Set([home.root, ...projects.list().map(({ path }) => expandTilde(path ?? ""))]);
  return [...topLevelNames, ...nestedPaths.flat()]
    .filter((name) => !name.startsWith("."))
    .map((name) => ({ name, usedAt: getLastUsedTime(join(userHome, name)) }))
    .filter(({ name, usedAt }) => usedAt > 0 && !excludedPaths.has(realpathSync(join(userHome, name))))
    .sort((left, right) => right.usedAt - left.usedAt)
    .slice(0, MAX_SUGGESTION_COUNT)
    .map(({ name }) => ({ path: join("~", name), repository: true }));
}
