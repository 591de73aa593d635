/**
 * Limits the size of `kept/`. Build output expires automatically; other files may be task results and are deleted only
 * with the user's confirmation.
 */
import { lstat, readdir, rm } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Task } from "../../core/task/task.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import { DAY_MS } from "../../core/time/durations.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { raiseStandaloneAsk } from "../../engine/tasks/standalone-ask.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { getRepository } from "../../git/worktree.ts";
import { listDirectory } from "../../storage/files/disk.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";

const BUILD_DIRECTORIES = new Set(["dist", "build", "target", "coverage"]);
const TASK_ORIGIN = "kept-files";
const DELETE_OPTION = "Delete them";
const MAX_LISTED_DIRECTORY_COUNT = 10;

export interface KeptFilesDependencies {
  runtime: Runtime;
  store: Store;
  tasks: TaskService;
  workspaces: WorkspaceService;
}

/** The directory of files kept from one closed or deleted task. */
interface KeptDirectory {
  name: string;
  id: string;
  changedAt: number;
  bytes: number;
  /** Outermost build directories, as paths relative to the kept directory. */
  buildDirectories: string[];
}

const formatMegabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString("en-US")} MB`;
const sumBytes = (directories: KeptDirectory[]) => directories.reduce((sum, { bytes }) => sum + bytes, 0);

async function scanDirectory(root: string): Promise<Pick<KeptDirectory, "bytes" | "buildDirectories">> {
  const result = { bytes: 0, buildDirectories: [] as string[] };
  const walkDirectory = async (directory: string, isInBuild: boolean) => {
    for (const entry of await readdir(directory, { withFileTypes: true })) {
      const path = join(directory, entry.name);
      const isBuild = entry.isDirectory() && BUILD_DIRECTORIES.has(entry.name);
      if (isBuild && !isInBuild) result.buildDirectories.push(relative(root, path));
      if (entry.isDirectory()) await walkDirectory(path, isInBuild || isBuild);
      else result.bytes += (await lstat(path)).size;
    }
  };
  await walkDirectory(root, false);
  return result;
}

export class KeptFilesCleaner {
  private readonly deps: KeptFilesDependencies;
  private readonly root: string;
  /** Scan results keyed by directory name, reused while the directory's mtime is unchanged. */
  private readonly scanCache = new Map<string, KeptDirectory>();

  constructor(deps: KeptFilesDependencies) {
    this.deps = deps;
    this.root = deps.store.home.resolvePath("kept");
  }

  async sweep(): Promise<void> {
    const { store, tasks, workspaces } = this.deps;
    const expiry = this.deps.runtime.now().getTime() - store.config.settings["worktrees.keptDays"] * DAY_MS;
    for (const keptDirectory of await this.listKeptDirectories()) {
      // Skip directories created by a rewind (`name` differs from `id`): their files are untracked, not git-ignored.
      const task =
        keptDirectory.buildDirectories.length > 0 && keptDirectory.name === keptDirectory.id
          ? tasks.findIndexed(keptDirectory.id)
          : null;
      if (task && Date.parse(task.movedAt) <= expiry)
        await workspaces.runExclusive(task.id, () => this.removeBuildOutput(task, keptDirectory));
    }
    this.askIfOverSizeLimit(await this.listKeptDirectories());
  }

  /** If the change answers the cleanup ask, returns a function that applies the answer. Returns null otherwise. */
  createAnswerHandler({ before, events }: TaskChange): (() => Promise<void>) | null {
    const answer = before?.origin === TASK_ORIGIN && events.find((event) => event.type === "answered");
    if (!answer) return null;
    const { store, tasks } = this.deps;
    return async () => {
      const directories = await this.listKeptDirectories();
      const affectedDirectories = directories.filter(
        ({ changedAt }) => changedAt <= Date.parse(before.createdAt),
      );
      const isDeleting = answer.text.trim().toLowerCase() === DELETE_OPTION.toLowerCase();
      if (isDeleting)
        for (const { name } of affectedDirectories)
          await rm(join(this.root, name), { recursive: true, force: true });
      else
        store.config.set("worktrees.keptMegabytes", Math.max(1, Math.ceil(sumBytes(directories) / 1e6) * 2));
      const reason = `${formatMegabytes(sumBytes(affectedDirectories))} ${isDeleting ? "deleted" : "kept"}`;
      tasks.tryApplyCommand(before.id, { type: "cancel", reason });
    };
  }

  private async listKeptDirectories(): Promise<KeptDirectory[]> {
    const directories: KeptDirectory[] = [];
    for (const name of listDirectory(this.root)) {
      const id = /^T-\d+/.exec(name)?.[0];
      const status = id && this.deps.store.queries.findLinks(id)?.status;
      const stats = await lstat(join(this.root, name)).catch(() => null);
      if (!id || (status && isOpenStatus(status)) || !stats?.isDirectory()) continue;
      const changedAt = Math.floor(stats.mtimeMs);
      const cached = this.scanCache.get(name);
      const keptDirectory =
        cached?.changedAt === changedAt
          ? cached
          : { name, id, changedAt, ...(await scanDirectory(join(this.root, name))) };
      this.scanCache.set(name, keptDirectory);
      directories.push(keptDirectory);
    }
    return directories;
  }

  /**
   * Removes the build directories of `keptDirectory`. Does nothing if the task's branch has no changes, because the
   * build output may then be the only result.
   */
  private async removeBuildOutput(task: Task, keptDirectory: KeptDirectory): Promise<void> {
    const { deps } = this;
    const candidates = keptDirectory.buildDirectories.splice(0);
    if (!task.saved?.stat.files || !deps.store.projects.get(task.project)?.path) return;
    const { git } = getRepository(buildWorkspaceSpec(deps.store, task).site);
    const removedDirectories: string[] = [];
    for (const directory of candidates) {
      // A directory with tracked files is source code, even if its name is in `BUILD_DIRECTORIES`.
      if (
        (await git
          .tryRun(["ls-tree", "--name-only", task.saved.commit, "--", directory])
          .catch(() => null)) !== ""
      )
        continue;
      await rm(join(this.root, keptDirectory.name, directory), { recursive: true, force: true });
      removedDirectories.push(directory);
    }
    if (removedDirectories.length === 0) return;
    this.scanCache.delete(keptDirectory.name);
    const text = `Its build output was removed to free space: ${formatTruncatedList(removedDirectories)}. Its branch has what that was built from.`;
    deps.tasks.logEvent(task.id, { type: "notice", text });
  }

  private askIfOverSizeLimit(directories: KeptDirectory[]): void {
    const { config, queries } = this.deps.store;
    const bytes = sumBytes(directories);
    if (bytes <= config.settings["worktrees.keptMegabytes"] * 1e6) return;
    if (queries.listWithAsks().some(({ origin }) => origin === TASK_ORIGIN)) return;
    const largest = directories
      .toSorted((left, right) => right.bytes - left.bytes)
      .slice(0, MAX_LISTED_DIRECTORY_COUNT);
    const lines = largest.map(
      (keptDirectory) =>
        `- ${formatMegabytes(keptDirectory.bytes)} in ${join(this.root, keptDirectory.name)}`,
    );
    raiseStandaloneAsk(
      this.deps.tasks,
      { title: "Clear out kept files", origin: TASK_ORIGIN, prompt: `The largest:\n\n${lines.join("\n")}` },
      {
        kind: "question",
        text: `${formatMegabytes(bytes)} of files that git ignores are kept from ${pluralize(directories.length, "closed task")}. This task's brief lists the largest. They are on no branch, so deleting them cannot be undone. Delete them?`,
        options: ["Keep them", DELETE_OPTION],
      },
    );
  }
}
