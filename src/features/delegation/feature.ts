import type { Feature } from "../../engine/feature.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import { listInheritedRestrictions } from "./task-creators.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

/** Makes a task that an agent created inherit that agent's restrictions. */
export function createDelegationFeature(deps: Dependencies) {
  return {
    hooks: { listRestrictions: (task) => listInheritedRestrictions(deps, task) },
  } satisfies Feature;
}
