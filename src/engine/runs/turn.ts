/** Handles one turn: a prompt, the agent's response, and the agent's permission requests and questions. */
import type { AgentQuestion } from "../../agents/elicitation.ts";
import { describeAction } from "../../core/history/describe-action.ts";
import type { TranscriptLine } from "../../core/history/transcript.ts";
import type { Action } from "../../core/task/action.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { consumeGrant, decidePermission } from "./permissions.ts";
import type { RunScope } from "./run-scope.ts";

interface TurnControls {
  interrupt(): void;
  /** Returns whether the agent may be prompted again about an action that the policy denied. */
  consumeReminder(): boolean;
}

export class AgentTurn {
  /** Whether the agent submitted a summary with the `deliver` tool. */
  hasSummary = false;
  private readonly scope: RunScope;
  private readonly controls: TurnControls;
  private readonly abortController = new AbortController();
  private readonly toolCallIds = new Set<string>();
  /** Asks that block an open request from the agent, keyed by ask ID. */
  private readonly pendingAsks = new Map<string, Ask>();
  /** Sequence numbers of the notes in the prompt. Null once the prompt is acknowledged. */
  private notesSent: number[] | null;
  /**
   * Sequence numbers of denial notes. A later tool call shows that the agent processed the denials, so no further
   * prompt is needed.
   */
  private denialNoteSeqs: number[] = [];

  /** `notesSent` is null for an auditor, which does not use the task's session. */
  constructor(scope: RunScope, notesSent: number[] | null, controls: TurnControls) {
    this.scope = scope;
    this.notesSent = notesSent;
    this.controls = controls;
  }

  get hasEnded(): boolean {
    return this.abortController.signal.aborted;
  }

  /**
   * Marks the prompt's notes as received. Until then the prompt may have been lost, so the next run resends the notes.
   */
  acknowledgePrompt(): void {
    const notes = this.notesSent;
    this.notesSent = null;
    if (notes) this.scope.markNotesReceived(notes);
  }

  onTranscriptLine(event: TranscriptLine): void {
    this.acknowledgePrompt();
    if (event.type === "tool") this.trackToolCall(event.id);
  }

  /** Marks pending denial notes as received, because the agent has continued with another tool call. */
  acknowledgeDenials(): void {
    if (this.denialNoteSeqs.length > 0) this.scope.markNotesReceived(this.denialNoteSeqs);
    this.denialNoteSeqs = [];
  }

  async onPermission(action: Action, toolCallId: string): Promise<boolean | null> {
    const { scope } = this;
    if (this.hasEnded) return null;
    this.acknowledgePrompt();
    this.trackToolCall(toolCallId);
    const decision = decidePermission(scope, action);
    if (decision.allowed === false && this.controls.consumeReminder()) {
      const text = `This was denied: ${describeAction(action)}\n${decision.reason}`;
      const updatedTask = scope.logEvent({ type: "noted", text: scope.masker.maskText(text), wakes: true });
      if (updatedTask) this.denialNoteSeqs.push(updatedTask.seq);
    }
    if (decision.allowed !== null) return decision.allowed;

    const answer = await this.waitForAnswer(decision.ask);
    if (!answer) return this.hasEnded ? null : (decidePermission(scope, action).allowed ?? null);
    if (answer.allowed && decision.ask.opens) {
      // A running sandbox cannot be extended. Suspend the run; the next run starts with the path and the grant.
      scope.applyAsSystem({ type: "suspend", run: scope.run.id });
      return null;
    }
    if (answer.allowed) {
      if (!answer.note) scope.markNotesReceived([answer.seq]);
      return consumeGrant(scope, action);
    }
    // ACP cannot attach a note to a denial, so interrupt the agent to deliver the note before it tries a workaround.
    if (answer.note) setImmediate(this.controls.interrupt);
    else this.denialNoteSeqs.push(answer.seq);
    return false;
  }

  async onQuestion({ text, options }: AgentQuestion): Promise<string | null> {
    if (this.hasEnded || this.scope.run.purpose === "verify") return null;
    this.acknowledgePrompt();
    const answer = await this.waitForAnswer(
      this.scope.raiseAsk({ kind: "question", text, ...(options.length > 0 && { options }) }),
    );
    if (answer && !answer.note) this.scope.markNotesReceived([answer.seq]);
    return answer?.text ?? null;
  }

  /** Withdraws pending asks that the policy now allows, after a permission was widened or a rule was added. */
  reevaluatePendingAsks(): void {
    for (const ask of [...this.pendingAsks.values()]) {
      const isAllowed = ask.action && this.scope.evaluateAction(ask.action).verdict === "allow";
      if (isAllowed) this.scope.applyAsSystem({ type: "withdraw", ask: ask.id });
    }
  }

  /** Ends the turn. If `withdraw` is true, withdraws the pending asks; otherwise they stay open for a later run. */
  end({ withdraw }: { withdraw: boolean }): void {
    const asks = [...this.pendingAsks.keys()];
    this.abortController.abort();
    if (withdraw) for (const ask of asks) this.scope.applyAsSystem({ type: "withdraw", ask });
  }

  private trackToolCall(id: string): void {
    if (!this.toolCallIds.has(id)) this.acknowledgeDenials();
    this.toolCallIds.add(id);
  }

  private async waitForAnswer(ask: Ask) {
    this.pendingAsks.set(ask.id, ask);
    const answer = await this.scope.waitForAnswer(ask, this.abortController.signal).catch(() => null);
    this.pendingAsks.delete(ask.id);
    return answer;
  }
}
