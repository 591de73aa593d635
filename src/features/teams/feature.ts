import type { AgentRegistry } from "../../agents/registry.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { Store } from "../../storage/store.ts";
import { removeTeam, setTeam, toTeamView } from "./teams.ts";

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
}

/** Named groups of agents, each with a lead. */
export function createTeamsFeature(deps: Dependencies) {
  const { feed, store } = deps;
  return {
    handlers: {
      "team.set": (input) => setTeam(deps, input),
      "team.list": () => paginateItems(store.teams.list().map(toTeamView)),
      "team.remove"({ name }) {
        removeTeam(store, name);
        return { name };
      },
    },
    start(disposables) {
      disposables.defer(
        store.teams.changes.subscribe(() => feed.invalidateQueries("team.list", "agent.show")),
      );
    },
  } satisfies Feature;
}
