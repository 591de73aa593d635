import type { Run } from "../../core/task/task-schemas.ts";
import type { Store } from "../../storage/store.ts";

/** Returns the `prices` setting for the run's model or agent, in dollars per million tokens. */
export function findConfiguredPrice(store: Store, run: Run): number | undefined {
  const prices = new Map(Object.entries(store.config.settings.prices));
  return prices.get(run.model ?? "") ?? prices.get(run.agent);
}
