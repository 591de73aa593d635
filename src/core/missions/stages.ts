/** The columns of the missions board. This file imports only constants, so the browser bundle can include it. */
import { TASK_STATUSES, type TaskStatus } from "../task/vocabulary.ts";

export const MISSION_STAGES = ["planned", "active", "completed", "cancelled"] as const;
export type MissionStage = (typeof MISSION_STAGES)[number];

/** The file names in `missions/` of the pages that all missions share. */
export const MISSION_PAGE_FILES = {
  directives: "DIRECTIVES.md",
  context: "CONTEXT.md",
  log: "LOG.md",
} as const;
export type MissionPage = keyof typeof MISSION_PAGE_FILES;

export const MISSION_NAME_PATTERN = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;

export function getMissionStage(status: TaskStatus): MissionStage {
  if (status === "backlog") return "planned";
  if (status === "done") return "completed";
  return status === "cancelled" ? status : "active";
}

export function listStageStatuses(stage: MissionStage): TaskStatus[] {
  return TASK_STATUSES.filter((status) => getMissionStage(status) === stage);
}
