/** Decides the fleet and team commands: launch, pause, reassignment, and the commands that a lead may issue. */
import { DomainError } from "../errors/domain-error.ts";
import type { Task } from "../task/task.ts";
import { isInProgressStatus, isOpenStatus, USER_ASSIGNEE } from "../task/vocabulary.ts";
import type { CommandDecision, DecisionContext, TaskChanges, TaskCommandOfType } from "./commands.ts";
import { editTask } from "./editing.ts";
import { chainDecisions, changeStatus, createRefusedError, createStatusError, endRun } from "./steps.ts";
import { requestChanges, resumeIfUnblocked, routeToAssignee, startTask } from "./task-control.ts";

/** Excludes every field that widens access, adds a check or changes the requirements for closing the task. */
const DELEGATE_EDITABLE_FIELDS = ["title", "prompt", "priority", "labels", "needs", "agent", "model"];

const MAX_LEAD_RETURN_COUNT = 3;

export function editTaskAsDelegate(
  task: Task,
  changes: TaskChanges,
  context: DecisionContext,
): CommandDecision {
  const [field] =
    Object.entries(changes).find(
      ([name, value]) => value !== undefined && !DELEGATE_EDITABLE_FIELDS.includes(name),
    ) ?? [];
  if (field) return new DomainError("forbidden", `Only the person can change the ${field} of a task.`);
  // The task file parser would read a "Done when" list as criteria, and the server would run their checks.
  if (/^\s*#{1,6}\s+done when/im.test(changes.prompt ?? ""))
    return new DomainError(
      "forbidden",
      'Only the person can change the criteria of a task. Leave out "Done when".',
    );
  return editTask(task, changes, context);
}

export function startTaskManually(task: Task): CommandDecision {
  if (task.status !== "backlog")
    return createStatusError(task, "Only what has not begun can be taken on by hand.");
  return changeStatus(task, "active", "taken");
}

export function launchFleet(
  task: Task,
  { rows }: TaskCommandOfType<"launch">,
  context: DecisionContext,
): CommandDecision {
  const agent = rows.find((row) => row.isCommander)?.agent;
  return chainDecisions(
    task,
    (current) => editTask(current, { agent }, context),
    () => [{ type: "launched", rows }],
    (current) =>
      current.status === "review"
        ? requestChanges(current, { text: "The fleet was dispatched again." }, context)
        : startTask(current, false, context),
  );
}

export function setTaskPaused(task: Task, paused: boolean): CommandDecision {
  if (paused && !isInProgressStatus(task.status))
    return createStatusError(task, "There is nothing to pause.");
  return paused === task.isPaused ? [] : [{ type: "paused", paused }];
}

export function sendLeadMessage(task: Task, text: string, context: DecisionContext): CommandDecision {
  if (!isOpenStatus(task.status)) return createStatusError(task, "Create another for further work.");
  if (task.status !== "review") return [{ type: "message", text, wakes: true }];
  if (task.leadReturns >= MAX_LEAD_RETURN_COUNT)
    return createRefusedError(
      `${task.id} has been sent back ${task.leadReturns} times. Leave it to the person.`,
    );
  return requestChanges(task, { text }, context);
}

export function proposeChanges(
  task: Task,
  { text, detail, changes }: TaskCommandOfType<"propose">,
): CommandDecision {
  if (!isOpenStatus(task.status)) return createStatusError(task, "Nothing is proposed for a closed task.");
  if (task.asks.some((ask) => ask.isProposal))
    return createRefusedError(`A proposal for ${task.id} is waiting already.`);
  return [
    {
      type: "asked",
      ask: { kind: "permission", text, ...(detail && { detail }), edit: changes, isProposal: true },
    },
  ];
}

/** Reassigns `task` to `agent`. The new agent starts a new session with a summary of the previous session. */
export function reassignTask(task: Task, agent: string, context: DecisionContext): CommandDecision {
  if (!isOpenStatus(task.status)) return createStatusError(task, "Reopen it first.");
  if (agent === task.agent) return createRefusedError(`${task.id} is with ${agent} already.`);
  if (agent === USER_ASSIGNEE) return createRefusedError("Stop it, and then make yourself its agent.");
  if (task.team)
    return createRefusedError(`${task.id} is led by the lead of ${task.team}. Take its team away first.`);
  const agentAsks = task.asks.filter(
    ({ kind, edit, link }) => !edit && !link && kind !== "budget" && kind !== "review",
  );
  const text = `You take this task over from ${task.agent}. Look at the work so far, and finish it.`;
  return chainDecisions(
    task,
    () => [
      ...endRun(task, "stopped"),
      ...agentAsks.map(({ id }) => ({ type: "withdrawn" as const, ask: id })),
    ],
    (current) => editTask(current, { agent, model: null }, context),
    () => (task.session ? [{ type: "noted", text, wakes: true }] : []),
    (current) => {
      if (current.status === "backlog") return startTask(current, false, context);
      return current.status === "waiting"
        ? resumeIfUnblocked(current, "retried", context)
        : routeToAssignee(current, "started", context);
    },
  );
}
