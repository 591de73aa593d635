import { createPage } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import { SearchIndex } from "./search-index.ts";
import { SearchService } from "./search-service.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  views: ViewBuilder;
}

/** Full-text search, and the index that also serves notes and the activity feed. */
export function createSearchFeature(deps: Dependencies) {
  const searchIndex = new SearchIndex(deps);
  const search = new SearchService({ ...deps, searchIndex });
  return {
    services: { searchIndex, search },
    handlers: {
      async search(input) {
        const { items, total, ...metadata } = await search.find(input);
        return { ...createPage(items, total, input.offset), ...metadata };
      },
    },
    start: (disposables) => searchIndex.start(disposables),
  } satisfies Feature;
}
