import type { NewTaskEvent } from "../task/events.ts";
import type { Task } from "../task/task.ts";
import { isManuallyRun, isMerged, isMission } from "../task/task.ts";
import type { Scores } from "../task/task-schemas.ts";
import { findCheckResult, isCriterionMet, listTaskChecks } from "../task/verification.ts";
import { isOpenStatus, SCORE_REQUIRED_MESSAGE } from "../task/vocabulary.ts";
import type { CommandDecision, DecisionContext, TaskCommandOfType } from "./commands.ts";
import { changeStatus, createRefusedError, createStatusError, withdrawAllAsks } from "./steps.ts";

/** Returns a description of each requirement that blocks the acceptance of `task`. */
export function listUnmetRequirements(
  task: Task,
  context: Pick<DecisionContext, "openChildren" | "projectCheck">,
  scores: Scores = {},
) {
  // The project check applies to saved work, so it is not required if `task.saved` is null.
  const checks = listTaskChecks(task, task.saved ? context.projectCheck : null).flatMap((command) => {
    const result = findCheckResult(task, command);
    return result?.passed ? [] : `the check \`${command}\` ${result ? "fails" : "has not run on this work"}`;
  });
  const untickedCriteria = isMission(task)
    ? task.criteria.filter((criterion) => !criterion.check && !isCriterionMet(task, criterion))
    : [];
  const children = context.openChildren.map((child) => `its child ${child} is still open`);
  const isScoreMissing = task.review === "score" && Object.keys({ ...task.scores, ...scores }).length === 0;
  return [
    ...checks,
    ...untickedCriteria.map(({ text }) => `"${text}" is not ticked`),
    ...children,
    ...(isScoreMissing ? [SCORE_REQUIRED_MESSAGE] : []),
  ];
}

export function acceptTask(
  task: Task,
  command: Omit<TaskCommandOfType<"accept">, "type">,
  context: DecisionContext,
): CommandDecision {
  if (!isOpenStatus(task.status)) return createStatusError(task, "Reopen it first.");
  if (task.run) return createRefusedError(`${task.id} has a live run. Stop it, or wait for it to deliver.`);
  const { scores = {}, comment = "", force } = command;
  const unmetRequirements = listUnmetRequirements(task, context, scores).join("; ");
  if (unmetRequirements && !force) {
    const hasMissingCheckResult = listTaskChecks(task, context.projectCheck).some(
      (check) => !findCheckResult(task, check),
    );
    const hint =
      hasMissingCheckResult && task.status === "review"
        ? "Verify it again"
        : hasMissingCheckResult && isManuallyRun(task) && context.openChildren.length === 0
          ? `Run its checks with \`missionctl task verify ${task.id}\``
          : "Settle that";
    return createRefusedError(
      `${task.id} cannot be accepted yet: ${unmetRequirements}. ${hint}, or force the acceptance.`,
    );
  }
  if (context.mergesIntoParent && !isMerged(task) && !force) {
    return createRefusedError(
      `The work of ${task.id} is not on its parent's branch yet. \`missionctl task accept ${task.id}\` merges it there.`,
    );
  }
  const events: NewTaskEvent[] = withdrawAllAsks(task);
  const accepted = task.criteria.filter(({ check, ticked }) => !check && !ticked).map(({ text }) => text);
  if (!isMission(task) && accepted.length > 0) {
    const criteria = task.criteria.map((criterion) =>
      criterion.check ? criterion : { ...criterion, ticked: true },
    );
    events.push({ type: "edited", changes: { criteria }, accepted });
  }
  if (comment || Object.keys(scores).length > 0) events.push({ type: "scored", scores, comment });
  return [
    ...events,
    ...changeStatus(task, "done", unmetRequirements ? "forced" : "accepted", unmetRequirements),
  ];
}

/** Records scores and a comment for a task that is already done. */
export function scoreTask(task: Task, { scores, comment }: TaskCommandOfType<"score">): CommandDecision {
  if (task.status !== "done") return createStatusError(task, "Give scores as you accept or return it.");
  return [{ type: "scored", scores, comment }];
}
