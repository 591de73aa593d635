import { randomUUID } from "node:crypto";
import type { OperationName } from "../../contract/index.ts";
import type { ChangeMessage } from "../../contract/views/server.ts";

export interface PublishedChange {
  id: string;
  json: string;
}

const MAX_BUFFERED_CHANGE_COUNT = 2000;
const MAX_BUFFERED_LENGTH = 4_000_000;

/**
 * Assigns a sequence number to each change and buffers the latest changes, so that a reconnecting client can replay
 * those it missed.
 */
export class ChangeFeed {
  /** Random prefix of change IDs, because sequence numbers are not comparable across restarts. */
  private readonly epoch = randomUUID().slice(0, 8);
  private readonly listeners = new Set<(published: PublishedChange) => void>();
  private readonly buffer: PublishedChange[] = [];
  private readonly lastJsonByType = new Map<ChangeMessage["type"], string>();
  private bufferedLength = 0;
  private publishedCount = 0;

  get lastId(): string {
    return `${this.epoch}-${this.publishedCount}`;
  }

  publish(change: ChangeMessage): void {
    this.publishedCount++;
    const published = { id: this.lastId, json: JSON.stringify(change) };
    this.buffer.push(published);
    this.bufferedLength += published.json.length;
    while (this.buffer.length > MAX_BUFFERED_CHANGE_COUNT || this.bufferedLength > MAX_BUFFERED_LENGTH) {
      this.bufferedLength -= this.buffer.shift()?.json.length ?? 0;
    }
    for (const listener of this.listeners) listener(published);
  }

  /** Publishes the snapshot `change` unless it equals the previous snapshot of its type. */
  publishIfChanged(change: ChangeMessage): void {
    const json = JSON.stringify(change);
    if (this.lastJsonByType.get(change.type) !== json) this.publish(change);
    this.lastJsonByType.set(change.type, json);
  }

  /** Notifies connected clients to refetch the results of `operations`. */
  invalidateQueries(...operations: OperationName[]): void {
    this.publish({ type: "stale", operations });
  }

  /** Returns the changes published after `id`, or null if `id` is from another epoch or is no longer buffered. */
  getChangesSince(id: string | undefined): PublishedChange[] | null {
    const [epoch, sequenceNumber] = id?.split("-") ?? [];
    const missedCount = this.publishedCount - Number(sequenceNumber);
    if (epoch !== this.epoch || !(missedCount >= 0 && missedCount <= this.buffer.length)) return null;
    return this.buffer.slice(this.buffer.length - missedCount);
  }

  subscribe(listener: (published: PublishedChange) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}
