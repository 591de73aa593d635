import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { createUnreachableError, ServiceError, withTimeout } from "../http.ts";
import { createGitHubError } from "./errors.ts";
import type { ResponseCache } from "./response-cache.ts";

export interface GitHubOptions {
  api: string;
  /** If null, only public repositories can be read. */
  token: string | null;
  now(): Date;
  sleep(milliseconds: number): Promise<void>;
  signal?: AbortSignal;
  /**
   * Maximum time to wait for a rate limit to reset, in milliseconds. A longer limit throws an error that states when to
   * retry.
   */
  maxRateLimitWaitMs?: number;
  /** If set, GET requests are conditional. GitHub does not count a 304 response against the rate limit. */
  cache?: ResponseCache;
}

const DEFAULT_PAGE_SIZE = 30;
const RETRY_DELAYS_MS = [250, 1000];
const PaginatingOctokit = Octokit.plugin(paginateRest);

/**
 * Every failure is thrown as a `ServiceError` with a user-facing message. Use `request` for a single response and
 * `paginate` for a list.
 */
export type GitHubClient = InstanceType<typeof PaginatingOctokit>;

export function createGitHub(options: GitHubOptions): GitHubClient {
  const noop = () => {};
  const github = new PaginatingOctokit({
    baseUrl: options.api,
    userAgent: "missionctl",
    log: { debug: noop, info: noop, warn: noop, error: noop },
    request: { fetch: (url: string, init: RequestInit) => fetchWithRetry(url, init, options) },
  });
  // Octokit wraps errors thrown by `fetch`, so unwrap the `ServiceError`.
  github.hook.error("request", (error) => {
    throw error.cause instanceof ServiceError ? error.cause : error;
  });
  return github;
}

async function fetchWithRetry(url: string, init: RequestInit, options: GitHubOptions): Promise<Response> {
  const { api, maxRateLimitWaitMs = 10_000 } = options;
  // The URL of a list's next page is supplied by the server, so validate its origin.
  if (new URL(url).origin !== new URL(api).origin) {
    throw new ServiceError(
      `${new URL(api).host} pointed to another host, ${new URL(url).host}, which was not followed. Check the API address.`,
    );
  }
  for (let attempt = 0; ; attempt++) {
    try {
      return await fetchOnce(url, init, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      const failure = error instanceof ServiceError ? error : createUnreachableError(url, error);
      const retryDelayMs = RETRY_DELAYS_MS[attempt];
      // A write that was not explicitly rejected may have been applied, so retrying is unsafe.
      const canRetry = failure.isTransient && (init.method === "GET" || failure.waitMs !== null);
      if (retryDelayMs === undefined || !canRetry) throw failure;
      if ((failure.waitMs ?? 0) > maxRateLimitWaitMs) throw failure;
      await options.sleep(failure.waitMs ?? retryDelayMs);
    }
  }
}

async function fetchOnce(url: string, init: RequestInit, options: GitHubOptions): Promise<Response> {
  const { token, signal } = options;
  const cache = init.method === "GET" ? options.cache : undefined;
  const cached = cache?.get(url);
  const headers = new Headers(init.headers);
  headers.set("x-github-api-version", "2022-11-28");
  // `fetch` removes this header on a cross-origin redirect.
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (cached) headers.set("if-none-match", cached.etag);
  const response = await fetch(url, { ...init, headers, signal: withTimeout(signal) });
  if (cached && response.status === 304) return createResponse(url, cached);
  if (!response.ok) throw await createGitHubError(response, !!token, options.now());
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new ServiceError(
      `${new URL(url).host} does not answer as GitHub's API. For Enterprise Server the address ends in /api/v3.`,
    );
  }
  const body = await response.text();
  const etag = response.headers.get("etag");
  if (cache && etag && !isFullLastPage(url, body, response.headers)) {
    cache.set(url, { etag, body, headers: response.headers });
  }
  return createResponse(url, { body, headers: response.headers });
}

/**
 * A full last page must not be cached: its ETag is unchanged when a page is appended, so the cached `link` header would
 * omit the new page.
 */
function isFullLastPage(url: string, body: string, headers: Headers): boolean {
  if (!body.startsWith("[") || headers.get("link")?.includes('rel="next"')) return false;
  return JSON.parse(body).length >= Number(new URL(url).searchParams.get("per_page") ?? DEFAULT_PAGE_SIZE);
}

/**
 * Creates a `Response` with `url` set. Octokit's pagination reads `url`, which the `Response` constructor leaves empty.
 */
function createResponse(url: string, { body, headers }: { body: string; headers: Headers }): Response {
  return Object.defineProperty(new Response(body, { headers }), "url", { value: url });
}
