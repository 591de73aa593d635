import type { Server } from "node:http";
import { HTTP_STATUS_BY_ERROR_CODE } from "../../core/errors/domain-error.ts";
import type { WebSocketEndpoint } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { Store } from "../../storage/store.ts";
import { assertAllowedOrigin } from "../auth/origin-check.ts";
import { toDomainError } from "../operations/errors.ts";

/** Passes WebSocket upgrades from allowed origins to `endpoint`, and turns its rejection into an HTTP error. */
export function serveUpgrades(
  server: Server,
  deps: { runtime: Runtime; store: Store },
  endpoint: WebSocketEndpoint,
): void {
  server.on("upgrade", async (request, stream, head) => {
    stream.on("error", () => {});
    try {
      assertAllowedOrigin(deps, request.headers.host, request.headers.origin);
      await endpoint.handleUpgrade(request, stream, head);
    } catch (error) {
      const { code } = toDomainError(error, deps.runtime.logError);
      stream.end(`HTTP/1.1 ${HTTP_STATUS_BY_ERROR_CODE[code]} Refused\r\nconnection: close\r\n\r\n`);
    }
  });
}
