import type { RunRole } from "../../contract/operation.ts";
import { findMissionName, isLead, type Task } from "../../core/task/task.ts";

/** Returns the roles that give the run of `task` the lead's tools and the mission members' tools. */
export function listFleetRoles(task: Task): RunRole[] {
  const roles: RunRole[] = [];
  if (isLead(task) && task.run?.purpose === "work") roles.push("lead");
  if (findMissionName(task) !== null) roles.push("member");
  return roles;
}
