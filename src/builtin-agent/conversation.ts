import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { RequestError } from "@agentclientprotocol/sdk/unstable";
import { type ModelMessage, modelMessageSchema, type ToolCallPart } from "ai";
import { z } from "zod";
import { getErrorMessage } from "../core/errors/domain-error.ts";

const RESOURCE_NOT_FOUND_CODE = -32002;
export const CHARACTERS_PER_TOKEN = 4;
/**
 * A fixed estimate, since file size does not predict token count. The provider's next reported count corrects the
 * estimate.
 */
const TOKENS_PER_FILE = 1500;

const savedConversationSchema = z.object({
  messages: z.array(z.custom<ModelMessage>((message) => modelMessageSchema.safeParse(message).success)),
  tokens: z.number(),
});

export interface ToolResult {
  text: string;
  failed: boolean;
}

/** The message history of a session. Each change is written to disk before it takes effect. */
export class Conversation {
  readonly id: string;
  readonly #file: string;
  #messages: ModelMessage[] = [];
  #tokens = 0;

  private constructor(directory: string, id: string) {
    this.id = id;
    this.#file = join(directory, `${id}.json`);
  }

  static async create(directory: string): Promise<Conversation> {
    await mkdir(directory, { recursive: true, mode: 0o700 });
    const conversation = new Conversation(directory, randomUUID());
    await conversation.replaceMessages([]);
    return conversation;
  }

  static async load(directory: string, id: string): Promise<Conversation> {
    try {
      if (!z.uuid().safeParse(id).success) throw new Error("not a session id");
      const conversation = new Conversation(directory, id);
      const saved = savedConversationSchema.parse(JSON.parse(await readFile(conversation.#file, "utf8")));
      conversation.#messages = saved.messages;
      conversation.#tokens = saved.tokens;
      return conversation;
    } catch (error) {
      const cause = error instanceof z.ZodError ? "the file is damaged" : getErrorMessage(error);
      throw new RequestError(
        RESOURCE_NOT_FOUND_CODE,
        `Cannot resume session ${id} (${cause}). Start a new one.`,
      );
    }
  }

  get messages(): ModelMessage[] {
    return this.#messages;
  }

  /** The context size in use: the provider's last reported token count plus an estimate for later messages. */
  get tokens(): number {
    return this.#tokens;
  }

  addMessage(message: ModelMessage, reportedTokenCount?: number): Promise<void> {
    return this.replaceMessages(
      [...this.#messages, message],
      reportedTokenCount || this.#tokens + estimateTokens([message]),
    );
  }

  addToolResult({ toolCallId, toolName }: ToolCallPart, { text, failed }: ToolResult): Promise<void> {
    const output = { type: failed ? "error-text" : "text", value: text } as const;
    return this.addMessage({
      role: "tool",
      content: [{ type: "tool-result", toolCallId, toolName, output }],
    });
  }

  async replaceMessages(messages: ModelMessage[], tokens = estimateTokens(messages)): Promise<void> {
    const temporaryFile = `${this.#file}.draft`;
    await writeFile(temporaryFile, JSON.stringify({ messages, tokens }), { mode: 0o600, flush: true });
    await rename(temporaryFile, this.#file);
    this.#messages = messages;
    this.#tokens = tokens;
  }

  /** Returns the tool calls of the last assistant message that have no result yet. Results are added in call order. */
  listPendingToolCalls(): ToolCallPart[] {
    const index = this.#messages.findLastIndex((message) => message.role !== "tool");
    const message = this.#messages[index];
    if (message?.role !== "assistant" || typeof message.content === "string") return [];
    const resultCount = this.#messages.length - 1 - index;
    return message.content.filter((part) => part.type === "tool-call").slice(resultCount);
  }
}

export function estimateTokens(messages: readonly ModelMessage[]): number {
  let fileCount = 0;
  const text = JSON.stringify(messages, (_key, value) => {
    if (value?.type !== "file" || !value.mediaType) return value;
    fileCount += 1;
    return null;
  });
  return Math.floor(text.length / CHARACTERS_PER_TOKEN) + fileCount * TOKENS_PER_FILE;
}
