/** Manages a worker's cached repository of each project, and the worktrees created from those repositories. */

import { hash } from "node:crypto";
import { existsSync, mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { resolveAgentCommand } from "../../agents/agent-command.ts";
import type { BundledCommandResolver } from "../../agents/registry.ts";
import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { filterExistingCommits } from "../../git/bundle.ts";
import { Git } from "../../git/git.ts";
import { GitRepository } from "../../git/repository.ts";
import { removeStaleLocks } from "../../git/save.ts";
import { revertToCommit } from "../../git/worktree-branch.ts";
import { isWithinDirectory } from "../../sandbox/bubblewrap.ts";
import { resolveRealPath } from "../../sandbox/resolve-path.ts";
import { listDirectory } from "../../storage/files/disk.ts";
import type { Home } from "../../storage/files/home.ts";
import type { RunSpec } from "../runner.ts";
import { hasWorktree, openTaskDirectory } from "../task-directory.ts";
import type { WorkerJob } from "./worker-job.ts";

const MAX_HAVE_COUNT = 30;
const MAX_IDLE_WORKTREE_COUNT = 20;

export class WorkerRepositoryCache {
  readonly markVariable: string;
  private readonly home: Home;
  private readonly getBundledCommand: BundledCommandResolver;
  private readonly fetchQueue = new KeyedQueue();

  constructor(home: Home, getBundledCommand: BundledCommandResolver) {
    this.home = home;
    this.getBundledCommand = getBundledCommand;
    this.markVariable = `MISSIONCTL_RUN_${hash("sha256", this.resolvePath()).slice(0, 12)}`;
  }

  resolvePath(...parts: string[]): string {
    return this.home.resolvePath("worker", ...parts);
  }

  findAgentCommand(preset: string | null, configuredCommand: string[]): string[] | null {
    return resolveAgentCommand(preset, configuredCommand, this.getBundledCommand, this.home)?.command ?? null;
  }

  /** Returns the server's run spec with this machine's paths and programs substituted. */
  buildLocalSpec({ spec, tip, hasAgent }: WorkerJob): RunSpec {
    const { site: worktreeConfig, launch, sandbox } = spec;
    const project = `p${hash("sha256", worktreeConfig.projectPath + String(spec.workspace?.inShadow)).slice(0, 12)}`;
    const directoryName = `${project}-${worktreeConfig.id}`;
    const command = hasAgent ? this.findAgentCommand(launch.preset, launch.command) : [];
    if (!command)
      throw new DomainError(
        "refused",
        `The worker has no program for ${launch.name}. Install it there, or have the agent require a label.`,
      );
    const hasLocalState = existsSync(this.resolvePath("agents", directoryName));
    return {
      ...spec,
      site: {
        ...worktreeConfig,
        projectPath: this.resolvePath("projects", project),
        shadowPath: this.resolvePath("projects", `${project}.git`),
        inShadow: false,
        worktreePath: this.resolvePath("worktrees", directoryName),
        keptPath: this.resolvePath("copied", directoryName),
        copy: [],
        results: [],
      },
      workspace: spec.workspace && { ...spec.workspace, inShadow: false },
      lastSaved: tip,
      resume: hasLocalState ? spec.resume : null,
      // A failed or interrupted set-up leaves its worktree behind, so an existing worktree does not imply a completed
      // set-up.
      needsSetup: spec.needsSetup || !hasLocalState,
      sandbox: sandbox && { home: this.home.root, opened: sandbox.opened, variables: sandbox.variables },
      markVariable: this.markVariable,
      launch: { ...launch, command, stateFolder: this.resolvePath("agents", directoryName, launch.name) },
    };
  }

  /** Fetches missing commits, then resets the branch, and any worktree left by an earlier run, to the job's `tip`. */
  async prepareBranch(
    spec: RunSpec,
    { tip, requiredCommits, files }: WorkerJob,
    fetchCommits: (git: Git, haves: string[]) => Promise<void>,
  ): Promise<void> {
    const { site: worktreeConfig, workspace } = spec;
    if (!workspace) throw new Error("The job has no branch.");
    const git = new Git({ cwd: worktreeConfig.projectPath });
    // Fetches are serialized per project, so that concurrent runs of a new project fetch its history once.
    await this.fetchQueue.add(worktreeConfig.projectPath, async () => {
      if (!existsSync(join(worktreeConfig.projectPath, ".git", "HEAD"))) {
        mkdirSync(worktreeConfig.projectPath, { recursive: true });
        await git.run(["init", "--quiet", "--initial-branch=cache"]);
      }
      if ((await filterExistingCommits(git, requiredCommits)).length === requiredCommits.length) return;
      const haves = await git.run([
        "for-each-ref",
        `--count=${MAX_HAVE_COUNT}`,
        "--sort=-committerdate",
        "--format=%(objectname)",
      ]);
      await fetchCommits(git, haves.split("\n").filter(Boolean));
    });
    const worktreeExists = hasWorktree(spec);
    if (worktreeExists) {
      const taskDirectory = await openTaskDirectory(spec, workspace);
      await removeStaleLocks(taskDirectory.git, worktreeConfig, workspace);
      await revertToCommit(taskDirectory.git, worktreeConfig, workspace, tip, "an earlier run");
      utimesSync(worktreeConfig.worktreePath, new Date(), new Date());
    }
    await git.run(["update-ref", `refs/heads/${workspace.branch}`, tip]);
    // A new worktree imports the files in `keptPath`.
    const target = worktreeExists ? worktreeConfig.worktreePath : worktreeConfig.keptPath;
    for (const { path, mode, data } of files) {
      const file = join(target, path);
      if (!isWithinDirectory(resolveRealPath(file), resolveRealPath(target))) continue;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, Buffer.from(data, "base64"), { mode });
    }
  }

  /**
   * Removes idle worktrees, whose work is already on the server. Keeps the `MAX_IDLE_WORKTREE_COUNT` most recent, so
   * that a returning task needs no set-up.
   */
  async removeIdleWorktrees(isInUse: (worktree: string) => boolean): Promise<void> {
    const directories = listDirectory(this.resolvePath("worktrees")).map((name) => ({
      name,
      path: this.resolvePath("worktrees", name),
    }));
    const idleWorktrees = directories
      .filter(({ path }) => !isInUse(path))
      .map((directory) => ({ ...directory, at: statSync(directory.path).mtimeMs }));
    for (const { name, path } of idleWorktrees
      .sort((left, right) => right.at - left.at)
      .slice(MAX_IDLE_WORKTREE_COUNT)) {
      const cache = this.resolvePath("projects", name.slice(0, name.indexOf("-")));
      await new GitRepository(cache, cache).withLock(async () => {
        if (isInUse(path)) return;
        await new Git({ cwd: cache }).tryRun(["worktree", "remove", "--force", "--force", path]);
        for (const directory of [path, this.resolvePath("agents", name)])
          await rm(directory, { recursive: true, force: true });
      });
    }
  }
}
