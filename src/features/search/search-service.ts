import type { ParsedOperationInput } from "../../contract/index.ts";
import type { SearchHit } from "../../contract/operations/search.ts";
import { parseSearchQuery } from "../../core/text/search-text.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { ActivityQueries } from "../../storage/index/activity-queries.ts";
import type { SearchQuery } from "../../storage/search/full-text-search.ts";
import type { Store } from "../../storage/store.ts";
import type { SearchIndex } from "./search-index.ts";

interface Dependencies {
  store: Store;
  views: ViewBuilder;
  searchIndex: SearchIndex;
}

export class SearchService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /** Searches the index. `override` replaces the phrases and the operator that are otherwise derived from `query`. */
  async find(
    { query, kind, wait, ...scope }: ParsedOperationInput<"search">,
    override?: Pick<SearchQuery, "phrases" | "joint">,
  ) {
    const searchQuery: SearchQuery = {
      ...scope,
      ...(override ?? { phrases: parseSearchQuery(query), joint: "AND" }),
      kinds: kind?.length ? kind : undefined,
      named: Number(/^\s*(?:t-)?(\d{1,9})\s*$/i.exec(query)?.[1]) || undefined,
    };
    const { result, catchingUp } = await this.deps.searchIndex.query(
      { needs: "all", seconds: wait },
      "find",
      searchQuery,
    );
    return { ...result, items: this.addTaskStates(result.items), catchingUp };
  }

  private addTaskStates(hits: Omit<SearchHit, "state">[]): SearchHit[] {
    const { store, views } = this.deps;
    const tasks = new ActivityQueries(store).listByIds(hits.flatMap(({ task }) => task ?? []));
    const states = new Map(tasks.map((task) => [task.id, views.toTaskRow(task).state]));
    return hits.map((hit) => ({ ...hit, state: states.get(hit.task ?? "") ?? null }));
  }
}
