import { selectHeaderCounts } from "../../storage/index/header-queries.ts";
import type { Store } from "../../storage/store.ts";

/** Returns the counts shown in the page header, except for the queue totals. */
export function getHeaderCounts(store: Store) {
  const heartbeats = store.agents.list().filter((agent) => agent.heartbeat).length;
  return { heartbeats, ...selectHeaderCounts(store) };
}
