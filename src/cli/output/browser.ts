import type { OutputRenderers } from "./renderers.ts";
import { formatTable } from "./table.ts";
import { formatLocalTime } from "./tasks.ts";

export const BROWSER_RENDERERS: OutputRenderers = {
  "browser.list": ({ items }) =>
    items.length === 0
      ? "No browser is signed in. `missionctl open` signs one in."
      : formatTable([
          ["ID", "BROWSER", "ADDRESS", "SIGNED IN", "LAST USED"],
          ...items.map(({ id, name, host, createdAt, usedAt }) => [
            id,
            name,
            host,
            formatLocalTime(createdAt),
            formatLocalTime(usedAt),
          ]),
        ]),
  "browser.revoke": ({ name }) => `Signed out ${name}.`,
};
