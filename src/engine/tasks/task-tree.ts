/** Traverses the task hierarchy. */
import { addUsage } from "../../core/budgets/budget.ts";
import { getWorkerCount } from "../../core/missions/fleet-plan.ts";
import { isMission, type Task } from "../../core/task/task.ts";
import type { Usage } from "../../core/task/task-schemas.ts";
import type { Store } from "../../storage/store.ts";

/** Returns the ancestors of `task`, nearest first. Stops at a cycle, which manually edited files can contain. */
export function listAncestorTasks(store: Store, task: Task): Task[] {
  const ancestors: Task[] = [];
  for (let id = task.parent; id && id !== task.id && !ancestors.some((ancestor) => ancestor.id === id);) {
    const parent = store.index.get(id);
    if (parent) ancestors.push(parent);
    id = parent?.parent ?? null;
  }
  return ancestors;
}

/** Returns the children of task `id` as full tasks, including their summaries. */
export function loadChildTasks(store: Store, id: string): Task[] {
  return store.queries.listChildren(id).flatMap((child) => store.index.get(child.id) ?? []);
}

export function listDescendantTasks(store: Store, task: Task): Task[] {
  const tasksById = new Map([[task.id, task]]);
  for (const id of tasksById.keys())
    for (const child of store.queries.listChildren(id)) tasksById.set(child.id, child);
  return [...tasksById.values()].slice(1);
}

export function getTaskTreeUsage(store: Store, task: Task): Usage | null {
  return listDescendantTasks(store, task).reduce(
    (sum, { usage }) => (usage ? addUsage(sum, usage) : sum),
    task.usage,
  );
}

/** Returns how many children of `parent` may run concurrently, or `Infinity` if there is no limit. */
export function getChildConcurrencyLimit(store: Store, parent: Task): number {
  if (!isMission(parent)) return store.teams.get(parent.team)?.parallel ?? (parent.fleet || Infinity);
  const isLaunched = parent.launch && !parent.isManual;
  return isLaunched
    ? getWorkerCount(parent.launch?.rows.length ?? 0, store.config.settings["missions.maxWorkers"])
    : Infinity;
}

/**
 * Returns the number of free slots in the fleet or team of the parent of `task`, or `Infinity` if there is no limit.
 */
export function countFreeParentSlots(store: Store, task: Task): number {
  const parent = task.parent ? store.index.get(task.parent) : null;
  return parent
    ? getChildConcurrencyLimit(store, parent) - store.queries.countRunningChildren(parent.id)
    : Infinity;
}
