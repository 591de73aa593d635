import { existsSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { validateDeletion } from "../../core/lifecycle/editing.ts";
import { assertMissionInactive } from "../../core/missions/rules.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { readDirectoryEntries } from "../../storage/missions/paths.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionFinder } from "./mission-finder.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  commands: TaskCommandService;
  finder: MissionFinder;
}

/** Orders children before their parents, because a task with open children cannot be deleted. */
function sortChildrenFirst(tasks: Task[]): Task[] {
  const parentIds = new Set(tasks.map(({ parent }) => parent));
  const leaves = tasks.filter(({ id }) => !parentIds.has(id));
  return leaves.length === 0
    ? tasks
    : [...leaves, ...sortChildrenFirst(tasks.filter(({ id }) => parentIds.has(id)))];
}

/** Deletes the tasks of `mission` and of its operations. Documents and branches are preserved. */
export async function deleteMission(deps: Dependencies, mission: Task) {
  const { store, tasks, commands, finder } = deps;
  assertMissionInactive(mission, "deleted");
  const sortedTasks = sortChildrenFirst([mission, ...finder.listOperations(mission)]);
  const ids = new Set(sortedTasks.map(({ id }) => id));
  for (const task of sortedTasks.toReversed()) {
    const decisionContext = tasks.getDecisionContext(task);
    const error = validateDeletion(task, {
      ...decisionContext,
      openChildren: decisionContext.openChildren.filter((id) => !ids.has(id)),
    });
    if (error) throw error;
  }
  const directory = store.home.resolvePath(dirname(mission.file));
  const deletionResults = [];
  for (const id of ids) deletionResults.push(await commands.deleteTask(id));
  for (const subdirectory of ["operations", "docs"]) {
    if (
      existsSync(`${directory}/${subdirectory}`) &&
      readDirectoryEntries(`${directory}/${subdirectory}`).length === 0
    )
      rmdirSync(`${directory}/${subdirectory}`);
  }
  if (readDirectoryEntries(directory).length === 0) rmdirSync(directory);
  return {
    deleted: [...ids],
    branches: deletionResults.flatMap(({ branch }) => branch ?? []),
    kept: [
      ...(existsSync(directory) ? [directory] : []),
      ...deletionResults.flatMap(({ keptFiles }) => keptFiles ?? []),
    ],
  };
}
