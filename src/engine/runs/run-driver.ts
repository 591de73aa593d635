/** Executes one run from start to finish. The lifecycle decides the task's resulting status. */

import { AgentFailure } from "../../agents/agent-process.ts";
import { getResumeTime, MAX_CONSECUTIVE_USAGE_LIMITS } from "../../core/agents/usage-limits.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { needsAudit } from "../../core/lifecycle/task-control.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run as RunState, Verification } from "../../core/task/task-schemas.ts";
import { getCurrentVerification } from "../../core/task/verification.ts";
import type { JobLease } from "../../runner/remote/lease.ts";
import { RunWithdrawnError } from "../../runner/remote/shared.ts";
import type { Run, RunListener } from "../../runner/runner.ts";
import { generateToken, isSameToken } from "../../storage/credentials/secrets.ts";
import { sumReportedUsage } from "../budgets/usage-meter.ts";
import type { RunDelivery } from "../hooks/hooks.ts";
import { canRejoinRun } from "../hooks/remote-executor.ts";
import { AgentConversation, UsageLimitError } from "./conversation.ts";
import { MAX_REPEATED_FAILURE_COUNT, RepeatedFailureDetector } from "./repeated-failure-detector.ts";
import { runTaskChecks } from "./run-checks.ts";
import type { RunDependencies } from "./run-dependencies.ts";
import { RunScope } from "./run-scope.ts";
import { buildRunSpec } from "./run-spec.ts";
import type { AgentTurn } from "./turn.ts";

const MAX_LIMIT_MESSAGE_LENGTH = 300;

export class RunDriver {
  /** Resolves when the run has ended and its lease is released. Never rejects. */
  readonly finished: Promise<void>;
  readonly scope: RunScope;
  conversation: AgentConversation | null = null;
  /** Whether the run is calling a model or is about to. */
  isSpending: boolean;
  /** Whether the server has detached from the run, which continues on its worker. */
  isDetached = false;
  private readonly deps: RunDependencies;
  private lease: JobLease | null;
  /**
   * Starts with a tilde because output that ends with a prefix of a secret is withheld, and output rarely ends with a
   * tilde.
   */
  private readonly token = `~${generateToken()}`;
  private readonly abortController = new AbortController();
  private readonly preparation = Promise.withResolvers<void>();
  private run: Run | null = null;
  /** The error passed to `abortWithFailure`, or null if the run was not aborted as a failure. */
  private abortError: Error | null = null;

  constructor(deps: RunDependencies, task: Task, state: RunState, lease: JobLease | null) {
    this.deps = deps;
    this.isSpending = state.purpose !== "verify";
    this.scope = new RunScope(deps, task.id, state);
    this.lease = lease;
    this.finished = this.executeRun(task)
      .catch(deps.runtime.logError)
      .then(() => this.releaseLease())
      .catch(deps.runtime.logError);
  }

  get turn(): AgentTurn | null {
    return this.conversation?.turn ?? null;
  }

  /** Resolves once worktree preparation has succeeded or failed. */
  get prepared(): Promise<void> {
    return this.preparation.promise;
  }

  hasToken(token: string): boolean {
    return isSameToken(token, this.token);
  }

  /** Returns whether the store still lists this run as the task's live run. */
  isCurrent(): boolean {
    return this.deps.store.queries.findRunId(this.scope.id) === this.scope.run.id;
  }

  async isAlive(): Promise<boolean> {
    return this.run?.isAlive() ?? true;
  }

  /**
   * Terminates the run's processes, after which its work is saved. The caller is responsible for updating the task's
   * status.
   */
  abort(): void {
    this.abortController.abort();
    this.turn?.end({ withdraw: false });
    this.run?.abort();
  }

  /**
   * Called at shutdown. Detaches from a rejoinable remote run, which the next server process rejoins; aborts any other
   * run.
   */
  detachOrAbort(): void {
    this.isDetached =
      this.scope.remote !== null &&
      !this.abortController.signal.aborted &&
      this.isCurrent() &&
      canRejoinRun(this.scope.getTask());
    this.scope.recorder.isDetached = this.isDetached;
    if (this.isDetached) this.scope.remote?.link.detach();
    this.abort();
  }

  /** Aborts the run and records a failure with `reason` once its processes have exited. */
  abortWithFailure(reason: string | Error, isRetryable = false): void {
    if (this.abortController.signal.aborted) return;
    this.abortError = typeof reason === "string" ? new AgentFailure(reason, "", isRetryable) : reason;
    this.abort();
  }

  /** Records that the agent has received its prompt and any denials, as a tool call proves. Returns the run's scope. */
  beginToolCall(): RunScope {
    this.turn?.acknowledgePrompt();
    this.turn?.acknowledgeDenials();
    return this.scope;
  }

  interrupt(): void {
    this.conversation?.interrupt();
  }

  /** Interrupts the agent if a hold forbids further spending, and asks the user if the task's own cap is the cause. */
  enforceHolds(): void {
    const { tasks, admission, budgets } = this.deps;
    const task = this.isSpending ? tasks.findIndexed(this.scope.id) : null;
    if (!task || !admission.isRunHeld(task)) return;
    const ask = budgets.buildTaskCapAsk(task);
    const midTurn = this.turn !== null;
    if (this.scope.applyAsSystem(ask ? { type: "raise", ask, midTurn } : { type: "hold", midTurn }))
      this.interrupt();
  }

  private async releaseLease(): Promise<void> {
    const { lease } = this;
    const { remote } = this.scope;
    if (this.isDetached || !lease) return;
    this.scope.remote = this.lease = this.run = null;
    await (remote?.link.release() ?? lease.release());
  }

  private async executeRun(task: Task): Promise<void> {
    const { signal } = this.abortController;
    let verification: Verification | undefined;
    let failure: unknown = null;
    const runStep = (step: () => Promise<void>) =>
      step().catch((error) => {
        if (!signal.aborted) failure ??= error;
      });
    await runStep(async () => {
      const { conversation, run, rejoin } = await this.prepareRun(task).finally(this.preparation.resolve);
      if (this.scope.run.purpose === "verify") verification = await this.runVerification(conversation, run);
      else await conversation.runTurns(rejoin);
    });
    this.isSpending = false;
    if (this.isDetached) return this.scope.recorder.endTurn();
    await this.closeRun().catch((error) => {
      if (!signal.aborted) failure ??= error;
      else
        this.scope.logEvent({
          type: "notice",
          text: `The work could not be committed, and stays in its folder. ${getErrorMessage(error)}`,
        });
    });
    let delivery: RunDelivery = {};
    const { scope, run } = this;
    if (!failure && !signal.aborted && run && scope.run.purpose !== "plan") {
      await runStep(async () => {
        if (scope.run.purpose === "work") verification = await runTaskChecks(scope, run, signal);
        // Release the lease first, because the merge's checks may need the same worker slot.
        if (this.lease && this.deps.tasks.getDecisionContext(scope.getTask()).mergesIntoParent)
          await this.releaseLease();
        delivery = { verification, isUnfinished: this.conversation?.isUnfinished };
        for (const beforeDelivery of this.deps.hooks.list("beforeDelivery"))
          delivery = await beforeDelivery(scope, delivery, signal);
      });
    }
    this.scope.recorder.setActivity(null);
    failure = this.abortError ?? failure;
    if (failure) this.scope.applyAsSystem(this.scope.masker.maskData(this.buildFailureCommand(failure)));
    else if (!signal.aborted)
      this.scope.applyAsSystem({
        type: "deliver",
        run: scope.run.id,
        ...delivery,
      });
  }

  private async prepareRun(task: Task) {
    // The `await` also lets the dispatcher register this driver before any hook or the runner is called.
    const remoteModule = await (this.lease && import("../../runner/remote/remote-run.ts"));
    let preparedTask = task;
    for (const beforeRun of this.deps.hooks.list("beforeRun")) preparedTask = await beforeRun(preparedTask);
    this.abortController.signal.throwIfAborted();
    const { scope } = this;
    const { spec, secrets } = buildRunSpec(this.deps, preparedTask, scope.run, this.token);
    scope.masker.add(secrets);
    this.scope.remote =
      this.lease && remoteModule && new remoteModule.RemoteRun(this.lease, spec, this.createListener());
    const run = this.scope.remote ?? this.deps.runner.start(spec, this.createListener());
    this.run = run;
    this.conversation = new AgentConversation(scope, run, this.abortController.signal, () =>
      this.enforceHolds(),
    );
    const { conversation } = this;
    const { remote } = scope;
    if (remote && scope.run.confined !== null) {
      const { wasPrompted } = await remote.attach(
        scope.recorder.restoreFromTranscript(),
        sumReportedUsage(this.deps.store, task),
      );
      const rejoin = { turn: () => remote.rejoinTurn(), wasHeld: task.status !== "active" };
      return { conversation, run, rejoin: wasPrompted ? rejoin : undefined };
    }
    scope.recorder.setActivity("Preparing its worktree");
    const { workspace, confined, saved, worker } = await run.prepare();
    // Record the commit before `prepared`, so that crash recovery finds either a commit to restore or a run that has
    // not started.
    if (saved) this.deps.workspaces.recordSavedCommit(task.id, saved, { unseen: true });
    scope.logEvent({ type: "prepared", workspace, confined, worker });
    return { conversation, run };
  }

  private createListener(): RunListener {
    const { scope } = this;
    const failureDetector = new RepeatedFailureDetector();
    return {
      onTranscriptLine: (event, position) => {
        this.turn?.onTranscriptLine(event);
        scope.recorder.add(event, position);
        if (event.type !== "tool" || !failureDetector.recordToolCall(event)) return;
        const text = `${scope.run.agent} failed at the same action ${MAX_REPEATED_FAILURE_COUNT} times, so it was stopped: ${event.command ?? event.title}`;
        this.abortWithFailure(new AgentFailure(text, event.output, false));
      },
      onPermission: async (action, toolCallId) => (await this.turn?.onPermission(action, toolCallId)) ?? null,
      onQuestion: async (question) => (await this.turn?.onQuestion(question)) ?? null,
      onTurnTokens: (tokens) => this.conversation?.onTurnTokens(tokens),
      onActivity: (activity) => scope.recorder.setActivity(activity),
      onDeath: (failure) =>
        (this.isSpending || failure instanceof RunWithdrawnError) && this.abortWithFailure(failure),
    };
  }

  private async closeRun(): Promise<void> {
    // Record external changes first; otherwise changes made while the agent was idle would be attributed to the agent.
    if (!this.scope.remote) await this.conversation?.recordExternalChanges().catch(() => {});
    // An agent reports the usage of an interrupted turn, if at all, when it exits.
    const saved = await this.run?.close().finally(() => this.conversation?.recordUsage());
    this.scope.recorder.endTurn();
    if (saved) this.conversation?.recordCommit(saved);
  }

  private async runVerification(
    conversation: AgentConversation,
    run: Run,
  ): Promise<Verification | undefined> {
    const { scope } = this;

    const task = scope.getTask();
    const checkVerification =
      (task.pendingVerify === "delivery" && getCurrentVerification(task)) ||
      (await runTaskChecks(scope, run, this.abortController.signal));
    const hasPassed =
      !checkVerification?.error && (checkVerification?.results ?? []).every((result) => result.passed);
    if (!task.saved || !hasPassed || !needsAudit(task, this.deps.tasks.getDecisionContext(task)))
      return checkVerification;
    // Record the check results now, so that they are retained if the audit fails.
    if (checkVerification && checkVerification !== task.verification)
      scope.reportEvent({ type: "verified", ...checkVerification });
    this.isSpending = true;
    return {
      commit: checkVerification?.commit ?? task.saved.commit,
      results: checkVerification?.results ?? [],
      ...scope.masker.maskData(await conversation.runAudit()),
    };
  }

  private buildFailureCommand(failure: unknown): TaskCommand {
    const { id: run, agent } = this.scope.run;
    if (failure instanceof RunWithdrawnError) return { type: "suspend", run };
    const error = getErrorMessage(failure);
    const previousLimitCount = this.deps.tasks.findIndexed(this.scope.id)?.limitCount ?? 0;
    if (failure instanceof UsageLimitError && previousLimitCount >= MAX_CONSECUTIVE_USAGE_LIMITS) {
      return {
        type: "fail",
        run,
        error: `${agent} met a limit ${previousLimitCount + 1} times without finishing.`,
        detail: error,
        isRetryable: false,
      };
    }
    if (failure instanceof UsageLimitError) {
      const until = getResumeTime(error, this.deps.runtime.now(), previousLimitCount).toISOString();
      return {
        type: "limit",
        run,
        limit: { agent, until, message: error.slice(0, MAX_LIMIT_MESSAGE_LENGTH) },
      };
    }
    const details =
      failure instanceof AgentFailure
        ? { detail: failure.detail, isRetryable: failure.isRetryable }
        : { isRetryable: false };
    return { type: "fail", run, error, ...details };
  }
}
