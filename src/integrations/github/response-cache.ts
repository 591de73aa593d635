/** Separate from `client.ts`, so that creating a cache does not load Octokit. */

import { LRUCache } from "lru-cache";

const MAX_CACHED_RESPONSE_COUNT = 1000;

export type ResponseCache = LRUCache<string, { etag: string; body: string; headers: Headers }>;

export function createResponseCache(): ResponseCache {
  return new LRUCache({ max: MAX_CACHED_RESPONSE_COUNT });
}
