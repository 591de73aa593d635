/** Decides the commands that start a run or suspend it without a failure. */

import { RESUME_AFTER_PAUSE_PROMPT } from "../prompts/prompts.ts";
import { listUnmetDependencies } from "../task/dependencies.ts";
import type { NewTaskEvent } from "../task/events.ts";
import { isPlanning, type Task } from "../task/task.ts";
import { isInProgressStatus, USER_ASSIGNEE } from "../task/vocabulary.ts";
import type { CommandDecision, DecisionContext, TaskCommandOfType } from "./commands.ts";
import { chainDecisions, changeStatus, createRefusedError, createStatusError, endRun } from "./steps.ts";
import { assignDefaults, needsAudit } from "./task-control.ts";

export function formatRunId(task: Pick<Task, "id">, sequenceNumber: number): string {
  return `${task.id}.run-${sequenceNumber}`;
}

export function parseRunNumber(id: string): number {
  return Number(id.slice(id.lastIndexOf("-") + 1));
}

/**
 * Returns whether a pending note requires an agent turn. The notes of a manually run mission stay pending until a fleet
 * is dispatched.
 */
export function hasPendingMessages({ notes, isManual, agent }: Task): boolean {
  return !isManual && agent !== USER_ASSIGNEE && notes.some((note) => note.wakes);
}

/** Returns the purpose and the agent of the next run of `task`. Pending messages take priority over verification. */
export function getNextRun(task: Task, context: Pick<DecisionContext, "auditor" | "defaultAgent">) {
  if (task.pendingVerify && !hasPendingMessages(task)) {
    // Checks do not start an agent, but they run in an agent's sandbox.
    const assignedAgent = task.agent === USER_ASSIGNEE ? context.defaultAgent : task.agent;

    return {
      purpose: "verify",
      agent: (needsAudit(task, context) ? context.auditor : assignedAgent) ?? "",
    } as const;
  }
  return { purpose: isPlanning(task) ? "plan" : "work", agent: task.agent ?? "" } as const;
}

/** A task assigned to the user needs a run only for verification. */
export function shouldSkipRun(task: Task): boolean {
  return task.agent === USER_ASSIGNEE && !task.pendingVerify;
}

export function dispatchTask(
  task: Task,
  { isRemote }: TaskCommandOfType<"dispatch">,
  context: DecisionContext,
): CommandDecision {
  if (task.status !== "queued") return createStatusError(task, "Only a queued task is dispatched.");
  if (shouldSkipRun(task)) return changeStatus(task, "active", "taken");
  if (context.freeSlots <= 0) return createRefusedError("Every slot is taken.");
  const needs = listUnmetDependencies(task, context.findTask);
  if (needs.length > 0) return createRefusedError(`${task.id} waits for ${needs.join(", ")}.`);
  if (context.hold) return createRefusedError(context.hold);
  const createRunStartedEvent = (current: Task): NewTaskEvent => {
    const { purpose, agent: assignedAgent } = getNextRun(current, context);
    const agent = context.findFallbackAgent(assignedAgent) ?? assignedAgent;
    const model = (agent === current.agent && current.model) || context.findModel(agent);
    return {
      type: "run-started",
      run: formatRunId(current, current.runCount + 1),
      agent,
      purpose,
      ...(model && { model }),
      ...(isRemote && { isRemote }),
    };
  };
  return chainDecisions(
    task,
    (current) => assignDefaults(current, context),
    (current) => [
      ...changeStatus(current, "active", "dispatched"),
      ...(current.run ? [] : [createRunStartedEvent(current)]),
    ],
  );
}

export function suspendRun(task: Task): CommandDecision {
  if (task.status === "waiting") return endRun(task, "parked");
  // If the run was already verifying, only verification is resumed, without another agent turn.
  const cause = task.run?.verifying && task.run.purpose === "work" ? "verifying" : "interrupted";
  return [...endRun(task, "interrupted"), ...changeStatus(task, "queued", cause)];
}

export function applyUsageLimit(task: Task, command: TaskCommandOfType<"limit">): CommandDecision {
  const requeueEvents = task.status === "active" ? changeStatus(task, "queued", "limited") : [];
  return [{ type: "limited", limit: command.limit }, ...endRun(task, "limited"), ...requeueEvents];
}

/**
 * Adds a resume note so that an interrupted turn is not treated as a delivery. A verification run has no session to
 * keep, so it ends and restarts later.
 */
function interruptTurn(task: Task, midTurn: boolean | undefined): NewTaskEvent[] {
  if (task.run?.purpose === "verify") return endRun(task, "interrupted");
  return midTurn ? [{ type: "noted", text: RESUME_AFTER_PAUSE_PROMPT, wakes: true }] : [];
}

export function releaseSlot(task: Task, midTurn: boolean): CommandDecision {
  if (task.status !== "active" || !task.run) return createStatusError(task, "It holds no slot.");
  return [...interruptTurn(task, midTurn), ...changeStatus(task, "queued", "paused")];
}

export function openSystemAsk(task: Task, { ask, midTurn }: TaskCommandOfType<"raise">): CommandDecision {
  if (!isInProgressStatus(task.status))
    return createStatusError(task, "Nothing is asked about a task that is not underway.");
  return [...interruptTurn(task, midTurn), { type: "asked", ask }, ...changeStatus(task, "waiting", "asked")];
}

export function wakeTask(task: Task, text: string): CommandDecision {
  if (
    !isInProgressStatus(task.status) ||
    task.agent === USER_ASSIGNEE ||
    task.isManual ||
    task.runCount === 0
  )
    return [];
  const isIdle = task.status === "active" && !task.run;
  return [{ type: "noted", text, wakes: true }, ...(isIdle ? changeStatus(task, "queued", "woken") : [])];
}
