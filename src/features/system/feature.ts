import type { AgentRegistry } from "../../agents/registry.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import { runDiagnostics } from "./doctor.ts";
import { updateSetting } from "./update-setting.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  views: ViewBuilder;
}

/** The server's status, diagnostics and settings. */
export function createSystemFeature(deps: Dependencies) {
  const { store, views } = deps;
  return {
    handlers: {
      status: () => views.getServerStatus(),
      doctor: () => runDiagnostics(deps),
      "problem.list": () => paginateItems(store.listProblems()),
      "config.show": () => store.config.settings,
      "config.set": (input) => updateSetting(deps, input),
    },
  } satisfies Feature;
}
