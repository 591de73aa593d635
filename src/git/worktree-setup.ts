/** Sets up the submodules and untracked files of a new worktree. */
import { constants, cpSync, existsSync, lstatSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Git } from "./git.ts";

async function listSubmoduleConfig(git: Git, revision: string): Promise<string[]> {
  const entries = await git.tryRun([
    "config",
    "-z",
    "--blob",
    `${revision}:.gitmodules`,
    "--get-regexp",
    "^submodule\\..*\\.(path|url)$",
  ]);
  return (entries ?? "").split("\0").filter(Boolean);
}

/**
 * Clones each submodule from the checkout at `source` if possible, which is fast and works offline. Runs outside the
 * sandbox, so it skips any submodule whose path or URL is not in `trustedRevisions`.
 */
export async function checkOutSubmodules(
  source: string,
  worktree: string,
  trustedRevisions: string[],
): Promise<void> {
  if (!existsSync(join(worktree, ".gitmodules"))) return;
  const git = new Git({ cwd: worktree });
  const [entries = [], ...trustedEntries] = await Promise.all(
    ["HEAD", ...trustedRevisions].map((revision) => listSubmoduleConfig(git, revision)),
  );
  for (const entry of entries) {
    const [key = "", path = ""] = entry.split("\n");
    const submoduleEntries = entries.filter((candidate) => candidate.startsWith(key.replace(/path$/, "")));
    const isTrusted = submoduleEntries.every((line) => trustedEntries.flat().includes(line));
    if (
      !key.endsWith(".path") ||
      !isTrusted ||
      join(worktree, path) === worktree ||
      !existsSync(join(worktree, path))
    )
      continue;
    const updateArgs = ["submodule", "update", "--quiet", "--init", "--", path];
    const localPath = join(source, path);
    const localUrlArgs = [
      "-c",
      "protocol.file.allow=always",
      "-c",
      `${key.replace(/path$/, "url")}=${localPath}`,
    ];
    const isClonedLocally =
      existsSync(join(localPath, ".git")) && (await git.tryRun([...localUrlArgs, ...updateArgs])) !== null;
    if (!isClonedLocally) await git.run(updateArgs);
    await checkOutSubmodules(localPath, join(worktree, path), ["HEAD"]);
  }
}

/** Returns whether `path` does not exist in `worktree` and has no symlink ancestor, which could redirect a copy. */
export function isSafeCopyTarget(worktree: string, path: string): boolean {
  const lstatSegment = (subpath: string) => lstatSync(join(worktree, subpath), { throwIfNoEntry: false });
  const isRealDirectory = (subpath: string): boolean =>
    subpath === "." || (isRealDirectory(dirname(subpath)) && (lstatSegment(subpath)?.isDirectory() ?? true));
  return isRealDirectory(dirname(path)) && !lstatSegment(path);
}

/**
 * Copies the ignored `node_modules` directories, which are relocatable, unlike a Python virtual environment. Returns
 * false if there are none.
 */
export async function copyNodeModules(source: Git, worktree: string): Promise<boolean> {
  const ignored = await source.runAndSplit([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const directories = ignored.filter((path) => /(^|\/)node_modules\/$/.test(path));
  const copyOptions = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  for (const directory of directories.filter((path) => isSafeCopyTarget(worktree, path.slice(0, -1))))
    await cp(join(source.location.cwd, directory), join(worktree, directory), copyOptions);
  return directories.length > 0;
}

/** Copies the untracked files that match `patterns` from `source` to `worktree`, and returns their paths. */
export async function copyUntrackedFiles(
  source: Git,
  worktree: string,
  patterns: string[],
): Promise<string[]> {
  if (patterns.length === 0) return [];
  const matches = await source.runAndSplit([
    "ls-files",
    "-z",
    "--others",
    "--",
    ...patterns.map((pattern) => `:(glob)${pattern}`),
  ]);
  const missing = matches.filter((path) => isSafeCopyTarget(worktree, path));
  for (const path of missing)
    cpSync(join(source.location.cwd, path), join(worktree, path), { recursive: true });
  return missing;
}
