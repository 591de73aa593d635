import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KeyedQueue } from "../core/async/keyed-queue.ts";
import { DomainError } from "../core/errors/domain-error.ts";
import { Git } from "./git.ts";
import { readCurrentBranch, readLooseRef } from "./git-files.ts";
import { commitSnapshot } from "./snapshot.ts";

const SHADOW_BRANCH = "main";
const SHADOW_EXCLUDE_RULES = "node_modules/\n.venv/\n__pycache__/\n.DS_Store\n.env\n.env.*\n";

const repositoryQueue = new KeyedQueue();

/** A project's directory and its git repository. A non-git directory uses a shadow repository in the home. */
export class GitRepository {
  readonly root: string;
  readonly git: Git;
  readonly shadowPath: string | null;

  /**
   * Pass `inShadow` to keep a task on the repository in which it started, even if the directory later becomes a git
   * repository.
   */
  constructor(root: string, shadowPath: string, inShadow = !existsSync(join(root, ".git"))) {
    this.root = root;
    this.shadowPath = inShadow ? shadowPath : null;
    this.git = new Git({ cwd: root, gitDir: this.shadowPath ?? undefined });
  }

  /** Serializes `operation` per repository, since concurrent worktree additions or removals fail. */
  withLock<Result>(operation: () => Promise<Result>): Promise<Result> {
    return repositoryQueue.add(this.root, operation);
  }

  /** `--force` reuses the registration of a worktree whose directory was deleted manually. */
  async addWorktree(...args: string[]): Promise<void> {
    const parallelCheckoutArgs = ["-c", "checkout.workers=0"];
    await this.withLock(() =>
      this.git.run([...parallelCheckoutArgs, "worktree", "add", "--quiet", "--force", ...args]),
    );
  }

  /** Returns whether `branch` is the shadow branch that mirrors the files of a non-git directory. */
  isShadowBranch(branch: string): boolean {
    return this.shadowPath !== null && branch === SHADOW_BRANCH;
  }

  /** Returns the tip commit of `branch`, or null if the local branch does not exist or is unborn. */
  async findBranchTip(branch: string): Promise<string | null> {
    const { shadowPath } = this;
    if (shadowPath && this.isShadowBranch(branch))
      await this.withLock(() => this.syncShadowRepository(shadowPath));
    const ref = `refs/heads/${branch}`;
    return readLooseRef(this.git.location, ref) ?? this.git.tryRun(["show-ref", "--verify", "--hash", ref]);
  }

  getCurrentBranch(): Promise<string | null> {
    return this.shadowPath ? Promise.resolve(SHADOW_BRANCH) : this.git.getCurrentBranch();
  }

  /** A synchronous variant for the lifecycle's `decide`. Returns "HEAD" if HEAD is detached. */
  getCurrentBranchSync(): string {
    if (this.shadowPath) return SHADOW_BRANCH;
    const branch = readCurrentBranch(this.git.location);
    if (branch !== undefined) return branch ?? "HEAD";
    const { stdout } = spawnSync("git", ["branch", "--show-current"], { cwd: this.root, encoding: "utf8" });
    return stdout?.trim() || "HEAD";
  }

  async listBranches(): Promise<string[]> {
    if (this.shadowPath) return [];
    const format = ["--format=%(refname:lstrip=2)", "--sort=-committerdate"];
    return (await this.git.run(["for-each-ref", ...format, "refs/heads"])).split("\n").filter(Boolean);
  }

  /** Returns the directory in which `branch` is checked out, or null if there is none. */
  async findWorktreeByBranch(branch: string): Promise<string | null> {
    if (this.isShadowBranch(branch)) return this.root;
    const lines = await this.git.runAndSplit(["worktree", "list", "--porcelain", "-z"]);
    const index = lines.indexOf(`branch refs/heads/${branch}`);
    const worktreeLine = lines.slice(0, Math.max(index, 0)).findLast((line) => line.startsWith("worktree "));
    return worktreeLine?.slice("worktree ".length) ?? null;
  }

  async validateBase(base: string): Promise<void> {
    if (base === (await this.getCurrentBranch()) || (await this.git.resolveCommit(base))) return;
    const suggestedBranches = (await this.listBranches())
      .filter((branch) => !branch.startsWith("mc/"))
      .slice(0, 8);
    const hint =
      suggestedBranches.length > 0 ? `Use one of: ${suggestedBranches.join(", ")}.` : "Leave the base out.";
    throw new DomainError("not_found", `There is no branch "${base}" in ${this.root}. ${hint}`);
  }

  /**
   * Returns the base name and commit from which a task starts. On an unborn branch, the commit is a snapshot of the
   * current files.
   */
  async resolveBase(requestedBase: string | null): Promise<{ base: string; commit: string }> {
    if (this.shadowPath) await this.syncShadowRepository(this.shadowPath);
    const [currentBranch, commit] = await Promise.all([
      this.getCurrentBranch(),
      this.git.resolveCommit(requestedBase ?? "HEAD"),
    ]);
    const base = requestedBase ?? currentBranch ?? commit?.slice(0, 12) ?? "HEAD";
    if (commit) return { base, commit };
    await this.validateBase(base);
    return { base, commit: await commitSnapshot(this.git, null, "The files before the first task") };
  }

  /**
   * Pushes from the user's checkout, with the user's hooks and credentials. If `expectedRemoteCommit` is given, uses
   * `--force-with-lease` to replace that commit.
   */
  async push(remote: string, branch: string, expectedRemoteCommit?: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    const leaseFlags = expectedRemoteCommit ? [`--force-with-lease=${ref}:${expectedRemoteCommit}`] : [];
    await this.git.run(["push", ...leaseFlags, "--", remote, `${ref}:${ref}`], {
      hooks: true,
      timeout: 50_000,
    });
  }

  /** Returns the git directory shared by all worktrees. */
  getCommonDirectory(): Promise<string> {
    return this.git.getCommonDirectory();
  }

  async findDefaultRemote(): Promise<string | null> {
    const remotes = (await this.git.run(["remote"])).split("\n").filter(Boolean);
    return remotes.includes("origin") ? "origin" : (remotes[0] ?? null);
  }

  private async syncShadowRepository(shadowPath: string): Promise<void> {
    if (!existsSync(join(shadowPath, "HEAD"))) {
      mkdirSync(join(shadowPath, "info"), { recursive: true });
      await new Git({ cwd: shadowPath }).run([
        "init",
        "--quiet",
        "--bare",
        `--initial-branch=${SHADOW_BRANCH}`,
      ]);
      writeFileSync(join(shadowPath, "info", "exclude"), SHADOW_EXCLUDE_RULES);
    }
    const commit = await commitSnapshot(
      this.git,
      await this.git.resolveCommit("HEAD"),
      "The folder as it is",
    );
    await this.git.run(["update-ref", `refs/heads/${SHADOW_BRANCH}`, commit]);
  }
}

/** Returns the repository root if `path` is a tracked part of a repository, or else the real path of `path`. */
export async function resolveProjectRoot(path: string): Promise<string> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new DomainError("not_found", `There is no folder ${path}. Check the path, or create the folder.`);
  if (!stats.isDirectory())
    throw new DomainError("invalid", `${path} is a file. Give the folder that holds it.`);
  const directory = realpathSync(path);
  const git = new Git({ cwd: directory });
  const noCeilingOptions = { env: { GIT_CEILING_DIRECTORIES: "" } };
  if (existsSync(join(directory, ".git"))) return git.run(["rev-parse", "--show-toplevel"]);
  if ((await git.tryRun(["rev-parse", "--is-inside-git-dir"], noCeilingOptions)) === "true") {
    throw new DomainError(
      "invalid",
      `${path} is git's own data, not a checkout. Give a folder with the project's files.`,
    );
  }
  const isTracked = await git.tryRun(["ls-tree", "HEAD", "--", "."], noCeilingOptions);
  return isTracked ? git.run(["rev-parse", "--show-toplevel"], noCeilingOptions) : directory;
}
