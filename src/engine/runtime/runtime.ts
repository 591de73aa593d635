import { createHash } from "node:crypto";
import type { Clock } from "./clock.ts";

export interface RuntimeOptions {
  homeRoot: string;
  version: string;
  demo: boolean;
  clock: Clock;
  /** Logs an error from background work, which has no caller to throw to. */
  logError(error: unknown): void;
}

/** The server process as services see it: its identity, its clock, and the scheduling of background work. */
export class Runtime {
  readonly version: string;
  readonly isDemo: boolean;
  readonly clock: Clock;
  /** Name of the environment variable that marks the processes started for this home. */
  readonly markVariable: string;
  /** The server's loopback URL. Empty until the engine starts. */
  url = "";
  private readonly options: RuntimeOptions;
  private isClosed = false;

  constructor(options: RuntimeOptions) {
    this.options = options;
    this.version = options.version;
    this.isDemo = options.demo;
    this.clock = options.clock;
    this.markVariable = `MISSIONCTL_RUN_${createHash("sha256").update(options.homeRoot).digest("hex").slice(0, 12)}`;
  }

  /** Does nothing after `close()`, because background work that outlives shutdown fails on the closed store. */
  readonly logError = (error: unknown): void => {
    if (!this.isClosed) this.options.logError(error);
  };

  now(): Date {
    return this.clock.now();
  }

  /** Calls `callback` and logs any exception, so that one failure does not stop other background work. */
  runSafely(callback: () => unknown): void {
    try {
      callback();
    } catch (error) {
      this.logError(error);
    }
  }

  /** Calls `callback` for each of `items`, logging an exception and continuing with the next item. */
  forEachSafely<Item>(items: Iterable<Item>, callback: (item: Item) => unknown): void {
    for (const item of items) this.runSafely(() => callback(item));
  }

  /**
   * Calls `callback` in a microtask. An event listener that changes tasks uses this, so that its change does not fall
   * between two consecutive commands of the publisher.
   */
  defer(callback: () => unknown): void {
    queueMicrotask(() => this.runSafely(callback));
  }

  /**
   * Calls `poll` every `intervalMs`, which is re-evaluated each time if it is a function. Errors are logged, and a call
   * is skipped while the promise of the previous call is pending. The returned function stops the polling and waits for
   * that promise.
   */
  startPolling(
    intervalMs: number | (() => number),
    poll: () => unknown,
    { immediate = false } = {},
  ): () => Promise<void> {
    let pendingPoll: Promise<unknown> | null = null;
    const runPoll = () => {
      if (pendingPoll) return;
      const result = poll();
      if (result instanceof Promise)
        pendingPoll = result.catch(this.logError).finally(() => {
          pendingPoll = null;
        });
    };
    const scheduleNextPoll = (): (() => void) =>
      this.clock.setTimer(typeof intervalMs === "number" ? intervalMs : intervalMs(), () => {
        cancelTimer = scheduleNextPoll();
        this.runSafely(runPoll);
      });
    let cancelTimer = scheduleNextPoll();
    if (immediate) this.runSafely(runPoll);
    return async () => {
      cancelTimer();
      await pendingPoll;
    };
  }

  close(): void {
    this.isClosed = true;
  }
}
