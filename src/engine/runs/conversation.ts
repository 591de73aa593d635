/** Runs the sequence of turns between a run and its agent. */

import { AgentFailure } from "../../agents/agent-process.ts";
import type { AgentPrompt } from "../../agents/prompt-blocks.ts";
import type { OpenedSession, TurnResult } from "../../agents/session.ts";
import { isUsageLimitError, isUsageLimitNotice } from "../../core/agents/usage-limits.ts";
import {
  AUDIT_REMINDER_PROMPT,
  buildAuditPrompt,
  buildExternalChangesPrompt,
  buildTurnPrompt,
  type PromptContext,
} from "../../core/prompts/prompts.ts";
import type { Task } from "../../core/task/task.ts";
import { listAuditableCriteria, parseAuditReply } from "../../core/task/verification.ts";
import type { SavedWork } from "../../git/save.ts";
import type { RemoteRun } from "../../runner/remote/remote-run.ts";
import type { Run } from "../../runner/runner.ts";
import { UsageMeter } from "../budgets/usage-meter.ts";
import { readAttachment } from "../tasks/attachments.ts";
import { buildPromptContext } from "./prompt-context.ts";
import type { RunScope } from "./run-scope.ts";
import { AgentTurn } from "./turn.ts";

/** An agent that ignores an interrupt for this long is terminated and later resumed in a new process. */
const INTERRUPT_TIMEOUT_MS = 5000;
const METER_INTERVAL_MS = 1000;
const MAX_REMINDER_COUNT = 3;

/**
 * Thrown when a turn ends on a provider's usage limit, whether the agent reported the limit as an error or as message
 * text.
 */
export class UsageLimitError extends Error {}

/** The last turn of a run that survived a server restart. `wasHeld` is true if the task had no slot at the time. */
interface RejoinedTurn {
  turn(): Promise<TurnResult>;
  wasHeld: boolean;
}

function isReadyToDeliver(task: Task): boolean {
  return task.status === "active" && !task.notes.some((note) => note.wakes);
}

export class AgentConversation {
  turn: AgentTurn | null = null;
  /** Whether the last turn ended with a stop reason other than `end_turn`. */
  isUnfinished = false;
  private readonly scope: RunScope;
  private readonly run: Run & Partial<Pick<RemoteRun, "supersededWork">>;
  private readonly signal: AbortSignal;
  private readonly meter: UsageMeter;
  private readonly enforceHolds: () => void;
  private reminderCount = 0;
  /** The turn's token count as last reported by the agent. Reset to 0 once checked against the caps. */
  private turnTokens = 0;

  constructor(scope: RunScope, run: Run, signal: AbortSignal, enforceHolds: () => void) {
    this.enforceHolds = enforceHolds;
    this.scope = scope;
    this.run = run;
    this.signal = signal;
    this.meter = new UsageMeter(scope.deps, scope.run, (entry) => scope.logEvent({ type: "used", ...entry }));
  }

  /** Prompts the agent until the task is active and has no pending note that requires another turn. */
  async runTurns(rejoin?: RejoinedTurn): Promise<void> {
    const { scope } = this;
    const opened = await this.run.open();
    scope.session = opened.session;
    scope.model = opened.model;
    if (rejoin?.wasHeld) {
      // The agent's request was waiting on an ask. Interrupt the turn; the answer is sent in the next prompt, as for a
      // suspended run.
      this.run.interrupt();
      const cancelTimeout = scope.deps.runtime.clock.setTimer(INTERRUPT_TIMEOUT_MS, () => this.suspend());
      await rejoin.turn().catch(() => {});
      cancelTimeout();
      await this.saveCheckpoint();
    }
    let resumeTurn = rejoin?.wasHeld ? undefined : rejoin?.turn;
    for (
      let newSession = opened.resumed || rejoin ? null : opened;
      ;
      newSession = null, resumeTurn = undefined
    ) {
      const hasSummary = resumeTurn
        ? await this.rejoinTurn(resumeTurn)
        : await this.runPromptedTurn(newSession);
      if (isReadyToDeliver(scope.getTask())) {
        const summary = scope.recorder.lastMessage.trim();
        if (!hasSummary && summary) scope.applyAsAgent({ type: "summarise", summary });

        return;
      }
      // Commit after each turn, so that the task can be rewound to that turn.
      await this.saveCheckpoint();
    }
  }

  /**
   * Asks the agent to evaluate the criteria that have no check command. Uses a separate session, which is not resumed
   * later.
   */
  async runAudit() {
    const task = this.scope.getTask();
    const criteria = listAuditableCriteria(task);
    const [patch] = await Promise.all([this.run.getPatch(), this.run.open()]);
    const files = task.attachments.map(({ name }) => readAttachment(this.scope.deps.store.home, task, name));
    const requestAudit = async (prompt: AgentPrompt) => {
      await this.waitForNextTurn();
      await this.executeTurn(prompt, null);
      return parseAuditReply(this.scope.recorder.lastMessage, criteria);
    };
    const firstResult = await requestAudit({ text: buildAuditPrompt(task, criteria, patch), files });
    // Prompt again if the reply is invalid: some agents end their turn when an action is denied.
    return firstResult.error ? requestAudit({ text: AUDIT_REMINDER_PROMPT, files: [] }) : firstResult;
  }

  interrupt(): void {
    const { turn, scope } = this;
    if (!turn) return;
    this.run.interrupt();
    turn.end({ withdraw: true });
    scope.deps.runtime.clock.setTimer(INTERRUPT_TIMEOUT_MS, () => {
      if (this.turn === turn) this.suspend();
    });
  }

  onTurnTokens(tokens: number): void {
    this.turnTokens = tokens;
  }

  recordUsage(): void {
    this.meter.recordUsage(this.run.takeUsage());
  }

  /** Commits the work so far and records the commit. */
  async saveCheckpoint(): Promise<void> {
    const saved = await this.run.checkpoint();
    if (saved) this.recordCommit(saved);
  }

  /**
   * Records `saved`. Changes on the branch beyond the agent's work are marked `unseen`, so that the agent is notified
   * of them.
   */
  recordCommit(saved: SavedWork): void {
    const { deps, id, run } = this.scope;
    const { supersededWork: workerSaved } = this.run;
    const unseen = run.purpose === "verify";
    if (workerSaved && deps.tasks.findIndexed(id)?.lastSeen !== workerSaved.commit)
      deps.workspaces.recordSavedCommit(id, workerSaved, { unseen });
    deps.workspaces.recordSavedCommit(id, saved, { unseen: unseen || Boolean(workerSaved) });
  }

  async recordExternalChanges(): Promise<void> {
    const patch = this.scope.run.purpose === "verify" ? null : await this.run.getExternalChanges();
    if (patch)
      this.scope.logEvent({
        type: "noted",
        text: this.scope.masker.maskText(buildExternalChangesPrompt(patch)),
        wakes: false,
      });
  }

  private checkSpending(turn: AgentTurn): void {
    const { scope, turnTokens } = this;
    this.recordUsage();
    const task = turnTokens > 0 && !turn.hasEnded ? scope.deps.tasks.findIndexed(scope.id) : null;
    this.turnTokens = 0;
    if (!task || !scope.deps.budgets.usageEstimator.mayReachCap(task, scope.run, turnTokens)) return;
    if (!scope.applyAsSystem({ type: "hold", midTurn: true })) return;
    scope.logEvent({
      type: "notice",
      text: "Its turn was broken off to read what it has used, as a cap is near.",
    });
    this.interrupt();
  }

  private suspend(): void {
    const { scope } = this;
    if (!this.signal.aborted)
      scope.deps.runtime.runSafely(() => scope.applyAsSystem({ type: "suspend", run: scope.run.id }));
  }

  /** Like `rejoinTurn`, runs one turn and returns whether the agent submitted a summary. */
  private async runPromptedTurn(newSession: OpenedSession | null): Promise<boolean> {
    const promptContext = newSession && (await buildPromptContext(this.scope, newSession.hasTools));
    const task = await this.waitForNextTurn();
    const notes = task.notes.map((note) => note.seq);
    return (await this.executeTurn(this.buildPrompt(task, promptContext), notes)).hasSummary;
  }

  private async rejoinTurn(resumeTurn: () => Promise<TurnResult>): Promise<boolean> {
    await this.executeTurn(resumeTurn, []);
    return this.scope.getTask().summary !== null;
  }

  /** Waits until the task has a slot and no hold applies. */
  private async waitForNextTurn(): Promise<Task> {
    const { deps, id } = this.scope;
    do {
      await deps.tasks.waitUntil(id, ({ status }) => status === "active", this.signal);
      await this.recordExternalChanges();
      this.enforceHolds();
    } while (this.scope.getTask().status !== "active");
    return this.scope.getTask();
  }

  private buildPrompt(task: Task, promptContext: PromptContext | null): AgentPrompt {
    const { store } = this.scope.deps;

    const text = buildTurnPrompt(
      task,
      promptContext && { promptContext, events: task.session ? store.tasks.readEvents(task) : [] },
    );
    const names = promptContext
      ? task.attachments.map(({ name }) => name)
      : task.notes.flatMap((note) => note.attachment ?? []);
    return { text, files: names.map((name) => readAttachment(store.home, task, name)) };
  }

  private async executeTurn(
    prompt: AgentPrompt | (() => Promise<TurnResult>),
    notes: number[] | null,
  ): Promise<AgentTurn> {
    const { scope, run } = this;
    const { deps, recorder } = scope;
    const consumeReminder = () => notes !== null && ++this.reminderCount <= MAX_REMINDER_COUNT;
    const turn = new AgentTurn(scope, notes, { interrupt: () => this.interrupt(), consumeReminder });
    this.signal.throwIfAborted();
    this.turn = turn;
    if ("text" in prompt) recorder.add({ type: "prompt", text: prompt.text });
    recorder.flush();
    const stopMetering = deps.runtime.startPolling(METER_INTERVAL_MS, () => this.checkSpending(turn));
    try {
      const { stopReason } = await ("text" in prompt ? run.prompt(prompt) : prompt()).catch((error) => {
        // Some agents respond to a cancel notification with an error.
        const isCancelled =
          turn.hasEnded && !this.signal.aborted && error instanceof AgentFailure && !error.isRetryable;
        if (!isCancelled)
          throw error instanceof AgentFailure && isUsageLimitError(error.message)
            ? new UsageLimitError(error.message)
            : error;
        return { stopReason: "cancelled" as const };
      });
      turn.acknowledgePrompt();
      if (!turn.hasSummary && isUsageLimitNotice(recorder.lastMessage))
        throw new UsageLimitError(recorder.lastMessage.trim());
      if (stopReason === "refusal") {
        throw new AgentFailure(
          `${scope.run.agent} refused to go on. Reword the brief or send it a message.`,
          recorder.lastMessage,
          false,
        );
      }
      this.isUnfinished = stopReason !== "end_turn";
      return turn;
    } finally {
      void stopMetering();
      this.turn = null;
      turn.end({ withdraw: false });
      recorder.endTurn();
      this.turnTokens = 0;
      deps.budgets.usageEstimator.clearEstimate(scope.run);
      this.recordUsage();
    }
  }
}
