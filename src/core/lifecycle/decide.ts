import { DomainError } from "../errors/domain-error.ts";
import type { Actor } from "../task/events.ts";
import { isArchived, type Task } from "../task/task.ts";
import type { CommandDecision, DecisionContext, TaskCommand } from "./commands.ts";
import { answerAsk, openAgentAsk, sendUserMessage, withdrawAsk } from "./conversation.ts";
import {
  editTaskAsDelegate,
  launchFleet,
  proposeChanges,
  reassignTask,
  sendLeadMessage,
  setTaskPaused,
  startTaskManually,
} from "./delegation.ts";
import { addAttachment, applyFileEdit, editTask, removeAttachment, setTaskArchived } from "./editing.ts";
import { acceptTask, scoreTask } from "./gate.ts";
import { deliverRun, failRun } from "./run-completion.ts";
import { applyUsageLimit, dispatchTask, openSystemAsk, releaseSlot, suspendRun, wakeTask } from "./runs.ts";
import { createRefusedError } from "./steps.ts";
import {
  cancelTask,
  moveTask,
  reopenTask,
  requestChanges,
  retryTask,
  reverifyTask,
  startTask,
  stopTask,
} from "./task-control.ts";
import { authorizeTokenCommand, isTokenActor } from "./token-authorization.ts";
import { undoAcceptance } from "./undo-accept.ts";

/**
 * The command types that each actor kind may issue. The server may start (auto-start), stop and cancel (a parent's
 * children) on the user's behalf.
 */
const ALLOWED_COMMANDS_BY_ACTOR: Record<Actor["kind"], TaskCommand["type"][]> = {
  person: [
    ...(["start", "stop", "retry", "reopen", "cancel", "return", "say", "post", "accept"] as const),
    ...(["answer", "edit", "move", "attach", "detach", "archive", "hand-edit", "verify"] as const),
    ...(["take", "launch", "pause", "hand-over", "score"] as const),
  ],
  agent: ["ask", "progress", "summarise"],
  delegate: ["start", "cancel", "edit", "tell", "propose", "post"],
  system: [
    ...(["archive", "attach"] as const),
    ...(["start", "stop", "cancel", "dispatch", "report", "log", "withdraw"] as const),
    ...([
      "deliver",
      "fail",
      "suspend",
      "limit",
      "hold",
      "raise",
      "wake",
      "launch",
      "propose",
      "edit",
    ] as const),
  ],
};

const COMMANDS_ALLOWED_WHEN_ARCHIVED: TaskCommand["type"][] = [
  "archive",
  "edit",
  "hand-edit",
  "post",
  "log",
  "answer",
];

function authorizeCommand(task: Task, command: TaskCommand, actor: Actor): DomainError | null {
  if (!ALLOWED_COMMANDS_BY_ACTOR[actor.kind].includes(command.type)) {
    return new DomainError("forbidden", `The ${actor.kind} may not ${command.type} a task.`);
  }
  const tokenError = isTokenActor(actor) && authorizeTokenCommand(task, command);
  if (tokenError) return tokenError;
  const run = actor.kind === "agent" ? actor.run : "run" in command ? command.run : null;
  if (run !== null && run !== task.run?.id)
    return createRefusedError(`The run ${run} has ended, so it can change nothing.`);
  if (isArchived(task) && !COMMANDS_ALLOWED_WHEN_ARCHIVED.includes(command.type)) {
    return createRefusedError(`${task.id} is archived. Unarchive it first.`);
  }
  return null;
}

/**
 * Returns the events that `command` produces, or a `DomainError`. Every task change goes through this function: drag,
 * menu, CLI, API, MCP and file edit.
 */
export function decide(
  task: Task,
  command: TaskCommand,
  actor: Actor,
  context: DecisionContext,
): CommandDecision {
  const authorizationError = authorizeCommand(task, command, actor);
  if (authorizationError) return authorizationError;
  switch (command.type) {
    case "start":
      return startTask(task, command.confirmed, context);
    case "stop":
      return stopTask(task);
    case "retry":
      return retryTask(task, context);
    case "reopen":
      return command.toReview ? undoAcceptance(task) : reopenTask(task);
    case "verify":
      return reverifyTask(task, context);
    case "cancel":
      return cancelTask(task, command.reason);
    case "return":
      return requestChanges(task, command, context);
    case "take":
      return startTaskManually(task);
    case "launch":
      return launchFleet(task, command, context);
    case "pause":
      return setTaskPaused(task, command.paused);
    case "hand-over":
      return reassignTask(task, command.agent, context);
    case "score":
      return scoreTask(task, command);
    case "tell":
      return sendLeadMessage(task, command.text, context);
    case "propose":
      return proposeChanges(task, command);
    case "say":
      return sendUserMessage(task, command.text, context);
    case "post":
      return [{ ...command, type: "message", wakes: false }];
    case "accept":
      return acceptTask(task, command, context);
    case "answer":
      return answerAsk(task, command, context);
    case "edit":
      return (actor.kind === "person" ? editTask : editTaskAsDelegate)(task, command.changes, context);
    case "move":
      return moveTask(task, command, context);
    case "attach":
      return addAttachment(task, command.attachment);
    case "detach":
      return removeAttachment(task, command.name);
    case "archive":
      return setTaskArchived(task, command.archived, context);
    case "hand-edit":
      return applyFileEdit(task, command, context);
    case "ask":
      return openAgentAsk(task, command);
    case "progress": {
      const { text, title } = command;
      const shouldRetitle = title && task.titleIsDerived;
      return [
        { type: "progress", text },
        ...(shouldRetitle ? [{ type: "edited", changes: { title } } as const] : []),
      ];
    }
    case "summarise":
      return [{ type: "summarised", summary: command.summary }];
    case "dispatch":
      return dispatchTask(task, command, context);
    case "report":
    case "log":
      return [command.event];
    case "withdraw":
      return withdrawAsk(task, command.ask, context);
    case "deliver":
      return deliverRun(task, command, context);
    case "fail":
      return failRun(task, command, context);
    case "suspend":
      return suspendRun(task);
    case "limit":
      return applyUsageLimit(task, command);
    case "hold":
      return releaseSlot(task, command.midTurn);
    case "raise":
      return openSystemAsk(task, command);
    case "wake":
      return wakeTask(task, command.text);
  }
}
