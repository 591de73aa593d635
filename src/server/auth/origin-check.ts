import { DomainError } from "../../core/errors/domain-error.ts";
import { listAllowedOrigins } from "../../engine/runtime/board-url.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { Store } from "../../storage/store.ts";

/**
 * Rejects an unknown `host` (DNS rebinding) and any cross-origin request, including requests from other ports on this
 * machine.
 */
export function assertAllowedOrigin(
  deps: { runtime: Runtime; store: Store },
  host: string | undefined,
  origin: string | undefined,
): void {
  const serverUrl = new URL(deps.runtime.url);
  const isLocalHost =
    host === serverUrl.host || host === serverUrl.host.replace(serverUrl.hostname, "localhost");
  if (isLocalHost && (origin === undefined || origin === `http://${host}`)) return;
  const matchingOrigins = listAllowedOrigins(deps).filter((url) => url.host === host);
  if (!isLocalHost && matchingOrigins.length === 0) {
    throw new DomainError(
      "forbidden",
      `This server answers only as ${serverUrl.origin}. Use that address, or list this one in the setting server.hosts.`,
    );
  }
  if (origin !== undefined && !matchingOrigins.some((url) => url.origin === origin)) {
    throw new DomainError("forbidden", "Pages of other origins may not call this server.");
  }
}
