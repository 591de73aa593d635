import type { TaskFilter } from "../../contract/operations/board.ts";
import {
  TASK_PRIORITIES,
  TASK_SORT_KEYS,
  TASK_SOURCES,
  TASK_STATUSES,
  type TaskSortKey,
} from "../../core/task/vocabulary.ts";

/** The board's filters and display options. Stored in the URL under the API's parameter names. */
export interface BoardView extends TaskFilter {
  sort: TaskSortKey;
  hideEmpty?: boolean;
}

/** Parses the query string `search`, dropping values that the API would reject. */
export function parseBoardView(search: string): BoardView {
  const parameters = new URLSearchParams(search);
  const omitIfEmpty = <Value>(values: Value[]) => (values.length > 0 ? values : undefined);
  const getAll = (name: string) => omitIfEmpty(parameters.getAll(name).filter(Boolean));
  const getAllowedValues = <Value extends string>(name: string, allowedValues: readonly Value[]) =>
    omitIfEmpty(allowedValues.filter((value) => parameters.getAll(name).includes(value)));
  const getFlag = (name: string) => parameters.get(name) === "true" || undefined;
  const days = Number(parameters.get("doneWithin"));
  return {
    query: parameters.get("query")?.slice(0, 500) || undefined,
    project: getAll("project"),
    agent: getAll("agent"),
    label: getAll("label"),
    base: getAll("base"),
    status: getAllowedValues("status", TASK_STATUSES),
    priority: getAllowedValues("priority", TASK_PRIORITIES),
    source: getAllowedValues("source", TASK_SOURCES),
    attention: getFlag("attention"),
    archived: getFlag("archived"),
    doneWithin: days > 0 && Number.isFinite(days) ? days : undefined,
    sort: getAllowedValues("sort", TASK_SORT_KEYS)?.[0] ?? "urgency",
    hideEmpty: getFlag("hideEmpty"),
  };
}

export type BoardScope = Omit<BoardView, "hideEmpty">;
