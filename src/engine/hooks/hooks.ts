/** The extension points through which features take part in the engine's work, without the engine importing them. */

import type { RunRole } from "../../contract/operation.ts";
import type { Hold } from "../../contract/views/admission.ts";
import type { TaskCommand, TaskCommandOfType } from "../../core/lifecycle/commands.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run, Verification } from "../../core/task/task-schemas.ts";
import type { SecretMasker } from "../../core/text/masking.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import { LOCAL_ONLY_EXECUTOR, type RemoteExecutor } from "./remote-executor.ts";
/** Text for the first prompt of a session. */
export interface PromptSection {
  /** A `role` section says what the agent's position is, and precedes all `reference` sections. */
  kind: "role" | "reference";
  text: string;
  /** The learnings or notes in `text`, which are recorded in the task's `given` event. */
  given?: Partial<Task["given"]>;
}

/** The fields of the `deliver` command that ends a run. */
export interface RunDelivery {
  verification?: Verification;
  isUnfinished?: boolean;
}

/** The part of a live run that hooks may use. */
export interface RunHandle {
  readonly run: Run;
  readonly masker: SecretMasker;
  /** Returns the current task. Throws if the run has ended. */
  getTask(): Task;
  setActivity(text: string | null): void;
  reportEvent(event: TaskCommandOfType<"report">["event"]): void;
  logEvent(event: TaskCommandOfType<"log">["event"]): Task | null;
}

/**
 * A feature gives any subset, as a plain object of functions. The engine calls the implementations of a hook in
 * registration order.
 */
export interface EngineHooks {
  /** Returns a hold that keeps `task` from being dispatched and interrupts its live run, or null. */
  findPauseHold(task: Task): Hold | null;
  /** Returns true to postpone the next run of task `id` without showing a hold. Request a tick when that ends. */
  isDispatchBlocked(id: string): boolean;
  /** Returns the number of local slots that the feature uses for work other than task runs. */
  countOccupiedSlots(): number;
  /** Called in each tick before queued tasks are dispatched, so that the feature can take up to `freeSlotCount` slots. */
  claimSlots(freeSlotCount: number): void;
  /** Executes runs on other machines. Only the first one registered is used. */
  remoteExecutor: RemoteExecutor;

  /** Returns the task from which the run's workspace is built, such as `task` with another `base`. */
  beforeRun(task: Task): Promise<Task>;
  buildPromptSections(task: Task): PromptSection[] | Promise<PromptSection[]>;
  /** Returns the roles of the task's run. The run gets the tools whose operation declares one of these roles. */
  listToolRoles(task: Task): RunRole[];
  /** Returns restrictions that apply to the task's run in addition to those of its agents. */
  listRestrictions(task: Task): string[];
  /**
   * Called after the checks and before the run ends. Returns the delivery to record. Fleets merge a child into its parent
   * here, so a feature that can fail a delivery must be installed before them.
   */
  beforeDelivery(run: RunHandle, delivery: RunDelivery, signal: AbortSignal): Promise<RunDelivery>;
  /**
   * Prepares for an `accept` or `move` command that would close task `id`. An exception refuses the command unless it is
   * forced. Merging with acceptance and editing the task's file bypass this hook, so a rule that must always hold belongs
   * in the lifecycle's gate.
   */
  beforeAccept(id: string, command: TaskCommand, actor: Actor): Promise<void>;

  /** Returns true to keep the worktree of task `id` from being removed as idle. */
  isWorktreeInUse(id: string): boolean;
  /** Returns the IDs of the tasks whose work conflicts with that of task `id`, for its card. */
  listConflictingTaskIds(id: string): string[];
  /** Returns true to withhold `change` from clients, which the feature then notifies itself. */
  isChangeUnpublished(change: TaskChange): boolean;
}

const NO_IMPLEMENTATIONS = Object.freeze([]);

export class HookRegistry {
  private readonly implementations = new Map<string, unknown[]>();

  register(hooks: Partial<EngineHooks>): void {
    for (const [name, hook] of Object.entries(hooks)) this.implementations.getOrInsert(name, []).push(hook);
  }

  list<Name extends keyof EngineHooks>(name: Name): readonly EngineHooks[Name][] {
    return (this.implementations.get(name) as EngineHooks[Name][] | undefined) ?? NO_IMPLEMENTATIONS;
  }

  /** Returns the registered executor, or one that runs everything on this machine. */
  getRemoteExecutor(): RemoteExecutor {
    return this.list("remoteExecutor")[0] ?? LOCAL_ONLY_EXECUTOR;
  }
}
