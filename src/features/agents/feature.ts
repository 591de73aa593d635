import type { AgentRegistry } from "../../agents/registry.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { Store } from "../../storage/store.ts";
import { AgentEditor } from "./agent-editor.ts";
import { testAgent } from "./agent-test-run.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
}

/** Adding, installing, configuring and testing agents. */
export function createAgentsFeature(deps: Dependencies) {
  const { agents } = deps;
  const editor = new AgentEditor(deps);
  return {
    handlers: {
      "agent.list": () => paginateItems(agents.list()),
      "agent.add": (input) => editor.addAgent(input),
      "agent.setup": (input) => editor.configureAgent(input),
      "agent.remove": (input) => editor.removeAgent(input),
      async "agent.install"({ name }) {
        await agents.install(name);
        return agents.get(name);
      },
      "agent.test": ({ name, prompt }) => testAgent(deps, name, prompt ?? false),
      "connector.set": (input) => editor.setConnector(input),
      "connector.remove": (input) => editor.removeConnector(input),
      "checklist.add": (input) => editor.addChecklistItem(input),
      "checklist.remove": (input) => editor.removeChecklistItem(input),
    },
  } satisfies Feature;
}
