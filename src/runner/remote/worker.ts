/** `missionctl worker`: pulls jobs from the queues whose labels match this machine, and renews their leases. */

import { setTimeout as sleep } from "node:timers/promises";
import type { JsMsg } from "@nats-io/jetstream";
import { type KV, type KvEntry, Kvm } from "@nats-io/kv";
import { AGENT_PRESETS } from "../../agents/presets/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import { generateToken, isSameToken } from "../../storage/credentials/secrets.ts";
import { parseJsonLine } from "../../storage/files/json-lines.ts";
import type { Runner } from "../runner.ts";
import { startBoardProxy } from "./board-proxy.ts";
import type { BrokerConnection } from "./broker.ts";
import { createKeyExchange } from "./encryption.ts";
import { HostedRun } from "./hosted-run.ts";
import * as protocol from "./protocol.ts";
import type { WorkerRepositoryCache } from "./worker-repository-cache.ts";

const { NATS_SUBJECTS } = protocol;
const PULL_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 500;
/** The delay before a declined job is redelivered. */
const REDELIVERY_DELAY_MS = 200;

interface WorkerOptions {
  name: string;
  id: string;
  version: string;
  slots: number;
  labels: string[];
  runner: Runner;
  repositoryCache: WorkerRepositoryCache;
  log(line: string): void;
}

interface ActiveJob {
  message: JsMsg;
  token: string;
  /** Null while the claim request is pending. */
  run: HostedRun | null;
}

export class Worker {
  /** Resolves once the worker has stopped. Rejects if the worker cannot serve this server, as on a version mismatch. */
  readonly ended: Promise<void>;
  private readonly broker: BrokerConnection;
  private readonly options: WorkerOptions;
  private readonly release: string;
  private readonly activeJobs = new Map<string, ActiveJob>();
  private readonly pulledQueues = new Set<string>();
  private readonly stopSignal = Promise.withResolvers<void>();
  private readonly abortController = new AbortController();
  private changeSignal = Promise.withResolvers<void>();
  private config: protocol.WorkerConfig | null = null;
  private presenceBucket: KV | null = null;
  private boardUrl = "";
  private isStopping = false;
  private renewedAt = Date.now();
  private serverHeartbeat = { revision: 0, config: "", receivedAt: Date.now() };
  private pendingCleanup = Promise.resolve();

  constructor(broker: BrokerConnection, options: WorkerOptions) {
    this.broker = broker;
    this.options = options;
    this.release = protocol.formatRelease(options.version);
    this.ended = this.runUntilStopped().finally(() => this.shutDown());
  }

  /** Stops accepting jobs, and shuts down once the active runs have ended. */
  drain(): void {
    this.isStopping = true;
    this.notifyChange();
  }

  requeueAllRuns(): void {
    for (const { run } of this.activeJobs.values()) run?.requestRequeue();
  }

  /** Terminates the worker's agents without waiting for the server. */
  stopImmediately(): void {
    this.stopSignal.resolve();
  }

  private async runUntilStopped(): Promise<void> {
    const { broker, options } = this;
    const { signal } = this.abortController;
    const buckets = new Kvm(broker.js);
    this.boardUrl = await startBoardProxy(
      (token) =>
        this.activeJobs.values().find((activeJob) => isSameToken(token, activeJob.token))?.run ?? undefined,
    );
    this.presenceBucket = await buckets.open(protocol.PRESENCE_BUCKET);
    const existingEntry = await this.presenceBucket.get(options.name).catch(() => null);
    const otherId = protocol.workerPresenceSchema.safeParse(parseJsonLine(existingEntry?.string() ?? "")).data
      ?.id;
    if (otherId && otherId !== options.id) {
      this.presenceBucket = null;
      throw new DomainError("refused", `Another worker is named ${options.name}. Choose a name with --name.`);
    }
    broker.nats.subscribe(NATS_SUBJECTS.drop(options.name), {
      callback: (error, message) => void (error || this.activeJobs.get(message.string())?.run?.dispose()),
    });
    broker.maintainSubscription(
      signal,
      async () => (await buckets.open(protocol.WORKER_CONFIG_BUCKET)).watch(),
      (entry) => this.handleConfigEntry(entry),
    );
    broker.onChange = () => {
      options.log(broker.isConnected ? "NATS is back." : "NATS is out of reach. Trying again.");
      this.notifyChange();
    };
    void this.renewLeases();
    const fenceTimer = setInterval(() => this.fenceIfLeaseExpired(), POLL_INTERVAL_MS);
    await this.stopSignal.promise.finally(() => clearInterval(fenceTimer));
  }

  private async shutDown(): Promise<void> {
    this.abortController.abort();
    this.notifyChange();
    await Promise.all([...this.activeJobs.values()].map(({ run }) => run?.dispose()));
    await this.pendingCleanup;
    // A rejected worker keeps its presence entry, so that the Devices page can show the reason.
    if (this.isStopping && this.broker.isConnected)
      await this.presenceBucket?.delete(this.options.name).catch(() => {});
    await this.broker.close();
  }

  /** Ignores an unchanged `entry`, since a value replayed after a reconnect does not prove that the server is alive. */
  private handleConfigEntry(entry: KvEntry): void {
    const { revision, config: previousText } = this.serverHeartbeat;
    if (entry.revision === revision && entry.string() === previousText) return;
    this.serverHeartbeat = { revision: entry.revision, config: entry.string(), receivedAt: Date.now() };
    if (this.serverHeartbeat.config !== previousText) this.applyConfig(this.serverHeartbeat.config);
  }

  private applyConfig(text: string): void {
    const json = parseJsonLine(text) as { release?: string } | undefined;
    if (json?.release !== this.release) {
      const versionMismatchError = new DomainError(
        "refused",
        `This worker is Mission Control ${this.release}, and the server is ${json?.release}. Install the same version on both.`,
      );
      void this.reportPresence().finally(() => this.stopSignal.reject(versionMismatchError));
      return;
    }
    if (!this.config) this.options.log(`Ready as ${this.options.name}, with ${this.options.slots} slots.`);
    this.config = protocol.workerConfigSchema.parse(json);
    const presence = this.buildPresence({});
    for (const labels of this.config.queues.filter((requiredLabels) =>
      protocol.hasRequiredLabels(presence, requiredLabels),
    ))
      void this.pullJobs(protocol.getQueueName(labels));
    this.notifyChange();
  }

  private get isDraining(): boolean {
    return this.isStopping || Boolean(this.config?.drained.includes(this.options.name));
  }

  private get hasFreeSlot(): boolean {
    return !this.isDraining && this.activeJobs.size < this.options.slots;
  }

  private notifyChange(): void {
    this.changeSignal.resolve();
    this.changeSignal = Promise.withResolvers();
    if (this.isStopping && this.activeJobs.size === 0) this.stopSignal.resolve();
  }

  private buildPresence(runs: Record<string, boolean>): protocol.WorkerPresence {
    const { name, id, labels, slots, repositoryCache } = this.options;
    const agents = [...AGENT_PRESETS].flatMap(([preset, { package: program }]) =>
      program && repositoryCache.findAgentCommand(preset, []) ? preset : [],
    );
    return { name, id, release: this.release, labels, agents, slots, isDraining: this.isStopping, runs };
  }

  private async reportPresence(): Promise<void> {
    const claimed = [...this.activeJobs].filter(([, { run }]) => run);
    const livenessEntries = await Promise.all(
      claimed.map(async ([channel, { run }]) => [channel, (await run?.isAlive()) ?? true] as const),
    );
    const startedAt = Date.now();
    for (const { message } of this.activeJobs.values()) message.working();
    await this.presenceBucket
      ?.put(this.options.name, JSON.stringify(this.buildPresence(Object.fromEntries(livenessEntries))))
      .then(
        () => {
          this.renewedAt = startedAt;
        },
        () => {},
      );
  }

  private async renewLeases(): Promise<void> {
    while (!this.abortController.signal.aborted) {
      const change = this.changeSignal.promise;
      if (this.config && this.broker.isConnected) await this.reportPresence();
      const intervalMs = this.config
        ? protocol.getRenewalIntervalMs(this.config.leaseSeconds)
        : POLL_INTERVAL_MS;
      await Promise.all([
        sleep(REDELIVERY_DELAY_MS),
        Promise.race([change, sleep(intervalMs, null, { ref: false })]),
      ]);
    }
  }

  /**
   * Terminates the agents after a lease duration without contact. The server may then reassign their tasks, and two
   * agents must never work on one task. No budget is enforced while disconnected, either.
   */
  private fenceIfLeaseExpired(): void {
    const silenceMs = Date.now() - Math.min(this.renewedAt, this.serverHeartbeat.receivedAt);
    if (!this.config || silenceMs < this.config.leaseSeconds * SECOND_MS) return;
    const runs = [...this.activeJobs.values()].flatMap(({ run }) => run ?? []);
    if (runs.filter((run) => run.fenceTurn()).length > 0)
      this.options.log("It has lost touch with the server, so its agents are stopped. Their work is kept.");
    if (this.isStopping) for (const run of runs) void run.dispose();
  }

  private async pullJobs(queue: string): Promise<void> {
    if (this.pulledQueues.has(queue)) return;
    this.pulledQueues.add(queue);
    const { broker } = this;
    const { signal } = this.abortController;
    while (!signal.aborted) {
      if (!this.hasFreeSlot) {
        await this.changeSignal.promise;
        continue;
      }
      const message = await broker
        .retryUntilSuccess(signal, async () =>
          (await broker.js.consumers.get(protocol.JOBS_STREAM, queue)).next({ expires: PULL_TIMEOUT_MS }),
        )
        .catch(() => null);
      if (message && this.hasFreeSlot && !this.activeJobs.has(message.string())) void this.claimJob(message);
      else if (!signal.aborted)
        message?.nak(this.activeJobs.has(message.string()) ? PULL_TIMEOUT_MS : REDELIVERY_DELAY_MS);
    }
  }

  private async claimJob(message: JsMsg): Promise<void> {
    const { broker, options } = this;
    const channel = message.string();
    const activeJob: ActiveJob = { message, token: generateToken(), run: null };
    const exchange = createKeyExchange();
    const claim: protocol.JobClaim = {
      channel,
      worker: options.name,
      release: this.release,
      publicKey: exchange.publicKey,
    };
    const releaseSlot = () => {
      this.activeJobs.delete(channel);
      this.notifyChange();
    };
    this.activeJobs.set(channel, activeJob);
    const claimSignal = AbortSignal.any([
      this.abortController.signal,
      AbortSignal.timeout((this.config?.leaseSeconds ?? 0) * SECOND_MS),
    ]);
    const reply = await broker
      .retryUntilSuccess(claimSignal, async () =>
        (
          await broker.nats.request(NATS_SUBJECTS.claim, JSON.stringify(claim), { timeout: PULL_TIMEOUT_MS })
        ).json<protocol.JobClaimReply>(),
      )
      .catch(() => null);
    if (!reply || "refused" in reply) {
      if (reply?.refused === "over") message.ack();
      else if (!this.abortController.signal.aborted) message.nak(PULL_TIMEOUT_MS);
      return releaseSlot();
    }
    const onEnd = () => {
      if (!broker.nats.isClosed()) message.ack();
      releaseSlot();
      const isInUse = (worktree: string) =>
        this.activeJobs.values().some(({ run }) => run?.worktree === worktree);
      this.pendingCleanup = this.pendingCleanup
        .then(() => options.repositoryCache.removeIdleWorktrees(isInUse))
        .catch((error) => options.log(String(error)));
    };
    this.renewedAt = Math.max(this.renewedAt, this.activeJobs.size === 1 ? Date.now() : 0);
    this.serverHeartbeat.receivedAt = Date.now();
    const board = { url: this.boardUrl, token: activeJob.token };
    const disposePreviousRuns = (task: string) =>
      Promise.all([...this.activeJobs.values()].map(({ run }) => run?.task === task && run.dispose()));
    activeJob.run = new HostedRun(
      {
        broker,
        runner: options.runner,
        repositoryCache: options.repositoryCache,
        board,
        disposePreviousRuns,
        onEnd,
      },
      channel,
      exchange.deriveKey(reply.publicKey),
    );
    this.notifyChange();
  }
}
