import { networkInterfaces } from "node:os";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { OperationHandlers } from "../../engine/feature.ts";
import { listAllowedOrigins } from "../../engine/runtime/board-url.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { Store } from "../../storage/store.ts";
import type { AuthService } from "../auth/auth-service.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
  auth: AuthService;
  /** Applies the current settings, and returns why `server.bind` is not in effect, or null if it is. */
  getBindProblem(): Promise<string | null>;
}

/** Returns the handlers for reaching the board from another device. */
export function createPhoneHandlers(deps: Dependencies): OperationHandlers {
  return {
    "phone.show": async () => ({
      problem: await deps.getBindProblem(),
      bind: deps.store.config.settings["server.bind"],
      origins: listAllowedOrigins(deps).map(({ origin }) => origin),
      addresses: Object.values(networkInterfaces()).flatMap((addresses = []) =>
        addresses.flatMap(({ address, family, internal }) => (family === "IPv4" && !internal ? address : [])),
      ),
    }),
    async "phone.link"({ host }) {
      const url = listAllowedOrigins(deps).find(
        (allowedUrl) => !host || [allowedUrl.origin, allowedUrl.host, allowedUrl.hostname].includes(host),
      );
      if (!url) {
        throw new DomainError(
          "refused",
          `${host ? `${host} is not an allowed host` : "No other device can reach the board yet"}. List its address with \`missionctl config set server.hosts ADDRESS\`.`,
        );
      }
      const link = `${url.origin}/${new URL(deps.auth.createLaunchUrl()).hash}`;
      const { encode } = await import("uqr");
      return { url: link, qr: encode(link, { border: 4 }).data.map((row) => row.map(Number).join("")) };
    },
  };
}
