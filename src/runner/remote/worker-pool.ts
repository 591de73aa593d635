/** The server's pool of workers: their JetStream queues, presence and job leases. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AckPolicy, type JetStreamManager, jetstreamManager, RetentionPolicy } from "@nats-io/jetstream";
import { type KV, Kvm, type KvWatchEntry } from "@nats-io/kv";
import { Objm } from "@nats-io/obj";
import { type Msg, nanos } from "@nats-io/transport-node";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { DAY_MS, SECOND_MS } from "../../core/time/durations.ts";
import { listDirectory } from "../../storage/files/disk.ts";
import { parseJsonLine } from "../../storage/files/json-lines.ts";
import { type BrokerAddress, BrokerConnection } from "./broker.ts";
import { JobLease, type StoredLease } from "./lease.ts";
import * as protocol from "./protocol.ts";
import { WorkerRegistry } from "./worker-registry.ts";

const { NATS_SUBJECTS, JOBS_STREAM, RUNS_STREAM } = protocol;
const PRESENCE_TTL_MS = 30_000;
const SERVER_PROBE_TIMEOUT_MS = 2000;

interface WorkerPoolOptions {
  address: BrokerAddress;
  version: string;
  /** The directory that stores the lease and encryption key of each active run. */
  keyDirectory: string;
  leaseSeconds(): number;
  onChange(): void;
}

export class WorkerPool {
  readonly broker: BrokerConnection;
  readonly manager: JetStreamManager;
  readonly registry: WorkerRegistry;
  private readonly options: WorkerPoolOptions;
  private readonly release: string;
  /** Keyed by run ID. */
  private readonly leases = new Map<string, JobLease>();
  private readonly queues = new Map<string, { labels: string[]; creation: Promise<unknown> }>();
  private readonly abortController = new AbortController();
  private configBucket: KV | undefined;
  private lastPublish = { at: 0, leaseSeconds: 0 };

  private constructor(broker: BrokerConnection, manager: JetStreamManager, options: WorkerPoolOptions) {
    this.broker = broker;
    this.manager = manager;
    this.options = options;
    this.release = protocol.formatRelease(options.version);
    this.registry = new WorkerRegistry(this.release, options.leaseSeconds);
    for (const run of listDirectory(options.keyDirectory).filter((name) => !name.startsWith("."))) {
      const file = join(options.keyDirectory, run);
      this.leases.set(
        run,
        new JobLease(this, file, [], JSON.parse(readFileSync(file, "utf8")) as StoredLease),
      );
    }
  }

  static async open(options: WorkerPoolOptions): Promise<WorkerPool> {
    const broker = await BrokerConnection.connect(options.address, "missionctl server");
    // Two servers on one broker would treat each other's runs as orphans and terminate them.
    const otherServerReply = await broker.nats
      .request(NATS_SUBJECTS.claim, "", { timeout: SERVER_PROBE_TIMEOUT_MS })
      .catch(() => null);
    if (otherServerReply) {
      await broker.close();
      throw new DomainError(
        "refused",
        "Another Mission Control server uses this broker. Stop it, or give each a NATS account or a broker of its own.",
      );
    }
    try {
      const pool = new WorkerPool(broker, await jetstreamManager(broker.nats), options);
      await pool.setUpJetStream();
      pool.subscribe();
      return pool;
    } catch (error) {
      await broker.close();
      throw new DomainError(
        "refused",
        `JetStream cannot be used: ${getErrorMessage(error)}. Start the broker with \`--jetstream\`, and let the server's account use it.`,
      );
    }
  }

  get leaseSeconds(): number {
    return this.options.leaseSeconds();
  }

  async close(): Promise<void> {
    this.abortController.abort();
    await this.broker.close();
  }

  /** Returns the number of slots currently available to a job with `labels`. */
  countFreeSlots(labels: string[]): number {
    const eligibleWorkers = this.registry.listEligibleWorkers(labels);
    const occupiesSlot = ({ worker, labels: requiredLabels }: JobLease) =>
      eligibleWorkers.some((member) =>
        worker ? member.name === worker : protocol.hasRequiredLabels(member, requiredLabels),
      );
    return (
      eligibleWorkers.reduce((sum, { slots }) => sum + slots, 0) -
      this.leases.values().filter(occupiesSlot).toArray().length
    );
  }

  /** Returns whether a job with `labels` could use the slot that `run` occupies. */
  wouldFreeSlot(run: string, labels: string[]): boolean {
    return this.registry
      .listEligibleWorkers(labels)
      .some(({ name }) => name === this.leases.get(run)?.worker);
  }

  /** Returns the leases, by run ID, of the runs that are on a worker or waiting for one. */
  getLeases(): ReadonlyMap<string, JobLease> {
    return this.leases;
  }

  /** Returns the lease of `run`, creating it if needed. The lease occupies a slot immediately. */
  reserveSlot(run: string, labels: string[]): JobLease {
    return this.leases.getOrInsertComputed(
      run,
      () => new JobLease(this, join(this.options.keyDirectory, run), labels),
    );
  }

  removeLease(lease: JobLease): void {
    for (const [run, candidate] of this.leases) if (candidate === lease) this.leases.delete(run);
    this.options.onChange();
  }

  async setDrained(name: string, isDrained: boolean): Promise<void> {
    const { registry } = this;
    registry.drainedNames = [
      ...registry.drainedNames.filter((drainedName) => drainedName !== name),
      ...(isDrained ? [name] : []),
    ];
    await this.publishWorkerConfig();
    this.options.onChange();
  }

  async ensureQueue(labels: string[], signal: AbortSignal): Promise<void> {
    const name = protocol.getQueueName(labels);
    const createQueue = async () => {
      await this.broker.retryUntilSuccess(signal, () =>
        this.addQueue(labels).then(() => this.publishWorkerConfig()),
      );
    };
    const queue = this.queues.getOrInsertComputed(name, () => ({
      labels,
      creation: Promise.resolve().then(createQueue),
    }));
    await queue.creation.catch((error) => {
      this.queues.delete(name);
      throw error;
    });
  }

  /**
   * Republishes the `WorkerConfig` as the server's heartbeat. Workers terminate their agents if the heartbeat stops for a lease
   * duration.
   */
  publishHeartbeatIfDue(): void {
    const { at, leaseSeconds } = this.lastPublish;
    const isDue =
      leaseSeconds !== this.leaseSeconds || Date.now() - at >= protocol.getRenewalIntervalMs(leaseSeconds);
    if (isDue && this.broker.isConnected) this.publishWorkerConfig().catch(() => {});
  }

  private async publishWorkerConfig(): Promise<void> {
    this.lastPublish = { at: Date.now(), leaseSeconds: this.leaseSeconds };
    const queues = [...this.queues.values()].map(({ labels }) => labels);
    const config: protocol.WorkerConfig = {
      release: this.release,
      leaseSeconds: this.leaseSeconds,
      queues,
      drained: this.registry.drainedNames,
    };
    await this.configBucket?.put(protocol.WORKER_CONFIG_KEY, JSON.stringify(config));
  }

  private async addQueue(labels: string[]): Promise<void> {
    const name = protocol.getQueueName(labels);
    const ackOptions = { ack_wait: nanos(this.leaseSeconds * SECOND_MS), max_ack_pending: -1 };
    const consumerInfo = await this.manager.consumers.info(JOBS_STREAM, name).catch(() => null);
    await (consumerInfo
      ? this.manager.consumers.update(JOBS_STREAM, name, ackOptions)
      : this.manager.consumers.add(JOBS_STREAM, {
          durable_name: name,
          filter_subject: NATS_SUBJECTS.job(name),
          ack_policy: AckPolicy.Explicit,
          ...ackOptions,
        }));
  }

  /**
   * Creates any missing streams, buckets and consumers, and returns the presence bucket. The age limits only remove
   * data left by a crash.
   */
  private async setUpJetStream(): Promise<KV> {
    const { js } = this.broker;
    const { streams } = this.manager;
    const retentionLimits = { max_age: nanos(7 * DAY_MS) };
    await streams.add({
      name: JOBS_STREAM,
      subjects: [NATS_SUBJECTS.job("*")],
      retention: RetentionPolicy.Workqueue,
      ...retentionLimits,
    });
    await streams.add({
      name: RUNS_STREAM,
      subjects: [NATS_SUBJECTS.up("*"), NATS_SUBJECTS.down("*")],
      ...retentionLimits,
    });
    await new Objm(js).create(protocol.BUNDLES_BUCKET, { ttl: nanos(DAY_MS) });
    const bucket = await new Kvm(js).create(protocol.WORKER_CONFIG_BUCKET);
    if (!this.configBucket)
      this.registry.drainedNames =
        protocol.workerConfigSchema.safeParse(
          parseJsonLine((await bucket.get(protocol.WORKER_CONFIG_KEY))?.string() ?? ""),
        ).data?.drained ?? [];
    this.configBucket = bucket;
    for (const { labels } of this.queues.values()) await this.addQueue(labels);
    await this.publishWorkerConfig();
    return new Kvm(js).create(protocol.PRESENCE_BUCKET, { ttl: PRESENCE_TTL_MS });
  }

  private subscribe(): void {
    const { broker, options } = this;
    broker.onChange = options.onChange;
    // Repeat the set-up on each reconnect, since a restarted broker may have lost its data.
    broker.maintainSubscription(
      this.abortController.signal,
      async () => (await this.setUpJetStream()).watch(),
      (entry) => this.handlePresenceEntry(entry),
    );
    broker.nats.subscribe(NATS_SUBJECTS.claim, {
      callback: (error, message) => void (error || this.handleClaim(message)),
    });
  }

  private handlePresenceEntry(entry: KvWatchEntry): void {
    const presence = protocol.workerPresenceSchema.safeParse(parseJsonLine(entry.string())).data;
    if (entry.operation !== "PUT") this.registry.remove(entry.key);
    else if (presence?.name === entry.key) this.registry.recordPresence(presence, entry.revision);
    const activeChannels = new Set(this.leases.values().map(({ channel }) => channel));
    for (const channel of Object.keys(presence?.runs ?? {}))
      if (!activeChannels.has(channel)) this.broker.nats.publish(NATS_SUBJECTS.drop(entry.key), channel);
    this.options.onChange();
  }

  private handleClaim(message: Msg): void {
    const claim = protocol.jobClaimSchema.safeParse(parseJsonLine(message.string())).data;
    const lease = this.leases.values().find(({ channel }) => channel === claim?.channel);
    let reply: protocol.JobClaimReply = { refused: lease ? "held" : "over" };
    try {
      if (claim?.release === this.release && lease) reply = lease.handleClaim(claim);
    } catch {
      // The lease key could not be stored, for example on a full disk. The job will be redelivered.
    }
    message.respond(JSON.stringify(reply));
    this.options.onChange();
  }
}
