import type { RunRole } from "../../contract/operation.ts";
import type { Task } from "../../core/task/task.ts";
import type { HookRegistry } from "../hooks/hooks.ts";

/** Returns whether the run of `task` may use a tool that requires `role`. Every run may use a tool with no role. */
export function hasToolRole(hooks: HookRegistry, task: Task, role: RunRole | undefined): boolean {
  return !role || hooks.list("listToolRoles").some((listRoles) => listRoles(task).includes(role));
}
