import { addUsage, type BudgetCap, describeReachedCap, ZERO_USAGE } from "../../core/budgets/budget.ts";
import { describeUsage } from "../../core/history/describe-event.ts";
import type { NewAsk } from "../../core/lifecycle/commands.ts";
import { isLead, type Task } from "../../core/task/task.ts";
import type { Usage } from "../../core/task/task-schemas.ts";
import { getTimeThresholds } from "../../core/task/time-thresholds.ts";
import type { DailySpend } from "../../storage/logs/spend-ledger.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { getTaskTreeUsage } from "../tasks/task-tree.ts";
import { UsageEstimator } from "./usage-estimator.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
}

/** Compares recorded usage with the daily cap and the task caps. */
export class BudgetService {
  readonly usageEstimator: UsageEstimator;
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.usageEstimator = new UsageEstimator(deps.store, this);
    deps.store.tasks.changes.subscribe((change) => this.recordDayCapAnswer(change));
  }

  getTodayUsage(): DailySpend {
    return this.deps.store.ledger.getCachedDay(getTimeThresholds(this.deps.runtime.now()).today);
  }

  getTaskCap(task: Task): BudgetCap {
    const { settings } = this.deps.store.config;
    return {
      cost: task.maxCost ?? settings["budget.taskCost"],
      tokens: task.maxTokens ?? settings["budget.taskTokens"],
    };
  }

  /** Returns a description of the daily cap if the recorded usage plus `estimatedUsage` reaches it, otherwise null. */
  findReachedDayCap(estimatedUsage = ZERO_USAGE): string | null {
    const { settings } = this.deps.store.config;
    const { total, from } = this.getTodayUsage();
    const cap: BudgetCap = { cost: settings["budget.dayCost"], tokens: settings["budget.dayTokens"] };
    return describeReachedCap(addUsage(total, estimatedUsage), from, cap);
  }

  /** Like `findReachedDayCap`, for the cap of `task`. */
  findReachedTaskCap(task: Task, estimatedUsage = ZERO_USAGE): string | null {
    const cap = this.getTaskCap(task);
    if ((cap.cost ?? cap.tokens) === null) return null;
    return describeReachedCap(addUsage(this.getCappedUsage(task), estimatedUsage), task.budgetBaseline, cap);
  }

  /** Returns the ask to raise the cap of `task`, or null if the cap is not reached. */
  buildTaskCapAsk(task: Task): NewAsk | null {
    const cap = this.findReachedTaskCap(task);
    const used = cap && this.getCappedUsage(task);
    if (!used) return null;
    const text = `It has reached its cap of ${cap}. Allow as much again?`;
    const detail = `It has used ${describeUsage(used)}. Keeping the cap stops it, and its work stays.`;
    return { kind: "budget", cap: "task", used, text, detail };
  }

  /** Returns the usage that counts against the cap of `task`. For a lead, this includes all descendant tasks. */
  private getCappedUsage(task: Task): Usage | null {
    return isLead(task) ? getTaskTreeUsage(this.deps.store, task) : task.usage;
  }

  private recordDayCapAnswer({ before, events }: TaskChange): void {
    for (const event of events) {
      if (event.type !== "answered" || !before?.asks.some((ask) => ask.id === event.ask && ask.cap === "day"))
        continue;
      const answer = { at: event.at, lifted: event.allowed === true, cap: this.findReachedDayCap() };
      this.deps.store.ledger.addEntry(this.getTodayUsage().day, answer);
    }
  }
}
