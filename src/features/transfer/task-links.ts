/** Links the tasks of an import to each other and to previously imported tasks. */
import type { ExternalTask, ImportSource } from "../../integrations/import/source.ts";
import type { ConvertedTask } from "./task-converter.ts";

export interface PlannedTask extends ConvertedTask {
  foreign: ExternalTask;
  /** Null until an id is reserved, immediately before the task is written. */
  id: string | null;
  needs: Set<LinkTarget>;
  parent: LinkTarget | null;
}

/** A task in the current import, or the id of an existing task. */
export type LinkTarget = PlannedTask | string;

const isPlannedTask = (target: LinkTarget | null): target is PlannedTask =>
  typeof target === "object" && target !== null;

/**
 * Sorts `tasks` so that each task follows the tasks that `getLinks` returns for it. The traversal is iterative, because
 * a chain may contain thousands of tasks. `onCycle` is called for each back edge.
 */
function sortTopologically(
  tasks: PlannedTask[],
  getLinks: (task: PlannedTask) => (LinkTarget | null)[],
  onCycle?: (from: PlannedTask, to: PlannedTask) => void,
): PlannedTask[] {
  const visited = new Set<PlannedTask>();
  const finished = new Set<PlannedTask>();
  const stack: { task: PlannedTask; remainingLinks: PlannedTask[] }[] = [];
  const visitTask = (task: PlannedTask) => {
    visited.add(task);
    stack.push({ task, remainingLinks: getLinks(task).filter(isPlannedTask) });
  };
  for (const root of tasks) {
    if (!visited.has(root)) visitTask(root);
    for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
      const target = frame.remainingLinks.pop();
      if (!target) {
        finished.add(frame.task);
        stack.pop();
      } else if (!visited.has(target)) visitTask(target);
      else if (!finished.has(target)) onCycle?.(frame.task, target);
    }
  }
  return [...finished];
}

export function linkImportedTasks(
  tasks: PlannedTask[],
  resolveKey: (key: string) => LinkTarget | undefined,
  { format }: ImportSource,
): void {
  for (const task of tasks) {
    const findTarget = (key: string, relation: string) => {
      const target = resolveKey(key);
      if (!target)
        task.notes.push(
          `It ${relation} ${key}, which did not come from ${format}, so that link is left out.`,
        );
      return target ?? [];
    };
    const { needs = [], blocks = [], parent } = task.foreign;
    for (const dependency of needs.flatMap((key) => findTarget(key, "needs"))) task.needs.add(dependency);
    for (const dependent of blocks.flatMap((key) => findTarget(key, "blocks"))) {
      if (isPlannedTask(dependent)) dependent.needs.add(task);
      else task.notes.push(`It blocks ${dependent}, which is here already and is not changed.`);
    }
    task.parent = (parent && [findTarget(parent, "is part of")].flat()[0]) || null;
  }

  const reportCycle = (from: PlannedTask, to: PlannedTask) =>
    from.notes.push(`Its link to ${to.foreign.where} would make a circle, so it is left out.`);
  sortTopologically(
    tasks,
    ({ parent }) => [parent],
    (from, to) => {
      from.parent = null;
      reportCycle(from, to);
    },
  );
  // A parent cannot complete before its children, so cycle detection treats children as dependencies.
  const childrenByParent = Map.groupBy(tasks, ({ parent }) => parent);
  for (let isAcyclic = false; !isAcyclic;) {
    isAcyclic = true;
    const removeLink = (from: PlannedTask, to: PlannedTask) => {
      isAcyclic = false;
      if (from.needs.delete(to)) return reportCycle(from, to);
      to.parent = null;
      reportCycle(to, from);
    };
    const listChildren = (task: PlannedTask) =>
      childrenByParent.get(task)?.filter(({ parent }) => parent === task) ?? [];
    sortTopologically(
      tasks.toSorted(
        (left, right) => Number(isPlannedTask(left.parent)) - Number(isPlannedTask(right.parent)),
      ),
      (task) => [...task.needs, ...listChildren(task)],
      removeLink,
    );
  }
}

/** Sorts dependencies and parents first, so that an interrupted import leaves no dangling links. */
export function sortInWriteOrder(tasks: PlannedTask[]): PlannedTask[] {
  return sortTopologically(tasks, ({ needs, parent }) => [...needs, parent]);
}
