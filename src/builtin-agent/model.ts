import { setTimeout as delay } from "node:timers/promises";
import {
  type FinishReason,
  jsonSchema,
  type LanguageModel,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  type ToolSet,
} from "ai";
import type { BuiltinAgentConfig } from "./config.ts";
import { classifyModelError, createContextOverflowError, isModelErrorOfKind } from "./model-errors.ts";
import type { AgentTool } from "./tools/tool.ts";

/** The delays are short so that the error reaches the client, which visibly pauses a rate-limited run. */
const RETRY_DELAYS_MS = [500, 1000, 2000];
const MAX_RETRY_DELAY_MS = 10_000;

export interface ModelRequest {
  instructions: string;
  messages: ModelMessage[];
  tools?: AgentTool[];
  signal: AbortSignal;
  onDelta?(kind: "text" | "thought", text: string): Promise<void>;
}

export interface ModelReply {
  /** Undefined if the model returned no content. */
  message: ModelMessage | undefined;
  text: string;
  finishReason: FinishReason;
  usage: LanguageModelUsage;
}

/** Makes one model call without executing tools. Rejects with an error that is safe to send to the client. */
export type ModelCaller = (request: ModelRequest) => Promise<ModelReply>;

export async function createModelCaller(config: BuiltinAgentConfig): Promise<ModelCaller> {
  const model = await config.provider.connect(config);
  return async (request) => {
    for (let attempt = 0; ; attempt += 1) {
      try {
        return await streamReply(model, config, request);
      } catch (error) {
        request.signal.throwIfAborted();
        const failure = classifyModelError(error, config);
        const backoffMs = RETRY_DELAYS_MS[attempt];
        if (!backoffMs || !isModelErrorOfKind(failure, "rate_limit", "server_error", "unreachable"))
          throw failure;
        const delayMs = failure.retryAfterMs ?? backoffMs;
        if (delayMs > MAX_RETRY_DELAY_MS) throw failure;
        await delay(delayMs, undefined, { signal: request.signal });
      }
    }
  };
}

async function streamReply(
  model: LanguageModel,
  config: BuiltinAgentConfig,
  request: ModelRequest,
): Promise<ModelReply> {
  const result = streamText({
    model,
    instructions: request.instructions,
    messages: request.messages,
    tools: request.tools && toToolSet(request.tools),
    providerOptions: config.provider.getOptions(config.model),
    abortSignal: request.signal,
    maxRetries: 0,
    // Errors are read from the stream below. The default handler would also log the entire request.
    onError: () => {},
  });
  for await (const part of result.stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta" && part.text) await request.onDelta?.("text", part.text);
    if (part.type === "reasoning-delta" && part.text) await request.onDelta?.("thought", part.text);
  }
  request.signal.throwIfAborted();

  const { response, text, finishReason, rawFinishReason, usage } = await result.finalStep;
  if (rawFinishReason === "model_context_window_exceeded")
    throw createContextOverflowError("it filled up mid-reply");
  // A stream that ends prematurely raises no error, and must not be treated as a complete reply.
  const isTruncated = finishReason === "interrupted" || (finishReason === "other" && !rawFinishReason);
  if (isTruncated || finishReason === "error") {
    throw new Error(`the reply broke off: ${rawFinishReason ?? "no reason given"}`);
  }
  return { message: response.messages.find(({ role }) => role === "assistant"), text, finishReason, usage };
}

function toToolSet(tools: AgentTool[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema) },
    ]),
  );
}
