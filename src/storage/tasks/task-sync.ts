/** Imports external changes to task files and histories, including changes made while the server was stopped. */

import { statSync } from "node:fs";
import { replayEvents } from "../../core/lifecycle/evolve.ts";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import { FILE_EDIT_ACTOR, type NewTaskEvent } from "../../core/task/events.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import type { TaskFields } from "../../core/task/task-fields.ts";
import { getStricterPermission } from "../../core/task/vocabulary.ts";
import { toFileProblem } from "../definitions/definition-directory.ts";
import { FileError, getFileVersion, listDirectory, readTextFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { computeManualChanges, getHistoryVersion, readHistory } from "../files/task-history.ts";
import { extractClaimedId, parseIdFromFileName, parseTaskFile } from "../formats/task-file.ts";
import { type TaskIndex, UNSYNCED_FILE_VERSION } from "../index/task-index.ts";
import { iterateTaskFiles } from "../missions/paths.ts";
import { getInheritedMissionFields } from "./inherited-fields.ts";
import { buildCreatedEvent, isFileCurrent, type TaskFileSnapshot, type TaskStore } from "./task-store.ts";

export interface ManualEdit {
  changes: Partial<TaskFields>;
  file: string;
  /** True if the file has just been assigned its id, so that missing fields can be given their defaults. */
  isNew: boolean;
  overwrote: boolean;
}

/** The engine's part in importing edits that were made on disk. */
export interface ManualEditPolicy {
  /** Returns the events for `edit`. Throws a `DomainError` if the lifecycle refuses the edit. */
  decideManualEdit(task: Task, edit: ManualEdit): NewTaskEvent[];
  /** Returns whether an agent that could write task files is running. */
  isWritableByAgent(): boolean;
}

/** Imports changes to task files and histories that were made outside the server. */
export class TaskSync {
  private readonly policy: ManualEditPolicy;
  private readonly home: Home;
  private readonly index: TaskIndex;
  private readonly taskStore: TaskStore;

  constructor(home: Home, index: TaskIndex, taskStore: TaskStore, policy: ManualEditPolicy) {
    this.policy = policy;
    this.home = home;
    this.index = index;
    this.taskStore = taskStore;
  }

  /** Compares every file with the index. Yields after each file, so that the caller can spread the scan over time. */
  *findChanges(): Generator<void, { paths: string[]; ids: string[] }> {
    const indexedVersions = this.index.getFileVersions();
    const historyVersions = this.index.getHistoryVersions();
    const paths: string[] = [];
    const ids: string[] = [];
    for (const path of iterateTaskFiles(this.home)) {
      if (getFileVersion(`${this.home.root}/${path}`) !== indexedVersions.get(path)) paths.push(path);
      indexedVersions.delete(path);
      yield;
    }
    for (const id of new Set([
      ...listDirectory(this.home.resolvePath("history")),
      ...historyVersions.keys(),
    ])) {
      if (/^T-\d+$/.test(id) && getHistoryVersion(this.home, id) !== (historyVersions.get(id) ?? null))
        ids.push(id);
      yield;
    }
    return { paths: [...paths, ...indexedVersions.keys()], ids };
  }

  /** Imports pending changes to the task `id`, so that a command never overwrites an unread manual edit. */
  refreshTask(id: string): void {
    const paths = this.index.listTaskFilePaths(id);
    const isMissing = paths.some((path) => getFileVersion(this.home.resolvePath(path)) === null);
    // A missing file may have been renamed, so include all unindexed files.
    const unindexedPaths = isMissing
      ? [...iterateTaskFiles(this.home)].filter((path) => !this.index.findFile(path))
      : [];
    // Never treat a missing file as deleted here. Only the watcher does so, after a grace period.
    this.importChanges([...paths, ...unindexedPaths], [id], () => false);
  }

  /**
   * Imports the files in `paths` and the histories in `ids` that have changed. Editors briefly remove a file while
   * saving, so a missing file stays indexed unless `isDeleted` returns true or its id appears in another file.
   */
  importChanges(paths: string[], ids: string[], isDeleted = (_path: string) => true): void {
    const idsToLoad = new Set(
      ids.filter((id) => {
        const indexedVersion = this.index.getHistoryVersion(id);
        return indexedVersion !== undefined && indexedVersion !== getHistoryVersion(this.home, id);
      }),
    );
    const differingFiles = paths
      .map((path) => ({
        path,
        indexedFile: this.index.findFile(path),
        version: getFileVersion(this.home.resolvePath(path)),
      }))
      .filter(({ indexedFile, version: fileVersion }) => fileVersion !== (indexedFile?.version ?? null));
    const changedPaths: string[] = [];
    for (const { path, indexedFile, version: fileVersion } of differingFiles) {
      if (fileVersion !== null) changedPaths.push(path);
      else if (isDeleted(path)) this.index.removeFile(path);
      else continue;
      if (indexedFile?.id) idsToLoad.add(indexedFile.id);
    }

    // Register all existing ids before allocating a new id, and load all tasks before handling any edit.
    const idsToReconcile = new Set<string>();
    const pathsWithoutId: string[] = [];
    for (const path of changedPaths) {
      const { id, file } = this.readTaskFile(path);
      if (id) {
        idsToLoad.delete(id);
        if (!this.loadTask(id, path, file)) idsToReconcile.add(id);
      } else if (file) {
        pathsWithoutId.push(path);
      }
    }
    for (const path of pathsWithoutId.sort()) {
      const id = this.allocateId(path);
      this.index.putFile({ path, version: UNSYNCED_FILE_VERSION, id });
      idsToLoad.add(id);
    }
    for (const id of idsToLoad) if (!this.loadTask(id)) idsToReconcile.add(id);
    for (const id of idsToReconcile) this.reconcileManualEdit(id);
  }

  private allocateId(path: string): string {
    const fileNameId = parseIdFromFileName(path);
    const id =
      fileNameId && this.taskStore.ids.isUnused(fileNameId) ? fileNameId : this.taskStore.ids.peekNextId();
    this.taskStore.ids.markUsed(parseTaskNumber(id));
    return id;
  }

  /** Reads the file at `path`, and records its claimed id and any parse error in the index. */
  private readTaskFile(path: string): { id: string | null; file: TaskFileSnapshot | null } {
    const absolutePath = this.home.resolvePath(path);
    const fileVersion = getFileVersion(absolutePath) ?? UNSYNCED_FILE_VERSION;
    // An editor buffer opened before the id was written still belongs to the same task.
    const indexedId = this.index.findFile(path)?.id ?? null;
    let text = "";
    let file: TaskFileSnapshot | null = null;
    try {
      text = readTextFile(absolutePath);
      // Ignore a new empty file: editors create or truncate a file before writing it.
      if (text.trim() !== "" || indexedId) file = { version: fileVersion, text, parsed: parseTaskFile(text) };
      this.index.setProblem(path, null);
    } catch (error) {
      this.index.setProblem(path, toFileProblem(absolutePath, error));
    }
    const id = file
      ? (file.parsed.id ?? this.findOwnerTaskId(path))
      : (extractClaimedId(text, path) ?? indexedId);
    if (id) this.taskStore.ids.markUsed(parseTaskNumber(id));
    this.index.putFile({ path, version: fileVersion, id });
    return { id, file };
  }

  /** Returns the id of the task that owns, or is about to own, `path`. Returns null for a copy whose id was removed. */
  private findOwnerTaskId(path: string): string | null {
    const id = this.index.findFile(path)?.id ?? parseIdFromFileName(path);
    if (!id) return null;
    const task = this.index.get(id) ?? replayEvents(id, readHistory(this.home, id).events);
    return task?.file === path || (!task && this.index.findFile(path)?.id === id) ? id : null;
  }

  private reportDuplicateIds(id: string, originalPath: string, paths: string[]): void {
    const message = `${originalPath} has the id ${id} too, so this file is left aside. Remove its \`id\` line to make it a task of its own.`;
    for (const path of paths.filter((candidate) => candidate !== originalPath)) {
      this.index.setProblem(path, toFileProblem(this.home.resolvePath(path), new FileError(2, message)));
    }
  }

  /**
   * Returns the paths that claim `id`. If several paths claim the id, missing paths are previous locations and are
   * removed from the index.
   */
  private resolveClaimingPaths(id: string): string[] {
    const claims = this.index.listTaskFilePaths(id);
    const existingPaths =
      claims.length > 1 ? claims.filter((path) => getFileVersion(this.home.resolvePath(path))) : [];
    if (existingPaths.length === 0) return claims;
    for (const path of claims) if (!existingPaths.includes(path)) this.index.removeFile(path);
    return existingPaths;
  }

  private readTaskState(id: string, preloadedPath?: string, preloadedFile?: TaskFileSnapshot | null) {
    const paths = this.resolveClaimingPaths(id);
    const fileVersion = getHistoryVersion(this.home, id);
    const { events, problem } = fileVersion ? readHistory(this.home, id) : { events: [], problem: null };
    const replayedTask = replayEvents(id, events);
    const path = paths.find((claim) => claim === replayedTask?.file) ?? paths[0];
    this.index.setProblem(id, path ? problem : null);
    if (!path) return null;
    const file = (path === preloadedPath ? preloadedFile : this.readTaskFile(path).file) ?? null;
    this.reportDuplicateIds(id, path, paths);
    const task = replayedTask ?? (file && this.createTaskFromFile(id, path, file));
    return task && { task, path, file, events, historyVersion: replayedTask ? fileVersion : null };
  }

  private createTaskFromFile(id: string, path: string, { parsed }: TaskFileSnapshot): Task {
    const modifiedAt = statSync(this.home.resolvePath(path)).mtime.toISOString();
    const origin = { file: path, at: modifiedAt, rev: parsed.rev, titleIsDerived: !parsed.hasTitle };
    // A running agent may have written the file, so a broader permission is handled like any edit that widens access.
    const permission = this.policy.isWritableByAgent()
      ? (this.index.get(id)?.permission ?? "ask")
      : parsed.fields.permission;
    const fields = {
      ...parsed.fields,
      permission: getStricterPermission(permission, parsed.fields.permission),
    };
    return createInitialTask(id, buildCreatedEvent(origin, fields, FILE_EDIT_ACTOR));
  }

  /** Indexes the task as replayed from its history. Returns false if the task's file differs from that state. */
  private loadTask(id: string, preloadedPath?: string, preloadedFile?: TaskFileSnapshot | null): boolean {
    const before = this.index.get(id);
    const state = this.readTaskState(id, preloadedPath, preloadedFile);
    if (!state) {
      if (before) {
        this.taskStore.ids.retireId(id);
        this.index.remove(id);
        this.taskStore.changes.publish({ id, before, after: null, events: [] });
      }
      return true;
    }
    const { task, path, file } = state;
    this.index.put(task, state.historyVersion);
    if (!before || JSON.stringify(before) !== JSON.stringify(task)) {
      this.taskStore.changes.publish({ id, before, after: task, events: [] });
    }
    if (path === task.file && (!file || isFileCurrent(file.parsed, task))) return true;
    if (file) this.index.putFile({ path, version: UNSYNCED_FILE_VERSION, id });
    return false;
  }

  /** Treats the user's edits to a task file as a command, and updates the file to match the result. */
  private reconcileManualEdit(id: string): void {
    const state = this.readTaskState(id);
    if (!state) return;
    const { task, path, file, events } = state;
    if (file) this.index.putFile({ path, version: UNSYNCED_FILE_VERSION, id });
    const { changes, merged, isClean } = computeManualChanges(
      task,
      events,
      file?.parsed.rev ?? task.rev,
      file?.parsed.fields ?? task,
    );
    try {
      const newEvents = this.policy.decideManualEdit(task, {
        changes: {
          ...merged,
          ...(file && events.length === 0 && getInheritedMissionFields(this.index, path, file)),
        },
        file: path,
        isNew: events.length === 0,
        overwrote: !isClean,
      });
      this.taskStore.commitManualEdit(task, newEvents, file, changes);
    } catch (error) {
      this.index.setProblem(path, toFileProblem(this.home.resolvePath(path), error));
    }
  }
}
