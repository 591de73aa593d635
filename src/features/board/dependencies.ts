import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";

export interface BoardDependencies {
  runtime: Runtime;
  store: Store;
  views: ViewBuilder;
}
