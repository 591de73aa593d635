import { createSummaryMessage, isSummaryMessage, type ModelMessage, splitMessages } from "ai";
import { truncateMiddle } from "../core/text/truncate.ts";
import { CHARACTERS_PER_TOKEN, estimateTokens } from "./conversation.ts";
import { isModelErrorOfKind } from "./model-errors.ts";

export const SUMMARY_INSTRUCTIONS = `Summarise this transcript of a coding agent's work, so that the agent can carry on from your summary alone.
Keep the person's requests, constraints and denials (word for word where they are short), decisions and their reasons, the files read and changed, what commands showed, and what remains to do.
Write only the summary, in under 1,000 words.`;

const MAX_TOOL_TEXT_LENGTH = 2000;
const MAX_SUMMARY_ATTEMPT_COUNT = 3;

interface CompactionOptions {
  messages: ModelMessage[];
  /** The fraction of the conversation's tokens, counted from the end, to keep verbatim. */
  keepRatio: number;
  /** The assumed size of the model's context window, in tokens. */
  contextSize: number;
  summarise(transcript: string): Promise<string>;
}

/**
 * Replaces the older messages with a summary, keeping the latest prompt verbatim. Returns undefined if there is nothing
 * to summarise.
 */
export async function compactMessages(options: CompactionOptions): Promise<ModelMessage[] | undefined> {
  const { messages, keepRatio } = options;
  const prompt = messages.findLast((message) => message.role === "user" && !isSummaryMessage(message));
  const { older, recent } = splitMessages({
    messages,
    maxRecentTokens: estimateTokens(messages) * keepRatio,
    countTokens: estimateTokens,
    keepCurrentTurn: prompt === messages.at(-1),
  });
  if (older.every((message) => message === prompt || isSummaryMessage(message))) return undefined;

  const text = await summariseWithinContext(older.map(formatMessage).join("\n\n"), options);
  if (!text.trim()) throw new Error("The model gave an empty summary of the long conversation. Try again.");
  const summary = createSummaryMessage(`The conversation so far was shortened to this summary:\n\n${text}`);
  return [...older.filter((message) => message === prompt), summary, ...recent];
}

async function summariseWithinContext(transcript: string, { contextSize, summarise }: CompactionOptions) {
  let maxLength = Math.min(transcript.length, contextSize * CHARACTERS_PER_TOKEN * 0.6);
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await summarise(truncateMiddle(transcript, maxLength));
    } catch (error) {
      if (attempt === MAX_SUMMARY_ATTEMPT_COUNT || !isModelErrorOfKind(error, "context_overflow"))
        throw error;
      maxLength /= 3;
    }
  }
}

/**
 * Formats a message as plain text. Given structured tool calls, the model tends to return more calls instead of a
 * summary.
 */
function formatMessage({ role, content }: ModelMessage): string {
  if (typeof content === "string") return `${role}: ${content}`;
  const lines = content.flatMap((part) => {
    switch (part.type) {
      case "text":
        return part.text;
      case "file":
        return `[attachment ${part.filename ?? part.mediaType}]`;
      case "tool-call":
        return `[calls ${part.toolName} ${truncateMiddle(JSON.stringify(part.input), MAX_TOOL_TEXT_LENGTH)}]`;
      case "tool-result":
        return "value" in part.output ? truncateMiddle(String(part.output.value), MAX_TOOL_TEXT_LENGTH) : [];
      default:
        return [];
    }
  });
  return `${role}: ${lines.join("\n")}`;
}
