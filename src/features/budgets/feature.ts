import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import type { Feature } from "../../engine/feature.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  dispatcher: Dispatcher;
  views: ViewBuilder;
}

/** Pausing all work, and reporting spend. The engine enforces the caps. */
export function createBudgetsFeature({ store, dispatcher, views }: Dependencies) {
  function setPaused(isPaused: boolean) {
    store.config.set("paused", isPaused);
    dispatcher.enforceHolds();
    return views.getServerStatus();
  }
  return {
    handlers: {
      pause: () => setPaused(true),
      resume: () => setPaused(false),
      spend({ days }) {
        const { ledger } = store;
        const page = paginateItems(ledger.listDays(), { limit: days, offset: 0 });
        const items = page.items.map((name) => {
          const { day, total, agents } = ledger.readDay(name);
          return { day, ...total, agents: [...agents].map(([agent, spend]) => ({ agent, ...spend })) };
        });
        return { ...page, items };
      },
    },
  } satisfies Feature;
}
