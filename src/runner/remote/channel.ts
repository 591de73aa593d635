/**
 * A bidirectional message channel for one run: persistent, encrypted, ordered and deduplicated, with chunking for large
 * messages.
 */
import { randomUUID } from "node:crypto";
import type { JsMsg } from "@nats-io/jetstream";
import type { BrokerConnection } from "./broker.ts";
import { decryptMessage, encryptMessage } from "./encryption.ts";
import { RUNS_STREAM } from "./protocol.ts";

/** Reserved within the broker's `max_payload` for headers and encryption overhead. */
const OVERHEAD_BYTES = 1024;
const MAX_CHUNK_BYTES = 512 * 1024;
const EPOCH_LENGTH = 8;
const HEADER_BYTES = EPOCH_LENGTH + 5;

export interface RunChannelOptions<Item> {
  key: Buffer;
  publishSubject: string;
  subscribeSubject: string;
  onItem(item: Item): void;
  /** Called when a missing chunk shows that the broker lost a stored message. */
  onGap(): void;
}

export class RunChannel<Item> {
  /** A random ID that changes each time a process opens the channel. */
  readonly epoch = randomUUID().slice(0, EPOCH_LENGTH);
  private readonly broker: BrokerConnection;
  private readonly spec: RunChannelOptions<Item>;
  private readonly abortController = new AbortController();
  private outbox: string[] = [];
  private pendingDrain: Promise<void> | null = null;
  private sentChunkCount = 0;
  /** The number of the last chunk received from each remote epoch. */
  private readonly lastChunkByEpoch = new Map<string, number>();
  private chunks: Buffer[] = [];
  private lastSequence = 0;

  constructor(broker: BrokerConnection, spec: RunChannelOptions<Item>) {
    this.broker = broker;
    this.spec = spec;
    broker.maintainSubscription(
      this.abortController.signal,
      () => this.subscribe(),
      (message) => this.handleMessage(message),
    );
  }

  /** Queues `item`. Items queued while a batch is being published are sent together in the next batch. */
  send(item: Item): void {
    this.outbox.push(JSON.stringify(item));
    this.pendingDrain ??= this.drainOutbox().catch(() => {});
  }

  /** Resolves once the broker has stored all queued items, or the channel is closed. */
  async flush(): Promise<void> {
    await this.pendingDrain;
  }

  close(): void {
    this.abortController.abort();
  }

  private async subscribe() {
    const { subscribeSubject } = this.spec;
    const consumer = await this.broker.js.consumers.get(RUNS_STREAM, {
      filter_subjects: subscribeSubject,
      opt_start_seq: this.lastSequence + 1,
      inactive_threshold: 30_000,
    });
    return consumer.consume();
  }

  private async drainOutbox(): Promise<void> {
    const { broker, spec, epoch } = this;
    await new Promise(setImmediate);
    while (this.outbox.length > 0) {
      const batch = Buffer.from(`[${this.outbox.join()}]`);
      this.outbox = [];
      const chunkSize = Math.min(
        MAX_CHUNK_BYTES,
        (broker.nats.info?.max_payload ?? Infinity) - OVERHEAD_BYTES,
      );
      for (let start = 0; start < batch.length; start += chunkSize) {
        const header = Buffer.alloc(HEADER_BYTES, epoch);
        header.writeUInt32BE(++this.sentChunkCount, EPOCH_LENGTH);
        header[HEADER_BYTES - 1] = Number(start + chunkSize >= batch.length);
        const ciphertext = encryptMessage(
          spec.key,
          spec.publishSubject,
          Buffer.concat([header, batch.subarray(start, start + chunkSize)]),
        );
        const msgID = randomUUID();
        await broker.retryUntilSuccess(this.abortController.signal, () =>
          broker.js.publish(spec.publishSubject, ciphertext, { msgID }),
        );
      }
    }
    this.pendingDrain = null;
  }

  private handleMessage({ seq, data }: JsMsg): void {
    this.lastSequence = seq;
    const plaintext = decryptMessage(this.spec.key, this.spec.subscribeSubject, data);
    if (!plaintext) return;
    const epoch = plaintext.toString("latin1", 0, EPOCH_LENGTH);
    const chunkNumber = plaintext.readUInt32BE(EPOCH_LENGTH);
    const lastChunkNumber = this.lastChunkByEpoch.get(epoch) ?? 0;
    // Drop duplicates here, since the broker's deduplication window is only a few minutes.
    if (chunkNumber <= lastChunkNumber) return;
    this.lastChunkByEpoch.set(epoch, chunkNumber);
    if (chunkNumber > lastChunkNumber + 1) {
      this.close();
      this.spec.onGap();
      return;
    }
    // A sender that crashed may have left an incomplete batch.
    if (lastChunkNumber === 0) this.chunks = [];
    this.chunks.push(plaintext.subarray(HEADER_BYTES));
    if (plaintext[HEADER_BYTES - 1] === 0) return;
    const items = JSON.parse(Buffer.concat(this.chunks.splice(0)).toString()) as Item[];
    for (const item of items) this.spec.onItem(item);
  }
}
