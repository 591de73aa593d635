import { describeUsage } from "../../core/history/describe-event.ts";
import { listUnblockedQueuedIds } from "../../storage/index/queue-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";
import type { BudgetService } from "../budgets/budget-service.ts";
import type { TaskService } from "../tasks/task-service.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  budgets: BudgetService;
  admission: AdmissionControl;
}

/** Raises due budget asks on tasks that occupy no slot, and withdraws asks whose cap is no longer reached. */
export function reconcileBudgetAsks(deps: Dependencies): void {
  const { store, tasks, admission } = deps;
  const { queries } = store;
  for (const task of queries.listQueuedWithUsage()) {
    const ask = deps.budgets.buildTaskCapAsk(task);
    if (ask && admission.getTaskHold(task)?.kind === "budget")
      tasks.tryApplyCommand(task.id, { type: "raise", ask });
  }
  for (const parent of queries.listActiveWithoutRun()) {
    const ask = deps.budgets.buildTaskCapAsk(parent);
    if (ask && queries.listOpenChildIds(parent.id).length > 0)
      tasks.tryApplyCommand(parent.id, { type: "raise", ask });
  }
  const openAsks = queries.listWithServerAsks().flatMap((task) => task.asks.map((ask) => ({ task, ask })));
  for (const { task, ask } of openAsks.filter((entry) => entry.ask.cap)) {
    const reachedCap =
      ask.cap === "day" ? deps.budgets.findReachedDayCap() : deps.budgets.findReachedTaskCap(task);
    if (!reachedCap) tasks.tryApplyCommand(task.id, { type: "withdraw", ask: ask.id });
  }
  if (admission.getGlobalHold()?.kind === "budget" && !openAsks.some(({ ask }) => ask.cap === "day"))
    raiseDayCapAsk(deps);
}

/** Raises the daily cap ask on the next queued task only, because one answer applies to all tasks. */
function raiseDayCapAsk(deps: Dependencies): void {
  const cap = deps.budgets.findReachedDayCap();
  const { total, declined } = deps.budgets.getTodayUsage();
  const [next] = declined === cap ? [] : listUnblockedQueuedIds(deps.store, 1);
  if (!next) return;
  const text = `Today's budget of ${cap} is spent, so all work is paused. Allow as much again?`;
  const detail = `Used today: ${describeUsage(total)}. If you keep the cap, work goes on at midnight.`;
  deps.tasks.tryApplyCommand(next, { type: "raise", ask: { kind: "budget", cap: "day", text, detail } });
}
