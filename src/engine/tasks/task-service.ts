import type { Topic } from "../../core/async/event-bus.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type {
  CommandDecision,
  DecisionContext,
  TaskCommand,
  TaskCommandOfType,
} from "../../core/lifecycle/commands.ts";
import { decide } from "../../core/lifecycle/decide.ts";
import { createUnknownTaskError, validateReferences } from "../../core/lifecycle/references.ts";
import { chainDecisions } from "../../core/lifecycle/steps.ts";
import { authorizeTokenTaskCreation, isTokenActor } from "../../core/lifecycle/token-authorization.ts";
import { type Actor, FILE_EDIT_ACTOR, type NewTaskEvent, SYSTEM_ACTOR } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskFields } from "../../core/task/task-fields.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange, TaskCreationOptions } from "../../storage/tasks/task-store.ts";
import type { ManualEdit } from "../../storage/tasks/task-sync.ts";
import { findDefaultProject } from "../projects/projects.ts";
import { buildDecisionContext, type DecisionSources } from "./decision-context.ts";

/**
 * Called after the lifecycle accepts the commands and before the events are committed. Used to write attachment files.
 */
type BeforeCommitHook = (task: Task) => void;

/**
 * The single entry point for changing a task: reloads the task, calls the lifecycle's `decide`, and commits the
 * resulting events.
 */
export class TaskService {
  /** Published after each commit. A listener that changes tasks does so through `Runtime.defer`. */
  readonly changes: Topic<TaskChange>;
  private readonly deps: DecisionSources;
  private readonly store: Store;

  constructor(deps: DecisionSources) {
    this.deps = deps;
    this.store = deps.store;
    this.changes = deps.store.tasks.changes;
  }

  /** Returns the task after importing any external edits. Throws if it does not exist or its file cannot be parsed. */
  get(id: string): Task {
    const task = this.store.getFreshTask(id);
    if (task) return task;
    const files = this.store.index.listTaskFilePaths(id).map((file) => this.store.home.resolvePath(file));
    const problem = this.store.listProblems().find(({ file }) => files.includes(file));
    if (!problem) throw createUnknownTaskError(id);
    throw new DomainError(
      "refused",
      `${id} cannot be read. ${problem.file}, line ${problem.line}: ${problem.message}`,
    );
  }

  /** Returns the indexed task, or null, without checking its file for external edits. */
  findIndexed(id: string): Task | null {
    return this.store.index.get(id);
  }

  getDecisionContext(task: Task): DecisionContext {
    return buildDecisionContext(this.deps, task);
  }

  /** Applies `commands` atomically: if any command is rejected, no event is committed. */
  applyCommands(
    id: string,
    commands: TaskCommand | TaskCommand[],
    actor: Actor,
    beforeCommit?: BeforeCommitHook,
  ): Task {
    const task = this.get(id);
    const events = this.decide(task, [commands].flat(), actor);
    beforeCommit?.(task);
    return events.length > 0 ? this.store.tasks.commit(task, events, actor) : task;
  }

  /**
   * Like `applyCommands`, but returns null instead of throwing a `DomainError`. Intended for system commands, which
   * concurrent changes often invalidate.
   */
  tryApplyCommand(id: string, command: TaskCommand, actor: Actor = SYSTEM_ACTOR): Task | null {
    try {
      return this.applyCommands(id, command, actor);
    } catch (error) {
      if (error instanceof DomainError) return null;
      throw error;
    }
  }

  create(
    fields: TaskFields,
    options: TaskCreationOptions & { commands: TaskCommand[]; beforeCommit?: BeforeCommitHook },
  ): Task {
    return this.store.tasks.create(fields, options, (draft) => {
      const domainError =
        (isTokenActor(options.actor) && authorizeTokenTaskCreation(fields)) ||
        validateReferences(draft.id, fields, [], this.getDecisionContext(draft));
      if (domainError) throw domainError;
      const events = this.decide(draft, options.commands, options.actor);
      options.beforeCommit?.(draft);
      return events;
    });
  }

  /** Appends `event` to the task's history. Returns null if the task no longer exists. */
  logEvent(id: string, event: TaskCommandOfType<"log">["event"]): Task | null {
    return this.tryApplyCommand(id, { type: "log", event });
  }

  /** Resolves with the task once it satisfies `predicate`. Rejects if the task is deleted or `signal` aborts. */
  waitUntil(id: string, predicate: (task: Task) => boolean, signal: AbortSignal): Promise<Task> {
    const { promise, resolve, reject } = Promise.withResolvers<Task>();
    const checkTask = (task: Task | null) => {
      if (!task) reject(createUnknownTaskError(id));
      else if (predicate(task)) resolve(task);
    };
    const onAbort = () => reject(signal.reason);
    const unsubscribe = this.changes.subscribe((change) => change.id === id && checkTask(change.after));
    signal.addEventListener("abort", onAbort);
    checkTask(this.findIndexed(id));
    if (signal.aborted) onAbort();
    return promise.finally(() => {
      unsubscribe();
      signal.removeEventListener("abort", onAbort);
    });
  }

  /** Throws the error that `applyCommands` would throw for `commands`, without applying them. */
  validateCommands(id: string, commands: TaskCommand[], actor: Actor): void {
    this.decide(this.get(id), commands, actor);
  }

  decideManualEdit(task: Task, { changes, file, isNew, overwrote }: ManualEdit): NewTaskEvent[] {
    const project = isNew && !task.project ? findDefaultProject(this.store) : null;
    const command: TaskCommand = {
      type: "hand-edit",
      overwrote,
      file,
      changes: { ...changes, ...(project && { project }) },
    };
    return this.decide(task, [command], FILE_EDIT_ACTOR);
  }

  private decide(task: Task, commands: TaskCommand[], actor: Actor): NewTaskEvent[] {
    const steps = commands.map(
      (command) =>
        (current: Task): CommandDecision =>
          decide(current, command, actor, this.getDecisionContext(current)),
    );
    const decision = chainDecisions(task, ...steps);
    if (decision instanceof DomainError) throw decision;
    return decision;
  }
}
