import type { TaskFields } from "../../core/task/task-fields.ts";
import type { TaskIndex } from "../index/task-index.ts";
import { findMissionDirectory, getDossierPath } from "../missions/paths.ts";
import type { TaskFileSnapshot } from "./task-store.ts";

/**
 * Returns the mission's defaults for the fields that a new file in `operations/` omits: `parent`, `project` and
 * `review`.
 */
export function getInheritedMissionFields(
  index: TaskIndex,
  path: string,
  file: TaskFileSnapshot,
): Partial<TaskFields> {
  const missionDirectory = findMissionDirectory(path);
  const missionId =
    missionDirectory && path !== getDossierPath(missionDirectory)
      ? index.findFile(getDossierPath(missionDirectory))?.id
      : null;
  const mission = missionId ? index.get(missionId) : null;
  if (!mission) return {};
  const { parent, project } = file.parsed.fields;
  return {
    ...(!parent && { parent: mission.id }),
    ...(!project && mission.project && { project: mission.project }),
    ...(!/^review\s*:/im.test(file.text) && { review: "none" }),
  };
}
