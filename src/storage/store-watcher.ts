import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import { getErrorCode, isMarkdownFileName } from "./files/disk.ts";
import {
  findMissionDirectory,
  isTaskFile,
  listMissionDirectories,
  listMissionTaskFiles,
  MISSION_ROOT_DIRECTORIES,
  TASK_DIRECTORIES,
} from "./missions/paths.ts";
import type { Store } from "./store.ts";

const WATCHED_DIRECTORIES = ["", "history", "archive", ...TASK_DIRECTORIES, ...MISSION_ROOT_DIRECTORIES];
const MISSION_DIRECTORY_PATTERN = /^(?:archive\/)?missions\/[^/.][^/]*(?:\/operations|\/docs)?$/;

/**
 * An editor saves in several steps, so events are debounced. A file that is removed during a save has
 * `MISSING_FILE_TIMEOUT_MS` to reappear.
 */
const DEBOUNCE_DELAY_MS = 8;
const MISSING_FILE_TIMEOUT_MS = 250;
/**
 * Treating a running task's file as deleted terminates its agent, so the timeout is longer to allow for a slow save.
 */
const MISSING_RUNNING_TASK_FILE_TIMEOUT_MS = 3000;
const MIN_SCAN_INTERVAL_MS = 5000;

function listMissionWatchPaths(directory: string): string[] {
  return [directory, `${directory}/operations`, `${directory}/docs`];
}

function getDirectoryInode(path: string): number | undefined {
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.isDirectory() ? stats.ino : undefined;
}

/**
 * Watches the store's directories non-recursively. A periodic scan detects what the watchers miss: changes inside
 * histories, changes on network drives, and overflows of the OS event queue.
 */
export class StoreWatcher {
  private readonly store: Store;
  private readonly onError: (error: unknown) => void;
  private readonly directories: string[];
  private readonly watchers = new Map<string, { watcher: FSWatcher; inode: number }>();
  private readonly pendingPaths = new Set<string>();
  private readonly missingSince = new Map<string, number>();
  private debounceTimer: NodeJS.Timeout | undefined;
  private scanTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(store: Store, onError: (error: unknown) => void) {
    this.store = store;
    this.onError = onError;
    this.directories = [...WATCHED_DIRECTORIES, ...store.listDefinitionDirectories()];
    this.watchDirectories();
    this.scheduleScan(MIN_SCAN_INTERVAL_MS);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.debounceTimer);
    clearTimeout(this.scanTimer);
    for (const { watcher } of this.watchers.values()) watcher.close();
  }

  /** Updates all watchers. Archived missions rarely change, so only the periodic scan covers their contents. */
  private watchDirectories(forcedDirectory: string | null = null): void {
    const missionDirectories = listMissionDirectories(this.store.home, ["missions"]).flatMap(
      listMissionWatchPaths,
    );
    for (const directory of new Set([...this.directories, ...missionDirectories, ...this.watchers.keys()]))
      this.watchDirectory(directory, directory === forcedDirectory);
  }

  /** Updates the watcher of a directory that was created, deleted or replaced, for example by `git checkout`. */
  private watchDirectory(directory: string, shouldRewatch: boolean): void {
    const path = this.store.home.resolvePath(directory);
    const inode = getDirectoryInode(path);
    const existingWatch = this.watchers.get(directory);
    if (existingWatch?.inode === inode && !shouldRewatch) return;
    existingWatch?.watcher.close();
    this.watchers.delete(directory);
    if (inode === undefined) return;
    try {
      const watcher = watch(path, (_, name) => this.handleWatchEvent(directory, name ?? ""));
      this.watchers.set(directory, { watcher: watcher.on("error", this.onError), inode });
    } catch (error) {
      // If the OS watch limit is reached, the periodic scan still detects changes.
      if (!["ENOENT", "ENOSPC", "EMFILE"].includes(getErrorCode(error) ?? "")) this.onError(error);
    }
  }

  private handleWatchEvent(directory: string, name: string): void {
    const path = directory ? `${directory}/${name}` : name;
    if (this.directories.includes(path)) {
      this.watchDirectories(path);
      if (path.startsWith("archive")) {
        for (const missionDirectory of listMissionDirectories(this.store.home, ["archive/missions"]))
          this.enqueueMissionFiles(missionDirectory);
      }
      this.scheduleScan(MISSING_FILE_TIMEOUT_MS);
    } else if (MISSION_DIRECTORY_PATTERN.test(path) && !isMarkdownFileName(name)) {
      const missionDirectory = findMissionDirectory(path) ?? path;
      if (missionDirectory.startsWith("missions/")) {
        for (const subdirectory of listMissionWatchPaths(missionDirectory))
          this.watchDirectory(subdirectory, subdirectory.startsWith(path));
      }
      this.enqueueMissionFiles(missionDirectory);
    } else if (
      isMarkdownFileName(name) ||
      path === "config.yaml" ||
      directory === "history" ||
      directory.endsWith("/docs")
    ) {
      this.enqueuePath(path);
    }
  }

  private enqueuePath(path: string, delayMs = DEBOUNCE_DELAY_MS): void {
    this.pendingPaths.add(path);
    this.debounceTimer ??= setTimeout(() => this.flushPendingPaths(), delayMs);
  }

  /**
   * Enqueues all task files of a mission, because adding or removing a directory emits no events for the files inside.
   */
  private enqueueMissionFiles(directory: string): void {
    const { home, index } = this.store;
    for (const path of listMissionTaskFiles(home, directory)) this.enqueuePath(path);
    for (const { path } of index.listFilesInDirectory(directory)) this.enqueuePath(path);
  }

  /** Returns whether the missing file `path` has exceeded its timeout. If not, schedules another check. */
  private isDeleted(path: string): boolean {
    const { index, queries } = this.store;
    const id = index.findFile(path)?.id;
    const since = this.missingSince.get(path) ?? performance.now();
    if (
      performance.now() - since >=
      (id && queries.findRunId(id) ? MISSING_RUNNING_TASK_FILE_TIMEOUT_MS : MISSING_FILE_TIMEOUT_MS)
    )
      return true;
    this.missingSince.set(path, since);
    this.enqueuePath(path, DEBOUNCE_DELAY_MS * 4);
    return false;
  }

  private flushPendingPaths(): void {
    this.debounceTimer = undefined;
    const { store } = this;
    const changedPaths = [...this.pendingPaths];
    this.pendingPaths.clear();
    const nonTaskPaths = changedPaths.filter(
      (path) => !isTaskFile(path) && (existsSync(store.home.resolvePath(path)) || this.isDeleted(path)),
    );
    const ids = nonTaskPaths.flatMap((path) => /^history\/(T-\d+)$/.exec(path)?.[1] ?? []);
    try {
      if (nonTaskPaths.some((path) => !path.startsWith("history/") && !findMissionDirectory(path)))
        store.syncAllDefinitions();
      store.importChanges(changedPaths.filter(isTaskFile), ids, (path) => this.isDeleted(path));
      const processedPaths = changedPaths.filter((path) => !this.pendingPaths.has(path));
      for (const path of processedPaths) this.missingSince.delete(path);
      const missionPaths = processedPaths.filter((path) => findMissionDirectory(path));
      if (missionPaths.length > 0) store.missionFileChanges.publish(missionPaths);
    } catch (error) {
      this.onError(error);
    }
  }

  private scheduleScan(delayMs: number): void {
    clearTimeout(this.scanTimer);
    if (!this.isClosed) this.scanTimer = setTimeout(() => this.scan().catch(this.onError), delayMs);
  }

  private async scan(): Promise<void> {
    const startedAt = performance.now();
    const timer = this.scanTimer;
    try {
      this.watchDirectories();
      const changes = await this.store.findChanges();
      if (!changes || this.isClosed) return;
      this.store.syncAllDefinitions();
      this.store.importChanges(
        changes.paths.filter((path) => !this.pendingPaths.has(path)),
        changes.ids,
        (path) => this.isDeleted(path),
      );
      this.store.missionFileChanges.publish(
        changes.paths.filter((path) => findMissionDirectory(path) && !this.pendingPaths.has(path)),
      );
    } finally {
      // The interval is proportional to the scan duration, which keeps an idle server well under 1% of a CPU core.
      const intervalMs = Math.max(MIN_SCAN_INTERVAL_MS, (performance.now() - startedAt) * 500);
      if (timer === this.scanTimer) this.scheduleScan(Math.min(intervalMs, 600_000));
    }
  }
}
