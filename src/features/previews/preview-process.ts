import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { PreviewView } from "../../contract/operations/review.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { Workspace } from "../../core/task/task-schemas.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import { resolveEnvironment } from "../../engine/projects/projects.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { runShellCommand } from "../../runner/shell.ts";
import { openTaskDirectory, type TaskDirectory } from "../../runner/task-directory.ts";
import type { Store } from "../../storage/store.ts";
import { findFreePort, isPortExposed, isPortListening } from "./ports.ts";
import { withWorktreeCopy } from "./preview-copy.ts";

const MAX_LOG_LENGTH = 40_000;
const PROBE_INTERVAL_MS = 200;

export interface PreviewProcessDependencies {
  runtime: Runtime;
  store: Store;
  tasks: TaskService;
  workspaces: WorkspaceService;
}

/** One execution of a project's dev command on a task's work. */
export class PreviewProcess {
  /** Resolves once the port and sandbox are set up, or the preview has ended before that. */
  readonly launched: Promise<void>;
  private readonly finished: Promise<void>;
  private readonly deps: PreviewProcessDependencies;
  private readonly viewState: PreviewView;
  private readonly onChange: () => void;
  private readonly abortController = new AbortController();

  private masker = new SecretMasker([]);
  /** Trailing output that is withheld from the log because it may be the prefix of a secret. */
  private pendingOutput = "";

  constructor(
    deps: PreviewProcessDependencies,
    task: Task,
    workspace: Workspace,
    command: string,
    onChange: () => void,
  ) {
    this.deps = deps;
    this.onChange = onChange;
    this.viewState = {
      id: task.id,
      state: "starting",
      command,
      url: null,
      confined: null,
      exposed: false,
      log: "",
    };
    const launch = Promise.withResolvers<void>();
    this.finished = this.run(task, workspace, command, launch.resolve)
      .catch((error) => this.abortController.signal.aborted || this.appendLog(getErrorMessage(error)))
      .then(() => {
        this.updateView({
          state: this.abortController.signal.aborted ? "stopped" : "exited",
          url: null,
          exposed: false,
        });
        this.abortController.abort();
      });
    this.launched = Promise.race([launch.promise, this.finished]);
  }

  get view(): PreviewView {
    return { ...this.viewState, log: stripVTControlCharacters(this.viewState.log) };
  }

  get isRunning(): boolean {
    return !this.abortController.signal.aborted;
  }

  /** Stops the preview. Resolves once its processes have exited and its files are removed. */
  stop(): Promise<void> {
    this.abortController.abort();
    return this.finished;
  }

  private async run(task: Task, workspace: Workspace, command: string, onLaunch: () => void): Promise<void> {
    await this.deps.workspaces.ensureTaskDirectory(task);
    const workspaceSpec = buildWorkspaceSpec(this.deps.store, task);
    const serve = (directory: TaskDirectory) => this.serve(task, directory, command, onLaunch);
    // The user's checkout needs no copy, because changes made there after the run are not part of the task's work.
    await (workspace.checkout
      ? serve(await openTaskDirectory(workspaceSpec, workspace))
      : withWorktreeCopy(workspaceSpec, workspace, serve));
  }

  private async serve(
    task: Task,
    { path, sandbox }: TaskDirectory,
    command: string,
    onLaunch: () => void,
  ): Promise<void> {
    const { deps } = this;
    const { variables, secrets, setup } = resolveEnvironment(deps.store, task);
    this.masker = new SecretMasker(secrets);
    const port = await findFreePort();
    this.updateView({ url: `http://localhost:${port}/`, confined: sandbox !== null });
    onLaunch();

    const runCommand = async (commandLine: string, timeoutSeconds: number | null) => {
      this.appendLog(`$ ${commandLine}\n`);
      const { passed, output } = await runShellCommand(commandLine, {
        cwd: path,
        variables: {
          HOST: "127.0.0.1",
          BROWSER: "none",
          ...variables,
          PORT: `${port}`,
        },
        mark: { variable: deps.runtime.markVariable, run: `preview-${randomUUID()}` },
        sandbox,
        timeoutSeconds,
        signal: this.abortController.signal,
        onOutput: (text) => this.appendLog(text),
      });
      // The last output line of a failed command describes how the command exited.
      if (!passed) this.appendLog(`\n${output.split("\n").at(-1)}\n`);
      return passed;
    };
    const needsSetup = setup && deps.tasks.findIndexed(task.id)?.needsSetup;
    if (needsSetup && !(await runCommand(setup, deps.store.config.settings["timeouts.command"]))) return;
    void this.waitForPort(port);
    await runCommand(command, null);
  }

  private async waitForPort(port: number): Promise<void> {
    while (this.isRunning && !(await isPortListening(port)))
      await sleep(PROBE_INTERVAL_MS, null, { ref: false });
    if (this.isRunning) this.updateView({ state: "ready", exposed: isPortExposed(port) });
  }

  private appendLog(text: string): void {
    const masked = this.masker.maskText(this.pendingOutput + text);
    const safeLength = masked.length - this.masker.getPartialMatchLength(masked);
    this.pendingOutput = masked.slice(safeLength);
    this.updateView({ log: (this.viewState.log + masked.slice(0, safeLength)).slice(-MAX_LOG_LENGTH) });
  }

  private updateView(changes: Partial<PreviewView>): void {
    Object.assign(this.viewState, changes);
    this.onChange();
  }
}
