import { DomainError, getErrorMessage } from "../core/errors/domain-error.ts";
import { isLoopbackHostname } from "../core/settings/proxy-variables.ts";
import { SECOND_MS } from "../core/time/durations.ts";

const REQUEST_TIMEOUT_MS = 20_000;

/** An external service rejected a request or did not respond. */
export class ServiceError extends DomainError {
  /** HTTP status code, or null if no response was received. */
  readonly status: number | null;
  /** Whether the same request may succeed if retried later. */
  readonly isTransient: boolean;
  /** Retry delay requested by the service, in milliseconds, or null if none was specified. */
  readonly waitMs: number | null;

  constructor(
    message: string,
    details: { status?: number; isTransient?: boolean; waitMs?: number | null } = {},
  ) {
    super("refused", message);
    this.status = details.status ?? null;
    this.isTransient = details.isTransient ?? false;
    this.waitMs = details.waitMs ?? null;
  }
}

/**
 * Parses the `Retry-After` header, which is a number of seconds or a date. Returns null if the header is absent or
 * invalid.
 */
export function parseRetryAfterMs(headers: Headers, now: Date): number | null {
  const value = headers.get("retry-after")?.trim() ?? "";
  const delayMs = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND_MS : Date.parse(value) - now.getTime();
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : null;
}

const NETWORK_ERROR_MESSAGES: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ENOTFOUND: "no such host is known",
  EAI_AGAIN: "its name could not be looked up",
  ECONNRESET: "it dropped the connection",
  UND_ERR_SOCKET: "it dropped the connection",
  UND_ERR_CONNECT_TIMEOUT: "it did not answer in time",
};

/** Wraps a network error. The message includes only the host, because the rest of `url` may be a secret. */
export function createUnreachableError(url: string, error: unknown): ServiceError {
  const rootError = (error instanceof Error && error.cause ? error.cause : error) as NodeJS.ErrnoException;
  const cause =
    rootError.name === "TimeoutError"
      ? "it did not answer in time"
      : (NETWORK_ERROR_MESSAGES[rootError.code ?? ""] ??
        getErrorMessage(rootError).replaceAll(url, "the address"));
  return new ServiceError(`Cannot reach ${new URL(url).host}: ${cause}. Check the address and the network.`, {
    isTransient: true,
  });
}

export function withTimeout(signal?: AbortSignal | null): AbortSignal {
  return AbortSignal.any([AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...(signal ? [signal] : [])]);
}

/**
 * Throws if `apiUrl` has credentials or a query, since the URL is displayed, or uses plain HTTP on a non-loopback host,
 * since a token is sent to that host.
 */
export function validateApiUrl(apiUrl: string): void {
  const { protocol, hostname, username, search } = new URL(apiUrl);
  if (username || search)
    throw new DomainError("invalid", "Give the API's address without a password or a query.");
  if (protocol !== "https:" && !isLoopbackHostname(hostname)) {
    throw new DomainError("invalid", `A token is not sent to ${hostname} unencrypted. Use https://.`);
  }
}

/**
 * Truncates `text` to at most `maxLength` UTF-16 code units, including the ellipsis, without splitting a surrogate
 * pair.
 */
export function truncateText(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
