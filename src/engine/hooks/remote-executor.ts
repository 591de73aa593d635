import type { Hold } from "../../contract/views/admission.ts";
import type { Task } from "../../core/task/task.ts";
import type { JobLease } from "../../runner/remote/lease.ts";

/** `"here"` for this machine, or the labels that a worker must have. */
export type RunTarget = "here" | string[];

/** What the dispatcher needs to place runs on workers. `run` parameters are run IDs. */
export interface RemoteExecutor {
  /** Returns the target for the task's next run, or null if no suitable slot is free. */
  selectTarget(task: Task, hasLocalSlot: boolean): RunTarget | null;
  /** Returns a hold if no machine can take `task`, otherwise null. */
  getPlacementHold(task: Task): Hold | null;
  /** Returns a string that changes whenever the result of `getPlacementHold` may have changed. */
  getPlacementKey(): string;
  countFreeSlots(): number;
  reserveSlot(run: string, labels: string[]): JobLease | null;
  /** Returns the first of `idleRuns` whose worker could take `task`. */
  findEvictableRun<IdleRun extends { run: string }>(task: Task, idleRuns: IdleRun[]): IdleRun | undefined;
  isDraining(run: string): boolean;
  /** Returns whether runs that a restart left on workers may still become rejoinable. */
  isStarting(): boolean;
  findRejoinableLease(task: Task): JobLease | null;
  /** Called in each tick to release the leases of runs that have ended. */
  releaseOrphanedLeases(): void;
  /** Called at shutdown, after the last run and command that could use a worker. */
  close(): Promise<void>;
}

export const LOCAL_ONLY_EXECUTOR: RemoteExecutor = {
  selectTarget: (_, hasLocalSlot) => (hasLocalSlot ? "here" : null),
  getPlacementHold: () => null,
  getPlacementKey: () => "",
  countFreeSlots: () => 0,
  reserveSlot: () => null,
  findEvictableRun: () => undefined,
  isDraining: () => false,
  isStarting: () => false,
  findRejoinableLease: () => null,
  releaseOrphanedLeases() {},
  async close() {},
};

/** Returns whether the task's run continues on its worker across a server restart. An audit starts over instead. */
export function canRejoinRun({ run }: Task): boolean {
  return run?.isRemote === true && run.confined !== null && run.purpose !== "verify";
}
