/** Manages the connection to remote workers. The worker pool code is not loaded unless `workers.nats` is set. */

import type { WorkerList } from "../../contract/operations/workers.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { BrokerAddress } from "../../runner/remote/broker.ts";
import type { WorkerPool } from "../../runner/remote/worker-pool.ts";
import type { Store } from "../../storage/store.ts";
import { assertBrokerSecured, resolveBrokerAddress } from "./broker-address.ts";
import type { LeaseTracker } from "./lease-tracker.ts";
import { buildWorkerList } from "./views.ts";

const POLL_INTERVAL_MS = 500;

export interface ConnectionDependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  admission: AdmissionControl;
  runs: ActiveRuns;
  dispatcher: Dispatcher;
}

export class WorkerConnection {
  /** Null until the broker connection is established. */
  pool: WorkerPool | null = null;
  private readonly deps: ConnectionDependencies;
  private readonly leases: LeaseTracker;
  /** The broker address of the latest connection attempt, as JSON. */
  private addressJson = "null";
  private connecting: Promise<void> | null = null;
  private connectionError: string | null = null;
  private startedAt = Infinity;
  private lastPublishedJson = "";
  /** Null while no poll is scheduled: without a broker address, and during a connection attempt. */
  private stopPolling: (() => Promise<void>) | null = null;

  constructor(deps: ConnectionDependencies, leases: LeaseTracker) {
    this.deps = deps;
    this.leases = leases;
  }

  /** Connects, and follows the settings. The connection outlives `disposables`, until `close()`. */
  start(disposables: AsyncDisposableStack): void {
    this.startedAt = this.deps.runtime.now().getTime();
    disposables.defer(this.deps.store.config.changes.subscribe(() => this.syncConnection()));
    this.syncConnection();
  }

  async close(): Promise<void> {
    this.startedAt = Infinity;
    this.cancelPolling();
    await this.connecting;
    await this.pool?.close();
  }

  /**
   * Returns whether the server is still waiting for the broker after startup, so that remote runs from before the
   * restart may still be rejoined.
   */
  isStarting(): boolean {
    const elapsedMs = this.deps.runtime.now().getTime() - this.startedAt;
    return (
      !this.pool &&
      Boolean(this.deps.store.config.settings["workers.nats"]) &&
      elapsedMs < this.deps.store.config.settings["timeouts.lease"] * SECOND_MS
    );
  }

  async setDrained(name: string, isDrained: boolean): Promise<WorkerList> {
    if (!this.pool?.registry.findStateByName(name))
      throw new DomainError(
        "not_found",
        `There is no worker named ${name}. \`missionctl worker list\` shows them.`,
      );
    if (!this.pool.broker.isConnected)
      throw new DomainError(
        "refused",
        "NATS is out of reach, so the worker cannot be told. Try again when it is back.",
      );
    await this.pool.setDrained(name, isDrained);
    return this.listWorkers();
  }

  listWorkers(): WorkerList {
    return buildWorkerList(this.deps.store, this.pool, this.connectionError);
  }

  /** Connects, reconnects or disconnects to match the settings. */
  private syncConnection(): void {
    if (this.startedAt === Infinity || this.connecting) return;
    const address = resolveBrokerAddress(this.deps.store);
    this.pool?.publishHeartbeatIfDue();
    if (JSON.stringify(address) === this.addressJson && (this.pool || !address)) return;
    this.cancelPolling();
    this.connecting = this.connect(address).finally(() => {
      this.connecting = null;
      if (this.startedAt !== Infinity)
        this.stopPolling = this.deps.runtime.startPolling(POLL_INTERVAL_MS, () => this.pollWorkers());
      this.publishIfChanged();
    });
  }

  private cancelPolling(): void {
    // `pollWorkers` is synchronous, so there is no pending poll to wait for.
    void this.stopPolling?.();
    this.stopPolling = null;
  }

  private async connect(address: BrokerAddress | null): Promise<void> {
    const { runtime, store, dispatcher } = this.deps;
    const previousPool = this.pool;
    this.pool = null;
    this.addressJson = JSON.stringify(address);
    try {
      if (previousPool) await this.suspendPoolRuns(previousPool).finally(() => previousPool.close());
      if (address) {
        assertBrokerSecured(store, address);
        const { WorkerPool } = await import("../../runner/remote/worker-pool.ts");
        // Preloaded, so that a shutdown cannot fall between a driver's start and its attaching to a remote run.
        await import("../../runner/remote/remote-run.ts");
        this.pool = await WorkerPool.open({
          address,
          version: runtime.version,
          keyDirectory: store.home.resolvePath("secrets", "runs"),
          leaseSeconds: () => store.config.settings["timeouts.lease"],
          onChange: () => dispatcher.scheduleTick(),
        });
      }
      this.connectionError = null;
    } catch (error) {
      this.connectionError = getErrorMessage(error);
    }
  }

  /**
   * Suspends the runs and closes the terminals of `pool`, because they cannot be reached or stopped after the pool is
   * closed.
   */
  private async suspendPoolRuns(pool: WorkerPool): Promise<void> {
    const { runtime, runs } = this.deps;
    const suspensions = [...pool.getLeases().keys()].map((run) => {
      const [id = "", kind] = run.split(".");
      if (kind === "merge") return null;
      return (kind === "terminal" ? this.leases.releaseTerminals(id) : runs.suspendRun(id)).catch(
        runtime.logError,
      );
    });
    await Promise.all(suspensions);
  }

  /** Polls the worker states, because a worker's contact timeout emits no event. */
  private pollWorkers(): void {
    if (this.addressJson === "null") this.cancelPolling();
    this.publishIfChanged();
    this.syncConnection();
  }

  private publishIfChanged(): void {
    const { feed, admission } = this.deps;
    const listJson = JSON.stringify(this.listWorkers());
    if (listJson !== this.lastPublishedJson) {
      feed.invalidateQueries("worker.list");
      admission.changes.publish();
    }
    this.lastPublishedJson = listJson;
  }
}
