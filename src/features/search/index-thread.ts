import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { IndexWorkerData, IndexWorkerMethods, IndexWorkerReply } from "./worker.ts";

/**
 * In the bundle, the worker script is `indexer.js` in the same directory. When running from source, as simulations do,
 * Node runs `worker.ts` directly.
 */
const WORKER_SCRIPT_PATH = join(
  import.meta.dirname,
  import.meta.filename.endsWith(".ts") ? "worker.ts" : "indexer.js",
);

export interface IndexResponse<Name extends keyof IndexWorkerMethods> {
  result: Awaited<ReturnType<IndexWorkerMethods[Name]>>;
  /** The generation of the index that produced `result`. */
  epoch: string;
  /** Whether a directory has changed since the last scan, in which case `result` may be stale. */
  hasChanges: boolean;
}

function createIndexError(error: unknown): DomainError {
  const hint = "Try again. If it goes on, delete .cache/search.db in the home; nothing is lost by that.";
  return new DomainError("failed", `The search index could not answer: ${getErrorMessage(error)}. ${hint}`);
}

/**
 * Manages the worker thread that owns the search index. The thread starts on the first `call()`, and `stop()` releases
 * its memory.
 */
export class SearchIndexThread {
  private readonly getWorkerData: () => IndexWorkerData;
  private readonly onDirectoryChange: () => void;
  private readonly pendingCalls = new Map<number, PromiseWithResolvers<unknown>>();
  private worker: Worker | null = null;
  private exitPromise: Promise<unknown> | null = null;
  private lastCallId = 0;

  constructor(getWorkerData: () => IndexWorkerData, onDirectoryChange: () => void) {
    this.getWorkerData = getWorkerData;
    this.onDirectoryChange = onDirectoryChange;
  }

  get isRunning(): boolean {
    return this.worker !== null;
  }

  async call<Name extends keyof IndexWorkerMethods>(
    name: Name,
    ...args: Parameters<IndexWorkerMethods[Name]>
  ): Promise<IndexResponse<Name>> {
    // Wait for the previous worker to exit, because only one thread at a time may open the database file.
    while (this.exitPromise) await this.exitPromise;
    const [id, pendingCall] = [++this.lastCallId, Promise.withResolvers<unknown>()];
    this.worker ??= this.startWorker();
    this.pendingCalls.set(id, pendingCall);
    this.worker.postMessage({ id, name, args });
    return pendingCall.promise as Promise<IndexResponse<Name>>;
  }

  async stop(): Promise<void> {
    const { worker } = this;
    if (worker && !this.exitPromise) {
      this.exitPromise = new Promise((resolve) => worker.once("exit", resolve));
      worker.postMessage("close");
    }
    await this.exitPromise;
  }

  private startWorker(): Worker {
    const resourceLimits = { maxYoungGenerationSizeMb: 4 };
    const worker = new Worker(WORKER_SCRIPT_PATH, {
      workerData: this.getWorkerData(),
      resourceLimits,
      execArgv: [],
    });
    let cause: unknown = "it was stopped";
    worker.on("message", (reply: IndexWorkerReply) => {
      if (reply === "directory-changed") return this.onDirectoryChange();
      const pendingCall = this.pendingCalls.get(reply.id);
      this.pendingCalls.delete(reply.id);
      if ("error" in reply) pendingCall?.reject(createIndexError(reply.error));
      else pendingCall?.resolve(reply);
    });
    worker.on("error", (error) => {
      cause = error;
    });
    return worker.on("exit", () => {
      for (const pendingCall of this.pendingCalls.values()) pendingCall.reject(createIndexError(cause));
      this.pendingCalls.clear();
      this.worker = null;
      this.exitPromise = null;
    });
  }
}
