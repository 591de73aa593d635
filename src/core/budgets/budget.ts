import type { Usage } from "../task/task-schemas.ts";
import { pluralize } from "../text/pluralize.ts";

/** A cost limit in US dollars and a token limit. Null means unlimited. */
export interface BudgetCap {
  cost: number | null;
  tokens: number | null;
}

export const ZERO_USAGE: Usage = { tokens: 0, cost: null };

/** Returns the number of tokens whose cost is unknown. */
export function countUnpricedTokens({ tokens, cost, unpriced = 0 }: Usage): number {
  return cost === null ? tokens : unpriced;
}

export function addUsage(sum: Usage | null, addend: Usage): Usage {
  const subtotal = sum ?? ZERO_USAGE;
  const cost =
    subtotal.cost === null && addend.cost === null ? null : (subtotal.cost ?? 0) + (addend.cost ?? 0);
  const unpriced = cost === null ? 0 : countUnpricedTokens(subtotal) + countUnpricedTokens(addend);
  return {
    tokens: subtotal.tokens + addend.tokens,
    cost,
    ...((subtotal.estimated || addend.estimated) && { estimated: true }),
    ...(unpriced > 0 && { unpriced }),
  };
}

/** Adds an estimated cost if `usage` has tokens but no cost. `price` is in dollars per million tokens. */
export function withEstimatedCost(usage: Usage, price: number | undefined): Usage {
  if (usage.cost !== null || price === undefined) return usage;
  return { tokens: usage.tokens, cost: (usage.tokens * price) / 1e6, estimated: true };
}

/**
 * Describes the limit of `cap` that `usage` has reached, or returns null. Usage counts from `baseline`, the usage when
 * the cap was last lifted.
 */
export function describeReachedCap(usage: Usage | null, baseline: Usage, cap: BudgetCap): string | null {
  const cost = (usage?.cost ?? 0) - (baseline.cost ?? 0);
  // The epsilon absorbs floating-point error: 0.1 + 0.7 must reach a cap of 0.8.
  if (cap.cost !== null && cost >= cap.cost - 1e-9) return `$${cap.cost.toFixed(2)}`;
  const tokens = (usage?.tokens ?? 0) - baseline.tokens;
  return cap.tokens !== null && tokens >= cap.tokens ? pluralize(cap.tokens, "token") : null;
}
