/** A NATS connection that recovers from broker restarts and network failures. */

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type JetStreamClient, jetstream } from "@nats-io/jetstream";
import { connect, credsAuthenticator, type NatsConnection } from "@nats-io/transport-node";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { stripUrlCredentials } from "./shared.ts";

export interface BrokerAddress {
  /** May include `user:password@` or `token@`. With `tls://`, an unencrypted connection is rejected. */
  url: string;
  /** The paths of a NATS credentials file and of a CA certificate to trust. */
  credentials?: string | null;
  caFile?: string | null;
}

const REQUEST_TIMEOUT_MS = 5000;
const RETRY_DELAY_MS = 250;

function toConnectionOptions({ url, credentials, caFile }: BrokerAddress) {
  const parsed = URL.parse(url.includes("://") ? url : `nats://${url}`);
  if (!parsed?.host || !["nats:", "tls:"].includes(parsed.protocol))
    throw new Error("it is no address such as nats://host:4222 or tls://host:4222");
  const [user, pass] = [parsed.username, parsed.password].map(decodeURIComponent);
  return {
    servers: parsed.host,
    ...(pass ? { user, pass } : user && { token: user }),
    ...(credentials && { authenticator: credsAuthenticator(readFileSync(credentials)) }),
    ...((parsed.protocol === "tls:" || caFile) && { tls: caFile ? { caFile } : {} }),
  };
}

export class BrokerConnection {
  readonly nats: NatsConnection;
  readonly js: JetStreamClient;
  isConnected = true;
  onChange = () => {};
  /** Aborted and replaced on each disconnect or reconnect. */
  private connectionController = new AbortController();

  private constructor(nats: NatsConnection) {
    this.nats = nats;
    this.js = jetstream(nats, { timeout: REQUEST_TIMEOUT_MS });
    void this.watchStatus();
  }

  static async connect(address: BrokerAddress, name: string): Promise<BrokerConnection> {
    try {
      const reconnectOptions = {
        maxReconnectAttempts: -1,
        reconnectTimeWait: RETRY_DELAY_MS,
        pingInterval: 5000,
        timeout: REQUEST_TIMEOUT_MS,
        ignoreAuthErrorAbort: true,
      };
      return new BrokerConnection(
        await connect({ ...toConnectionOptions(address), ...reconnectOptions, name }),
      );
    } catch (error) {
      throw new DomainError(
        "refused",
        `NATS at ${stripUrlCredentials(address.url)} cannot be used: ${getErrorMessage(error)}. Check the address and the credentials, and that \`nats-server --jetstream\` runs there.`,
      );
    }
  }

  /** Returns a signal that aborts with `signal`, or on the next disconnect or reconnect. */
  createConnectionSignal(signal: AbortSignal): AbortSignal {
    return AbortSignal.any([signal, this.connectionController.signal]);
  }

  /**
   * Retries `operation` until it succeeds, throws a `DomainError`, or `signal` aborts. `operation` must be idempotent.
   */
  async retryUntilSuccess<Result>(signal: AbortSignal, operation: () => Promise<Result>): Promise<Result> {
    for (;;) {
      signal.throwIfAborted();
      if (this.nats.isClosed()) throw new Error("The connection to NATS was closed.");
      try {
        if (this.isConnected) return await operation();
      } catch (error) {
        if (error instanceof DomainError) throw error;
      }
      await sleep(RETRY_DELAY_MS);
    }
  }

  /**
   * Keeps a subscription open until `signal` aborts. The client library detects a lost consumer only after several
   * missed heartbeats, so the consumer is recreated on each reconnect.
   */
  maintainSubscription<Item>(
    signal: AbortSignal,
    open: () => Promise<AsyncIterable<Item> & { stop(): void }>,
    onItem: (item: Item) => void,
  ): void {
    const consumeSubscription = async () => {
      const connectionSignal = this.createConnectionSignal(signal);
      const items = await open();
      const stop = () => items.stop();
      connectionSignal.addEventListener("abort", stop);
      if (connectionSignal.aborted) stop();
      try {
        for await (const item of items) if (!connectionSignal.aborted) onItem(item);
      } finally {
        connectionSignal.removeEventListener("abort", stop);
        stop();
      }
      throw new Error("The subscription ended.");
    };
    this.retryUntilSuccess(signal, consumeSubscription).catch(() => {});
  }

  async close(): Promise<void> {
    if (this.isConnected)
      await Promise.race([this.nats.flush().catch(() => {}), sleep(1000, null, { ref: false })]);
    await this.nats.close();
  }

  private async watchStatus(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type !== "disconnect" && type !== "reconnect") continue;
      this.isConnected = type === "reconnect";
      this.connectionController.abort();
      this.connectionController = new AbortController();
      this.onChange();
    }
  }
}
