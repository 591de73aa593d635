import type { ChatEntry } from "../../../core/history/transcript.ts";

function getMessageText(entry: ChatEntry): string | null {
  return "line" in entry && entry.line.type === "text" ? entry.line.text.trim() : null;
}

function getPlanText(entry: ChatEntry): string | null {
  const ask = "event" in entry && entry.event.type === "asked" && entry.event.ask;
  return ask && ask.kind === "plan" ? ask.text.trim() : null;
}

/**
 * Removes duplicates: an agent's last message may also be stored as its summary and as its plan. Each text is shown
 * once, in this order of precedence: as a plan, as a message, in the review card, as a summary.
 */
export function deduplicateEntries(allEntries: ChatEntry[], reviewSummary: string | null) {
  const plans = new Set(allEntries.map(getPlanText));
  const messages = allEntries.map(getMessageText).filter((message) => message !== null);
  const renderedTexts = new Set([...plans, ...messages, reviewSummary?.trim()]);
  const entries = allEntries.filter((entry) => {
    if ("event" in entry)
      return entry.event.type !== "summarised" || !renderedTexts.has(entry.event.summary.trim());
    const message = getMessageText(entry);
    return message === null || !plans.has(message);
  });
  return { entries, showsSummary: reviewSummary?.trim() !== messages.at(-1) };
}
