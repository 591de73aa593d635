/** Times calls to one server, and concurrently measures how long the server blocks other requests. */
import { setTimeout as sleep } from "node:timers/promises";
import type { TestServer } from "../../support/test-server.ts";

interface TimingSample {
  milliseconds: number;
  /** Maximum latency of a trivial request during or immediately after the call, in ms. */
  blocked: number;
}

const PROBE_INTERVAL_MS = 10;

export async function measureElapsedMs(action: () => Promise<unknown>): Promise<number> {
  const startTime = performance.now();
  await action();
  return performance.now() - startTime;
}

export class Stopwatch {
  /** Samples keyed by transport and operation name, such as `HTTP task.show`. */
  readonly samples = new Map<string, TimingSample[]>();
  private readonly board: TestServer;

  constructor(board: TestServer) {
    this.board = board;
  }

  async measureCall<Result>(label: string, action: () => Promise<Result>): Promise<Result> {
    let [isFinished, blocked] = [false, 0];
    const sendProbe = async () => {
      blocked = Math.max(blocked, await measureElapsedMs(() => this.board.call("token.list", {})));
    };
    const runProbeLoop = async () => {
      for (await sleep(PROBE_INTERVAL_MS); !isFinished; await sleep(PROBE_INTERVAL_MS)) await sendProbe();
    };
    runProbeLoop().catch(() => {});
    const startTime = performance.now();
    const result = await action()
      .catch((cause) => Promise.reject(new Error(`${label}: ${cause.message}`)))
      .finally(() => {
        isFinished = true;
      });
    const milliseconds = performance.now() - startTime;
    await sendProbe();
    this.samples.set(label, [...(this.samples.get(label) ?? []), { milliseconds, blocked }]);
    return result;
  }
}
