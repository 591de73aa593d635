/** Computes the permission level and the restrictions under which a task's agent runs. */

import type { Task } from "../../core/task/task.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import { getStricterPermission, type PermissionLevel } from "../../core/task/vocabulary.ts";
import type { Store } from "../../storage/store.ts";
import type { HookRegistry } from "../hooks/hooks.ts";

export function getMaxAgentPermission(store: Store, agent: string | null): PermissionLevel {
  return store.agents.get(agent)?.access ?? (store.agents.findProblem(agent) ? "ask" : "full");
}

/** Returns the stricter of the task's permission and its agent's maximum permission. */
export function getEffectivePermission(store: Store, task: Task): PermissionLevel {
  // A fallback agent or an auditor is also limited by its own maximum permission.
  const maxPermissions = [task.agent, task.run?.agent ?? null].map((name) =>
    getMaxAgentPermission(store, name),
  );
  return maxPermissions.reduce(getStricterPermission, task.permission);
}

export function getEffectiveRestrictions(
  { store, hooks }: { store: Store; hooks: HookRegistry },
  task: Task,
): string[] {
  // A fallback agent must not bypass the assigned agent's restrictions. An auditor has only its own.
  const agents = [task.run?.agent ?? null, ...(task.run?.purpose === "verify" ? [] : [task.agent])];
  return [
    ...new Set([
      ...agents.flatMap((name) => store.agents.get(name)?.restrictions ?? []),
      ...hooks.list("listRestrictions").flatMap((listRestrictions) => listRestrictions(task)),
      ...getTaskTraits(task).restrictions,
    ]),
  ];
}
