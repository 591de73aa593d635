/** Keeps a task's `parent` field consistent with the directory of its file. */
import { basename, dirname } from "node:path";
import { FILE_EDIT_ACTOR } from "../../core/task/events.ts";
import { findMissionName, isArchived, isMission, type Task } from "../../core/task/task.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { getChildTaskDirectory } from "../../storage/missions/paths.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { MissionFinder } from "./mission-finder.ts";

interface Dependencies {
  tasks: TaskService;
  finder: MissionFinder;
}

/** Whether the user last changed the `parent` field or the file's directory. The other value is updated to match. */
export type ParentSource = "parent" | "directory";

export function getParentSource({ before, after, events }: TaskChange): ParentSource | null {
  if (!after || !(after.parent || findMissionName(after) || (before && findMissionName(before)))) return null;
  if (!before) return findMissionName(after) ? "directory" : "parent";
  if (before.file === after.file) return before.parent === after.parent ? null : "parent";
  const isManualEdit = events.some(({ actor }) => actor.kind === "person" && actor.via === "file");
  return isManualEdit && (findMissionName(before) || findMissionName(after)) ? "directory" : "parent";
}

function setParentFromDirectory({ tasks, finder }: Dependencies, task: Task): void {
  const name = findMissionName(task);
  const mission = name ? finder.queries.findByName(name) : null;
  // Operation files may be imported before their dossier.
  if (name && (!mission || isArchived(mission))) return;
  tasks.tryApplyCommand(
    task.id,
    { type: "hand-edit", file: task.file, changes: { parent: mission?.id ?? null } },
    FILE_EDIT_ACTOR,
  );
}

export function reconcileTaskLocation(deps: Dependencies, id: string, parentSource: ParentSource): void {
  const { tasks } = deps;
  const task = tasks.findIndexed(id);
  const parent = task?.parent ? tasks.findIndexed(task.parent) : null;
  if (!task || isMission(task) || isArchived(task) || (parent && isArchived(parent))) return;
  const directory = getChildTaskDirectory(parent);
  if (directory === dirname(task.file)) return;
  if (parentSource === "directory") {
    setParentFromDirectory(deps, task);
    return;
  }
  const name = basename(task.file);
  // Manually named files in different directories can have the same name, so a collision is resolved with an id prefix.
  if (!tasks.logEvent(id, { type: "filed", file: `${directory}/${name}` }))
    tasks.logEvent(id, { type: "filed", file: `${directory}/${id}-${name}` });
}
