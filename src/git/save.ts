/** Commits all of a run's work to the task's branch, whichever branch or commit the agent left checked out. */

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DiffStat, Workspace } from "../core/task/task-schemas.ts";
import { formatTruncatedList } from "../core/text/truncate.ts";
import { getDiffStat } from "./diff.ts";
import type { Git } from "./git.ts";
import { readGitFile } from "./git-files.ts";
import { containsCommit, listPathChanges, withFallbackIdentity } from "./merge-tree.ts";
import { commitSnapshot, findCleanHead, getGitStatus, stageAllFiles } from "./snapshot.ts";
import { createWorkspaceGit, getRepository, pinCommit, type WorktreeConfig } from "./worktree.ts";

export interface SavedWork {
  commit: string;
  stat: DiffStat;
  /** Messages for the user about how the work was saved. */
  notices: string[];
}

/** Tags Mission Control's HEAD updates in the reflog. Entries older than a tagged entry are already handled. */
export const INTERNAL_REFLOG_OPTIONS = { env: { GIT_REFLOG_ACTION: "missionctl" } };

const IN_PROGRESS_MARKERS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
};
/**
 * In a sandbox, git cannot delete these files, so they remain after the operation completes. Only unmerged paths
 * indicate an unfinished operation.
 */
const STALE_PRONE_MARKERS = { CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" };

/**
 * Returns the name of the unfinished git operation, or null. Committing during one would put conflict markers on the
 * branch.
 */
export async function findUnfinishedOperation(git: Git): Promise<string | null> {
  const gitDirectory = await git.getGitDirectory();
  const listExistingMarkers = (markers: Record<string, string>) =>
    Object.entries(markers).filter(([marker]) => existsSync(join(gitDirectory, marker)));
  const [unfinished] = listExistingMarkers(IN_PROGRESS_MARKERS);
  const staleProneMarkers = listExistingMarkers(STALE_PRONE_MARKERS);
  if (unfinished || staleProneMarkers.length === 0) return unfinished?.[1] ?? null;
  if (await git.run(["ls-files", "--unmerged"])) return staleProneMarkers[0]?.[1] ?? null;
  for (const [marker] of staleProneMarkers) rmSync(join(gitDirectory, marker));
  return null;
}

/** Removes the lock files left by a killed git command. Call only after all of the run's processes have exited. */
export async function removeStaleLocks(
  git: Git,
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
): Promise<void> {
  if (workspace.checkout) return;
  const [gitDirectory, commonDirectory] = await Promise.all([
    git.getGitDirectory(),
    git.getCommonDirectory(),
  ]);
  const locks = [join(gitDirectory, "index.lock"), join(gitDirectory, "HEAD.lock")];
  const branchLock = join(commonDirectory, "refs", "heads", `${workspace.branch}.lock`);
  if (worktreeConfig.newBranch && existsSync(branchLock)) locks.push(branchLock);
  for (const lock of locks) rmSync(lock, { force: true });
}

/**
 * Reads the reflog. Returns the last commit created before each checkout, and whether HEAD has changed since the last
 * checkout.
 */
async function findReflogCommits(
  git: Git,
): Promise<{ abandonedCommits: string[]; hasLocalHeadCommit: boolean }> {
  const reflog = readGitFile(join(await git.getGitDirectory(), "logs", "HEAD"));
  if (reflog?.includes("\tcheckout:") === false) return { abandonedCommits: [], hasLocalHeadCommit: true };
  const log = ((await git.tryRun(["log", "--walk-reflogs", "--format=%H %gs", "HEAD"])) ?? "").split("\n");
  const lastHandledIndex = log.findIndex((entry) => /^\w+ missionctl/.test(entry));
  const entries = lastHandledIndex < 0 ? log : log.slice(0, lastHandledIndex);
  const isCheckout = (entry = "") => /^\w+ checkout:/.test(entry);
  const isCommitEntry = (entry = "") => /^\w+ (commit|merge|cherry-pick|rebase|revert|am)\b/.test(entry);
  const abandonedCommits = entries.filter(
    (entry, index) => isCommitEntry(entry) && isCheckout(entries[index - 1]),
  );
  return {
    abandonedCommits: abandonedCommits.map((entry) => entry.slice(0, entry.indexOf(" "))),
    hasLocalHeadCommit: !isCheckout(entries[0]),
  };
}

/**
 * Merges `offBranchCommit` into HEAD and returns a notice. On conflict, keeps HEAD's files and adds the commit only to
 * the history.
 */
async function mergeIntoHead(git: Git, offBranchCommit: string): Promise<string> {
  const shortId = offBranchCommit.slice(0, 7);
  const options = { env: { ...(await git.getFallbackIdentity()), ...INTERNAL_REFLOG_OPTIONS.env } };
  const mergeArgs = ["merge", "--quiet", "--no-edit", "--no-gpg-sign", "--ff", "--allow-unrelated-histories"];
  if ((await git.tryRun([...mergeArgs, offBranchCommit], options)) !== null) {
    return `Work was done off the task's branch. ${shortId} was merged in, so the diff has all of it.`;
  }
  await git.tryRun(["merge", "--abort"]);
  await git.run([...mergeArgs, "--strategy=ours", offBranchCommit], options);
  return `Work was done off the task's branch, and ${shortId} conflicts with the branch. It is kept in the branch's history, but is not in the diff.`;
}

/** Commits all files except `excludedPaths` on top of HEAD, and returns the resulting HEAD. */
async function commitAll(git: Git, message: string, excludedPaths: string[]): Promise<string> {
  const cleanHead = await findCleanHead(git, excludedPaths);
  if (cleanHead) return cleanHead;
  await stageAllFiles(git, excludedPaths);
  const commitArgs = ["commit", "--quiet", "--no-gpg-sign", "--cleanup=verbatim", "--file=-"];
  await withFallbackIdentity(git, (env) =>
    git.run(commitArgs, { input: message, env: { ...env, ...INTERNAL_REFLOG_OPTIONS.env } }),
  ).catch(async (error) => {
    const isNothingStaged = (await git.tryRun(["diff-index", "--quiet", "--cached", "HEAD", "--"])) !== null;
    if (!isNothingStaged) throw error;
  });
  return (await git.resolveCommit("HEAD")) ?? git.run(["rev-parse", "--verify", "HEAD"]);
}

async function saveToBranch(git: Git, workspace: Workspace, message: string) {
  const ref = `refs/heads/${workspace.branch}`;
  const [head, currentBranch, reflogCommits, unfinished] = await Promise.all([
    git.resolveCommit("HEAD"),
    git.getCurrentBranch(),
    findReflogCommits(git),
    findUnfinishedOperation(git),
  ]);
  if (unfinished) {
    const notice = `A git ${unfinished} is unfinished in the worktree. Nothing was committed, so the branch is as it was before that.`;
    return { commit: (await git.resolveCommit(ref)) ?? workspace.baseCommit, notices: [notice] };
  }
  const isOnBranch = currentBranch === workspace.branch;
  const snapshot = await (isOnBranch
    ? commitAll(git, message, workspace.copied)
    : commitSnapshot(git, head, message, workspace.copied));
  // A branch that was checked out but not modified is not merged.
  const offBranchCommits = [
    ...reflogCommits.abandonedCommits,
    ...(!isOnBranch && (reflogCommits.hasLocalHeadCommit || snapshot !== head) ? [snapshot] : []),
  ];
  if (isOnBranch && offBranchCommits.length === 0) return { commit: snapshot, notices: [] };

  // The branch ref is updated last, so that a failure in an earlier step loses nothing.
  await git.run(["update-ref", "--no-deref", "HEAD", snapshot]);
  await git.run(["reset", "--quiet"]);
  await git.run(["checkout", "--quiet", "--detach", (await git.resolveCommit(ref)) ?? snapshot]);
  const notices: string[] = [];
  for (const offBranchCommit of offBranchCommits) {
    if (!(await containsCommit(git, "HEAD", offBranchCommit)))
      notices.push(await mergeIntoHead(git, offBranchCommit));
  }
  const commit = await git.run(["rev-parse", "HEAD"]);
  await git.run(["update-ref", ref, commit]);
  await git.run(["symbolic-ref", "-m", INTERNAL_REFLOG_OPTIONS.env.GIT_REFLOG_ACTION, "HEAD", ref]);
  return { commit, notices };
}

/** Saves the work as a snapshot commit, since Mission Control never commits to the branch of the user's checkout. */
async function saveAsSnapshot(
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  message: string,
  lastSaved: string | null,
) {
  const git = createWorkspaceGit(worktreeConfig, workspace);
  const commit = await commitSnapshot(git, lastSaved ?? workspace.baseCommit, message);
  await pinCommit(git, worktreeConfig, commit);
  return { commit, notices: [] };
}

export async function saveWork(
  git: Git,
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  lastSaved: string | null = null,
): Promise<SavedWork> {
  const message = `${worktreeConfig.title}\n\nTask: ${worktreeConfig.id}\n`;
  const saved = await (workspace.checkout
    ? saveAsSnapshot(worktreeConfig, workspace, message, lastSaved)
    : saveToBranch(git, workspace, message));
  return {
    ...saved,
    stat: await getDiffStat(getRepository(worktreeConfig).git, workspace.baseCommit, saved.commit),
  };
}

/**
 * Returns the submodules and nested repositories with changes, which the branch cannot store. Call after `saveWork`.
 */
export async function listUncommittablePaths(git: Git, workspace: Workspace): Promise<string[]> {
  const [changes, dirty] = await Promise.all([
    listPathChanges(git, workspace.baseCommit, (await git.resolveCommit("HEAD")) ?? "HEAD"),
    getGitStatus(git, ["--ignore-submodules=none", "--untracked-files=all"]),
  ]);
  const paths = [...changes.filter(({ isRepository }) => isRepository), ...dirty].map(({ path }) => path);
  return [...new Set(paths)].filter((path) => !workspace.copied.includes(path));
}

async function readStashList(git: Git): Promise<string | null> {
  const commonDirectory = await git.getCommonDirectory();
  const mayHaveStashes = ["logs/refs/stash", "reftable"].some((name) =>
    existsSync(join(commonDirectory, name)),
  );
  return mayHaveStashes ? git.tryRun(["stash", "list", "--format=%gs"]) : null;
}

/** Returns notices about work that is missing from the diff: in nested repositories or in the stash. */
export async function listUnsavedWorkNotices(git: Git, workspace: Workspace): Promise<string[]> {
  const [paths, stashes] = await Promise.all([listUncommittablePaths(git, workspace), readStashList(git)]);
  const isStashed = stashes?.toLowerCase().includes(`on ${workspace.branch.toLowerCase()}:`);
  return [
    ...(paths.length > 0
      ? [
          `The work in ${formatTruncatedList(paths)} is only in the worktree: a branch cannot hold another repository's files.`,
        ]
      : []),
    ...(isStashed ? ["Some of the work is in `git stash list`, and so not in the diff."] : []),
  ];
}
