/** The lease of one job: published to a queue, claimed by a worker, and held while that worker renews it. */

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { JetStreamManager } from "@nats-io/jetstream";
import { SECOND_MS } from "../../core/time/durations.ts";
import { removeFile, writeFile } from "../../storage/files/disk.ts";
import type { BrokerConnection } from "./broker.ts";
import { createKeyExchange } from "./encryption.ts";
import {
  getQueueName,
  getRenewalIntervalMs,
  JOBS_STREAM,
  type JobClaim,
  type JobClaimReply,
  NATS_SUBJECTS,
  RUNS_STREAM,
} from "./protocol.ts";
import { RunWithdrawnError } from "./shared.ts";
import type { WorkerRegistry } from "./worker-registry.ts";

const CLAIM_POLL_INTERVAL_MS = 500;
/** The time a worker may need to detect an expired lease and terminate the agent. */
const FENCING_GRACE_MS = 1500;

/** Stored in the home's secrets directory during the run, so that a restarted server can reattach. */
export interface StoredLease {
  channel: string;
  worker: string;
  key: string;
  sequence: number;
  /** The sequence number of the last board tool call that was started. */
  lastToolCall: number;
}

/** The members of the worker pool that a lease uses. */
interface LeasePool {
  readonly broker: BrokerConnection;
  readonly manager: JetStreamManager;
  readonly registry: WorkerRegistry;
  readonly leaseSeconds: number;
  ensureQueue(labels: string[], signal: AbortSignal): Promise<unknown>;
  removeLease(lease: JobLease): void;
}

export class JobLease {
  readonly channel: string;
  readonly labels: string[];
  worker = "";
  key: Buffer = Buffer.alloc(0);
  private readonly pool: LeasePool;
  private readonly file: string;
  private readonly keyExchange = createKeyExchange();
  private readonly claimSignal = Promise.withResolvers<void>();
  private sequence = 0;
  private claimantPublicKey = "";
  private lastToolCall = 0;
  private acquiredAt = Date.now();

  constructor(pool: LeasePool, file: string, labels: string[], stored?: StoredLease) {
    this.pool = pool;
    this.file = file;
    this.labels = labels;
    this.channel = stored?.channel ?? randomUUID();
    if (stored) Object.assign(this, { ...stored, key: Buffer.from(stored.key, "base64") });
  }

  get broker(): BrokerConnection {
    return this.pool.broker;
  }

  get durationSeconds(): number {
    return this.pool.leaseSeconds;
  }

  /** Publishes the job, and resolves once a worker has claimed it. */
  async offerJob(signal: AbortSignal): Promise<void> {
    const { broker, channel, labels, pool } = this;
    // Without a deadline, a job delivered to a worker that then crashed would stay pending for a full lease duration.
    const deadline = AbortSignal.any([
      signal,
      AbortSignal.timeout(Math.ceil(pool.registry.contactTimeoutMs)),
    ]);
    try {
      await pool.ensureQueue(labels, deadline);
      const subject = NATS_SUBJECTS.job(getQueueName(labels));
      this.sequence = (
        await broker.retryUntilSuccess(deadline, () =>
          broker.js.publish(subject, channel, { msgID: channel }),
        )
      ).seq;
      while (!this.worker && pool.registry.listEligibleWorkers(labels).length > 0)
        await Promise.race([
          this.claimSignal.promise,
          sleep(CLAIM_POLL_INTERVAL_MS, null, { signal: deadline }),
        ]);
    } catch (error) {
      signal.throwIfAborted();
      if (!deadline.aborted) throw error;
    }
    if (!this.worker) throw new RunWithdrawnError("No worker took it.");
  }

  /** Idempotent per `publicKey`, since a worker retries the claim if the reply is lost. */
  handleClaim({ worker, publicKey }: JobClaim): JobClaimReply {
    if (this.worker && this.claimantPublicKey !== publicKey) return { refused: "held" };
    const key = this.keyExchange.deriveKey(publicKey);
    this.writeLeaseFile({ worker, key: key.toString("base64") });
    Object.assign(this, { worker, key, claimantPublicKey: publicKey, acquiredAt: Date.now() });
    this.claimSignal.resolve();
    return { publicKey: this.keyExchange.publicKey };
  }

  /**
   * Records the start of `callNumber`. Returns false if the call was already started, by a server process that was then
   * killed.
   */
  beginToolCall(callNumber: number): boolean {
    if (callNumber <= this.lastToolCall) return false;
    this.writeLeaseFile({ lastToolCall: callNumber });
    this.lastToolCall = callNumber;
    return true;
  }

  isAlive(): boolean {
    return !this.worker || (this.pool.registry.getRunLiveness(this.worker, this.channel) ?? false);
  }

  /**
   * Returns whether the worker is expected to respond. A recent claim counts as reachable, since no presence report
   * lists it yet.
   */
  isReachable(): boolean {
    const isRecentClaim = Date.now() - this.acquiredAt < this.pool.registry.contactTimeoutMs;
    return this.pool.registry.getRunLiveness(this.worker, this.channel) !== undefined || isRecentClaim;
  }

  /**
   * Returns whether the worker is unreachable, but not for long enough to guarantee that it has terminated the agent.
   */
  mayBeRunningUnreachable(): boolean {
    const { registry } = this.pool;
    const silenceMs = Date.now() - Math.max(this.acquiredAt, registry.getLastContactMs(this.worker));
    return (
      silenceMs > registry.contactTimeoutMs &&
      silenceMs <
        this.durationSeconds * SECOND_MS + getRenewalIntervalMs(this.durationSeconds) + FENCING_GRACE_MS
    );
  }

  /** Deletes the lease and its JetStream messages. Later messages from the worker are ignored. */
  async release(): Promise<void> {
    const { pool, channel, sequence } = this;
    pool.removeLease(this);
    if (this.worker) removeFile(this.file);
    if (!this.broker.isConnected) return;
    if (this.worker && !this.broker.nats.isClosed())
      this.broker.nats.publish(NATS_SUBJECTS.drop(this.worker), channel);
    const { streams } = pool.manager;
    await Promise.allSettled([
      sequence > 0 && streams.deleteMessage(JOBS_STREAM, sequence, false),
      streams.purge(RUNS_STREAM, { filter: NATS_SUBJECTS.up(channel) }),
      streams.purge(RUNS_STREAM, { filter: NATS_SUBJECTS.down(channel) }),
    ]);
  }

  private writeLeaseFile(changes: Partial<StoredLease>): void {
    const { channel, worker, sequence, lastToolCall } = this;
    const stored: StoredLease = { channel, worker, key: this.key.toString("base64"), sequence, lastToolCall };
    writeFile(this.file, JSON.stringify({ ...stored, ...changes }));
  }
}
