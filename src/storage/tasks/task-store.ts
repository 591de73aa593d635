import { existsSync, rmSync } from "node:fs";
import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { evolve } from "../../core/lifecycle/evolve.ts";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import { assertAcceptsOperations } from "../../core/missions/rules.ts";
import {
  type Actor,
  FILE_EDIT_ACTOR,
  type NewTaskEvent,
  type TaskEvent,
  type TaskEventOfType,
} from "../../core/task/events.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import { DEFAULT_TASK_FIELDS, getChangedFields, type TaskFields } from "../../core/task/task-fields.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import {
  FileError,
  getFileVersion,
  moveFile,
  readTextFile,
  removeFile,
  type StagedFile,
  stageFile,
} from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { appendEvents, getHistoryVersion, readHistory } from "../files/task-history.ts";
import {
  parseTaskFile,
  patchOperationsSection,
  patchTaskFile,
  renderTaskFile,
  type TaskFile,
} from "../formats/task-file.ts";
import { type TaskIndex, UNSYNCED_FILE_VERSION } from "../index/task-index.ts";
import { buildNewTaskPath, findMissionDirectoryMove } from "../missions/paths.ts";
import { TaskIdAllocator } from "./task-id-allocator.ts";

export interface TaskChange {
  id: string;
  before: Task | null;
  /** Null if the task was deleted. */
  after: Task | null;
  /** Empty if the change was read from disk instead of being produced by a command. */
  events: TaskEvent[];
}

export interface TaskCreationOptions {
  actor: Actor;
  titleIsDerived: boolean;
  /** Explicit file path. Used for a mission, whose file name is not derived from its title. */
  file?: string;
}

export interface TaskFileSnapshot {
  version: string;
  text: string;
  parsed: TaskFile;
}

interface StagedRewrite {
  path: string;
  staged: StagedFile;
  /** The version that the target file must still have, or null if the file must not exist. */
  expectedVersion: string | null;
}

function hasSameFields(left: TaskFields, right: TaskFields): boolean {
  return Object.keys(getChangedFields(left, right)).length === 0;
}

export function isFileCurrent(file: TaskFile, task: Task): boolean {
  return file.id !== null && file.rev >= task.rev && hasSameFields(file.fields, task);
}

function getNextRevision(task: Task, file: TaskFileSnapshot | null): number {
  return Math.max(task.rev, file?.parsed.rev ?? 0) + 1;
}

export function buildCreatedEvent(
  origin: { file: string; at: string; rev: number; titleIsDerived: boolean },
  fields: TaskFields,
  actor: Actor,
): TaskEventOfType<"created"> {
  const { file, at: timestamp, rev, titleIsDerived } = origin;
  return {
    seq: 1,
    at: timestamp,
    rev,
    actor,
    type: "created",
    file,
    fields: getChangedFields(DEFAULT_TASK_FIELDS, fields),
    titleIsDerived,
  };
}

/** Writes tasks in this order: events, task file, index. `TaskSync` reads external changes back. */
export class TaskStore {
  readonly ids: TaskIdAllocator;
  readonly changes: Topic<TaskChange>;
  private readonly bus: EventBus;
  private readonly home: Home;
  private readonly index: TaskIndex;
  private readonly now: () => Date;

  constructor(home: Home, index: TaskIndex, bus: EventBus, now: () => Date) {
    this.bus = bus;
    this.changes = bus.createTopic();
    this.home = home;
    this.index = index;
    this.now = now;
    this.ids = new TaskIdAllocator(home);
    this.ids.markUsed(index.getHighestClaimedNumber());
  }

  readEvents(task: Task): TaskEvent[] {
    const { events } = readHistory(this.home, task.id);
    return events.length > 0 ? events : [this.buildInitialEvent(task)];
  }

  create(
    fields: TaskFields,
    { titleIsDerived, actor, file }: TaskCreationOptions,
    decide: (task: Task) => NewTaskEvent[],
  ): Task {
    const id = this.ids.peekNextId();
    const timestamp = this.now().toISOString();
    const parent = fields.parent ? this.index.get(fields.parent) : null;
    if (parent && isOpenStatus(fields.status)) assertAcceptsOperations(parent);
    const created = buildCreatedEvent(
      { file: file ?? buildNewTaskPath(id, fields.title, parent), at: timestamp, rev: 1, titleIsDerived },
      fields,
      actor,
    );
    const draft = createInitialTask(id, created);
    const events = this.addEventMetadata(draft, decide(draft), actor, 1);
    const task = events.reduce(evolve, draft);
    const staged = stageFile(this.home.resolvePath(task.file), renderTaskFile(task));
    this.ids.markUsed(parseTaskNumber(id));
    this.persistChanges(task, [created, ...events], { path: task.file, staged, expectedVersion: null });
    this.changes.publish({ id, before: null, after: task, events: [created, ...events] });
    return task;
  }

  /** Appends a command's `newEvents` to the history and updates the task file to match. */
  commit(before: Task, newEvents: NewTaskEvent[], actor: Actor): Task {
    const preview = this.previewEvents(before, newEvents);
    const isMoving = preview.file !== before.file;
    const directoryMove = isMoving ? findMissionDirectoryMove(before, preview) : null;
    const targetPath = this.home.resolvePath(directoryMove?.to ?? preview.file);
    if (isMoving && existsSync(targetPath))
      throw new DomainError("refused", `${targetPath} already exists. Rename or remove it first.`);
    const isRevised = !hasSameFields(before, preview);
    const file = isRevised ? this.readFileIfSynced(before.file) : null;
    const events = this.addEventMetadata(
      before,
      newEvents,
      actor,
      isRevised ? getNextRevision(before, file) : before.rev,
    );
    const after = this.applyEvents(before, events, before.file, file);
    const movedTasks = isMoving ? this.movePath(directoryMove ?? { from: before.file, to: after.file }) : [];
    this.bus.runTransaction(() => {
      this.changes.publish({ id: after.id, before, after, events });
      for (const { task, file } of movedTasks) {
        const filedEvents = this.addEventMetadata(task, [{ type: "filed", file }], actor, task.rev);
        this.changes.publish({
          id: task.id,
          before: task,
          after: this.applyEvents(task, filedEvents, file, null),
          events: filedEvents,
        });
      }
    });
    return after;
  }

  /**
   * Records the events that result from a manual edit. Editors warn when an open file changes, so the file is rewritten
   * only if it no longer matches the task. `file` is null if the file does not parse.
   */
  commitManualEdit(
    before: Task,
    newEvents: NewTaskEvent[],
    file: TaskFileSnapshot | null,
    changes: Partial<TaskFields>,
  ): void {
    const preview = this.previewEvents(before, newEvents);
    const isRevised = file ? !isFileCurrent(file.parsed, preview) : !hasSameFields(before, preview);
    const events = this.addEventMetadata(
      before,
      newEvents,
      FILE_EDIT_ACTOR,
      isRevised && newEvents.length > 0 ? getNextRevision(before, file) : before.rev,
    );
    if (events[0] && file && isRevised) events[0].buffer = { rev: file.parsed.rev, changes };
    const after = this.applyEvents(before, events, preview.file, isRevised ? file : null);
    if (file && !isRevised) this.index.putFile({ path: after.file, version: file.version, id: after.id });
    if (events.length > 0) this.changes.publish({ id: after.id, before, after, events });
  }

  /** Updates a dossier's Operations section, unless the file has an edit that has not been imported. */
  updateOperationsSection(task: Task, section: string): void {
    const file = this.readFileIfSynced(task.file);
    const text = file && patchOperationsSection(file.text, section);
    if (!file || !text || text === file.text) return;
    const staged = stageFile(this.home.resolvePath(task.file), text);
    this.persistChanges(task, [], { path: task.file, staged, expectedVersion: file.version });
  }

  /** Permanently deletes the task's file and history. */
  delete(task: Task): void {
    this.ids.retireId(task.id);
    removeFile(this.home.resolvePath(task.file));
    rmSync(this.home.getHistoryPath(task.id), { recursive: true, force: true });
    this.index.removeFile(task.file);
    for (const path of this.index.listTaskFilePaths(task.id))
      this.index.putFile({ path, version: UNSYNCED_FILE_VERSION, id: task.id });
    this.index.setProblem(task.id, null);
    this.index.remove(task.id);
    this.changes.publish({ id: task.id, before: task, after: null, events: [] });
  }

  /**
   * Atomically moves a task file or a mission directory, and returns the other tasks that moved with it. After a crash
   * before or after the rename, each task's path is recovered from its file's location.
   */
  private movePath({ from, to }: { from: string; to: string }): { task: Task; file: string }[] {
    const files = [this.index.findFile(from) ?? [], this.index.listFilesInDirectory(from)].flat();
    moveFile(this.home.resolvePath(from), this.home.resolvePath(to));
    return files.flatMap(({ path, version: fileVersion, id }) => {
      const file = to + path.slice(from.length);
      const isValid = !this.index.findProblemMessage(path);
      this.index.removeFile(path);
      this.index.putFile({ path: file, version: isValid ? fileVersion : UNSYNCED_FILE_VERSION, id });
      const task = id ? this.index.get(id) : null;
      return task?.file === path ? { task, file } : [];
    });
  }

  /**
   * Builds the `created` event of a task that was imported from a file without a history. The event is written together
   * with the task's first real event.
   */
  private buildInitialEvent(task: Task): TaskEventOfType<"created"> {
    return buildCreatedEvent({ ...task, at: task.createdAt }, task, FILE_EDIT_ACTOR);
  }

  private addEventMetadata(task: Task, events: NewTaskEvent[], actor: Actor, rev: number): TaskEvent[] {
    const timestamp = this.now().toISOString();
    return events.map((event, index) => ({ seq: task.seq + index + 1, at: timestamp, rev, actor, ...event }));
  }

  /**
   * Returns null if the file is missing, is invalid or has an edit that has not been imported. Such a file is
   * reconciled later using its `rev`.
   */
  private readFileIfSynced(path: string): TaskFileSnapshot | null {
    const fileVersion = getFileVersion(this.home.resolvePath(path));
    if (fileVersion === null || fileVersion !== this.index.findFile(path)?.version) return null;
    try {
      const text = readTextFile(this.home.resolvePath(path));
      return { version: fileVersion, text, parsed: parseTaskFile(text) };
    } catch (error) {
      if (error instanceof FileError) return null;
      throw error;
    }
  }

  private previewEvents(task: Task, newEvents: NewTaskEvent[]): Task {
    return this.addEventMetadata(task, newEvents, FILE_EDIT_ACTOR, task.rev).reduce(evolve, task);
  }

  /** Appends `events` and, if `outdatedFile` is not null, rewrites the file at `path`. */
  private applyEvents(
    before: Task,
    events: TaskEvent[],
    path: string,
    outdatedFile: TaskFileSnapshot | null,
  ): Task {
    const after = events.reduce(evolve, before);
    const rewrite = outdatedFile && {
      path,
      staged: stageFile(
        this.home.resolvePath(path),
        patchTaskFile(outdatedFile.text, outdatedFile.parsed, after),
      ),
      expectedVersion: outdatedFile.version,
    };
    const needsInitialEvent =
      (events.length > 0 || rewrite) && this.index.getHistoryVersion(before.id) === null;
    this.persistChanges(
      after,
      needsInitialEvent ? [this.buildInitialEvent(before), ...events] : events,
      rewrite,
    );
    return after;
  }

  private persistChanges(task: Task, events: TaskEvent[], rewrite: StagedRewrite | null): void {
    try {
      if (events.length > 0) appendEvents(this.home, task.id, events);
    } catch (error) {
      rewrite?.staged.discard();
      throw error;
    }
    if (rewrite) {
      const { path, staged, expectedVersion } = rewrite;
      // An external save since the file was read takes precedence; the next sync merges that save using its `rev`.
      const isUnmodified = getFileVersion(this.home.resolvePath(path)) === expectedVersion;
      // Only a new file is synced. If a power failure reverts the rename of an existing file, the file is restored from
      // the task's history.
      if (isUnmodified) staged.publish({ sync: events[0]?.type === "created" });
      else staged.discard();
      this.index.putFile({
        path,
        version: isUnmodified ? staged.version : UNSYNCED_FILE_VERSION,
        id: task.id,
      });
    }
    if (events.length > 0) this.index.put(task, getHistoryVersion(this.home, task.id));
  }
}
