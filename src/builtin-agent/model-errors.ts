import { RequestError } from "@agentclientprotocol/sdk/unstable";
import { APICallError, StreamProviderError } from "ai";
import { getErrorMessage } from "../core/errors/domain-error.ts";
import { truncateMiddle } from "../core/text/truncate.ts";
import { SECOND_MS } from "../core/time/durations.ts";
import { type BuiltinAgentConfig, createApiKeyError } from "./config.ts";

const INTERNAL_ERROR_CODE = -32603;

type ErrorKind = "rate_limit" | "context_overflow" | "unreachable" | "not_found" | "refused" | "server_error";

/** A failed model call, with a user-facing `message` and a machine-readable `kind` for the client. */
class ModelError extends RequestError {
  readonly kind: ErrorKind;
  readonly retryAfterMs: number | undefined;

  constructor(kind: ErrorKind, message: string, retryAfterMs?: number) {
    super(INTERNAL_ERROR_CODE, message, { errorKind: kind, retryAfterMs });
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

export function isModelErrorOfKind(error: unknown, ...kinds: ErrorKind[]): error is ModelError {
  return error instanceof ModelError && kinds.includes(error.kind);
}

export function toAcpError(error: unknown): RequestError {
  return error instanceof RequestError
    ? error
    : new RequestError(INTERNAL_ERROR_CODE, getErrorMessage(error));
}

// Providers share no status or error code for a context overflow, so the message text is matched.
const CONTEXT_OVERFLOW_PATTERN =
  /prompt is too long|context[ _](length|window|size|limit)|input token count.*exceeds|maximum prompt length/i;

export function createContextOverflowError(detail: string): ModelError {
  return new ModelError(
    "context_overflow",
    `The conversation does not fit the model's context (${detail}). Send less, or choose a model with a larger context.`,
  );
}

export function classifyModelError(error: unknown, config: BuiltinAgentConfig): RequestError {
  if (error instanceof RequestError) return error;
  const apiCallError = APICallError.isInstance(error) ? error : undefined;
  const status = StreamProviderError.isInstance(error) ? error.statusCode : apiCallError?.statusCode;
  const body = apiCallError?.responseBody ?? "";
  const detail = truncateMiddle(getErrorMessage(error) || body, 600);
  const server = config.url ?? config.providerName;

  // Google returns HTTP 400 for an invalid key. The server's message is omitted, since some servers echo the key.
  if (status === 401 || body.includes("API_KEY_INVALID")) {
    return createApiKeyError(
      config,
      config.key ? `${server} did not accept the API key.` : `${server} needs an API key.`,
    );
  }
  if (status === 429) {
    const message = `${server} is limiting requests (${detail}). Try again later, or check the account's quota.`;
    return new ModelError("rate_limit", message, parseRetryAfterMs(apiCallError?.responseHeaders));
  }
  if (status === 413 || CONTEXT_OVERFLOW_PATTERN.test(detail + body))
    return createContextOverflowError(detail);
  if (status === 404) {
    const message = `${server} does not know the model "${config.model}" (${detail}). Check the model's name and the URL.`;
    return new ModelError("not_found", message);
  }
  if (apiCallError && status === undefined) {
    const message = `Cannot reach ${server} (${detail}). Check the URL, the network, and that the server is running.`;
    return new ModelError("unreachable", message);
  }
  if (status !== undefined && status >= 400 && status < 500 && status !== 408) {
    return new ModelError(
      "refused",
      `${server} refused the request for "${config.model}" (${status}: ${detail}).`,
    );
  }
  return new ModelError("server_error", `${server} failed to answer (${detail}). Try again later.`);
}

function parseRetryAfterMs(headers: Record<string, string> = {}): number | undefined {
  const header = headers["retry-after"] ?? "";
  const candidateDelaysMs = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    header ? Number(header) * SECOND_MS : Number.NaN,
    Date.parse(header) - Date.now(),
  ];
  return candidateDelaysMs.find((milliseconds) => milliseconds >= 0);
}
