import type {
  AgentContext,
  ContentBlock,
  PromptResponse,
  SessionUpdate,
  StopReason,
  ToolCallUpdate,
  Usage,
} from "@agentclientprotocol/sdk/unstable";
import { compactMessages, SUMMARY_INSTRUCTIONS } from "./compaction.ts";
import type { BuiltinAgentConfig } from "./config.ts";
import type { Conversation } from "./conversation.ts";
import { buildInstructions } from "./instructions.ts";
import type { ModelCaller, ModelReply, ModelRequest } from "./model.ts";
import { isModelErrorOfKind } from "./model-errors.ts";
import { requestPermission } from "./permission.ts";
import { removeFileParts, toUserMessage } from "./prompt-content.ts";
import { executeToolCall, type ToolCallContext } from "./tools/execute-tool-call.ts";
import type { AgentTool, ToolWorkspace } from "./tools/tool.ts";
import { sumModelUsage } from "./usage.ts";

const MAX_STEP_COUNT = 300;
/** The remaining context is reserved for the reply and for error in the token estimate. */
const COMPACTION_THRESHOLD_RATIO = 0.8;
const KEEP_RECENT_RATIO = 0.25;
const INTERRUPTED_MESSAGE =
  "Interrupted before this call finished. It may have run in full, in part or not at all: check before repeating it.";

export interface TurnDependencies {
  config: BuiltinAgentConfig;
  conversation: Conversation;
  workspace: ToolWorkspace;
  callModel: ModelCaller;
  tools: AgentTool[];
}

/** Handles one prompt: calls the model and executes its tool calls in a loop, until the model makes no more calls. */
export class BuiltinAgentTurn implements ToolCallContext {
  readonly signal: AbortSignal;
  readonly #setup: TurnDependencies;
  readonly #client: AgentContext;
  readonly #cancellation = new AbortController();
  readonly #usages: ModelReply["usage"][] = [];

  constructor(setup: TurnDependencies, client: AgentContext, signal: AbortSignal) {
    this.#setup = setup;
    this.#client = client;
    this.signal = AbortSignal.any([signal, this.#cancellation.signal]);
  }

  async run(blocks: ContentBlock[]): Promise<PromptResponse & { usage: Usage }> {
    const stopReason = await this.#runSteps(blocks).catch((error): StopReason => {
      if (this.signal.aborted) return "cancelled";
      throw error;
    });
    return { stopReason, usage: sumModelUsage(this.#usages) };
  }

  cancel(): void {
    this.#cancellation.abort();
  }

  sendUpdate(update: SessionUpdate): Promise<void> {
    return this.#client.notify("session/update", { sessionId: this.#setup.conversation.id, update });
  }

  async requirePermission(toolCall: ToolCallUpdate): Promise<void> {
    const permission = await requestPermission(
      this.#client,
      this.#setup.conversation.id,
      toolCall,
      this.signal,
    );
    if (permission.kind === "cancelled") this.cancel();
    this.signal.throwIfAborted();
    if (permission.kind === "denied") throw new Error(permission.message);
  }

  async #runSteps(blocks: ContentBlock[]): Promise<StopReason> {
    const { config, conversation, workspace, tools } = this.#setup;
    const prompt = await toUserMessage(blocks, config.provider);
    // A cancellation or crash leaves tool calls without results, and providers reject a conversation that contains
    // them.
    for (const call of conversation.listPendingToolCalls()) {
      await conversation.addToolResult(call, { text: INTERRUPTED_MESSAGE, failed: true });
    }
    await conversation.addMessage(prompt);
    const instructions = await buildInstructions(workspace);

    for (let step = 0; step < MAX_STEP_COUNT; step += 1) {
      const { finishReason } = await this.#replyWithinContext(instructions).catch(async (error) => {
        if (step === 0 && isModelErrorOfKind(error, "refused", "context_overflow"))
          await this.#dropFilesOfPrompt();
        throw error;
      });
      if (finishReason === "content-filter") return "refusal";
      const calls = conversation.listPendingToolCalls();
      if (calls.length === 0) return finishReason === "length" ? "max_tokens" : "end_turn";
      for (const call of calls) {
        this.signal.throwIfAborted();
        await conversation.addToolResult(call, await executeToolCall(call, tools, this));
      }
    }
    return "max_turn_requests";
  }

  async #replyWithinContext(instructions: string): Promise<ModelReply> {
    const { config, conversation } = this.#setup;
    if (conversation.tokens > config.contextSize * COMPACTION_THRESHOLD_RATIO)
      await this.#compact(KEEP_RECENT_RATIO);
    try {
      return await this.#requestReply(instructions);
    } catch (error) {
      // The newest tool result may have caused the overflow, so compact with a `keepRatio` of 0.
      if (isModelErrorOfKind(error, "context_overflow") && (await this.#compact(0)))
        return this.#requestReply(instructions);
      throw error;
    }
  }

  async #requestReply(instructions: string): Promise<ModelReply> {
    const { conversation, tools } = this.#setup;
    let partialText = "";
    const onDelta: ModelRequest["onDelta"] = (kind, text) => {
      if (kind === "text") partialText += text;
      const sessionUpdate = kind === "text" ? "agent_message_chunk" : "agent_thought_chunk";
      return this.sendUpdate({ sessionUpdate, content: { type: "text", text } });
    };
    const request = { instructions, messages: conversation.messages, tools, onDelta };
    const reply = await this.#callModel(request).catch(async (error) => {
      // Keep the partial reply: the user has seen it, and the next prompt may refer to it.
      if (this.signal.aborted && partialText.trim())
        await conversation.addMessage({ role: "assistant", content: partialText });
      throw error;
    });
    if (reply.message) await conversation.addMessage(reply.message, reply.usage.totalTokens);
    await this.#reportContext();
    return reply;
  }

  async #compact(keepRatio: number): Promise<boolean> {
    const { config, conversation } = this.#setup;
    const messages = await compactMessages({
      messages: conversation.messages,
      keepRatio,
      contextSize: config.contextSize,
      summarise: async (content) => {
        const reply = await this.#callModel({
          instructions: SUMMARY_INSTRUCTIONS,
          messages: [{ role: "user", content }],
        });
        return reply.text;
      },
    });
    if (!messages) return false;
    await conversation.replaceMessages(messages);
    await this.#reportContext();
    return true;
  }

  async #callModel(request: Omit<ModelRequest, "signal">): Promise<ModelReply> {
    this.signal.throwIfAborted();
    const reply = await this.#setup.callModel({ ...request, signal: this.signal });
    this.#usages.push(reply.usage);
    return reply;
  }

  #dropFilesOfPrompt(): Promise<void> {
    const { conversation } = this.#setup;
    const { messages, tokens } = conversation;
    return conversation.replaceMessages(
      [...messages.slice(0, -1), ...messages.slice(-1).map(removeFileParts)],
      tokens,
    );
  }

  #reportContext(): Promise<void> {
    const { config, conversation } = this.#setup;
    return this.sendUpdate({
      sessionUpdate: "usage_update",
      used: conversation.tokens,
      size: config.contextSize,
    });
  }
}
