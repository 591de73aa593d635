/** Tracks the workers that have reported their presence to the server. */
import { getRenewalIntervalMs, hasRequiredLabels, type WorkerPresence } from "./protocol.ts";

type WorkerState = "ready" | "draining" | "lost" | "mismatched";

interface RegisteredWorker extends WorkerPresence {
  lastContact: Date;
  revision: number;
}

/** The number of report intervals without contact after which a worker gets no new jobs. */
const MAX_MISSED_REPORT_COUNT = 2.5;

export class WorkerRegistry {
  drainedNames: string[] = [];
  private readonly workers = new Map<string, RegisteredWorker>();
  private readonly release: string;
  private readonly getLeaseSeconds: () => number;

  constructor(release: string, getLeaseSeconds: () => number) {
    this.release = release;
    this.getLeaseSeconds = getLeaseSeconds;
  }

  get contactTimeoutMs(): number {
    return getRenewalIntervalMs(this.getLeaseSeconds()) * MAX_MISSED_REPORT_COUNT;
  }

  list(): RegisteredWorker[] {
    return [...this.workers.values()];
  }

  /** Ignores an already recorded `revision`, since a report replayed after a reconnect does not prove liveness. */
  recordPresence(presence: WorkerPresence, revision: number): void {
    if (this.workers.get(presence.name)?.revision === revision) return;
    this.workers.set(presence.name, { ...presence, revision, lastContact: new Date() });
  }

  remove(name: string): void {
    this.workers.delete(name);
  }

  getState(registeredWorker: RegisteredWorker): WorkerState {
    if (Date.now() - registeredWorker.lastContact.getTime() > this.contactTimeoutMs) return "lost";
    if (registeredWorker.release !== this.release) return "mismatched";
    return registeredWorker.isDraining || this.drainedNames.includes(registeredWorker.name)
      ? "draining"
      : "ready";
  }

  findStateByName(name: string): WorkerState | undefined {
    const registeredWorker = this.workers.get(name);
    return registeredWorker && this.getState(registeredWorker);
  }

  /** Returns the time of the worker's last report in epoch milliseconds, or 0 if the worker is unknown. */
  getLastContactMs(name: string): number {
    return this.workers.get(name)?.lastContact.getTime() ?? 0;
  }

  listEligibleWorkers(labels: string[]): RegisteredWorker[] {
    return this.list().filter(
      (registeredWorker) =>
        this.getState(registeredWorker) === "ready" && hasRequiredLabels(registeredWorker, labels),
    );
  }

  /**
   * Returns the last reported liveness of the run on `channel`. Returns undefined if `worker` is lost or does not have
   * the run.
   */
  getRunLiveness(worker: string, channel: string): boolean | undefined {
    const registeredWorker = this.workers.get(worker);
    return registeredWorker && this.getState(registeredWorker) !== "lost"
      ? registeredWorker.runs[channel]
      : undefined;
  }
}
