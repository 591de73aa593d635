import { addUsage, withEstimatedCost, ZERO_USAGE } from "../../core/budgets/budget.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run, Usage } from "../../core/task/task-schemas.ts";
import type { Store } from "../../storage/store.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { BudgetService } from "./budget-service.ts";
import { findConfiguredPrice } from "./token-price.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
  budgets: BudgetService;
}

/** Records a run's usage in the daily ledger and passes each entry to `onUsed`. */
export class UsageMeter {
  private readonly deps: Dependencies;
  private readonly run: Run;
  private readonly onUsed: (entry: { run: string; agent: string; usage: Usage }) => void;
  private hasPrice = false;

  constructor(deps: Dependencies, run: Run, onUsed: UsageMeter["onUsed"]) {
    this.deps = deps;
    this.run = run;
    this.onUsed = onUsed;
  }

  recordUsage(reported: Usage | null): void {
    if (!reported) return;
    const { deps, run } = this;

    // An agent that reports cost may report its tokens separately, so those tokens must not be treated as unpriced.
    this.hasPrice ||= reported.cost !== null;

    const usage = this.hasPrice
      ? { ...reported, cost: reported.cost ?? 0 }
      : withEstimatedCost(reported, findConfiguredPrice(deps.store, run));
    if (usage.tokens === 0 && usage.cost === 0) return;
    const entry = { run: run.id, agent: run.agent, usage };
    deps.store.ledger.addEntry(deps.budgets.getTodayUsage().day, {
      at: deps.runtime.now().toISOString(),
      ...entry,
    });
    this.onUsed(entry);
  }
}

/** Returns the total recorded usage of the task's live run, excluding estimated costs. */
export function sumReportedUsage(store: Store, task: Task): Usage {
  const reports = store.tasks
    .readEvents(task)
    .flatMap((event) => (event.type === "used" && event.run === task.run?.id ? event.usage : []));
  return reports.reduce(
    (sum, { tokens, cost, estimated }) => addUsage(sum, { tokens, cost: estimated ? null : cost }),
    ZERO_USAGE,
  );
}
