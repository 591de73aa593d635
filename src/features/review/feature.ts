import type { Feature } from "../../engine/feature.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import { getTaskDiff, readTaskWorkFile } from "./task-diff.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

/** Serves a task's diff and files for review. */
export function createReviewFeature({ store, tasks }: Dependencies) {
  return {
    handlers: {
      "task.diff": ({ id, ...diffOptions }) => getTaskDiff(store, tasks.get(id), diffOptions),
      "task.file": ({ id, ...fileRequest }) => readTaskWorkFile(store, tasks.get(id), fileRequest),
    },
  } satisfies Feature;
}
