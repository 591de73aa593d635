import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import { buildLiveLens } from "./live-lens.ts";
import { buildStatusLens, type StatusLensDependencies } from "./status-lens.ts";
import { buildBoardColumns, listCards, listLikelyDuplicates, listTaskRows } from "./task-lists.ts";

/** Read-only views of many tasks: lists, board columns, and the status and live lenses. */
export function createBoardFeature(deps: StatusLensDependencies) {
  const { store, views } = deps;
  return {
    handlers: {
      "task.list": (input) => listTaskRows(deps, input),
      "task.similar": (input) => paginateItems(views.toCards(listLikelyDuplicates(store, input))),
      "board.cards": (input) => listCards(deps, input),
      "board.show": (input) => buildBoardColumns(deps, input),
      "board.status": (input) => buildStatusLens(deps, input),
      "board.live": (input) => buildLiveLens(deps, input),
      "board.facets": () => store.queries.getFacets(),
    },
  } satisfies Feature;
}
