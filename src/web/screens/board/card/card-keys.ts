import type { KeyboardEvent } from "react";
import type { Card } from "../../../../contract/views/tasks.ts";
import { openTaskPanel } from "../../../navigation/task-route.ts";
import {
  deselectCards,
  getActionTargets,
  toggleCardSelection,
} from "../../../task/actions/card-selection.ts";
import {
  archiveTasks,
  cyclePriority,
  deleteTasks,
  getNextColumn,
  moveTasksToColumn,
  startTask,
} from "../../../task/actions/task-commands.ts";
import { runKeyBinding } from "../../../ui/keyboard-shortcuts.tsx";
import { cancelCardDrag, dropCard, shiftDropColumn, startCardDrag, useCardDrag } from "./card-drag.ts";

export function handleCardKey(event: KeyboardEvent, card: Card, openMenu: () => void): void {
  if (event.target !== event.currentTarget) return;
  if (useCardDrag.getState().activeDrag) {
    // The sort determines the order within a column, so a keyboard drag only moves horizontally.
    if (event.key !== "Tab") event.preventDefault();
    runKeyBinding(event, {
      ArrowLeft: () => shiftDropColumn(-1),
      ArrowRight: () => shiftDropColumn(1),
      " ": dropCard,
      Enter: dropCard,
      Escape: cancelCardDrag,
    });
    return;
  }
  const targetColumn = getNextColumn(card);
  const deleteTargets = () => deleteTasks(getActionTargets(card));
  runKeyBinding(event, {
    " ": () => startCardDrag(card, true),
    Enter: () => openTaskPanel(card.id),
    x: () => toggleCardSelection(card),
    s: () => startTask(card),
    p: () => cyclePriority(card),
    n: targetColumn !== null && (() => moveTasksToColumn([card], targetColumn)),
    m: openMenu,
    e: () => archiveTasks(getActionTargets(card)).then(deselectCards),
    Delete: deleteTargets,
    Backspace: deleteTargets,
  });
}
