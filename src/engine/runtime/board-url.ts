import { parseOrigins } from "../../core/settings/addresses.ts";
import type { Store } from "../../storage/store.ts";
import type { Runtime } from "./runtime.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
}

/** Lists the origins in `server.hosts`, at which other machines may reach the board. */
export function listAllowedOrigins(deps: Dependencies): URL[] {
  return parseOrigins(
    deps.store.config.settings["server.hosts"],
    Number(new URL(deps.runtime.url).port || 80),
  );
}

/** Returns the base URL for links sent to other machines: the first allowed origin, else the local URL. */
export function getBoardUrl(deps: Dependencies): string {
  return listAllowedOrigins(deps)[0]?.origin ?? deps.runtime.url;
}

export function getTaskUrl(deps: Dependencies, id: string, tab = "chat"): string {
  return `${getBoardUrl(deps)}/inbox/${id}/${tab}`;
}
