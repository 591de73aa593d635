/** Updates a working tree from one commit to another, preserving uncommitted changes. */

import { randomUUID } from "node:crypto";
import { lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DomainError, getErrorMessage } from "../core/errors/domain-error.ts";
import { formatTruncatedList } from "../core/text/truncate.ts";
import type { Git } from "./git.ts";
import { LITERAL_PATHSPECS_ENV, listChangedPaths, listPathChanges } from "./merge-tree.ts";
import { getGitStatus, listSkippedPaths, PATHSPEC_STDIN_FLAGS } from "./snapshot.ts";

type GitEnvironment = Record<string, string>;

const TRACKED_ONLY_FLAGS = ["--untracked-files=no", "--ignore-submodules=all"];

function listPathAndAncestors(path: string): string[] {
  return path === "." ? [] : [path, ...listPathAndAncestors(dirname(path))];
}

export class CheckoutUpdate {
  private readonly git: Git;
  private readonly from: string;
  private readonly to: string;
  /** False for a non-git directory or an unborn branch, where no index matches `from`. */
  private readonly hasIndex: boolean;

  constructor(git: Git, from: string, to: string, hasIndex: boolean) {
    this.git = git;
    this.from = from;
    this.to = to;
    this.hasIndex = hasIndex;
  }

  /**
   * Throws, with `hint`, if the update would overwrite uncommitted changes. Git's own check does not protect ignored
   * files.
   */
  async assertNoOverwrite(hint: string): Promise<void> {
    const { git, from, to } = this;
    const changedPaths = new Set(await listChangedPaths(git, from, to));
    const affectedPaths = new Set([...changedPaths].flatMap(listPathAndAncestors));
    const isAffected = (path: string) =>
      affectedPaths.has(path) || listPathAndAncestors(path).some((ancestor) => changedPaths.has(ancestor));
    const [uncommittedPaths, untrackedCollisions, skippedPaths] = await Promise.all([
      this.hasIndex ? this.listUncommittedPaths() : this.listPathsDifferingFrom(from),
      this.listUntrackedCollisions(),
      this.hasIndex ? listSkippedPaths(git) : [],
    ]);
    const collidingPaths = [
      ...new Set([...uncommittedPaths.filter(isAffected), ...untrackedCollisions]),
    ].sort();
    // In a sparse checkout, skip-worktree files are absent from the disk.
    const affectedSkippedPaths = skippedPaths.filter((path) => isAffected(path) && this.tryLstat(path));
    const modifiedPaths = affectedSkippedPaths.length > 0 ? await this.listPathsDifferingFrom(from) : [];
    const modifiedSkippedPaths = affectedSkippedPaths.filter((path) => modifiedPaths.includes(path));
    if (collidingPaths.length + modifiedSkippedPaths.length === 0 || (await this.isAlreadyStaged())) return;
    const reason =
      collidingPaths.length > 0
        ? `${formatTruncatedList(collidingPaths)}. ${hint}`
        : `${formatTruncatedList(modifiedSkippedPaths)}. Git was told to pass over that, so \`git status\` does not show it. Undo that with \`git update-index --no-skip-worktree FILE\` or \`--no-assume-unchanged\`, commit or stash your edit`;
    throw new DomainError(
      "refused",
      `That would overwrite uncommitted work in ${git.location.cwd}: ${reason}, then try again.`,
    );
  }

  /**
   * Returns the paths that the update would create and that already hold files not tracked in `from`. Reads the file
   * system directly, since git does not descend into submodules or nested repositories.
   */
  private async listUntrackedCollisions(): Promise<string[]> {
    const { git, from, to } = this;
    const changes = await listPathChanges(git, from, to);
    const createdPaths = new Set(
      changes.filter(({ status }) => "AT".includes(status)).map(({ path }) => path),
    );
    const existingPaths = [...new Set([...createdPaths].flatMap(listPathAndAncestors))].filter((path) => {
      const stats = this.tryLstat(path);
      const hasNonDirectoryAncestor = listPathAndAncestors(dirname(path)).some(
        (ancestor) => !this.tryLstat(ancestor)?.isDirectory(),
      );
      return stats && !hasNonDirectoryAncestor && (createdPaths.has(path) || !stats.isDirectory());
    });
    if (existingPaths.length === 0) return [];
    const trackedPaths = new Set(await git.runAndSplit(["ls-tree", "-rz", "--name-only", from]));
    const containsUntrackedFile = (path: string): boolean =>
      this.tryLstat(path)?.isDirectory()
        ? readdirSync(join(git.location.cwd, path)).some((name) => containsUntrackedFile(`${path}/${name}`))
        : !trackedPaths.has(path);
    return existingPaths.filter(containsUntrackedFile);
  }

  /** Returns whether the entire update is already staged, as after a crash just before the ref update. */
  private async isAlreadyStaged(): Promise<boolean> {
    const { git, from, to } = this;
    if (!this.hasIndex) return false;
    const unstagedPaths = new Set(await git.runAndSplit(["diff-index", "-z", "--name-only", "--cached", to]));
    return !(await listChangedPaths(git, from, to)).some((path) => unstagedPaths.has(path));
  }

  /** Updates the files, then calls `updateRef`. Restores the files if either step fails. */
  async apply(updateRef: () => Promise<unknown>): Promise<void> {
    const { git, from, to } = this;
    if (await this.isAlreadyStaged()) return void (await updateRef());
    await this.withIndex(async (env) => {
      await git.tryRun(["update-index", "-q", "--refresh"], { env });
      await git.run(["read-tree", "--dry-run", "-m", "-u", from, to], { env }).catch((error) => {
        throw new DomainError(
          "refused",
          `Git cannot bring the files in ${git.location.cwd} up to date, so nothing was changed. See \`git status\` there, or \`git ls-files -v\` for a file that it was told to pass over; then try again. ${getErrorMessage(error)}`,
        );
      });
      try {
        await git.run(["read-tree", "-m", "-u", from, to], { env });
      } catch (error) {
        await this.rollBackPartialUpdate().catch(() => {});
        throw error;
      }
      try {
        await updateRef();
      } catch (error) {
        await git.run(["read-tree", "-m", "-u", to, from], { env });
        throw error;
      }
    });
  }

  /** Updates the index after a branch's first commit, preserving the user's staged changes to other paths. */
  async populateIndex(): Promise<void> {
    const { git, from, to } = this;
    const staged = new Set(await git.runAndSplit(["ls-files", "-z"]));
    const unindexedPaths = (await git.runAndSplit(["ls-tree", "-r", "-z", "--name-only", to])).filter(
      (path) => !staged.has(path),
    );
    const input = [...unindexedPaths, ...(await listChangedPaths(git, from, to))].join("\0");
    await git.run(["reset", "--quiet", to, ...PATHSPEC_STDIN_FLAGS], {
      input,
      env: LITERAL_PATHSPECS_ENV,
    });
  }

  /** Restores only paths that are missing or match `to`, since any other content may be the user's. */
  private async rollBackPartialUpdate(): Promise<void> {
    const { git, from, to } = this;
    const unwrittenPaths = new Set(await this.listPathsDifferingFrom(to));
    const [pathsBefore, pathsAfter] = await Promise.all(
      [from, to].map(
        async (commit) => new Set(await git.runAndSplit(["ls-tree", "-rz", "--name-only", commit])),
      ),
    );
    const restorablePaths = (await listChangedPaths(git, from, to)).filter(
      (path) => !this.tryLstat(path) || (pathsAfter?.has(path) && !unwrittenPaths.has(path)),
    );
    for (const path of restorablePaths) rmSync(join(git.location.cwd, path), { force: true });
    const input = restorablePaths.filter((path) => pathsBefore?.has(path)).join("\0");
    await this.withTemporaryIndex(from, (env) =>
      git.run(["checkout-index", "-z", "--stdin"], { env, input }),
    );
  }

  /** Returns the tracked paths with staged or unstaged changes. If `hasIndex`, HEAD equals `from`. */
  private async listUncommittedPaths(): Promise<string[]> {
    return (await getGitStatus(this.git, TRACKED_ONLY_FLAGS)).map(({ path }) => path);
  }

  /** Returns the paths of `commit` whose content on disk differs, regardless of the index. */
  private async listPathsDifferingFrom(commit: string): Promise<string[]> {
    const entries = await this.withTemporaryIndex(commit, (env) =>
      getGitStatus(this.git, TRACKED_ONLY_FLAGS, env),
    );
    return entries.filter(({ code }) => code[1] !== " ").map(({ path }) => path);
  }

  private tryLstat(path: string) {
    try {
      return lstatSync(join(this.git.location.cwd, path));
    } catch {
      return null;
    }
  }

  private withIndex<Result>(operation: (env: GitEnvironment) => Promise<Result>): Promise<Result> {
    return this.hasIndex ? operation({}) : this.withTemporaryIndex(this.from, operation);
  }

  private async withTemporaryIndex<Result>(
    commit: string,
    operation: (env: GitEnvironment) => Promise<Result>,
  ) {
    const env = { GIT_INDEX_FILE: join(await this.git.getGitDirectory(), `index.${randomUUID()}`) };
    try {
      await this.git.run(["read-tree", commit], { env });
      return await operation(env);
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }
}
