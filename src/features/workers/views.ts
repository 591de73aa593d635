import type { WorkerList } from "../../contract/operations/workers.ts";
import { stripUrlCredentials } from "../../runner/remote/shared.ts";
import type { WorkerPool } from "../../runner/remote/worker-pool.ts";
import type { Store } from "../../storage/store.ts";

function listWorkerViews(pool: WorkerPool): WorkerList["items"] {
  const runsByWorker = Map.groupBy(pool.getLeases(), ([, lease]) => lease.worker);
  const workerViews = pool.registry.list().map((worker) => ({
    name: worker.name,
    labels: worker.labels,
    agents: worker.agents,
    slots: worker.slots,
    version: worker.release,
    lastContact: worker.lastContact.toISOString(),
    state: pool.registry.getState(worker),
    isStopping: worker.isDraining,
    tasks: (runsByWorker.get(worker.name) ?? []).map(([run]) => run.split(".")[0] ?? ""),
  }));
  return workerViews.sort((left, right) => left.name.localeCompare(right.name));
}

/** `problem` is the connection error that explains a null `pool`. */
export function buildWorkerList(store: Store, pool: WorkerPool | null, problem: string | null): WorkerList {
  const { settings } = store.config;
  const items = pool ? listWorkerViews(pool) : [];
  return {
    items,
    total: items.length,
    next: null,
    here: { slots: settings["limits.running"], running: store.queries.countRunningLocally() },
    broker: settings["workers.nats"] && stripUrlCredentials(settings["workers.nats"]),
    isConnected: pool?.broker.isConnected ?? false,
    problem: problem ?? (pool?.broker.isConnected === false ? "NATS is out of reach. Trying again." : null),
  };
}
