/** The server's RPC connection to the worker that holds one lease, with failure detection. */

import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { BundleTransferContext } from "./bundle-transfer.ts";
import type { JobLease } from "./lease.ts";
import {
  getRenewalIntervalMs,
  NATS_SUBJECTS,
  WORKER_MESSAGE_SCHEMAS,
  type WorkerMessage,
} from "./protocol.ts";
import { RpcPeer } from "./rpc-peer.ts";
import { RunWithdrawnError } from "./shared.ts";

const REACHABILITY_POLL_INTERVAL_MS = 250;
const RELEASE_TIMEOUT_MS = 3000;

/** A message without a handler is ignored. */
export type WorkerMessageHandlers = {
  [Name in keyof typeof WORKER_MESSAGE_SCHEMAS]?: (input: WorkerMessage<Name>) => unknown;
};

export class WorkerLink {
  readonly lease: JobLease;
  private readonly handlers: WorkerMessageHandlers;
  private readonly onFailure: (reason: Error) => void;
  private readonly abortController = new AbortController();
  /** Aborts when the link closes and no more worker messages are accepted. */
  private readonly closeController = new AbortController();
  private readonly pendingRejectors = new Set<(reason: unknown) => void>();
  private peer: RpcPeer | null = null;

  constructor(lease: JobLease, handlers: WorkerMessageHandlers, onFailure: (reason: Error) => void) {
    this.lease = lease;
    this.handlers = handlers;
    this.onFailure = onFailure;
  }

  get transferContext(): BundleTransferContext {
    return { broker: this.lease.broker, key: this.lease.key, signal: this.closeController.signal };
  }

  get isOpen(): boolean {
    return this.peer !== null;
  }

  /**
   * Opens the channel, first waiting for a worker to claim the job if none has. Returns the epoch that identifies this
   * endpoint to the worker.
   */
  async open(): Promise<string> {
    const { lease } = this;
    if (!lease.worker) await lease.offerJob(this.abortController.signal);
    this.peer = new RpcPeer(lease.broker, {
      key: lease.key,
      publishSubject: NATS_SUBJECTS.down(lease.channel),
      subscribeSubject: NATS_SUBJECTS.up(lease.channel),
      onGap: () => {
        const reason = new RunWithdrawnError("The broker lost a part of this run's traffic.");
        this.close(reason);
        this.onFailure(reason);
      },
      handle: (name, input) => this.handleMessage(name as keyof typeof WORKER_MESSAGE_SCHEMAS, input),
    });
    return this.peer.epoch;
  }

  notify(name: string, input?: unknown): void {
    this.peer?.notify(name, input);
  }

  /** Calls `name` on the worker. The call stays pending after `abort` while the worker is reachable. */
  call<Output>(name: string, input?: unknown): Promise<Output> {
    return this.peer?.call(name, input) ?? Promise.reject(new Error("The run has not been prepared."));
  }

  /** Like `call`, but rejects immediately on `abort`. */
  async callAbortable<Output>(name: string, input?: unknown): Promise<Output> {
    this.abortController.signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Output>();
    this.pendingRejectors.add(reject);
    this.call<Output>(name, input).then(resolve, reject);
    return promise.finally(() => this.pendingRejectors.delete(reject));
  }

  /**
   * Returns whether the worker replies on the run's channel. Presence reports can continue even if the broker has lost
   * that channel.
   */
  async ping(): Promise<boolean> {
    return (await this.peer?.call("ping").catch(() => false)) !== false;
  }

  /** Resolves once a ping fails or gets no reply within the lease duration, or the link closes. */
  async waitUntilUnresponsive(): Promise<void> {
    const { durationSeconds: seconds } = this.lease;
    while (await Promise.race([this.ping(), sleep(seconds * SECOND_MS, false, { ref: false })])) {
      await sleep(getRenewalIntervalMs(seconds), null, { ref: false });
      if (this.closeController.signal.aborted) return;
    }
  }

  abort(): void {
    if (this.abortController.signal.aborted) return;
    this.rejectPendingCalls();
    this.notify("abort");
    void this.closeWhenUnreachable();
  }

  /** Closes the link without stopping the run on the worker. */
  detach(): void {
    this.close(new RunWithdrawnError("The server stopped."));
    this.rejectPendingCalls();
  }

  /** Frees the worker's slot, and deletes the run's messages from the broker. */
  async release(): Promise<void> {
    const releaseReply = this.peer?.call("release").catch(() => {});
    await Promise.race([releaseReply, sleep(RELEASE_TIMEOUT_MS, null, { ref: false })]);
    this.close(new Error("The run has ended."));
    await this.lease.release();
  }

  private rejectPendingCalls(): void {
    this.abortController.abort();
    for (const reject of this.pendingRejectors) reject(this.abortController.signal.reason);
  }

  /** Keeps the link open while the worker is reachable, so that it can upload its work. Closes the link otherwise. */
  private async closeWhenUnreachable(): Promise<void> {
    const shouldWait = () => !this.closeController.signal.aborted && this.lease.isReachable();
    const waitUntilUnreachable = async () => {
      while (shouldWait()) await sleep(REACHABILITY_POLL_INTERVAL_MS, null, { ref: false });
    };
    await Promise.race([waitUntilUnreachable(), this.waitUntilUnresponsive()]);
    this.close(new Error(`The worker ${this.lease.worker} is out of reach, so its last turn is lost.`));
  }

  private close(reason: Error): void {
    this.closeController.abort(reason);
    this.peer?.close(reason);
  }

  private handleMessage(name: keyof typeof WORKER_MESSAGE_SCHEMAS, input: unknown): unknown {
    const handler = this.handlers[name] as ((input: unknown) => unknown) | undefined;
    return handler?.(WORKER_MESSAGE_SCHEMAS[name].parse(input));
  }
}
