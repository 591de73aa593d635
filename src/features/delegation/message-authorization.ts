/**
 * Prevents privilege escalation through messages: an agent may receive text only from an agent with equal or greater
 * access.
 */
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { Task } from "../../core/task/task.ts";
import { isMorePermissive } from "../../core/task/vocabulary.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import { getEffectivePermission, getEffectiveRestrictions } from "../../engine/tasks/task-access.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  hooks: HookRegistry;
  store: Store;
}

/** Returns whether `task` lacks a restriction that applies to `author`. */
function isLessRestricted(deps: Dependencies, task: Task, author: Task): boolean {
  // Reset `run` and `kind`: restrictions from a temporary auditor run or from the planner role are not restrictions
  // of the agent.
  const taskRestrictions = getEffectiveRestrictions(deps, { ...task, run: null });
  return getEffectiveRestrictions(deps, { ...author, kind: "task" }).some(
    (restriction) => !taskRestrictions.includes(restriction),
  );
}

/** Returns whether the agent of `task` may receive text written by the agent of `author`. */
export function canReceiveMessage(deps: Dependencies, task: Task, author: Task): boolean {
  return (
    !isMorePermissive(getEffectivePermission(deps.store, task), getEffectivePermission(deps.store, author)) &&
    !isLessRestricted(deps, task, author)
  );
}

/** Returns whether `commands` would deliver text from `author` to an agent that lacks the author's restrictions. */
export function wouldBypassRestrictions(
  deps: Dependencies,
  task: Task,
  author: Task,
  commands: TaskCommand[],
): boolean {
  const changes = Object.assign(
    {},
    ...commands.map((command) => (command.type === "edit" ? command.changes : {})),
  );
  const containsText =
    commands.some(({ type }) => type === "tell") || Boolean(changes.title || changes.prompt);
  // On reassignment, text that `author` sent earlier would reach the new agent with the task.
  const mayHaveReceivedText = !isLessRestricted(deps, task, author);
  return (
    (containsText || mayHaveReceivedText) &&
    isLessRestricted(deps, { ...task, agent: changes.agent ?? task.agent }, author)
  );
}
