import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { OperationHandlers } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { AuthService } from "./auth-service.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  auth: AuthService;
  /** Closes connections that were opened with a one-time ticket, which a revoked browser may hold. */
  closeTicketedConnections(): void;
}

/** Returns the handlers for sign-in links, browser sessions and named tokens. */
export function createAuthHandlers({
  runtime,
  feed,
  auth,
  closeTicketedConnections,
}: Dependencies): OperationHandlers {
  return {
    open: () => ({ url: auth.createLaunchUrl() }),
    "session.trade": ({ code }, { headers }) => ({ token: auth.exchangeCode(code, headers) }),
    "browser.list"(_, { headers }) {
      const currentBrowserId = auth.findBrowser(headers)?.id;
      return paginateItems(
        auth.browsers.list().map((browser) => ({ ...browser, isCurrent: browser.id === currentBrowserId })),
      );
    },
    "browser.revoke"({ id }) {
      const revoked = auth.signOut(id);
      closeTicketedConnections();
      return revoked;
    },

    "token.add"({ name, scopes, days }) {
      const added = auth.namedTokens.add(name, scopes, days);
      feed.invalidateQueries("token.list");
      return { ...added, mcp: `${runtime.url}/mcp` };
    },

    "token.list": () => paginateItems(auth.namedTokens.list()),

    "token.revoke"({ name }) {
      auth.namedTokens.revoke(name);
      feed.invalidateQueries("token.list");
      return { name };
    },
  };
}
