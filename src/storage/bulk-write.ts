/** Writes many new tasks in batches. Each task is a file without a history, which the store indexes as is. */

import { closeSync, fdatasync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createInitialTask } from "../core/lifecycle/initial-state.ts";
import { FILE_EDIT_ACTOR } from "../core/task/events.ts";
import { parseTaskNumber } from "../core/task/task.ts";
import type { TaskFields } from "../core/task/task-fields.ts";
import { toSlug } from "../core/task/title.ts";
import { ensureDirectory, getFileVersion, listDirectory, syncDirectory } from "./files/disk.ts";
import { renderTaskFile } from "./formats/task-file.ts";
import { UNSYNCED_FILE_VERSION } from "./index/task-index.ts";
import type { Store } from "./store.ts";
import { buildCreatedEvent } from "./tasks/task-store.ts";

type BulkTaskInput = TaskFields & { id: string; isArchived: boolean };

const getTaskDirectory = ({ isArchived }: BulkTaskInput) => (isArchived ? "archive/tasks" : "tasks");

/** Permanently reserves `count` ids, so that a concurrently created task cannot be assigned one of them. */
export function reserveTaskIds({ tasks: { ids } }: Store, count: number): string[] {
  const firstNumber = parseTaskNumber(ids.peekNextId());
  if (count > 0) ids.retireId(`T-${firstNumber + count - 1}`);
  return Array.from({ length: count }, (_, index) => `T-${firstNumber + index}`);
}

interface StagedTaskFile {
  task: BulkTaskInput;
  name: string;
  path: string;
  temporaryPath: string;
}

const BATCH_SIZE = 100;
const STAGED_FILE_NAME_PATTERN = /^\.T-\d+\.tmp$/;
const syncData = promisify(fdatasync);

function discardStagedFiles(files: StagedTaskFile[]): void {
  for (const { temporaryPath } of files) rmSync(temporaryPath, { force: true });
}

/**
 * Writes `tasks` to temporary files. All files are written before any is synced, so that the file system can commit
 * them together, off the main thread.
 */
async function stageTaskFiles({ home }: Store, tasks: BulkTaskInput[]): Promise<StagedTaskFile[]> {
  const files: StagedTaskFile[] = [];
  const descriptors: number[] = [];
  try {
    for (const task of tasks) {
      const name = `${getTaskDirectory(task)}/${task.id}-${toSlug(task.title)}.md`;
      const file = {
        task,
        name,
        path: home.resolvePath(name),
        temporaryPath: home.resolvePath(getTaskDirectory(task), `.${task.id}.tmp`),
      };
      const descriptor = openSync(file.temporaryPath, "w", 0o600);
      files.push(file);
      descriptors.push(descriptor);
      writeFileSync(descriptor, renderTaskFile({ ...task, rev: 1 }));
    }
    const syncResults = await Promise.allSettled(descriptors.map((descriptor) => syncData(descriptor)));
    for (const result of syncResults) if (result.status === "rejected") throw result.reason;
    return files;
  } catch (error) {
    discardStagedFiles(files);
    throw error;
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}

/**
 * Renames a staged file to its final path and indexes the task directly. Parsing the file would give the same result
 * but take twice as long.
 */
function publishTaskFile(
  { index, tasks }: Store,
  { task: { id, isArchived: _, ...fields }, name, path, temporaryPath }: StagedTaskFile,
): void {
  // The batch runs twice if the index is found to be corrupt and is rebuilt.
  if (index.findFile(name)) return;
  const fileVersion = getFileVersion(temporaryPath) ?? UNSYNCED_FILE_VERSION;
  const modifiedAt = statSync(temporaryPath).mtime.toISOString();
  renameSync(temporaryPath, path);
  const task = createInitialTask(
    id,
    buildCreatedEvent({ file: name, at: modifiedAt, rev: 1, titleIsDerived: false }, fields, FILE_EDIT_ACTOR),
  );
  index.putFile({ path: name, version: fileVersion, id });
  index.put(task, null);
  tasks.changes.publish({ id, before: null, after: task, events: [] });
}

/** Writes `tasks` in order. `reportProgress` receives the number of tasks written so far, and may throw to abort. */
export async function writeTasksInBulk(
  store: Store,
  tasks: BulkTaskInput[],
  reportProgress: (writtenCount: number) => Promise<void>,
): Promise<void> {
  const directories = [...new Set(tasks.map(getTaskDirectory))].map((directory) =>
    store.home.resolvePath(directory),
  );
  for (const directory of directories) {
    ensureDirectory(directory);
    // Remove temporary files left by an import that crashed.
    for (const name of listDirectory(directory))
      if (STAGED_FILE_NAME_PATTERN.test(name)) rmSync(join(directory, name), { force: true });
  }
  const stageBatch = (start: number) => {
    const staging = stageTaskFiles(store, tasks.slice(start, start + BATCH_SIZE));
    // Prevent an unhandled rejection: the promise is not awaited until a later tick.
    staging.catch(() => {});
    return staging;
  };
  let nextBatch = stageBatch(0);
  try {
    for (let writtenCount = 0; writtenCount < tasks.length; writtenCount += BATCH_SIZE) {
      await reportProgress(writtenCount);
      const files = await nextBatch;
      // Sync the next batch to disk while the current batch is indexed.
      nextBatch = stageBatch(writtenCount + BATCH_SIZE);
      store.bus.runTransaction(() =>
        store.database.runBatch(() => {
          for (const file of files) publishTaskFile(store, file);
        }),
      );
    }
  } finally {
    discardStagedFiles(await nextBatch.catch(() => []));
    for (const directory of directories) syncDirectory(directory);
    store.fileReads.publish();
  }
}
