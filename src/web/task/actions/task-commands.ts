import type { OperationInput } from "../../../contract/index.ts";
import type { Card, TaskView } from "../../../contract/views/tasks.ts";
import { FULL_ACCESS_WARNING } from "../../../contract/warnings.ts";
import { findMoveCommand, type MoveCommand, STATUS_BY_COLUMN } from "../../../core/task/moves.ts";
import {
  BOARD_COLUMNS,
  type BoardColumnId,
  isInProgressStatus,
  TASK_PRIORITIES,
  type TaskStatus,
  USER_ASSIGNEE,
} from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { sendCommand } from "../../api/send-command.ts";
import { apiClient } from "../../api/session.ts";
import { closeTaskPanel, openTaskPanel, parseTaskPath } from "../../navigation/task-route.ts";
import { removeSentText } from "../../ui/forms/drafts.ts";
import { type ConfirmationOptions, requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { showErrorToast, showToast, type ToastData } from "../../ui/overlays/toast.tsx";
import { runBulkAction } from "./bulk-action.ts";

export type TaskChanges = Omit<OperationInput<"task.edit">, "id">;

const MOVE_CONFIRMATIONS: Record<Exclude<MoveCommand, "reopen">, Omit<ConfirmationOptions, "title">> = {
  start: {
    confirmLabel: "Start",
    body: "The agent begins as soon as a slot is free, and its work may cost money.",
  },
  retry: { confirmLabel: "Retry", body: "The agent tries again, and its work may cost money." },
  stop: { confirmLabel: "Stop", body: "The agent and its processes end. The work and the chat are kept." },
  return: {
    confirmLabel: "Return",
    body: "The agent goes on from where it stopped.",
    note: "What should change?",
  },
  accept: {
    confirmLabel: "Accept",
    body: "The task closes. Nothing is merged: the work stays on its branch.",
  },
  cancel: {
    confirmLabel: "Cancel",
    body: "The task closes. Its work and chat are kept.",
    note: "Reason",
    danger: true,
  },
};

function formatTaskLabel(cards: Card[]): string {
  return cards.length === 1 && cards[0] ? cards[0].id : pluralize(cards.length, "task");
}

function formatTaskTitles(cards: Card[]): string[] {
  return cards.map(({ id, title }) => `${id} ${title}`);
}

/**
 * Returns the confirmation for a move that starts an agent, stops work or closes the task. Returns null if the move
 * needs no confirmation.
 */
function findMoveConfirmation(card: Card, status: TaskStatus) {
  const command = findMoveCommand(card.status, status);
  if (command === null || command === "reopen") return null;
  const startsAgent = card.status === "backlog" ? card.agent !== USER_ASSIGNEE : card.state === "active";
  if (command === "start" && !startsAgent) return null;
  if (command === "retry" && card.state !== "failed") return null;
  if (command === "stop" && !isInProgressStatus(card.status)) return null;
  return MOVE_CONFIRMATIONS[command];
}

export function reverifyTask({ id }: Card) {
  return sendCommand("task.verify", { id });
}

/** Returns true if the task's work has changed since it was verified, or if verification could not run. */
export function needsVerification({ canVerify, verdict, unmet }: TaskView): boolean {
  return canVerify && unmet.length > 0 && (verdict === null || verdict === "error");
}

/**
 * Returns a "Verify again" toast action if the task needs verification. Refetches the task, because the server detects
 * manual edits only on an attempt to accept.
 */
async function getReverifyAction({ id }: Card): Promise<ToastData["action"]> {
  const task = await apiClient.call("task.show", { id }).catch(() => null);
  return task && needsVerification(task)
    ? { label: "Verify again", run: () => reverifyTask(task) }
    : undefined;
}

function undoAccept(cards: Card[]): Promise<Card[]> {
  return runBulkAction(cards, ({ id }, reportError) =>
    sendCommand("task.reopen", { id, review: true }, reportError),
  );
}

/**
 * Shows a toast for accepted `cards`, given in their state before acceptance. Undo is not offered for an operation,
 * which is merged on acceptance, or for a mission, which has no review status.
 */
export function showAcceptedToast(cards: Card[], onUndone?: () => void): void {
  if (cards.length === 0) return;
  const canUndo = cards.every(
    (card) => card.status === "review" && card.stat && !card.merged && !card.parent && !card.isMission,
  );
  async function handleUndo(): Promise<void> {
    if ((await undoAccept(cards)).length > 0) onUndone?.();
  }
  showToast(`Accepted ${formatTaskLabel(cards)}.`, canUndo ? { label: "Undo", run: handleUndo } : undefined);
}

export function acceptTask(card: Card): Promise<Card[]> {
  return runBulkAction(
    [card],
    ({ id }, reportError) => sendCommand("task.accept", { id }, reportError),
    getReverifyAction,
  );
}

/**
 * Returns true if the server would reject moving the single card in `cards` to `status`. Such a move is sent without
 * confirmation, to obtain the server's error message.
 */
async function isMoveInvalid(cards: Card[], status: TaskStatus): Promise<boolean> {
  const [card] = cards;
  if (!card || cards.length > 1 || card.moves.includes(status)) return false;
  const currentTask = await apiClient.call("task.show", { id: card.id }).catch(() => null);
  return currentTask?.moves.includes(status) === false;
}

export async function moveTasks(cards: Card[], status: TaskStatus): Promise<Card[]> {
  const cardsToConfirm = (await isMoveInvalid(cards, status)) ? [] : cards;
  const confirmations = new Map(cardsToConfirm.map((card) => [card, findMoveConfirmation(card, status)]));
  const notes = new Map<unknown, { note: string | undefined; draftKey: string }>();
  for (const [confirmation, group] of Map.groupBy(cardsToConfirm, (card) => confirmations.get(card))) {
    if (!confirmation) continue;
    const title = `${confirmation.confirmLabel} ${formatTaskLabel(group)}`;
    const answer = await requestConfirmation({
      ...confirmation,
      title: `${title}?`,
      // A button labelled only "Cancel" would be mistaken for dismissing the dialog.
      confirmLabel: confirmation.danger ? title : confirmation.confirmLabel,
      items: formatTaskTitles(group),
      draftKey: title,
    });
    if (!answer) return [];
    notes.set(confirmation, { note: answer.note, draftKey: title });
  }
  const movedCards = await runBulkAction(
    cards,
    (card, reportError) =>
      sendCommand(
        "task.move",
        { id: card.id, status, note: notes.get(confirmations.get(card))?.note },
        reportError,
      ),
    status === "done" ? getReverifyAction : undefined,
  );
  if (movedCards.length === cards.length)
    for (const { note = "", draftKey } of notes.values()) removeSentText(draftKey, note);
  if (status === "done") showAcceptedToast(movedCards);
  return movedCards;
}

export function moveTasksToColumn(cards: Card[], column: BoardColumnId): Promise<Card[]> {
  return moveTasks(
    cards.filter((card) => card.column !== column),
    STATUS_BY_COLUMN[column],
  );
}

/** Columns that the user can move a card to with a command. Only an agent moves a card to the other columns. */
export const MOVE_TARGET_COLUMNS = BOARD_COLUMNS.filter((column) =>
  findMoveCommand("backlog", STATUS_BY_COLUMN[column]),
);

export function canMoveToColumn(card: Card, column: BoardColumnId): boolean {
  return card.column !== column && card.moves.includes(STATUS_BY_COLUMN[column]);
}

export function getNextColumn(card: Card): BoardColumnId | null {
  const next = card.column === "review" || card.column === "working" ? "done" : "working";
  const isAgentsTurn = card.column === "working" && card.agent !== USER_ASSIGNEE;
  return card.column !== "done" && !isAgentsTurn && canMoveToColumn(card, next) ? next : null;
}

export async function confirmFullAccess(): Promise<boolean> {
  const confirmation = {
    title: "Give full access?",
    body: FULL_ACCESS_WARNING,
    confirmLabel: "Give full access",
    danger: true,
  };
  return (await requestConfirmation(confirmation)) !== null;
}

export function editTasks(cards: Card[], changes: TaskChanges): Promise<Card[]> {
  return runBulkAction(cards, ({ id }, reportError) =>
    sendCommand("task.edit", { id, ...changes }, reportError),
  );
}

export function editTask({ id }: Card, changes: TaskChanges) {
  return sendCommand("task.edit", { id, ...changes });
}

let pendingPriorityEdit: Promise<Card | null> = Promise.resolve(null);

/**
 * Raises the priority by one level, wrapping from P0 to P4. Calls are serialized, so a rapid second call starts from
 * the result of the first.
 */
export function cyclePriority(card: Card): Promise<unknown> {
  pendingPriorityEdit = pendingPriorityEdit.then((lastEditedCard) => {
    const { priority } =
      lastEditedCard?.id === card.id && lastEditedCard.updatedAt > card.updatedAt ? lastEditedCard : card;
    return editTask(card, { priority: TASK_PRIORITIES.at(TASK_PRIORITIES.indexOf(priority) - 1) });
  });
  return pendingPriorityEdit;
}

export function startTask({ id }: Card) {
  return sendCommand("task.start", { id });
}

export async function repeatTask({ id }: Card): Promise<void> {
  const newTask = await sendCommand("task.repeat", { id });
  if (!newTask) return;
  // Keep the current panel tab, or open the brief so that the user can edit it before starting the task.
  openTaskPanel(newTask.id, parseTaskPath(location.pathname)?.tab ?? "brief");
  showToast(`${newTask.id} repeats ${id}, and carries its feedback.`, {
    label: "Start",
    run: () => startTask(newTask),
  });
}

export async function startTaskAsUser(card: Card): Promise<void> {
  if (await sendCommand("task.edit", { id: card.id, agent: USER_ASSIGNEE })) await startTask(card);
}

export async function archiveTasks(cards: Card[]): Promise<Card[]> {
  const archived = await runBulkAction(cards, ({ id }, reportError) =>
    sendCommand("task.archive", { id }, reportError),
  );
  if (archived.length > 0)
    showToast(`Archived ${formatTaskLabel(archived)}.`, { label: "Undo", run: () => restoreTasks(archived) });
  return archived;
}

export function restoreTasks(cards: Card[]): Promise<Card[]> {
  return runBulkAction(cards, ({ id }, reportError) => sendCommand("task.unarchive", { id }, reportError));
}

export async function deleteTasks(cards: Card[]): Promise<Card[]> {
  if (!cards.some((card) => card.canRemove)) {
    showErrorToast("Only backlog, done and cancelled tasks can be deleted. Stop or cancel it first.");
    return [];
  }
  const confirmed = await requestConfirmation({
    title: `Delete ${formatTaskLabel(cards)}?`,
    items: formatTaskTitles(cards),
    body: "The card and its history go for good. The branch and the files it made stay. To keep everything, archive it instead.",
    confirmLabel: "Delete",
    danger: true,
  });
  if (!confirmed) return [];
  const retainedWorkMessages: string[] = [];
  const deleted = await runBulkAction(cards, async ({ id }, reportError) => {
    const output = await sendCommand("task.delete", { id }, reportError);
    if (output?.branch) retainedWorkMessages.push(`The work of ${id} is on \`${output.branch}\`.`);
    if (output?.keptFiles) retainedWorkMessages.push(`Its other files are in \`${output.keptFiles}\`.`);
    if (output && parseTaskPath(location.pathname)?.id === id) closeTaskPanel();
    return output;
  });
  if (deleted.length > 0)
    showToast([`Deleted ${formatTaskLabel(deleted)}.`, ...retainedWorkMessages].join("\n"));
  return deleted;
}

export async function openInEditor({ id }: Card): Promise<void> {
  const opened = await sendCommand("task.open", { id });
  if (opened) showToast(`Opened \`${opened.path}\` with ${opened.editor}.`);
}
