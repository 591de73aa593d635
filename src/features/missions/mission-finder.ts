import { DomainError } from "../../core/errors/domain-error.ts";
import { findMissionName, isArchived, isMission, type Task } from "../../core/task/task.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { MissionQueries } from "../../storage/index/mission-queries.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

/** Looks up missions and their operations. */
export class MissionFinder {
  readonly queries: MissionQueries;
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.queries = new MissionQueries(deps.store.queries, deps.store.database);
  }

  /** Returns the mission `name`, including external edits to its file. `name` may also be the mission's task id. */
  getByName(name: string): Task {
    const { tasks } = this.deps;
    const taskById = /^T-\d{1,9}$/.test(name) ? tasks.findIndexed(name) : null;
    const indexedTask = this.queries.findByName(name) ?? taskById;
    const mission = indexedTask && tasks.get(indexedTask.id);
    if (mission && isMission(mission)) return mission;
    throw new DomainError(
      "not_found",
      `There is no mission named "${name}". \`missionctl mission list\` shows them.`,
    );
  }

  /** Returns the operations of `mission` as task summaries, in creation order. */
  listOperations(mission: Task): Task[] {
    return this.queries.listOperations(findMissionName(mission) ?? "", isArchived(mission));
  }
}
