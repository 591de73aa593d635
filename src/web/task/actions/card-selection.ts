import { create } from "zustand";
import type { Page } from "../../../contract/pagination/page.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import type { BoardColumnId } from "../../../core/task/vocabulary.ts";
import { addChangeListener } from "../../api/change-stream.ts";
import { sendCommand } from "../../api/send-command.ts";
import type { BoardScope } from "../../navigation/parse-board-view.ts";

const SELECTION_PAGE_SIZE = 500;

/** The selected cards by id, including those scrolled out of view. */
export const useCardSelection = create<ReadonlyMap<string, Card>>(() => new Map());

function updateSelection(mutate: (cards: Map<string, Card>) => void): void {
  const cards = new Map(useCardSelection.getState());
  mutate(cards);
  useCardSelection.setState(cards, true);
}

export function toggleCardSelection(card: Card): void {
  updateSelection((cards) => cards.delete(card.id) || cards.set(card.id, card));
}

export function deselectCards(targets: { id: string }[]): void {
  updateSelection((cards) => {
    for (const { id } of targets) cards.delete(id);
  });
}

/**
 * Incremented by `clearSelection`, so that an earlier `selectAllInColumn` request does not repopulate the selection.
 */
let selectionGeneration = 0;

export function clearSelection(): void {
  selectionGeneration++;
  updateSelection((cards) => cards.clear());
}

export function listSelectedInColumn(cards: ReadonlyMap<string, Card>, column: BoardColumnId): Card[] {
  return [...cards.values()].filter((card) => card.column === column);
}

/** Selects every card in `column` that matches `scope`, including cards that are not rendered. */
export async function selectAllInColumn(scope: BoardScope, column: BoardColumnId): Promise<void> {
  const startGeneration = selectionGeneration;
  let offset: number | null = 0;
  while (offset !== null) {
    const page: Page<Card> | null = await sendCommand("board.cards", {
      ...scope,
      column,
      offset,
      limit: SELECTION_PAGE_SIZE,
    });
    if (!page || selectionGeneration !== startGeneration) return;
    updateSelection((cards) => {
      for (const card of page.items) cards.set(card.id, card);
    });
    offset = page.next;
  }
}

/** Returns all selected cards if `card` is selected, otherwise only `card`. */
export function getActionTargets(card: Card): Card[] {
  const cards = useCardSelection.getState();
  return cards.has(card.id) ? [...cards.values()] : [card];
}

addChangeListener((change) => {
  const cards = useCardSelection.getState();
  if (change.type === "task" && cards.has(change.task.id))
    updateSelection((selection) => selection.set(change.task.id, change.task));
  if (change.type === "task-removed" && cards.has(change.id)) deselectCards([change]);
});
