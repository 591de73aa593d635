/** Detects merges and reverts made outside the server. Spawns no process while no base changes. */

import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { isMerged } from "../../core/task/task.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { isRangeMerged } from "../../git/merge-detection.ts";
import { parseJsonLine } from "../../storage/files/json-lines.ts";
import { listLatestTasksOnBase, type ProjectBaseBranch } from "../../storage/index/merge-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { ChangeCache } from "./change-cache.ts";
import { selectWorkToRecheck } from "./merge-prefilter.ts";
import {
  findMergeableWork,
  formatBaseKey,
  resolveBaseTip,
  type TaskWork,
  toCommitRange,
} from "./task-work.ts";

/**
 * Maximum number of tasks checked per base, applied separately to merged and unmerged tasks. Older tasks are checked
 * when opened.
 */
const MAX_TASK_COUNT = 300;
/**
 * Maximum number of files watched in a project without git, where the files changed by tasks are watched instead of
 * refs.
 */
const MAX_WATCHED_FILE_COUNT = 1000;

const tipsSchema = z.record(z.string(), z.string());

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
}

interface WatchedBase extends ProjectBaseBranch {
  /** Files that change when the base changes. Null until the base's tasks have been read. */
  files: string[] | null;
  fileVersion: string;
  /** Whether `files` are git refs, which do not depend on the set of tasks. */
  hasRefs: boolean;
}

function getCombinedFileVersion(files: string[]): string {
  const readFileVersion = (file: string) => {
    try {
      const { ino, ctimeMs, size } = lstatSync(file);
      return `${ino} ${ctimeMs} ${size}`;
    } catch {
      return "";
    }
  };
  return files.map(readFileVersion).join();
}

export class MergeDetector {
  private readonly deps: Dependencies;
  private readonly changes: ChangeCache;
  private readonly watchedBases = new Map<string, WatchedBase>();
  /** The last scanned tip of each base. Cached on disk, so that a server start does not recheck every task. */
  private tips: Record<string, string> | null = null;

  constructor(deps: Dependencies, changes: ChangeCache) {
    this.deps = deps;
    this.changes = changes;
  }

  /** Starts watching `projectBase`. Must be called again when a task on that base saves new work. */
  watchBase(projectBase: ProjectBaseBranch): void {
    if (this.watchedBases.get(formatBaseKey(projectBase))?.hasRefs) return;
    this.watchedBases.set(formatBaseKey(projectBase), {
      ...projectBase,
      files: null,
      fileVersion: "",
      hasRefs: false,
    });
  }

  async pollBases(signal: AbortSignal): Promise<void> {
    for (const projectBase of this.watchedBases.values()) {
      if (signal.aborted) return;
      if (projectBase.files && getCombinedFileVersion(projectBase.files) === projectBase.fileVersion)
        continue;
      // Ignore errors: an unreadable repository is reported when a command uses it, and is rescanned when its files
      // change.
      await this.scanBase(projectBase, signal).catch(() => {});
    }
  }

  /** Updates the stored merge state of task `id` from git. */
  async refreshMergeState(id: string): Promise<void> {
    const work = findMergeableWork(this.deps.store, this.deps.tasks.findIndexed(id));
    if (work) await this.reconcileMergeState(work, null);
  }

  private async scanBase(projectBase: WatchedBase, signal: AbortSignal): Promise<void> {
    const { deps } = this;
    projectBase.files ??= [];
    projectBase.fileVersion = getCombinedFileVersion(projectBase.files);
    const allWorks = listLatestTasksOnBase(deps.store, projectBase, MAX_TASK_COUNT).flatMap(
      (task) => findMergeableWork(deps.store, task) ?? [],
    );
    const [firstWork] = allWorks;
    if (!firstWork) return;
    const works = allWorks.filter(({ workspace }) => workspace.inShadow === firstWork.workspace.inShadow);
    projectBase.files = await this.listWatchedFiles(projectBase, firstWork, works);
    projectBase.hasRefs = !firstWork.repository.isShadowBranch(projectBase.base);
    projectBase.fileVersion = getCombinedFileVersion(projectBase.files);

    const tip = await resolveBaseTip(firstWork, projectBase.base);
    const previousTip = this.readTips()[formatBaseKey(projectBase)];
    if (!tip || tip === previousTip) return;
    for (const work of await selectWorkToRecheck(
      await this.changes.getChanges(works),
      firstWork.git,
      previousTip ?? null,
      tip,
    )) {
      if (signal.aborted) return;
      await this.reconcileMergeState(work, tip).catch(() => {});
    }
    this.tips = { ...this.tips, [formatBaseKey(projectBase)]: tip };
    deps.feed.invalidateQueries("merge.status");
    writeFileSync(this.getTipsFilePath(), JSON.stringify(this.tips));
  }

  private async listWatchedFiles(
    { base }: ProjectBaseBranch,
    { repository }: TaskWork,
    works: TaskWork[],
  ): Promise<string[]> {
    if (repository.isShadowBranch(base)) {
      const paths = new Set(
        [...(await this.changes.getChanges(works)).values()].flatMap((changes) => [...changes.keys()]),
      );
      return [...paths].slice(0, MAX_WATCHED_FILE_COUNT).map((path) => join(repository.root, path));
    }
    const commonDirectory = await repository.getCommonDirectory();
    const refs = [`refs/heads/${base}`, `refs/remotes/${base}`, "packed-refs", "reftable/tables.list"];
    return refs.map((name) => join(commonDirectory, name));
  }

  /**
   * Records a merge or revert if git disagrees with the stored state. `baseTip` must have been read after `work.task`.
   */
  private async reconcileMergeState(work: TaskWork, baseTip: string | null): Promise<void> {
    const { task, workspace, git, commit } = work;
    const merged = isMerged(task) ? task.merged : null;
    // A merged pull request reaches the local base only with the user's next pull.
    if (merged && task.pullRequest?.state === "merged") return;
    const into = merged?.into ?? workspace.base;
    const tip = (into === workspace.base && baseTip) || (await resolveBaseTip(work, into));
    if (!tip) return;
    const isInBase = await isRangeMerged(git, tip, toCommitRange(work), merged?.commit ?? null);
    if (isInBase === (merged !== null)) return;
    const latestTip = await git.resolveCommit(`refs/heads/${into}`);
    if (latestTip && latestTip !== tip) return this.refreshMergeState(task.id);
    const currentTask = this.deps.tasks.findIndexed(task.id);
    const isStale =
      currentTask?.saved?.commit !== commit ||
      JSON.stringify(currentTask.merged) !== JSON.stringify(task.merged);
    if (isStale) return;
    const merge = isInBase ? { work: commit, into, how: "outside" as const, commit: tip } : null;
    this.deps.tasks.logEvent(task.id, { type: "merged", merge });
  }

  private getTipsFilePath(): string {
    return this.deps.store.home.resolvePath(".cache", "base-tips.json");
  }

  private readTips(): Record<string, string> {
    const file = this.getTipsFilePath();
    this.tips ??=
      (existsSync(file) && tipsSchema.safeParse(parseJsonLine(readFileSync(file, "utf8"))).data) || {};
    return this.tips;
  }
}
