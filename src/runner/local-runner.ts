/** Executes a run on this machine. */

import { rm } from "node:fs/promises";
import { AgentFailure } from "../agents/agent-process.ts";
import { killMarkedProcesses, type ProcessMark } from "../agents/processes.ts";
import type { AgentPrompt } from "../agents/prompt-blocks.ts";
import type { CheckResult } from "../core/task/task-schemas.ts";
import { formatTruncatedList, truncateMiddle } from "../core/text/truncate.ts";
import { getPatchText } from "../git/diff.ts";
import { Git } from "../git/git.ts";
import { listUnsavedWorkNotices, type SavedWork, saveWork } from "../git/save.ts";
import { createSnapshot } from "../git/snapshot.ts";
import { getRepository, prepareWorkspace } from "../git/worktree.ts";
import { acquireBranch, mergeDependencyUpdates, releaseBranch } from "../git/worktree-branch.ts";
import { listIgnoredFilesToKeep } from "../git/worktree-removal.ts";
import { getSandboxSupport } from "../sandbox/bubblewrap.ts";
import { runChecksOnCommit } from "./checks.ts";
import { isAgentSuspended } from "./process-health.ts";
import type { Run, RunListener, Runner, RunSpec } from "./runner.ts";
import { runShellCommand } from "./shell.ts";
import { startAgent } from "./start-agent.ts";
import {
  closeTaskDirectory,
  commitPendingChanges,
  openTaskDirectory,
  removeWorktree,
  type TaskDirectory,
} from "./task-directory.ts";
import { getTaskTempDirectory } from "./task-sandbox.ts";

/**
 * The time an agent has to save its session after stdin closes. Shorter after an abort, so that Stop takes effect
 * quickly.
 */
const EXIT_TIMEOUT_MS = { finished: 2000, aborted: 300 };
const MAX_PATCH_LENGTH = { forAgent: 8000, forAuditor: 60_000 };

class LocalRun implements Run {
  private readonly spec: RunSpec;
  private readonly listener: RunListener;
  private readonly mark: ProcessMark;
  private readonly abortController = new AbortController();
  private readonly aborted: Promise<never>;
  private directory: TaskDirectory | null = null;
  private agent: ReturnType<typeof startAgent> | null = null;
  private isBetweenTurns = false;
  /** The commit or tree of the files at the end of the agent's last turn. */
  private lastSeen: string | null;
  private saved: SavedWork | null = null;

  constructor(spec: RunSpec, listener: RunListener) {
    this.spec = spec;
    this.listener = listener;
    this.mark = { variable: spec.markVariable, run: spec.run };
    this.lastSeen = spec.lastSeen;
    const { signal } = this.abortController;
    this.aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    this.aborted.catch(() => {});
  }

  async prepare() {
    const { site: worktreeConfig, setup, lastSaved, planning, needsSetup } = this.spec;
    // The first run probes sandbox support, in parallel with worktree creation.
    if (this.spec.sandbox) void getSandboxSupport();
    const { workspace, isNew, undo } = await prepareWorkspace(worktreeConfig, this.spec.workspace, lastSaved);
    try {
      const directory = await openTaskDirectory(this.spec, workspace);
      const { git } = directory;
      const isExistingWorktree = this.spec.workspace !== null && !workspace.checkout;
      if (isExistingWorktree) await acquireBranch(git, worktreeConfig, workspace, lastSaved);
      if (isExistingWorktree && worktreeConfig.newBranch && worktreeConfig.results.length > 0) {
        directory.workspace = await mergeDependencyUpdates(
          git,
          worktreeConfig,
          workspace,
          (await saveWork(git, worktreeConfig, workspace)).commit,
        );
      }
      if ((isNew || needsSetup) && setup) await this.runSetupCommand(setup, directory);
      // A read-only run needs a commit to which its changes can be reverted.
      if (planning) this.saved = await saveWork(git, worktreeConfig, directory.workspace, lastSaved);
      this.directory = directory;
      return { workspace: directory.workspace, confined: directory.sandbox !== null, saved: this.saved };
    } catch (error) {
      await undo();
      throw error;
    }
  }

  async open() {
    this.abortController.signal.throwIfAborted();
    const { path, sandbox: taskSandbox } = this.getDirectory();
    const { name } = this.spec.launch;
    this.listener.onActivity(`Starting ${name}`);
    const agent = startAgent(this.spec, { cwd: path, mark: this.mark, sandbox: taskSandbox }, this.listener);
    this.agent = agent;
    void agent.process.exited.then((exitDescription) => {
      if (this.isBetweenTurns)
        this.listener.onDeath(agent.process.createFailure(`${name} ${exitDescription}.`, true));
    });
    return Promise.race([agent.session.open(), this.aborted]);
  }

  async getExternalChanges(): Promise<string | null> {
    const { lastSeen, directory } = this;
    if (!lastSeen || !directory) return null;
    this.lastSeen = await createSnapshot(directory.git, directory.workspace.copied);
    return (await this.getTruncatedPatch(lastSeen, this.lastSeen, MAX_PATCH_LENGTH.forAgent)) || null;
  }

  getPatch(): Promise<string> {
    return this.getTruncatedPatch(
      this.getDirectory().workspace.baseCommit,
      this.saved?.commit ?? `refs/heads/${this.getDirectory().workspace.branch}`,
      MAX_PATCH_LENGTH.forAuditor,
    );
  }

  async prompt(prompt: AgentPrompt) {
    if (!this.agent) throw new Error("The agent has not been started.");
    this.lastSeen = null;
    this.isBetweenTurns = false;
    const turnResult = await Promise.race([this.agent.session.prompt(prompt), this.aborted]);
    this.isBetweenTurns = true;
    return turnResult;
  }

  takeUsage() {
    return this.agent?.session.takeUsage() ?? null;
  }

  interrupt(): void {
    this.agent?.session.cancel();
  }

  async isAlive(): Promise<boolean> {
    return !(await isAgentSuspended(this.mark));
  }

  async checkpoint(): Promise<SavedWork | null> {
    if (this.spec.planning) return null;
    const { git, workspace } = this.getDirectory();
    this.saved = await saveWork(git, this.spec.site, workspace, this.saved?.commit ?? this.spec.lastSaved);
    if (this.isBetweenTurns) this.lastSeen = this.saved.commit;
    return this.saved;
  }

  async close(): Promise<SavedWork | null> {
    const wasIdle = this.isBetweenTurns;
    this.isBetweenTurns = false;
    if (!wasIdle) this.interrupt();
    await this.agent?.process.terminate(
      this.abortController.signal.aborted ? EXIT_TIMEOUT_MS.aborted : EXIT_TIMEOUT_MS.finished,
    );
    if (!this.directory) return null;
    const { git, workspace, sandbox: taskSandbox } = this.directory;
    const { site: worktreeConfig, sandbox, planning } = this.spec;
    const revertTo = planning && this.agent && !taskSandbox ? (this.saved?.commit ?? null) : null;
    const saved = await closeTaskDirectory(
      { ...this.spec, lastSaved: this.saved?.commit ?? this.spec.lastSaved },
      this.directory,
      revertTo,
    );
    const isDelivery = wasIdle && !planning && !workspace.checkout && !this.abortController.signal.aborted;
    if (isDelivery && saved.notices.length === 0) {
      const [unsaved, ignored] = await Promise.all([
        listUnsavedWorkNotices(git, workspace),
        listIgnoredFilesToKeep(git, worktreeConfig, workspace),
      ]);
      saved.notices.push(...unsaved);
      if (ignored.length > 0)
        saved.notices.push(
          `Git ignores ${formatTruncatedList(ignored)}, so that is in the worktree, where checks see it, but not on the branch.`,
        );
    }
    if (!worktreeConfig.newBranch && !workspace.checkout) await releaseBranch(git);
    if (sandbox)
      await rm(getTaskTempDirectory(sandbox.home, worktreeConfig.id), { recursive: true, force: true }).catch(
        () => {},
      );
    this.saved = saved;
    return saved;
  }

  async runChecks(commands: string[]) {
    const directory = this.getDirectory();
    if (!this.saved) throw new Error("The work has not been saved.");
    const checked = await runChecksOnCommit(this.spec.site, directory, this.saved, async () => {
      const results: CheckResult[] = [];
      for (const command of commands) {
        this.listener.onActivity(`Checking: ${command}`);
        results.push(await this.runCommand(command, directory));
      }
      return results;
    });
    this.saved = checked.saved;
    return checked;
  }

  abort(): void {
    this.abortController.abort();
  }

  private getDirectory(): TaskDirectory {
    if (!this.directory) throw new Error("The run has not been prepared.");
    return this.directory;
  }

  private async getTruncatedPatch(from: string, to: string, maxLength: number): Promise<string> {
    const { git } = getRepository(this.spec.site);
    return truncateMiddle(await getPatchText(git, from, to).catch(() => ""), maxLength);
  }

  private runCommand(command: string, { path, sandbox: taskSandbox }: TaskDirectory): Promise<CheckResult> {
    return runShellCommand(command, {
      cwd: path,
      variables: this.spec.variables,
      mark: this.mark,
      sandbox: taskSandbox,
      timeoutSeconds: this.spec.commandSeconds,
      signal: this.abortController.signal,
    });
  }

  private async runSetupCommand(command: string, directory: TaskDirectory): Promise<void> {
    this.listener.onActivity(`Setting up: ${command}`);
    const { passed, output } = await this.runCommand(command, directory);
    if (!passed)
      throw new AgentFailure(
        `The set-up command failed: ${command}. Mend it in the environment, then retry.`,
        output,
        false,
      );
  }
}

export const localRunner: Runner = {
  start: (spec, listener) => new LocalRun(spec, listener),
  async killOrphanProcesses(variable) {
    await killMarkedProcesses({ variable, run: null });
    Git.markVariables = { [variable]: "git" };
  },
  commitPendingChanges,
  removeWorktree,
};
