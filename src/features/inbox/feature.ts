import { createPage } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import { listAwarenessItems } from "./awareness.ts";
import { getAgentDetails, getInboxBrief, type InboxDependencies } from "./summary-views.ts";

/** Read-only summaries of what needs the user's attention: the inbox brief, awareness items and the agent page. */
export function createInboxFeature(deps: InboxDependencies) {
  return {
    handlers: {
      "inbox.show": (input) => getInboxBrief(deps, input),
      "awareness.list"({ limit, offset, ...scope }) {
        const { items, total } = listAwarenessItems(deps, scope, offset + limit);
        return createPage(items.slice(offset), total, offset);
      },
      "agent.show": ({ name }) => getAgentDetails(deps, name),
    },
  } satisfies Feature;
}
