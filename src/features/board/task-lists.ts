/** Lists tasks as rows, cards and board columns. */

import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import { SerializedPage } from "../../contract/pagination/serialized-page.ts";
import type { ColumnView } from "../../contract/views/tasks.ts";
import type { Task } from "../../core/task/task.ts";
import { deriveTitle } from "../../core/task/title.ts";
import { BOARD_COLUMNS, type BoardColumnId } from "../../core/task/vocabulary.ts";
import { isLikelyDuplicate, listKeywords } from "../../core/text/similarity.ts";
import { normalizeForSearch } from "../../storage/index/index-row.ts";
import type { Store } from "../../storage/store.ts";
import type { BoardDependencies } from "./dependencies.ts";

const MAX_DUPLICATE_COUNT = 3;

export function listTaskRows(
  { runtime, store: { queries }, views }: BoardDependencies,
  { sort, limit, offset, ...filter }: ParsedOperationInput<"task.list">,
): OperationOutput<"task.list"> {
  const now = runtime.now();
  const rows = queries.serializeRows(filter, sort, { limit, offset }, now, (task) => views.toTaskRow(task));
  return new SerializedPage(rows, queries.countTasks(filter, now), { limit, offset });
}

/** Returns a page of cards. If `from` is given, `offset` is relative to the position of that task. */
export function listCards(
  { runtime, store: { queries }, views }: BoardDependencies,
  { sort, limit, from, offset: relativeOffset, ...filter }: ParsedOperationInput<"board.cards">,
): OperationOutput<"board.cards"> {
  const now = runtime.now();
  const offset = relativeOffset + (from ? queries.countTasksBefore(from, filter, sort, now) : 0);
  return createPage(
    views.toCards(queries.listTasks(filter, sort, { limit, offset }, now)),
    queries.countTasks(filter, now),
    offset,
  );
}

/** Returns the tasks that a new task with `prompt` would likely duplicate. */
export function listLikelyDuplicates(
  store: Store,
  { prompt, project }: ParsedOperationInput<"task.similar">,
): Task[] {
  const keywords = listKeywords(normalizeForSearch(deriveTitle(prompt)));
  const candidates = keywords.length > 0 ? store.queries.listSimilarTasks(keywords, project) : [];
  return candidates
    .filter((task) => isLikelyDuplicate(keywords, listKeywords(normalizeForSearch(task.title))))
    .slice(0, MAX_DUPLICATE_COUNT);
}

export function buildBoardColumns(
  { runtime, store: { queries }, views }: BoardDependencies,
  { sort, limit, ...filter }: ParsedOperationInput<"board.show">,
): Record<BoardColumnId, ColumnView> {
  const now = runtime.now();
  const counts = queries.getColumnCounts(filter, now);
  const columns = BOARD_COLUMNS.map((column): [BoardColumnId, ColumnView] => {
    const {
      total = 0,
      attention = 0,
      overdue = 0,
      stale = 0,
    } = counts.find(({ lane }) => lane === column) ?? {};
    const tasks = total > 0 ? queries.listTasks({ ...filter, column }, sort, { limit, offset: 0 }, now) : [];
    return [column, { ...createPage(views.toCards(tasks), total, 0), attention, overdue, stale }];
  });
  return Object.fromEntries(columns) as Record<BoardColumnId, ColumnView>;
}
