import { MINUTE_MS, SECOND_MS } from "../../core/time/durations.ts";
import { parseRetryAfterMs, ServiceError } from "../http.ts";

interface GitHubErrorBody {
  message?: string;
  errors?: (string | { message?: string; field?: string; code?: string })[];
}

const CONNECT_HINT = "Give a token in Settings, or with `missionctl github connect`.";

function formatErrorReason({ message, errors }: GitHubErrorBody): string {
  const details = (Array.isArray(errors) ? errors : []).map((error) =>
    typeof error === "string" ? error : (error.message ?? `${error.field} is ${error.code}`),
  );
  return (details.join("; ") || String(message ?? "no reason given")).slice(0, 400).replace(/\.$/, "");
}

/**
 * Returns the wait in milliseconds, or null if the response is not a rate limit. GitHub signals a rate limit with 403
 * or 429, and requires a one-minute wait if the response specifies no time.
 */
function getRateLimitWaitMs({ status, headers }: Response, reason: string, now: Date): number | null {
  if (status !== 403 && status !== 429) return null;
  const requestedWaitMs = parseRetryAfterMs(headers, now);
  if (requestedWaitMs !== null) return requestedWaitMs;
  if (headers.get("x-ratelimit-remaining") === "0") {
    return Math.max(SECOND_MS, Number(headers.get("x-ratelimit-reset")) * SECOND_MS - now.getTime() || 0);
  }
  return status === 429 || /rate limit/i.test(reason) ? MINUTE_MS : null;
}

function createRateLimitError(waitMs: number, hasToken: boolean): ServiceError {
  const minutes = Math.max(1, Math.ceil(waitMs / MINUTE_MS));
  const hint = hasToken ? "" : ` The limit is far higher when signed in. ${CONNECT_HINT}`;
  return new ServiceError(
    `GitHub's rate limit is used up. Try again in ${minutes === 1 ? "a minute" : `${minutes} minutes`}.${hint}`,
    { status: 429, isTransient: true, waitMs },
  );
}

export async function createGitHubError(
  response: Response,
  hasToken: boolean,
  now: Date,
): Promise<ServiceError> {
  const { status } = response;
  const reason = formatErrorReason(((await response.json().catch(() => null)) ?? {}) as GitHubErrorBody);
  const waitMs = getRateLimitWaitMs(response, reason, now);
  if (waitMs !== null) return createRateLimitError(waitMs, hasToken);
  if (status >= 500) {
    return new ServiceError(`GitHub is having trouble (${status}). Try again in a while.`, {
      status,
      isTransient: true,
    });
  }
  const messages: Record<number, string> = {
    401: `GitHub ${hasToken ? "does not accept the token, which may have expired" : "needs a token for this"}. ${CONNECT_HINT}`,
    403: `GitHub does not allow this: ${reason}. Check the token's permissions.`,
    404: `GitHub has no such repository or page, or ${hasToken ? "the token may not see it. Check the name and the token's permissions." : `it is private. ${CONNECT_HINT}`}`,
  };
  return new ServiceError(messages[status] ?? `GitHub refused: ${reason}.`, { status });
}
