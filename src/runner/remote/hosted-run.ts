/** A run on a worker: connects the server's RPC calls to a run executed by the local runner. */

import { homedir } from "node:os";
import { AgentFailure } from "../../agents/agent-process.ts";
import type { AgentPrompt } from "../../agents/prompt-blocks.ts";
import type { OpenedSession, TurnResult } from "../../agents/session.ts";
import { addUsage, ZERO_USAGE } from "../../core/budgets/budget.ts";
import { evaluateAction } from "../../core/policy/evaluate.ts";
import type { Action } from "../../core/task/action.ts";
import { findLikelySecrets, SecretMasker } from "../../core/text/masking.ts";
import type { SavedWork } from "../../git/save.ts";
import { getRepository } from "../../git/worktree.ts";
import { getInheritedVariables } from "../../sandbox/environment.ts";
import { resolveRealPath } from "../../sandbox/resolve-path.ts";
import type { Run, RunListener, Runner, RunSpec } from "../runner.ts";
import { openPty, type Pty } from "../terminal.ts";
import type { BrokerConnection } from "./broker.ts";
import { type BundleTransferContext, receiveCommits, sendCommits } from "./bundle-transfer.ts";
import {
  type BoardCallResponse,
  type BundleReference,
  NATS_SUBJECTS,
  type UploadedWork,
  type WORKER_MESSAGE_SCHEMAS,
  type WorkerMessage,
} from "./protocol.ts";
import { RpcPeer } from "./rpc-peer.ts";
import { RunWithdrawnError } from "./shared.ts";
import type { WorkerJob } from "./worker-job.ts";
import type { WorkerRepositoryCache } from "./worker-repository-cache.ts";

const USAGE_REPORT_INTERVAL_MS = 1000;

interface HostedRunContext {
  broker: BrokerConnection;
  runner: Runner;
  repositoryCache: WorkerRepositoryCache;
  /** The URL and token with which the run's agent calls the board tools. */
  board: { url: string; token: string };
  /** Disposes of earlier runs of `task` on this worker, which would share the worktree. */
  disposePreviousRuns(task: string): Promise<unknown>;
  onEnd(): void;
}

export class HostedRun {
  task: string | null = null;
  private readonly context: HostedRunContext;
  private readonly peer: RpcPeer;
  private readonly transferContext: BundleTransferContext;
  private readonly abortController = new AbortController();
  private readonly usageTimer = setInterval(() => this.reportUsage(), USAGE_REPORT_INTERVAL_MS);
  private activeRun: { run: Run; spec: RunSpec; tip: string } | null = null;
  private pty: Pty | null = null;
  private readonly uploadedCommits = new Set<string>();
  private disposal: Promise<void> | null = null;
  private transcriptLineCount = 0;
  private totalUsage = ZERO_USAGE;
  private toolCallCount = 0;
  private isAborted = false;
  private isInTurn = false;
  private isFenced = false;
  /**
   * Masks secrets from the worker's own environment, to which the server has no access. The server masks the task's
   * secrets.
   */
  private readonly masker = new SecretMasker(findLikelySecrets(getInheritedVariables()));
  // These promises are cached, since a restarted server repeats its calls and must get the same results.
  private openPromise: Promise<OpenedSession> | null = null;
  private turnPromise: Promise<TurnResult> | null = null;
  private closePromise: Promise<SavedWork | null> | null = null;
  /** The last queued step that uses the working directory. */
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(context: HostedRunContext, channel: string, key: Buffer) {
    this.context = context;
    this.transferContext = { broker: context.broker, key, signal: this.abortController.signal };
    this.peer = new RpcPeer(context.broker, {
      key,
      publishSubject: NATS_SUBJECTS.up(channel),
      subscribeSubject: NATS_SUBJECTS.down(channel),
      onGap: () => void this.dispose(),
      handle: (name, input) => this.rpcHandlers[name]?.(input as never),
    });
  }

  get worktree(): string | undefined {
    return this.activeRun?.spec.site.worktreePath;
  }

  async isAlive(): Promise<boolean> {
    return this.activeRun?.run.isAlive() ?? true;
  }

  callBoard(request: Omit<WorkerMessage<"tool">, "number">): Promise<BoardCallResponse> {
    return this.peer.call("tool", { ...this.masker.maskData(request), number: ++this.toolCallCount });
  }

  /**
   * Terminates the agent if a turn is in progress, and saves its work until the server reconnects. Returns whether an
   * agent was terminated.
   */
  fenceTurn(): boolean {
    if (!this.isInTurn || this.closePromise) return false;
    this.isFenced = true;
    this.abort();
    this.close().catch(() => {});
    return true;
  }

  /** Requests that the server end the run now, save its work and requeue the task. */
  requestRequeue(): void {
    this.notifyServer("leaving", null);
  }

  /** Kills the run's processes and closes the channel. */
  dispose(): Promise<void> {
    this.disposal ??= this.shutDown();
    return this.disposal;
  }

  private readonly rpcHandlers: Record<string, (input: never) => unknown> = {
    prepare: (job: WorkerJob) => this.enqueueStep(() => this.prepare(job)),
    attach: (epoch: string) => {
      this.peer.setRemoteEpoch(epoch);
      const commits = [this.preparedRun.tip, ...this.uploadedCommits];
      return { place: this.getLocation(), wasPrompted: this.turnPromise !== null, commits };
    },
    ping: () => null,
    open: () => {
      this.openPromise ??= this.run.open();
      return this.openPromise;
    },
    outsideChanges: () =>
      this.enqueueStep(async () => (this.closePromise ? null : this.run.getExternalChanges())),
    patch: () => this.run.getPatch(),
    prompt: (prompt: AgentPrompt) => {
      this.turnPromise = this.runTurn(prompt);
      return this.turnPromise;
    },
    rejoin: () => this.turnPromise,
    interrupt: () => this.activeRun?.run.interrupt(),
    abort: () => this.abort(),
    checkpoint: async (have: string | null) =>
      this.uploadWork(await (this.closePromise ?? this.enqueueStep(() => this.run.checkpoint())), have),
    close: async (have: string | null) => this.uploadWork(await this.close(), have),
    check: async ({ commands, have }: { commands: string[]; have: string | null }) => {
      const { results, saved } = await this.enqueueStep(() => this.run.runChecks(commands));
      return { results: this.masker.maskData(results), shipment: await this.uploadWork(saved, have) };
    },
    terminal: async () => {
      const { site: worktreeConfig, variables, markVariable, run } = this.preparedRun.spec;
      const spec = {
        cwd: worktreeConfig.worktreePath,
        variables: { ...getInheritedVariables(), ...variables },
        mark: { variable: markVariable, run },
      };
      this.pty = await openPty(spec, {
        onOutput: (text) => this.notifyServer("printed", text),
        onExit: () => this.notifyServer("exited", null),
      });
    },
    write: (text: string) => this.pty?.write(text),
    resize: ({ columns, rows }: { columns: number; rows: number }) => this.pty?.resize(columns, rows),

    // Defer the disposal until the reply has been sent.
    release: () => void setImmediate(() => this.peer.flush().then(() => this.dispose())),
  };

  private get preparedRun() {
    if (!this.activeRun) throw new Error("The run has not been prepared.");
    return this.activeRun;
  }

  private get run(): Run {
    return this.preparedRun.run;
  }

  private notifyServer<Name extends keyof typeof WORKER_MESSAGE_SCHEMAS>(
    name: Name,
    input: WorkerMessage<Name>,
  ): void {
    this.peer.notify(name, input);
  }

  private enqueueStep<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.lastStep.catch(() => {}).then(step);
    this.lastStep = result;
    return result;
  }

  private async runTurn(prompt: AgentPrompt): Promise<TurnResult> {
    const withdrawnError = new RunWithdrawnError("Its agent was ended while the server was away.");
    if (this.closePromise) throw withdrawnError;
    this.isInTurn = true;
    try {
      return await this.run.prompt(prompt);
    } catch (error) {
      throw this.isFenced ? withdrawnError : error;
    } finally {
      this.isInTurn = false;
      this.notifyServer("turnTokens", 0);
      this.reportUsage();
    }
  }

  private async shutDown(): Promise<void> {
    this.abortController.abort();
    this.peer.close(new Error("The run is over."));
    clearInterval(this.usageTimer);
    this.abort();
    await this.close().catch(() => {});
    await this.lastStep.catch(() => {});
    this.context.onEnd();
  }

  private abort(): void {
    this.isAborted = true;
    this.activeRun?.run.abort();
  }

  private close(): Promise<SavedWork | null> {
    this.closePromise ??= this.enqueueStep(async () => {
      await this.pty?.terminate();
      return this.activeRun?.run.close() ?? null;
    }).finally(() => this.reportUsage());
    return this.closePromise;
  }

  private getLocation() {
    return { worktree: resolveRealPath(this.preparedRun.spec.site.worktreePath), userHome: homedir() };
  }

  private async prepare(job: WorkerJob) {
    const { repositoryCache, runner, board } = this.context;
    this.peer.setRemoteEpoch(job.epoch);
    const previousRunsDisposed = this.context.disposePreviousRuns(job.spec.site.id);
    this.task = job.spec.site.id;
    await previousRunsDisposed;
    const spec = { ...repositoryCache.buildLocalSpec(job), board: job.spec.board && board };
    const run = runner.start(spec, this.createListener());
    this.activeRun = { run, spec, tip: job.tip };
    this.notifyServer("activity", "Fetching its code");
    await repositoryCache.prepareBranch(spec, job, async (git, haves) =>
      receiveCommits(
        this.transferContext,
        git,
        await this.peer.call<BundleReference | null>("bundle", { haves }),
      ),
    );
    if (this.isAborted) run.abort();
    const { confined, saved } = await run.prepare();
    return { confined, place: this.getLocation(), shipment: await this.uploadWork(saved, null) };
  }

  private async uploadWork(
    saved: SavedWork | null,
    serverCommit: string | null,
  ): Promise<UploadedWork | null> {
    if (!saved) return null;
    const { spec, tip } = this.preparedRun;
    this.uploadedCommits.add(saved.commit);
    const isOnServer = saved.commit === (serverCommit ?? tip);
    const bundle = isOnServer
      ? null
      : await sendCommits(
          this.transferContext,
          getRepository(spec.site).git,
          [saved.commit],
          [tip, serverCommit ?? tip],
        );
    return { saved, parcel: bundle };
  }

  private reportUsage(): void {
    const usage = this.activeRun?.run.takeUsage();
    if (!usage) return;
    this.totalUsage = addUsage(this.totalUsage, usage);
    this.notifyServer("used", this.totalUsage);
  }

  /**
   * Returns each path of `action` with its resolved path. The server evaluates the policy, but only the worker can
   * resolve symlinks on its disk.
   */
  private resolveActionPaths(action: Action): [string, string][] {
    const paths = new Map<string, string>();
    const recordResolvedPath = (path: string) => {
      const resolved = resolveRealPath(path);
      paths.set(path, resolved);
      return resolved;
    };
    const branch = this.preparedRun.spec.workspace?.branch ?? "";
    evaluateAction(action, {
      ...this.getLocation(),
      branch,
      level: "balanced",
      planning: false,
      trustedCommands: [],
      rules: [],
      resolvePath: recordResolvedPath,
    });
    return [...paths];
  }

  private createListener(): RunListener {
    const { masker } = this;
    const callOrNull = <Answer>(name: string, input: unknown) =>
      this.peer.call<Answer | null>(name, input).catch(() => null);
    return {
      onTranscriptLine: (line) =>
        this.notifyServer("said", { utterance: masker.maskData(line), position: ++this.transcriptLineCount }),
      onPermission: (action, toolCallId) =>
        callOrNull<boolean>("permission", { action, toolCallId, paths: this.resolveActionPaths(action) }),
      onQuestion: (question) => callOrNull<string>("question", masker.maskData(question)),
      onTurnTokens: (tokens) => this.notifyServer("turnTokens", tokens),
      onActivity: (activity) => this.notifyServer("activity", activity),
      onDeath: (failure) =>
        this.notifyServer(
          "death",
          masker.maskData({
            message: failure.message,
            detail: failure instanceof AgentFailure ? failure.detail : "",
          }),
        ),
    };
  }
}
