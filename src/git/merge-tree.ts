/** Computes merges in git's object store, without modifying any ref or working tree. */

import { DEFAULT_GIT_IDENTITY, type Git } from "./git.ts";
import { runCachedGit } from "./git-cache.ts";
import { isObjectId } from "./git-files.ts";

/**
 * Requires a commit ID after the marker, which distinguishes Mission Control's conflict markers from examples in
 * documentation.
 */
const CONFLICT_MARKER_PATTERN = "^(<{7,}|>{7,}) ([0-9a-f]{40}|[^ ]+-0-g[0-9a-f]{12})";

interface MergedTree {
  /** The merged tree ID. Conflicting files contain conflict markers. */
  tree: string;
  conflicts: string[];
}

export const LITERAL_PATHSPECS_ENV = { GIT_LITERAL_PATHSPECS: "1" };

/** Returns the merge base of `left` and `right`, or null if there is none or either commit is missing. */
export async function findMergeBase(git: Git, left: string, right: string): Promise<string | null> {
  const pair = [left, right].sort();
  return (
    (await runCachedGit(git, pair, ["merge-base", ...pair], { allowedExitCode: 1 }).catch(() => "")) || null
  );
}

export async function containsCommit(git: Git, commit: string, ancestor: string): Promise<boolean> {
  const ancestorId = isObjectId(ancestor) ? ancestor : await git.resolveCommit(ancestor);
  return (
    ancestorId !== null &&
    (ancestorId === commit || (await findMergeBase(git, commit, ancestorId)) === ancestorId)
  );
}

export function getTreeId(git: Git, commit: string): Promise<string> {
  return runCachedGit(git, [commit], ["rev-parse", `${commit}^{tree}`]);
}

interface PathChange {
  path: string;
  /** Git's status letter: A (added), D (deleted), M (modified) or T (type changed). */
  status: string;
  isRepository: boolean;
}

export async function listPathChanges(git: Git, from: string, to: string): Promise<PathChange[]> {
  if (from === to) return [];
  const output = await runCachedGit(git, [from, to], ["diff-tree", "-r", "-z", "--raw", from, to]);
  return [...output.matchAll(/:\d+ (\d+) \w+ \w+ (\w)\0([^\0]+)\0/g)].map(
    ([, mode, status = "", path = ""]) => ({ path, status, isRepository: mode === "160000" }),
  );
}

export async function listChangedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return (await listPathChanges(git, from, to)).map(({ path }) => path);
}

/** Calls `createCommit`, and retries with the fallback identity if the call fails and the user has no git identity. */
export async function withFallbackIdentity<Result>(
  git: Git,
  createCommit: (env: Record<string, string>) => Promise<Result>,
): Promise<Result> {
  try {
    return await createCommit({});
  } catch (error) {
    const env = await git.getFallbackIdentity();
    if (Object.keys(env).length === 0) throw error;
    return createCommit(env);
  }
}

function toParentFlags(commits: string[]): string[] {
  return commits.flatMap((commit) => ["-p", commit]);
}

export function commitTree(
  git: Git,
  tree: string,
  parents: string[],
  message: string,
  { sign = false } = {},
): Promise<string> {
  const options = [sign ? "--gpg-sign" : "--no-gpg-sign", ...toParentFlags(parents)];
  return withFallbackIdentity(git, (env) =>
    git.run(["commit-tree", ...options, tree], { input: message, env, timeout: 120_000 }),
  );
}

export async function mergeTrees(git: Git, ours: string, theirs: string): Promise<MergedTree> {
  const options = ["--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z"];
  const [tree = "", ...conflicts] = await git.runAndSplit(["merge-tree", ...options, ours, theirs], {
    allowedExitCode: 1,
  });
  return { tree, conflicts };
}

/**
 * Returns a revision for `commit` that shows `name` in conflict markers. Git accepts any name in `git describe` format,
 * and prints revisions as given.
 */
export function formatCommitLabel(name: string, commit: string): string {
  return `${name.replace(/^\W|[^\w-]/g, "_")}-0-g${commit.slice(0, 12)}`;
}

/**
 * Creates a temporary commit with the tree of `commit` and the given `parents`, which is the way to set a merge base in
 * git 2.38.
 */
export function reparentCommit(git: Git, commit: string, parents: string[]): Promise<string> {
  // A fixed date makes repeated calls return the same object.
  const date = "2099-01-01T00:00:00Z";
  return git.run(["commit-tree", "--no-gpg-sign", ...toParentFlags(parents), `${commit}^{tree}`], {
    input: "A stand-in for a trial merge",
    env: { ...DEFAULT_GIT_IDENTITY, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  });
}

/** Applies the diff between `from` and `to` to `onto`, ignoring the history of `onto`. */
export async function applyChanges(git: Git, onto: string, from: string, to: string): Promise<MergedTree> {
  const [ours, theirs] = await Promise.all([
    reparentCommit(git, onto, [from]),
    reparentCommit(git, to, [from]),
  ]);
  return mergeTrees(git, ours, theirs);
}

/** Returns the subset of `paths` that contain conflict markers in `commit`. */
export async function filterPathsWithConflictMarkers(
  git: Git,
  commit: string,
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const grepArgs = ["grep", "-z", "-I", "--no-color", "--files-with-matches", "-E", CONFLICT_MARKER_PATTERN];
  const matches = await git.runAndSplit([...grepArgs, commit, "--", ...paths], {
    allowedExitCode: 1,
    env: LITERAL_PATHSPECS_ENV,
  });
  return matches.map((entry) => entry.slice(commit.length + 1));
}
