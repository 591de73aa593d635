/** Authorises the task commands of a scoped token. A token may submit work, but only the user may approve or review. */

import { DomainError } from "../errors/domain-error.ts";
import type { Actor } from "../task/events.ts";
import type { Task } from "../task/task.ts";
import {
  type Criterion,
  DEFAULT_TASK_FIELDS,
  getChangedFields,
  type TaskFields,
} from "../task/task-fields.ts";
import { isOpenStatus } from "../task/vocabulary.ts";
import type { TaskCommand } from "./commands.ts";

const TOKEN_COMMAND_TYPES: TaskCommand["type"][] = ["start", "stop", "launch", "edit", "say"];

/** No field in this list widens access, lifts a cap or changes the requirements for closing a task. */
export const TOKEN_EDITABLE_FIELDS = [
  ...(["title", "prompt", "criteria", "project", "agent"] as const),
  ...(["priority", "labels", "needs", "due", "estimate"] as const),
];

/** The fields that a token may set on a new task. `findUserOnlyReason` still rejects some values. */
const TOKEN_CREATION_FIELDS = [
  ...TOKEN_EDITABLE_FIELDS,
  ...(["permission", "mode", "review", "parent", "base", "team", "fleet", "knowledge", "draft"] as const),
];

export function createTokenForbiddenError(action: string): DomainError {
  return new DomainError(
    "forbidden",
    `A scoped token cannot ${action}. Only the person can, on the board or with the CLI.`,
  );
}

function authorizeFields(changes: Partial<TaskFields>, allowedFields: string[]): DomainError | null {
  const field = Object.keys(changes).find((name) => !allowedFields.includes(name));
  return field ? createTokenForbiddenError(`set the ${field} of a task`) : null;
}

/**
 * A token may not change checks or ticks: the server runs checks without a permission prompt, and a tick represents the
 * user's approval.
 */
function authorizeCriteria(before: Criterion[], after: Criterion[]): DomainError | null {
  const serializeChecksAndTicks = (criteria: Criterion[]) =>
    criteria
      .filter(({ check, ticked }) => check || ticked)
      .map(({ text, check, ticked }) => JSON.stringify([text, check, ticked]))
      .sort()
      .join();
  return serializeChecksAndTicks(before) === serializeChecksAndTicks(after)
    ? null
    : createTokenForbiddenError("add, change or remove a check or a tick");
}

/** Returns the reason that only the user may control the task, or null. */
export function findUserOnlyReason({
  permission,
  newBranch,
  environment,
}: Pick<TaskFields, "permission" | "newBranch" | "environment">): string | null {
  if (permission === "full") return "has Full access";
  if (environment) return `has the environment ${environment}`;
  return newBranch ? null : "works on its base branch itself";
}

export function authorizeTokenTaskCreation(fields: TaskFields): DomainError | null {
  const reason = findUserOnlyReason(fields) ?? (fields.review === "none" ? "closes without review" : null);
  if (reason) return createTokenForbiddenError(`create a task that ${reason}`);
  return (
    authorizeFields(getChangedFields(DEFAULT_TASK_FIELDS, fields), [...TOKEN_CREATION_FIELDS, "source"]) ??
    authorizeCriteria([], fields.criteria)
  );
}

export function authorizeTokenCommand(task: Task, command: TaskCommand): DomainError | null {
  if (!TOKEN_COMMAND_TYPES.includes(command.type)) return createTokenForbiddenError(`${command.type} a task`);
  // A message would answer the open ask, and a stop would withdraw the ask.
  if (task.asks.length > 0) return createTokenForbiddenError(`act on ${task.id} while it has an open ask`);
  if (command.type === "stop") return null;
  if (!isOpenStatus(task.status))
    return createTokenForbiddenError(`change ${task.id}, which is ${task.status}`);
  const changes = command.type === "edit" ? getChangedFields(task, command.changes) : {};
  // An operation is merged into its parent, which the user reviews, so a token may dispatch an operation with only
  // `agent` changed.
  const isDispatch =
    task.parent && command.type !== "say" && Object.keys(changes).every((name) => name === "agent");
  const reason =
    findUserOnlyReason(task) ?? (task.review === "none" && !isDispatch ? "closes without review" : null);
  if (reason) return createTokenForbiddenError(`direct ${task.id}, which ${reason}`);

  return (
    authorizeFields(changes, TOKEN_EDITABLE_FIELDS) ??
    authorizeCriteria(task.criteria, changes.criteria ?? task.criteria)
  );
}

export function isTokenActor(actor: Actor): boolean {
  return actor.kind === "person" && actor.via === "token";
}
