import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { dirname } from "node:path";
import { DomainError } from "../core/errors/domain-error.ts";
import { readCommonDirectory, readCurrentBranch, readGitDirectory, readLooseRef } from "./git-files.ts";

/** Wraps `command` so that it runs in a run's sandbox. */
export type CommandWrapper = (command: string[]) => string[];

export interface GitLocation {
  cwd: string;
  /** The shadow repository, if `cwd` is a non-git directory. */
  gitDir?: string;
  wrapCommand?: CommandWrapper;
}

interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** Enables git hooks. Disabled by default, since an agent can edit the hooks in its worktree. */
  hooks?: boolean;
  timeout?: number;
  /** A non-zero exit code to treat as success. */
  allowedExitCode?: number;
  /** The encoding for binary output. */
  encoding?: "base64";
}

const MAX_OUTPUT_BYTES = 256_000_000;

/**
 * Matches the variables that a git hook or alias sets for its children, which would redirect every git command to that
 * repository.
 */
export const GIT_REPOSITORY_VARIABLE_PATTERN =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;

const [DEFAULT_AUTHOR_NAME, DEFAULT_AUTHOR_EMAIL] = ["Mission Control", "missionctl@localhost"];
export const DEFAULT_GIT_IDENTITY = {
  GIT_AUTHOR_NAME: DEFAULT_AUTHOR_NAME,
  GIT_AUTHOR_EMAIL: DEFAULT_AUTHOR_EMAIL,
  GIT_COMMITTER_NAME: DEFAULT_AUTHOR_NAME,
  GIT_COMMITTER_EMAIL: DEFAULT_AUTHOR_EMAIL,
};

function toGitError(
  args: string[],
  cwd: string,
  error: Error & { code?: unknown },
  stderr: string,
): DomainError {
  if (!existsSync(cwd))
    return new DomainError("refused", `${cwd} no longer exists. Put it back, or add the project again.`);
  if (error.code === "ENOENT")
    return new DomainError("failed", "git was not found. Install it and put it on PATH.");
  if (/No space left on device/.test(stderr)) {
    return new DomainError(
      "disk_full",
      "The disk is full, so git could not write. Free some space and try again.",
    );
  }
  if (/git-lfs.*not found|'lfs' is not a git command|cannot run git-lfs/s.test(stderr)) {
    return new DomainError(
      "refused",
      "This repository uses Git LFS, but git-lfs is not installed. Install git-lfs, then retry.",
    );
  }
  const subcommand = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith("-"));
  return new DomainError("failed", `git ${subcommand} failed: ${stderr.trim() || error.message}`);
}

export class Git {
  /** Environment variables by which the next server process identifies git processes orphaned by a crash. */
  static markVariables: Record<string, string> = {};
  readonly location: GitLocation;

  constructor(location: GitLocation) {
    this.location = location;
  }

  /** Runs git and returns stdout without the trailing newline. */
  run(args: string[], options: GitOptions = {}): Promise<string> {
    const { cwd, gitDir, wrapCommand = (command) => command } = this.location;
    const settings = ["core.quotePath=false", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"];
    if (!options.hooks) settings.push(`core.hooksPath=${devNull}`);
    const [program = "git", ...programArgs] = wrapCommand([
      "git",
      ...settings.flatMap((setting) => ["-c", setting]),
      ...args,
    ]);
    const env = {
      ...Object.fromEntries(
        Object.entries(process.env).filter(([name]) => !GIT_REPOSITORY_VARIABLE_PATTERN.test(name)),
      ),
      ...Git.markVariables,
      LC_ALL: "C",
      GIT_TERMINAL_PROMPT: "0",
      // Keeps git from discovering a repository that encloses the home if the worktree is corrupt.
      GIT_CEILING_DIRECTORIES: dirname(cwd),
      ...(gitDir && { GIT_DIR: gitDir, GIT_WORK_TREE: cwd }),
      ...options.env,
    };
    return new Promise((resolve, reject) => {
      const execOptions = {
        maxBuffer: MAX_OUTPUT_BYTES,
        timeout: options.timeout,
        encoding: options.encoding ?? "utf8",
      } as const;
      const child = execFile(program, programArgs, { cwd, env, ...execOptions }, (error, stdout, stderr) => {
        if (error && error.code !== (options.allowedExitCode ?? 0))
          reject(
            toGitError(
              args,
              cwd,
              error,
              (options.hooks ? stdout : "") + Buffer.from(stderr, execOptions.encoding),
            ),
          );
        else resolve(stdout.replace(/\n$/, ""));
      });
      child.stdin?.on("error", () => {}).end(options.input);
    });
  }

  /** Like `run`, but returns null if the command fails. */
  tryRun(args: string[], options?: GitOptions): Promise<string | null> {
    return this.run(args, options).catch(() => null);
  }

  /** Runs a command that has the `-z` flag, and splits its output at NUL characters. */
  async runAndSplit(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split("\0").filter(Boolean);
  }

  async resolveCommit(revision: string): Promise<string | null> {
    return (
      readLooseRef(this.location, revision) ??
      this.tryRun(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`])
    );
  }

  /** Returns the directory that holds this worktree's HEAD and index. */
  async getGitDirectory(): Promise<string> {
    return readGitDirectory(this.location) ?? this.run(["rev-parse", "--absolute-git-dir"]);
  }

  /** Returns the git directory shared by all worktrees. */
  async getCommonDirectory(): Promise<string> {
    return (
      readCommonDirectory(this.location) ??
      this.run(["rev-parse", "--path-format=absolute", "--git-common-dir"])
    );
  }

  /** Returns the absolute path of the git-internal file `name`, such as `index` or `hooks`. */
  getGitPath(name: string): Promise<string> {
    return this.run(["rev-parse", "--path-format=absolute", "--git-path", name], { hooks: true });
  }

  async getCurrentBranch(): Promise<string | null> {
    const branch = readCurrentBranch(this.location);
    if (branch !== undefined) return branch;
    return (await this.tryRun(["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "") ?? null;
  }

  /**
   * Returns `DEFAULT_GIT_IDENTITY` if the user has no git identity, so that commits do not fail. Otherwise returns no
   * variables.
   */
  async getFallbackIdentity(): Promise<Record<string, string>> {
    return (await this.tryRun(["var", "GIT_COMMITTER_IDENT"])) ? {} : DEFAULT_GIT_IDENTITY;
  }
}
