import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { type Actor, SYSTEM_ACTOR } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskFields } from "../../core/task/task-fields.ts";
import { buildTaskFields } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
}

/** Creates and queues a task for a heartbeat or a planner. The task is an ordinary task in the shared queue. */
export function queueAutomationTask(
  deps: Dependencies,
  input: ParsedOperationInput<"task.add">,
  { source, origin }: Pick<TaskFields, "source" | "origin">,
  actor: Actor = SYSTEM_ACTOR,
): Task {
  const fields = { ...buildTaskFields(deps, { mode: "act", review: "accept", ...input }, source), origin };
  return deps.tasks.create(fields, { actor, titleIsDerived: false, commands: [{ type: "start" }] });
}
