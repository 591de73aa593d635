import type { MissionName } from "../../../contract/views/missions.ts";
import type { MissionStage } from "../../../core/missions/stages.ts";
import type { DisplayState } from "../../../core/task/vocabulary.ts";
import { useLiveApi } from "../../api/queries.ts";
import { useBoardView } from "../../navigation/board-view.ts";

export const STAGE_LABELS: Record<MissionStage, string> = {
  planned: "Planned",
  active: "Active",
  completed: "Completed",
  cancelled: "Cancelled",
};

/** Maps each mission stage to the task state whose icon represents it. */
export const STAGE_ICON_STATES: Record<MissionStage, DisplayState> = {
  planned: "backlog",
  active: "active",
  completed: "done",
  cancelled: "cancelled",
};

/** Returns all missions, including archived missions, regardless of the project selected in the header. */
export function useMissionNames(): MissionName[] | undefined {
  return useLiveApi("mission.names", {}).data?.items;
}

/** Queries the missions of the project selected in the header. */
export function useProjectMissions() {
  return useLiveApi("mission.names", { project: useBoardView().project });
}
