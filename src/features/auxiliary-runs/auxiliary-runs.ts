/**
 * Schedules model calls that are not part of a task's run. Like task runs, they occupy slots and count against budgets.
 */
import { DomainError } from "../../core/errors/domain-error.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import {
  type AuxiliaryRunDependencies,
  type AuxiliaryRunRequest,
  type AuxiliaryRunResult,
  executeAuxiliaryRun,
  removeStaleAuxiliaryRuns,
} from "./auxiliary-run.ts";

export interface AuxiliaryRunsDependencies extends AuxiliaryRunDependencies {
  admission: AdmissionControl;
}

export class AuxiliaryRuns {
  private readonly deps: AuxiliaryRunsDependencies;
  private readonly slotWaiters = new Set<() => void>();
  private readonly pendingPromises = new Set<Promise<unknown>>();
  private abortController = new AbortController();
  private runningCount = 0;

  constructor(deps: AuxiliaryRunsDependencies) {
    this.deps = deps;
  }

  start(disposables: AsyncDisposableStack): void {
    this.trackPromise(removeStaleAuxiliaryRuns(this.deps).catch(this.deps.runtime.logError));
    disposables.defer(async () => {
      this.abortAll("The server stopped.");
      await Promise.allSettled(this.pendingPromises);
    });
  }

  countOccupiedSlots(): number {
    return this.runningCount;
  }

  /** Sends one prompt to a read-only agent in a temporary worktree. */
  promptAgent(request: AuxiliaryRunRequest): Promise<AuxiliaryRunResult> {
    return this.trackPromise(
      this.runInSlot({ ...request, signal: AbortSignal.any([request.signal, this.abortController.signal]) }),
    );
  }

  /**
   * Grants up to `freeSlotCount` slots to waiting runs. Called on each tick before queued tasks start, because the user
   * is waiting for the replies.
   */
  admitWaitingRuns(freeSlotCount: number): void {
    const hold = this.deps.admission.getGlobalHold();
    if (hold && this.runningCount + this.slotWaiters.size > 0) this.abortAll(`${hold.reason}.`);
    for (const grantSlot of [...this.slotWaiters].slice(0, Math.max(freeSlotCount, 0))) grantSlot();
  }

  private abortAll(reason: string): void {
    this.abortController.abort(new DomainError("refused", reason));
    this.abortController = new AbortController();
  }

  private trackPromise<Result>(promise: Promise<Result>): Promise<Result> {
    this.pendingPromises.add(promise);
    return promise.finally(() => this.pendingPromises.delete(promise));
  }

  private async runInSlot(request: AuxiliaryRunRequest): Promise<AuxiliaryRunResult> {
    const { admission, dispatcher } = this.deps;
    const hold = admission.getGlobalHold();
    if (hold) throw new DomainError("refused", `${hold.reason}, so no agent can be asked now.`);
    await this.acquireSlot(request.signal);
    try {
      return await executeAuxiliaryRun(this.deps, request);
    } finally {
      this.runningCount--;
      dispatcher.scheduleTick();
    }
  }

  private acquireSlot(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const grantSlot = () => {
        this.slotWaiters.delete(grantSlot);
        this.runningCount++;
        resolve();
      };
      signal.addEventListener("abort", () => this.slotWaiters.delete(grantSlot) && reject(signal.reason));
      this.slotWaiters.add(grantSlot);
      this.deps.dispatcher.scheduleTick();
    });
  }
}
