/**
 * Estimates the usage of turns in progress. Agents report usage only when a turn ends, and a single turn can exceed any
 * cap. A turn that may have reached a cap is therefore interrupted, and the cap is checked against the reported usage.
 * Estimates are never recorded.
 */
import { addUsage, countUnpricedTokens, withEstimatedCost, ZERO_USAGE } from "../../core/budgets/budget.ts";
import { isLead, type Task } from "../../core/task/task.ts";
import type { Run, Usage } from "../../core/task/task-schemas.ts";
import type { DailySpend } from "../../storage/logs/spend-ledger.ts";
import type { Store } from "../../storage/store.ts";
import { listAncestorTasks } from "../tasks/task-tree.ts";
import { findConfiguredPrice } from "./token-price.ts";

/**
 * Price in dollars per million tokens, assuming mostly cached tokens. Used until the agent's first usage report of the
 * day.
 */
const DEFAULT_PRICE_PER_MILLION_TOKENS = 1;

interface RecordedBudgets {
  getTodayUsage(): DailySpend;
  findReachedDayCap(estimatedUsage: Usage): string | null;
  findReachedTaskCap(task: Task, estimatedUsage: Usage): string | null;
}

export class UsageEstimator {
  private readonly store: Store;
  private readonly budgets: RecordedBudgets;
  /** Estimated usage keyed by run ID. `payers` are the IDs of the tasks whose caps the usage counts against. */
  private readonly estimatesByRun = new Map<string, { usage: Usage; payers: string[] }>();

  constructor(store: Store, budgets: RecordedBudgets) {
    this.store = store;
    this.budgets = budgets;
  }

  /**
   * Updates the estimate for `run` with the `tokens` of its current turn, and returns whether any cap may be reached.
   */
  mayReachCap(task: Task, run: Run, tokens: number): boolean {
    const payers = [task, ...listAncestorTasks(this.store, task).filter(isLead)];
    const usage = withEstimatedCost({ tokens, cost: null }, this.getTokenPrice(run));
    this.estimatesByRun.set(run.id, { usage, payers: payers.map(({ id }) => id) });
    return (
      this.budgets.findReachedDayCap(this.sumEstimates()) !== null ||
      payers.some((payer) => this.budgets.findReachedTaskCap(payer, this.sumEstimates(payer.id)))
    );
  }

  clearEstimate(run: Run): void {
    this.estimatesByRun.delete(run.id);
  }

  private sumEstimates(payer?: string): Usage {
    return this.estimatesByRun
      .values()
      .filter(({ payers }) => !payer || payers.includes(payer))
      .reduce((sum, { usage }) => addUsage(sum, usage), ZERO_USAGE);
  }

  /**
   * Returns dollars per million tokens. Returns undefined for an agent that has reported tokens but no cost, because
   * interrupting its turn would yield no cost.
   */
  private getTokenPrice(run: Run): number | undefined {
    const agentUsage = this.budgets.getTodayUsage().agents.get(run.agent);
    const pricedTokens = agentUsage ? agentUsage.tokens - countUnpricedTokens(agentUsage) : 0;
    if (agentUsage?.cost && pricedTokens > 0) return (agentUsage.cost / pricedTokens) * 1e6;
    return (
      findConfiguredPrice(this.store, run) ??
      (agentUsage?.tokens ? undefined : DEFAULT_PRICE_PER_MILLION_TOKENS)
    );
  }
}
