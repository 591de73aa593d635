import { MISSING_DEPENDENCY_OPTIONS } from "../../core/lifecycle/conversation.ts";
import { getLinkState } from "../../core/task/dependencies.ts";
import { listBrokenDependencies } from "../../storage/index/queue-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskService } from "../tasks/task-service.ts";

/**
 * Raises an ask on each queued task that depends on a cancelled or deleted task and would otherwise wait forever.
 * Withdraws asks that no longer apply.
 */
export function reconcileBrokenDependencyAsks({ store, tasks }: { store: Store; tasks: TaskService }): void {
  const { queries } = store;
  for (const task of queries.listWithServerAsks()) {
    for (const { id, link } of task.asks) {
      const isResolved =
        link && (!task.needs.includes(link) || getLinkState(task, queries.findLinks(link)) !== "void");
      if (isResolved) tasks.tryApplyCommand(task.id, { type: "withdraw", ask: id });
    }
  }
  for (const { id, link } of listBrokenDependencies(store)) {
    const text = `It needs ${link}, which was ${queries.findLinks(link) ? "cancelled" : "deleted"}. What now?`;
    tasks.tryApplyCommand(id, {
      type: "raise",
      ask: { kind: "question", link, text, options: [...MISSING_DEPENDENCY_OPTIONS] },
    });
  }
}
