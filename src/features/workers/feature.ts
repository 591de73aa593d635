import type { Feature } from "../../engine/feature.ts";
import { LeaseTracker } from "./lease-tracker.ts";
import { type PlacementDependencies, RunPlacement } from "./placement.ts";
import { type ConnectionDependencies, WorkerConnection } from "./worker-connection.ts";
import { type ExecutorDependencies, WorkerExecutor } from "./worker-executor.ts";
import { WorkerService } from "./worker-service.ts";

/** Executes runs, shells and merge checks on other machines, through a NATS broker. */
export function createWorkersFeature(
  deps: ConnectionDependencies & PlacementDependencies & ExecutorDependencies,
) {
  const leases = new LeaseTracker();
  const connection = new WorkerConnection(deps, leases);
  const placement = new RunPlacement(deps, connection);
  return {
    services: { workers: new WorkerService(deps, connection, placement, leases) },
    handlers: {
      "worker.list": () => connection.listWorkers(),
      "worker.drain": ({ name }) => connection.setDrained(name, true),
      "worker.resume": ({ name }) => connection.setDrained(name, false),
    },
    hooks: { remoteExecutor: new WorkerExecutor(deps, connection, placement, leases) },
    start: (disposables) => connection.start(disposables),
  } satisfies Feature;
}
