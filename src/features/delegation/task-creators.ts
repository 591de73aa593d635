import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

/**
 * Returns the chain of agents that led to `task`: the agent that created `task`, the agent that created that agent's
 * task, and so on.
 */
function listCreatorAgents({ store, tasks }: Dependencies, task: Task): string[] {
  const names: string[] = [];
  const visitedIds = new Set<string>();
  for (let current: Task | null = task; current && !visitedIds.has(current.id);) {
    visitedIds.add(current.id);
    const actor: Actor | undefined = store.tasks.readEvents(current)[0]?.actor;
    if (actor?.kind !== "delegate") break;
    current = tasks.findIndexed(actor.task);
    // A fallback agent acts on behalf of the task's assigned agent, so both are included.
    names.push(actor.name, current?.agent ?? actor.name);
  }
  return [...new Set(names)];
}

/**
 * Lists the restrictions that `task` inherits from its creator agents, so that delegation cannot bypass them. An
 * auditor's run inherits none.
 */
export function listInheritedRestrictions(deps: Dependencies, task: Task): string[] {
  const { agents } = deps.store;
  // Finding the creators requires reading task histories, so skip that when no agent has restrictions.
  const hasAnyRestrictions = agents.list().some(({ restrictions }) => restrictions.length > 0);
  if (!hasAnyRestrictions || task.run?.purpose === "verify") return [];
  return listCreatorAgents(deps, task).flatMap((name) => agents.get(name)?.restrictions ?? []);
}

/**
 * Logs a notice on the new `task` for each creator agent, other than its assigned agent, whose restrictions `task`
 * inherits.
 */
export function logInheritedRestrictions(deps: Dependencies, task: Task): Task {
  for (const name of listCreatorAgents(deps, task)) {
    const restrictions = deps.store.agents.get(name)?.restrictions ?? [];
    if (restrictions.length === 0 || name === task.agent) continue;
    const text = `This work comes from ${name}, so it keeps to that agent's restrictions: ${restrictions.join(", ")}.`;
    deps.tasks.logEvent(task.id, { type: "notice", text });
  }
  return deps.tasks.get(task.id);
}
