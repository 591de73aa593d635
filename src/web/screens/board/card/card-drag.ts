import { create } from "zustand";
import type { Card } from "../../../../contract/views/tasks.ts";
import { BOARD_COLUMNS, type BoardColumnId } from "../../../../core/task/vocabulary.ts";
import { deselectCards, getActionTargets } from "../../../task/actions/card-selection.ts";
import { moveTasksToColumn } from "../../../task/actions/task-commands.ts";

export const CARD_MIME_TYPE = "application/x-missionctl-card";

interface DragState {
  /** The card being dragged by pointer or keyboard and the column it is over, or null if no drag is active. */
  activeDrag: { card: Card; dropColumn: BoardColumnId; isKeyboardDrag: boolean } | null;
  /**
   * After a keyboard drop, the card that regains focus whenever it changes column, until the next key press or click.
   */
  focusTarget: { id: string; from: BoardColumnId } | null;
}

export const useCardDrag = create<DragState>(() => ({ activeDrag: null, focusTarget: null }));

export function startCardDrag(card: Card, isKeyboardDrag: boolean): void {
  useCardDrag.setState({ activeDrag: { card, dropColumn: card.column, isKeyboardDrag }, focusTarget: null });
}

export function setDropColumn(dropColumn: BoardColumnId): void {
  const { activeDrag } = useCardDrag.getState();
  if (activeDrag && activeDrag.dropColumn !== dropColumn)
    useCardDrag.setState({ activeDrag: { ...activeDrag, dropColumn } });
}

export function shiftDropColumn(step: number): void {
  const { activeDrag } = useCardDrag.getState();
  const targetColumn = activeDrag && BOARD_COLUMNS[BOARD_COLUMNS.indexOf(activeDrag.dropColumn) + step];
  if (targetColumn) setDropColumn(targetColumn);
}

export function cancelCardDrag(): void {
  useCardDrag.setState({ activeDrag: null });
}

function clearFocusTargetOnInput(): void {
  const abortController = new AbortController();
  const options = { capture: true, signal: abortController.signal };
  function clearFocusTarget() {
    abortController.abort();
    useCardDrag.setState({ focusTarget: null });
  }
  addEventListener("keydown", clearFocusTarget, options);
  addEventListener("pointerdown", clearFocusTarget, options);
}

/**
 * Moves the dragged card to the drop column. The update is not optimistic: the card moves when the server reports the
 * change.
 */
export async function dropCard(): Promise<void> {
  const { activeDrag } = useCardDrag.getState();
  if (!activeDrag) return;
  const { card, dropColumn, isKeyboardDrag } = activeDrag;
  useCardDrag.setState({
    activeDrag: null,
    focusTarget: isKeyboardDrag ? { id: card.id, from: card.column } : null,
  });
  const movedCards = await moveTasksToColumn(getActionTargets(card), dropColumn);
  if (movedCards.length === 0) useCardDrag.setState({ focusTarget: null });
  else clearFocusTargetOnInput();
  deselectCards(movedCards);
}
