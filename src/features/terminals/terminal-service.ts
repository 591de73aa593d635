/** Manages the user's shells in task worktrees. A task's agent is paused while the user has taken over the task. */

import type { TerminalView } from "../../contract/operations/fleets.ts";
import type { Hold } from "../../contract/views/admission.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import { isInProgressStatus } from "../../core/task/vocabulary.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { resolveEnvironment } from "../../engine/projects/projects.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import { openPty, type Pty, type PtyListener } from "../../runner/terminal.ts";
import { getInheritedVariables } from "../../sandbox/environment.ts";
import type { Store } from "../../storage/store.ts";
import { ShellSession } from "./shell-session.ts";

const MAX_TERMINAL_COUNT = 30;

/** Opens shells on workers. */
interface RemoteShellProvider {
  /**
   * Marks the terminal of task `id` as open until the returned function is called. `release` is called if its worker is
   * about to be disconnected.
   */
  trackTerminal(id: string, release: () => Promise<void>): () => void;
  /** Opens a shell on the worker of the task's last run. Returns null if that worker has no free slot. */
  tryOpenShell(task: Task, listener: PtyListener): Promise<Pty> | null;
}

export interface TerminalDependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
  dispatcher: Dispatcher;
  views: ViewBuilder;
  /** If omitted, all shells are local. */
  workers?: RemoteShellProvider;
}

interface Terminal {
  directory: string;
  /** Null until a browser first attaches to the terminal. */
  shell: ShellSession | null;
  /** The worker that runs the shell, or null for a local shell. `directory` is always a local path. */
  worker: string | null;
  /** The function that `workers.trackTerminal` returned. */
  untrack?: () => void;
}

export class TerminalService {
  private readonly deps: TerminalDependencies;
  private readonly openTerminals = new Map<string, Terminal>();
  private readonly closingIds = new Set<string>();
  private readonly takenOverIds = new Set<string>();

  constructor(deps: TerminalDependencies) {
    this.deps = deps;
    deps.tasks.changes.subscribe(({ id, after, events }) => {
      const isWorktreeRemoved = !after || events.some(({ type }) => type === "retired");
      if (isWorktreeRemoved && this.openTerminals.has(id))
        this.closeTerminal(id).catch(deps.runtime.logError);
      else if (after && !isInProgressStatus(after.status) && this.takenOverIds.delete(id))
        this.publishChange(id);
    });
  }

  async closeAllTerminals(): Promise<void> {
    await Promise.all([...this.openTerminals.keys()].map((id) => this.closeTerminal(id)));
  }

  hasTerminal(id: string): boolean {
    return this.openTerminals.has(id) || this.closingIds.has(id);
  }

  findTakeoverHold({ id }: Task): Hold | null {
    return this.takenOverIds.has(id)
      ? { kind: "paused", reason: "You have taken it over", until: null }
      : null;
  }

  listTerminals(): TerminalView[] {
    return [...this.openTerminals].map(([id, { directory, worker }]) => ({
      id,
      folder: directory,
      worker,
      isTakenOver: this.takenOverIds.has(id),
    }));
  }

  async takeOverTask(id: string): Promise<TerminalView> {
    const { tasks, workspaces, runs, workers } = this.deps;
    const task = tasks.get(id);
    if (!task.workspace)
      throw new DomainError("refused", `${id} has no worktree yet. It gets one when it starts.`);
    if (!this.openTerminals.has(id) && this.openTerminals.size >= MAX_TERMINAL_COUNT)
      throw new DomainError("refused", `${MAX_TERMINAL_COUNT} terminals are open. Close one first.`);
    if (isInProgressStatus(task.status) && !this.takenOverIds.has(id)) {
      this.takenOverIds.add(id);
      tasks.logEvent(id, { type: "notice", text: "You took over its worktree." });
    }
    try {
      await runs.suspendRun(id);
      const directory = await workspaces.ensureTaskDirectory(tasks.get(id));
      const terminal = this.openTerminals.getOrInsertComputed(id, () => ({
        directory,
        shell: null,
        worker: null,
        untrack: workers?.trackTerminal(id, () => this.releaseTask(id)),
      }));
      return { id, folder: directory, worker: terminal.worker, isTakenOver: this.takenOverIds.has(id) };
    } catch (error) {
      this.takenOverIds.delete(id);
      throw error;
    } finally {
      this.publishChange(id);
    }
  }

  /**
   * Closes the terminal and commits the user's changes as `unseen`, so that the agent's next turn is notified of them.
   */
  async releaseTask(id: string): Promise<void> {
    if (!this.openTerminals.has(id)) return;
    await this.terminateShell(id);
    try {
      await this.deps.runs.syncWorktreeChanges(id);
    } finally {
      if (this.takenOverIds.delete(id))
        this.deps.tasks.logEvent(id, { type: "notice", text: "You handed its worktree back." });
      this.publishChange(id);
    }
  }

  async ensureShell(id: string): Promise<ShellSession> {
    const terminal = this.openTerminals.get(id);
    if (!terminal)
      throw new DomainError(
        "not_found",
        `${id} has no open terminal. \`missionctl terminal open ${id}\` opens one.`,
      );
    const onExit = () =>
      void (
        this.openTerminals.get(id) === terminal && this.releaseTask(id).catch(this.deps.runtime.logError)
      );
    terminal.shell ??= new ShellSession((listener) => this.openPty(id, terminal, listener), onExit);
    const { shell } = terminal;
    await shell.pty.catch((error) => {
      Object.assign(terminal, { shell: null, worker: null });
      throw error;
    });
    return shell;
  }

  /** Opens the PTY on the worker where the agent was interrupted if that worker has a free slot, otherwise locally. */
  private async openPty(id: string, terminal: Terminal, listener: PtyListener): Promise<Pty> {
    const { runtime, store, tasks, workers } = this.deps;
    const task = tasks.get(id);
    const remotePty = this.takenOverIds.has(id) ? workers?.tryOpenShell(task, listener) : null;
    if (remotePty) {
      terminal.worker = task.worker;
      this.publishChange(id);
      return remotePty;
    }
    const variables = { ...getInheritedVariables(), ...resolveEnvironment(store, task).variables };
    return openPty(
      { cwd: terminal.directory, variables, mark: { variable: runtime.markVariable, run: `terminal ${id}` } },
      listener,
    );
  }

  private async closeTerminal(id: string): Promise<void> {
    this.takenOverIds.delete(id);
    await this.terminateShell(id);
    this.deps.feed.invalidateQueries("terminal.list");
  }

  private async terminateShell(id: string): Promise<void> {
    const { shell, untrack } = this.openTerminals.get(id) ?? {};
    this.openTerminals.delete(id);
    this.closingIds.add(id);
    await Promise.resolve(shell?.terminate()).finally(() => {
      this.closingIds.delete(id);
      untrack?.();
    });
  }

  private publishChange(id: string): void {
    const { feed, views, dispatcher } = this.deps;
    feed.invalidateQueries("terminal.list");
    views.publishCard(id);
    dispatcher.scheduleTick();
  }
}
