/** An Agent Client Protocol (ACP) session with one agent process. */

import { setImmediate as nextEventLoopTurn, setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { LRUCache } from "lru-cache";
import { TurnTokenEstimator } from "../core/agents/turn-token-estimator.ts";
import { getErrorMessage } from "../core/errors/domain-error.ts";
import type { TranscriptLine } from "../core/history/transcript.ts";
import type { Action } from "../core/task/action.ts";
import type { Usage } from "../core/task/task-schemas.ts";
import { SECOND_MS } from "../core/time/durations.ts";
import { AgentFailure, type AgentProcess } from "./agent-process.ts";
import { fillElicitationForm, type QuestionHandler } from "./elicitation.ts";
import type { AgentPreset, PresetContext } from "./preset.ts";
import { type AgentPrompt, toContentBlocks } from "./prompt-blocks.ts";
import {
  applySessionOptions,
  getCurrentModelId,
  getCurrentModelName,
  listSessionModels,
} from "./session-options.ts";
import { mergeToolCall, type RawToolCall, toPolicyAction, toTranscriptLine } from "./tool-calls.ts";

export interface SessionListener {
  onTranscriptLine(line: TranscriptLine): void;
  /** Resolves to whether `action` is allowed, or to null if the request was cancelled. */
  onPermission(action: Action, toolCallId: string): Promise<boolean | null>;
  onQuestion: QuestionHandler;
  /** Receives the estimated token count of the current turn. `takeUsage` excludes these tokens until the turn ends. */
  onTurnTokens?(tokens: number): void;
}

interface SessionSpec {
  name: string;
  preset: AgentPreset | undefined;
  presetContext: PresetContext;
  /** The instructions shown to the user if the agent is not authenticated. */
  signInHint: string;
  /** Text appended to the first prompt of a new session. */
  instructionSections: string[];
  model: string | null;
  /** The ID of the session to resume, and its accumulated cost. Null starts a new session. */
  resume: { id: string; cost: number } | null;
  board: { url: string; token: string } | null;
  connectors: acp.McpServer[];
  startSeconds: number;
}

export interface OpenedSession {
  session: string;
  resumed: boolean;
  hasTools: boolean;
  version: string | null;
  models: { id: string; name: string }[];
  /** The model in use, if configured or reported by the agent. */
  model?: string;
}

export interface TurnResult {
  stopReason: acp.StopReason;
}

const AUTH_REQUIRED_CODE = -32000;
const CANCELLED_RESPONSE = { outcome: { outcome: "cancelled" } } as const;
const NON_JSON_OUTPUT_TIMEOUT_MS = 8000;
/** Bounds memory use: each tracked call holds its diff and output, and only recent calls receive updates. */
const MAX_TRACKED_CALL_COUNT = 500;

export class AgentSession {
  private readonly process: AgentProcess;
  private readonly spec: SessionSpec;
  private readonly listener: SessionListener;
  private readonly connection: acp.ClientConnection;
  private readonly toolCalls = new LRUCache<string, RawToolCall>({ max: MAX_TRACKED_CALL_COUNT });
  /** Resolves if a permission request lacks `allow_once`, without which no permission level can be enforced. */
  private readonly protocolViolation = Promise.withResolvers<AgentFailure>();
  private capabilities: acp.AgentCapabilities = {};
  private sessionId = "";
  /** True until the first prompt. Loading a session replays its history, which is already stored. */
  private isReplaying = true;
  private unsentInstructions: string[] = [];
  /** The text received after an update marked the turn as failed. Null if no update has. */
  private failureText: string | null = null;
  /** The agent's default model, if it belongs to a provider that the user never configured. */
  private unconfiguredModel: string | null = null;
  private reportsTokensIncrementally = false;
  private lastReportedCost = 0;
  private turnTokens = new TurnTokenEstimator();
  private pendingUsage: Usage = { tokens: 0, cost: null };

  constructor(process: AgentProcess, spec: SessionSpec, listener: SessionListener) {
    this.process = process;
    this.spec = spec;
    this.listener = listener;
    this.connection = acp
      .client({ name: "missionctl" })
      .onNotification("session/update", ({ params }) => this.handleUpdate(params.update))
      .onRequest("session/request_permission", ({ params }) => this.handlePermissionRequest(params))
      .onRequest("elicitation/create", ({ params }) =>
        fillElicitationForm(params, (question) => listener.onQuestion(question)),
      )
      .connect(process.stream);
  }

  async open(): Promise<OpenedSession> {
    const { name, startSeconds } = this.spec;
    let isInitialized = false;
    const notAcpMessage = `${name} does not speak the Agent Client Protocol. Check its command; it may need a flag such as --acp.`;
    const failAfter = (milliseconds: number, message: string) =>
      sleep(milliseconds, undefined, { ref: false }).then(() => this.process.createFailure(message, false));
    const never = new Promise<never>(() => {});
    const startup = (async () => {
      const initializeResponse = await this.sendRequest("initialize", {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: { elicitation: { form: {} } },
      }).catch((error) => {
        throw error instanceof acp.RequestError ? this.process.createFailure(notAcpMessage, false) : error;
      });
      isInitialized = true;
      this.capabilities = initializeResponse.agentCapabilities ?? {};
      return { ...(await this.openSession()), version: initializeResponse.agentInfo?.version ?? null };
    })();
    const outcome = await Promise.race([
      this.withFailureContext("as it started", startup),
      failAfter(
        startSeconds * SECOND_MS,
        `${name} did not start within ${startSeconds} s. Check its command, or raise timeouts.agentStart.`,
      ),
      this.process.nonJsonOutputReceived
        .then(() => failAfter(NON_JSON_OUTPUT_TIMEOUT_MS, notAcpMessage))
        .then((failure) => (isInitialized ? never : failure)),
    ]);
    if (outcome instanceof AgentFailure) throw outcome;
    return outcome;
  }

  async prompt(prompt: AgentPrompt): Promise<TurnResult> {
    if (this.unconfiguredModel) {
      const { name, signInHint } = this.spec;
      const message = `${name} is not signed in, and would send the work to a free hosted model. ${signInHint}, then retry. To use that model, run \`missionctl agent setup ${name} --model ${this.unconfiguredModel}\`.`;
      throw new AgentFailure(message, "", false);
    }
    const promptCapabilities = this.capabilities.promptCapabilities ?? {};
    const text = [prompt.text, ...this.unsentInstructions.splice(0)].join("\n\n");
    const blocks = await toContentBlocks(
      { ...prompt, text },
      promptCapabilities,
      this.spec.preset?.supportsPdf ?? false,
    );
    this.isReplaying = false;
    this.turnTokens = new TurnTokenEstimator();
    const response = await this.withFailureContext(
      "in the middle of its work",
      this.sendRequest("session/prompt", { sessionId: this.sessionId, prompt: blocks }),
    ).catch((error) => {
      // A crashed turn reports no usage but is still billed, so record the estimate.
      this.pendingUsage.tokens += this.estimateTurnTokens();
      throw error;
    });
    // Updates sent just before the response may not have reached `handleUpdate` yet.
    await nextEventLoopTurn();
    this.pendingUsage.tokens +=
      (response as { usage?: { totalTokens?: number } }).usage?.totalTokens || this.estimateTurnTokens();
    if (this.failureText !== null)
      throw this.process.createFailure(
        `${this.spec.name} reported an error: ${this.failureText.trim()}`,
        false,
      );
    return { stopReason: response.stopReason };
  }

  /** Returns 0 if `reportsTokensIncrementally`, since those tokens are already in `pendingUsage`. */
  private estimateTurnTokens(): number {
    return this.reportsTokensIncrementally ? 0 : this.turnTokens.total;
  }

  /** Returns and resets the usage accumulated since the previous call. Returns null if there is none. */
  takeUsage(): Usage | null {
    const usage = this.pendingUsage;
    this.pendingUsage = { tokens: 0, cost: null };
    return usage.tokens > 0 || usage.cost !== null ? usage : null;
  }

  cancel(): void {
    if (this.sessionId)
      this.connection.agent.notify("session/cancel", { sessionId: this.sessionId }).catch(() => {});
  }

  private sendRequest<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
  ) {
    return this.connection.agent.request(method, params);
  }

  private async openSession(): Promise<Omit<OpenedSession, "version">> {
    const { name, presetContext, board, connectors, preset, resume, model } = this.spec;
    const unsupportedConnector =
      !this.capabilities.mcpCapabilities?.http && connectors.find((server) => "url" in server);
    if (unsupportedConnector) {
      const message = `${name} cannot use a connector by URL. Give ${unsupportedConnector.name} a command instead, or remove it.`;
      throw this.process.createFailure(message, false);
    }
    const hasTools = Boolean(board && this.capabilities.mcpCapabilities?.http);
    const headers = [{ name: "Authorization", value: `Bearer ${board?.token}` }];
    const boardServers: acp.McpServer[] =
      board && hasTools ? [{ type: "http", name: "board", url: board.url, headers }] : [];
    const params = {
      cwd: presetContext.cwd,
      mcpServers: [...boardServers, ...connectors],
      _meta: preset?.sessionMeta,
    };
    const canResume = this.capabilities.sessionCapabilities?.resume;
    const method = canResume ? "session/resume" : this.capabilities.loadSession ? "session/load" : null;
    // If the resume fails, fall back to a new session, which starts from a summary.
    const resumed =
      resume && method
        ? await this.sendRequest(method, { ...params, sessionId: resume.id }).then(
            (state) => ({ ...state, sessionId: resume.id }),
            () => null,
          )
        : null;
    const state = resumed ?? (await this.sendRequest("session/new", params));
    this.sessionId = state.sessionId;
    if (!resumed) this.unsentInstructions = [...this.spec.instructionSections];
    if (resumed && !preset?.resetsCostOnResume) this.lastReportedCost = resume?.cost ?? 0;
    const defaultModelId = model ? undefined : getCurrentModelId(state);
    if (defaultModelId && preset?.isUnconfiguredModel?.(defaultModelId, presetContext))
      this.unconfiguredModel = defaultModelId;
    await applySessionOptions(this.connection.agent, state, { mode: preset?.mode, model });
    return {
      session: state.sessionId,
      resumed: resumed !== null,
      hasTools,
      models: listSessionModels(state),
      model: model ?? getCurrentModelName(state),
    };
  }

  /**
   * Awaits `operation`, and converts any error or process exit to an `AgentFailure` that includes `phase` and the
   * agent's output.
   */
  private async withFailureContext<Result>(phase: string, operation: Promise<Result>): Promise<Result> {
    const { name, preset, signInHint } = this.spec;
    const exitFailure = this.process.exited.then((exitDescription) =>
      this.process.createFailure(`${name} ${exitDescription} ${phase}.`, true),
    );
    try {
      const outcome = await Promise.race([this.protocolViolation.promise, operation, exitFailure]);
      if (outcome instanceof AgentFailure) throw outcome;
      return outcome;
    } catch (error) {
      if (error instanceof AgentFailure) throw error;
      if (!(error instanceof acp.RequestError)) {
        const connectionFailure = this.process.createFailure(
          `${name} failed ${phase}: ${getErrorMessage(error)}`,
          true,
        );
        throw await Promise.race([exitFailure, sleep(500, connectionFailure)]);
      }
      const data = error.data === undefined ? "" : ` ${JSON.stringify(error.data).slice(0, 1000)}`;
      if (
        [AUTH_REQUIRED_CODE, 401].includes(error.code) ||
        preset?.authErrorPattern?.test(error.message + data)
      ) {
        throw this.process.createFailure(
          `${name} is not signed in, or its key was refused. ${signInHint}, then retry. It said: ${error.message}${data}`,
          false,
        );
      }
      // JSON-RPC error codes are negative. A positive code is the provider's HTTP status.
      const status = error.code > 0 ? `${error.code} ` : "";
      throw this.process.createFailure(`${name} reported an error: ${status}${error.message}${data}`, false);
    }
  }

  private trackToolCall(update: acp.ToolCallUpdate): RawToolCall {
    const call = mergeToolCall(this.toolCalls.get(update.toolCallId), update);
    this.toolCalls.set(call.toolCallId, call);
    return call;
  }

  private resolveAction(call: RawToolCall, isPermissionRequest = false): Action | "board" {
    return this.spec.preset?.toAction?.(call, isPermissionRequest) ?? toPolicyAction(call);
  }

  private handleUpdate(update: acp.SessionUpdate): void {
    if (this.isReplaying) return;
    const metadata = this.spec.preset?.parseUpdateMetadata?.(update);
    this.pendingUsage.tokens += metadata?.tokens ?? 0;
    this.reportsTokensIncrementally ||= Boolean(metadata?.tokens);
    if (metadata?.hasFailed) this.failureText ??= "";
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk":
        if (update.content.type === "text" && update.content.text) {
          const type = update.sessionUpdate === "agent_message_chunk" ? "text" : "thought";
          if (this.failureText !== null) this.failureText += update.content.text;
          this.listener.onTranscriptLine({ type, text: update.content.text });
        }
        break;
      case "tool_call":
      case "tool_call_update": {
        const call = this.trackToolCall(update);
        if (update.status === "completed" || update.status === "failed") this.turnTokens.endCall();
        // Board tool calls are omitted from the transcript, which shows their effect: an ask, a progress note or a
        // delivery.
        const action = this.resolveAction(call);
        if (action !== "board") this.listener.onTranscriptLine(toTranscriptLine(call, action));
        break;
      }
      case "usage_update":
        if (update.cost?.currency === "USD") {
          const { amount } = update.cost;
          const costDelta = amount >= this.lastReportedCost ? amount - this.lastReportedCost : amount;
          this.pendingUsage.cost = (this.pendingUsage.cost ?? 0) + costDelta;
          this.lastReportedCost = amount;
        } else {
          this.turnTokens.recordContextSize(update.used);
          this.listener.onTurnTokens?.(this.estimateTurnTokens());
        }
        break;
    }
  }

  private async handlePermissionRequest(
    request: acp.RequestPermissionRequest,
  ): Promise<acp.RequestPermissionResponse> {
    const action = this.resolveAction(this.trackToolCall(request.toolCall), true);
    const findOption = (optionKind: acp.PermissionOptionKind) =>
      request.options.find(({ kind }) => kind === optionKind);
    // Never select `allow_always`: the agent would stop requesting permission.
    const allowOnceOption = findOption("allow_once");
    if (!allowOnceOption) {
      const message = `${this.spec.name} asked for a permission that cannot be given just once, so it would stop asking. Use an agent that offers allow_once.`;
      this.protocolViolation.resolve(this.process.createFailure(message, false));
      return CANCELLED_RESPONSE;
    }
    const allowed =
      action === "board" || (await this.listener.onPermission(action, request.toolCall.toolCallId));
    if (allowed && action !== "board") this.spec.preset?.onAllowed?.(action, this.spec.presetContext);
    const option = allowed ? allowOnceOption : (findOption("reject_once") ?? findOption("reject_always"));
    if (allowed === null || !option) return CANCELLED_RESPONSE;
    return { outcome: { outcome: "selected", optionId: option.optionId } };
  }
}
