/** One kind of event. The service that emits the events owns the topic and exposes it as a field. */
export interface Topic<Payload = void> {
  /** Registers `listener`, and returns a function that unregisters it. */
  subscribe(listener: (payload: Payload) => void): () => void;
  publish(payload: Payload): void;
}

/**
 * Delivers events synchronously and in publication order, but never during a write: events that are published inside
 * `runTransaction` are queued until the outermost transaction returns. A listener's exception goes to `onError` and
 * affects neither the publisher nor other listeners.
 */
export class EventBus {
  private readonly onError: (error: unknown) => void;
  private readonly pendingDeliveries: (() => void)[] = [];
  private transactionDepth = 0;

  constructor(onError: (error: unknown) => void) {
    this.onError = onError;
  }

  createTopic<Payload = void>(): Topic<Payload> {
    const listeners = new Set<(payload: Payload) => void>();
    const deliver = (payload: Payload) => {
      for (const listener of [...listeners]) {
        try {
          listener(payload);
        } catch (error) {
          this.onError(error);
        }
      }
    };
    return {
      subscribe(listener) {
        listeners.add(listener);
        return () => void listeners.delete(listener);
      },
      publish: (payload) => {
        this.pendingDeliveries.push(() => deliver(payload));
        this.flush();
      },
    };
  }

  /** Calls `write`, then delivers its events. They are delivered even if `write` throws, since files are not rolled back. */
  runTransaction<Result>(write: () => Result): Result {
    this.transactionDepth++;
    try {
      return write();
    } finally {
      this.transactionDepth--;
      this.flush();
    }
  }

  private flush(): void {
    if (this.transactionDepth > 0) return;
    // The raised depth appends events from listeners to the array being iterated, which preserves the order.
    this.transactionDepth++;
    for (const deliver of this.pendingDeliveries) deliver();
    this.pendingDeliveries.length = 0;
    this.transactionDepth--;
  }
}
