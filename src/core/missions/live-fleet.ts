import type { Task } from "../task/task.ts";
import { isInProgressStatus, USER_ASSIGNEE } from "../task/vocabulary.ts";

/** Returns whether `mission` is in progress under an agent, rather than worked on by the user. */
export function hasLiveFleet(mission: Task): boolean {
  return isInProgressStatus(mission.status) && !mission.isManual && mission.agent !== USER_ASSIGNEE;
}
