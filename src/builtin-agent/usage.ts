import type { Usage } from "@agentclientprotocol/sdk/unstable";
import type { LanguageModelUsage } from "ai";

/**
 * Sums the usage of a turn's model calls. Input, cached read, cached write and output tokens are disjoint and add up to
 * `totalTokens`. `thoughtTokens` is included in `outputTokens`.
 */
export function sumModelUsage(calls: LanguageModelUsage[]): Usage {
  const sumField = (getCount: (usage: LanguageModelUsage) => number | undefined) =>
    calls.reduce((total, usage) => total + (getCount(usage) ?? 0), 0);
  const totalInputTokens = sumField((usage) => usage.inputTokens);
  const outputTokens = sumField((usage) => usage.outputTokens);
  const cachedReadTokens = sumField((usage) => usage.inputTokenDetails.cacheReadTokens);
  const cachedWriteTokens = sumField((usage) => usage.inputTokenDetails.cacheWriteTokens);
  return {
    totalTokens: totalInputTokens + outputTokens,
    inputTokens: totalInputTokens - cachedReadTokens - cachedWriteTokens,
    outputTokens,
    thoughtTokens: sumField((usage) => usage.outputTokenDetails.reasoningTokens),
    cachedReadTokens,
    cachedWriteTokens,
  };
}
