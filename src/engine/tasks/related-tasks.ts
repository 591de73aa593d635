import type { Task } from "../../core/task/task.ts";
import type { Store } from "../../storage/store.ts";
import { listAncestorTasks, listDescendantTasks } from "./task-tree.ts";

/** Returns `task`, its ancestors and its descendants. */
export function listTaskLineage(store: Store, task: Task): Task[] {
  return [task, ...listAncestorTasks(store, task), ...listDescendantTasks(store, task)];
}

/**
 * Returns `task` and its transitive dependents with `after: verified`, which start on its work before the user has
 * reviewed that work.
 */
export function listPreReviewDependents(store: Store, task: Task): Task[] {
  const tasksById = new Map([[task.id, task]]);
  for (const id of tasksById.keys())
    for (const dependent of store.queries.listDependents(id))
      if (dependent.after === "verified") tasksById.set(dependent.id, dependent);
  return [...tasksById.values()];
}
