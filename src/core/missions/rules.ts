import { DomainError } from "../errors/domain-error.ts";
import type { TaskCommand } from "../lifecycle/commands.ts";
import { findMissionName, isArchived, isMission, type Task } from "../task/task.ts";
import type { Criterion } from "../task/task-fields.ts";
import { isOpenStatus } from "../task/vocabulary.ts";
import { getMissionStage, type MissionStage } from "./stages.ts";

/** Throws a `DomainError` if `parent` belongs to an archived mission or is a closed mission. */
export function assertAcceptsOperations(parent: Task): void {
  const name = findMissionName(parent);
  if (name && isArchived(parent))
    throw new DomainError("refused", `The mission ${name} is archived. Unarchive it first.`);
  if (isMission(parent) && !isOpenStatus(parent.status))
    throw new DomainError("refused", `The mission ${name} is finished. Reactivate it to add operations.`);
}

/** Throws a `DomainError` if `mission` is active. `decide` also rejects this case, but its message refers to a task. */
export function assertMissionInactive(mission: Task, action: "archived" | "deleted"): void {
  if (getMissionStage(mission.status) !== "active") return;
  throw new DomainError(
    "refused",
    `The mission ${findMissionName(mission)} is active. Move it to Planned, Completed or Cancelled, and then it can be ${action}.`,
  );
}

/** Returns the commands that move `mission` to the stage `to`. An archived mission is unarchived first. */
export function buildStageCommands(
  mission: Task,
  { to, reason = "", force }: { to: MissionStage; reason?: string; force?: boolean },
): TaskCommand[] {
  const unarchiveCommands: TaskCommand[] = isArchived(mission) ? [{ type: "archive", archived: false }] : [];
  const reopenCommands: TaskCommand[] = isOpenStatus(mission.status) ? [] : [{ type: "reopen" }];
  if (getMissionStage(mission.status) === to) {
    if (unarchiveCommands.length > 0) return unarchiveCommands;
    throw new DomainError("refused", `The mission ${findMissionName(mission)} is ${to} already.`);
  }
  switch (to) {
    case "planned":
      return [...unarchiveCommands, reopenCommands[0] ?? { type: "stop" }];
    case "active":
      return [...unarchiveCommands, ...reopenCommands, { type: "take" }];
    case "completed":
      return [...unarchiveCommands, ...reopenCommands, { type: "accept", force }];
    case "cancelled":
      return [...unarchiveCommands, ...reopenCommands, { type: "cancel", reason }];
  }
}

/** Returns the criteria with `ticked` set on `condition`, which is a criterion's text or 1-based number. */
export function withConditionTicked({ criteria }: Task, condition: string, ticked: boolean): Criterion[] {
  const matchedCriterion = criteria.find(({ text }) => text === condition) ?? criteria[Number(condition) - 1];
  if (!matchedCriterion) {
    const conditionList = criteria.map(({ text }, index) => `${index + 1} (${text})`).join(", ");
    throw new DomainError(
      "not_found",
      `There is no condition "${condition}". ${conditionList ? `Name one of ${conditionList}.` : "The mission has none."}`,
    );
  }
  if (matchedCriterion.check)
    throw new DomainError(
      "refused",
      `"${matchedCriterion.text}" is met by its check alone: \`${matchedCriterion.check}\`.`,
    );
  return criteria.map((criterion) => (criterion === matchedCriterion ? { ...criterion, ticked } : criterion));
}
