import { create } from "zustand";
import type { Card } from "../../../contract/views/tasks.ts";
import { formatCount } from "../../ui/badge.tsx";
import { showErrorToast, type ToastData } from "../../ui/overlays/toast.tsx";

type ErrorReporter = (message: string) => void;

const MAX_DISPLAYED_ERROR_COUNT = 8;

/** Progress of the running bulk action, or null if none is running. */
export const useBulkProgress = create<{ done: number; total: number; stop(): void } | null>(() => null);

function summarizeErrors(errorMessages: string[]): string {
  const omittedCount = errorMessages.length - MAX_DISPLAYED_ERROR_COUNT;
  const overflowLines = omittedCount > 0 ? [`${formatCount(omittedCount)} more were refused.`] : [];
  return [...errorMessages.slice(0, MAX_DISPLAYED_ERROR_COUNT), ...overflowLines].join("\n");
}

/**
 * Runs `action` on each of `cards` in sequence and shows all errors in one toast. Resolves to the cards for which
 * `action` succeeded.
 */
export async function runBulkAction(
  cards: Card[],
  action: (card: Card, reportError: ErrorReporter) => Promise<unknown>,
  getRecoveryAction?: (card: Card) => Promise<ToastData["action"]>,
): Promise<Card[]> {
  const [singleCard] = cards.length === 1 ? cards : [];
  const abortController = new AbortController();
  const stop = () => abortController.abort();
  const errorMessages: string[] = [];
  const succeededCards: Card[] = [];
  for (const [index, card] of cards.entries()) {
    if (abortController.signal.aborted) break;
    if (!singleCard) useBulkProgress.setState({ done: index, total: cards.length, stop }, true);
    const reportError: ErrorReporter = (message) =>
      errorMessages.push(singleCard || message.startsWith(card.id) ? message : `${card.id}: ${message}`);
    if (await action(card, reportError)) succeededCards.push(card);
  }
  if (!singleCard) useBulkProgress.setState(null, true);
  if (errorMessages.length > 0)
    showErrorToast(summarizeErrors(errorMessages), singleCard && (await getRecoveryAction?.(singleCard)));
  return succeededCards;
}
