import type { OperationName } from "../../contract/index.ts";
import type { Page } from "../../contract/pagination/page.ts";
import type { ChangeMessage } from "../../contract/views/server.ts";
import type { Card } from "../../contract/views/tasks.ts";
import { type BoardColumnId, STATUS_SECTIONS } from "../../core/task/vocabulary.ts";
import { operationsInvalidatedByAnyTask, operationsInvalidatedByTaskId } from "./queries.ts";
import { patchQueries, refetchAllQueries, refetchQueries } from "./query-cache.ts";

function toSinglePage<Item>(items: Item[]): Page<Item> {
  return { items, total: items.length, next: null };
}

/**
 * Updates card `id` in every cached `board.cards` page. A card that changed column, or for which `update` returns null,
 * is removed immediately; a refetch supplies its new position.
 */
function patchBoardCard(id: string, update: (card: Card) => Card | null): void {
  patchQueries("board.cards", {}, (page) => {
    const cachedCard = page.items.find((card) => card.id === id);
    if (!cachedCard) return page;
    const updatedCard = update(cachedCard);
    return updatedCard?.column === cachedCard.column
      ? { ...page, items: page.items.map((card) => (card === cachedCard ? updatedCard : card)) }
      : { ...page, items: page.items.filter((card) => card !== cachedCard), total: page.total - 1 };
  });
}

function refetchTaskQueries(id: string, columns: (BoardColumnId | null)[]): void {
  refetchQueries("board.show");
  for (const column of columns) if (column) refetchQueries("board.cards", { column });
  refetchQueries("task.show", { id });
  refetchQueries("task.diff", { id });
  refetchQueries("ask.list");
  refetchQueries("board.status");
  for (const name of operationsInvalidatedByAnyTask) refetchQueries(name);
  for (const name of operationsInvalidatedByTaskId) refetchQueries(name, { id });
}

export function applyChangeToCache(change: ChangeMessage): void {
  switch (change.type) {
    case "task": {
      const { task, from: previousColumn } = change;
      patchBoardCard(task.id, (card) => (card.seq > task.seq ? card : task));
      refetchTaskQueries(task.id, [previousColumn, task.column]);
      if (task.schedule) refetchQueries("schedule.history", { name: task.schedule });
      break;
    }
    case "task-removed":
      patchBoardCard(change.id, () => null);
      refetchTaskQueries(change.id, [change.from]);
      break;
    case "activity": {
      const { id, activity } = change;
      patchBoardCard(id, (card) => ({ ...card, activity }));
      patchQueries("task.show", { id }, (task) => ({ ...task, activity }));
      patchQueries("task.children", {}, (page) =>
        page.items.some((card) => card.id === id)
          ? { ...page, items: page.items.map((card) => (card.id === id ? { ...card, activity } : card)) }
          : page,
      );
      patchQueries("board.status", {}, (lens) => {
        const section = STATUS_SECTIONS.find((name) => lens[name].items.some((card) => card.id === id));
        if (!section) return lens;
        const items = lens[section].items.map((card) => (card.id === id ? { ...card, activity } : card));
        return { ...lens, [section]: { ...lens[section], items } };
      });
      break;
    }
    case "chat":
      patchQueries("task.log", { id: change.id }, (log) => {
        const existingKeys = new Set(log.items.map((entry) => entry.key));
        const newEntries = change.entries.filter((entry) => !existingKeys.has(entry.key));
        return { ...log, items: [...log.items, ...newEntries], total: log.total + newEntries.length };
      });
      if (change.entries.some((entry) => "line" in entry && entry.line.type === "tool")) {
        refetchQueries("task.diff", { id: change.id });
      }
      break;
    case "timeline":
      refetchQueries("task.timeline", { id: change.id });
      refetchQueries("task.runs", { id: change.id });
      break;
    case "status":
      patchQueries("status", {}, () => change.status);
      refetchQueries("spend");
      break;
    case "settings":
      patchQueries("config.show", {}, () => change.settings);
      refetchQueries("mission.plan");
      break;
    case "projects":
      patchQueries("project.list", {}, () => toSinglePage(change.items));
      break;
    case "agents":
      patchQueries("agent.list", {}, () => toSinglePage(change.items));
      break;
    case "environments":
      patchQueries("environment.list", {}, () => toSinglePage(change.items));
      break;
    case "schedules":
      patchQueries("schedule.list", {}, () => toSinglePage(change.items));
      refetchQueries("schedule.history");
      refetchQueries("board.status");
      break;
    case "problems":
      patchQueries("problem.list", {}, () => toSinglePage(change.items));
      break;
    case "stale":
      for (const name of change.operations) refetchQueries(name as OperationName);
      break;
    case "connected":
      if (!change.resumed) refetchAllQueries();
      break;
  }
}
