import { isMerged, isMission, type Task } from "../task/task.ts";
import type { CommandDecision } from "./commands.ts";
import { changeStatus, createRefusedError, createStatusError } from "./steps.ts";

/** Moves an accepted task back to review, keeping its verification and scores. */
export function undoAcceptance(task: Task): CommandDecision {
  if (task.status !== "done") return createStatusError(task, "Only accepted work can go back to Review.");
  if (isMerged(task))
    return createRefusedError(`The work of ${task.id} is merged. Reopen it to work on it further.`);
  if (!task.saved || isMission(task))
    return createRefusedError(`${task.id} has no delivery to review. Reopen it to put it in the backlog.`);
  // Untick the criteria that the acceptance ticked, because a tick would override the audit result for the next
  // delivery.
  const criteria = task.criteria.map((criterion) =>
    task.tickedByAcceptance.includes(criterion.text) ? { ...criterion, ticked: false } : criterion,
  );
  const wasTicked = task.tickedByAcceptance.length > 0;
  return [
    ...(wasTicked ? [{ type: "edited" as const, changes: { criteria } }] : []),
    ...changeStatus(task, "review", "reopened"),
  ];
}
