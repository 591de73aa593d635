/** Stores a directory's files in git without modifying the index, the branch or the files. */

import { randomUUID } from "node:crypto";
import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "./git.ts";
import { runCachedGit } from "./git-cache.ts";
import { commitTree, getTreeId, LITERAL_PATHSPECS_ENV } from "./merge-tree.ts";

type GitEnvironment = Record<string, string>;

export const PATHSPEC_STDIN_FLAGS = ["--pathspec-from-file=-", "--pathspec-file-nul"];
/** More paths may exceed the command-line length limit. */
export const MAX_PATH_ARGUMENT_COUNT = 500;

interface GitStatusEntry {
  /** Git's two-letter status: the index state, then the working tree state. */
  code: string;
  path: string;
}

/** Does not lock the index, since the lock could fail a concurrent git command of the agent or user. */
export async function getGitStatus(
  git: Git,
  options: string[],
  env: GitEnvironment = {},
): Promise<GitStatusEntry[]> {
  const entries = await git.runAndSplit(["status", "--porcelain", "-z", "--no-renames", ...options], {
    env: { ...env, GIT_OPTIONAL_LOCKS: "0" },
  });
  return entries.map((entry) => ({ code: entry.slice(0, 2), path: entry.slice(3) }));
}

/** Returns the files marked `--skip-worktree` or `--assume-unchanged`, whose changes `git status` omits. */
export async function listSkippedPaths(git: Git): Promise<string[]> {
  const entries = await git.runAndSplit(["ls-files", "-z", "-v"]);
  return entries.filter((entry) => /^[Sa-z]/.test(entry)).map((entry) => entry.slice(2));
}

/**
 * Returns HEAD if a snapshot without `excludedPaths` would equal HEAD, or else null. This fast path for the common case
 * needs one git command.
 */
export async function findCleanHead(git: Git, excludedPaths: string[]): Promise<string | null> {
  // A non-git directory has no index to compare against.
  if (git.location.gitDir || excludedPaths.length > MAX_PATH_ARGUMENT_COUNT) return null;
  const entries = await getGitStatus(git, ["--untracked-files=all", "--ignore-submodules=dirty"]);
  if (entries.some(({ code, path }) => code !== "??" || !excludedPaths.includes(path))) return null;
  const head = await git.resolveCommit("HEAD");
  if (!head || excludedPaths.length === 0) return head;
  return (await runCachedGit(git, [head], ["ls-tree", head, "--", ...excludedPaths], {
    env: LITERAL_PATHSPECS_ENV,
  }))
    ? null
    : head;
}

/** Stages all files except `excludedPaths`. */
export async function stageAllFiles(
  git: Git,
  excludedPaths: string[],
  env: GitEnvironment = {},
): Promise<void> {
  await git.run(["add", "--all"], { env }).catch(async (error) => {
    // `git add` rejects a nested repository that has no commit. `ls-files` lists nested repositories with a trailing
    // slash.
    const untracked = await git.runAndSplit(["ls-files", "-z", "--others", "--exclude-standard"], { env });
    const nestedRepositories = untracked.filter((path) => path.endsWith("/"));
    if (nestedRepositories.length === 0) throw error;
    await git.run(
      ["add", "--all", "--", ".", ...nestedRepositories.map((path) => `:(exclude,literal)${path}`)],
      { env },
    );
  });
  if (excludedPaths.length === 0) return;
  await git.run(["rm", "-rqf", "--cached", "--ignore-unmatch", ...PATHSPEC_STDIN_FLAGS], {
    env: { ...env, ...LITERAL_PATHSPECS_ENV },
    input: excludedPaths.join("\0"),
  });
}

async function writeTree(git: Git, excludedPaths: string[]): Promise<string> {
  // Reusing an index avoids hashing every file. A non-git directory has none, so the index of its last snapshot is
  // kept.
  const usesShadowRepository = git.location.gitDir !== undefined;
  const indexFile = join(await git.getGitDirectory(), usesShadowRepository ? "last-snapshot" : "index");
  const temporaryIndexFile = `${indexFile}.${randomUUID()}`;
  const env = { GIT_INDEX_FILE: temporaryIndexFile };
  try {
    // Preserve the timestamp, since git compares file modification times with that of the index.
    if (existsSync(indexFile)) cpSync(indexFile, temporaryIndexFile, { preserveTimestamps: true });
    const listIgnoredArgs = ["ls-files", "--cached", "--ignored", "--exclude-standard"];
    if (usesShadowRepository && (await git.tryRun(listIgnoredArgs, { env })) !== "")
      rmSync(temporaryIndexFile, { force: true });
    await stageAllFiles(git, excludedPaths, env);
    const tree = await git.run(["write-tree"], { env });
    if (usesShadowRepository && existsSync(temporaryIndexFile)) renameSync(temporaryIndexFile, indexFile);
    return tree;
  } finally {
    rmSync(temporaryIndexFile, { force: true });
  }
}

/** Returns HEAD if all files are committed, or else the ID of a new tree of the current files. */
export async function createSnapshot(git: Git, excludedPaths: string[] = []): Promise<string> {
  return (await findCleanHead(git, excludedPaths)) ?? writeTree(git, excludedPaths);
}

export async function createSnapshotTree(git: Git, excludedPaths: string[] = []): Promise<string> {
  const head = await findCleanHead(git, excludedPaths);
  return head ? getTreeId(git, head) : writeTree(git, excludedPaths);
}

/** Commits the current files on top of `parent`. Returns `parent` if nothing differs. */
export async function commitSnapshot(
  git: Git,
  parent: string | null,
  message: string,
  excludedPaths: string[] = [],
) {
  const head = await findCleanHead(git, excludedPaths);
  if (head && head === parent) return head;
  const [tree, parentTree] = await Promise.all([
    head ? getTreeId(git, head) : writeTree(git, excludedPaths),
    parent && getTreeId(git, parent),
  ]);
  if (parent && tree === parentTree) return parent;
  return commitTree(git, tree, parent ? [parent] : [], message);
}
