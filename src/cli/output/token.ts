import type { OutputRenderers } from "./renderers.ts";
import { formatTable } from "./table.ts";
import { formatLocalTime } from "./tasks.ts";

export const TOKEN_RENDERERS: OutputRenderers = {
  // Prints only the token, so that `$(missionctl token add NAME)` works.
  "token.add": ({ token }) => token,
  "token.list": ({ items }) =>
    items.length === 0
      ? "No named tokens. Make one with `missionctl token add NAME`."
      : formatTable([
          ["NAME", "SCOPES", "MADE", "LAST USED", "LAPSES"],
          ...items.map(({ name, scopes, createdAt, usedAt, expiresAt }) => [
            name,
            scopes.join(", "),
            ...[createdAt, usedAt, expiresAt].map((time) => (time ? formatLocalTime(time) : "never")),
          ]),
        ]),
  "token.revoke": ({ name }) => `Revoked ${name}.`,
};
