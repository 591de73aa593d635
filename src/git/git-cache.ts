/** Caches git output that depends only on commit IDs, since commits are immutable. */
import { LRUCache } from "lru-cache";
import type { Git } from "./git.ts";
import { isObjectId } from "./git-files.ts";

const MAX_CACHE_CHARACTER_COUNT = 8_000_000;

const cache = new LRUCache<string, Promise<string>>({
  maxSize: MAX_CACHE_CHARACTER_COUNT,
  maxEntrySize: MAX_CACHE_CHARACTER_COUNT / 2,
});

/** Runs `command` with caching. The command must have no side effects and depend only on `revisions`. */
export function runCachedGit(
  git: Git,
  revisions: string[],
  ...command: Parameters<Git["run"]>
): Promise<string> {
  return memoizeByRevisions(git, revisions, command, () => git.run(...command));
}

/**
 * Caches the result of `compute`, which must depend only on `revisions` and `cacheKey`. Bypasses the cache if any
 * revision is not an object ID.
 */
export function memoizeByRevisions(
  git: Git,
  revisions: string[],
  cacheKey: unknown,
  compute: () => Promise<string>,
): Promise<string> {
  if (!revisions.every(isObjectId)) return compute();
  const key = JSON.stringify([git.location.gitDir ?? git.location.cwd, revisions, cacheKey]);
  const cachedResult = cache.get(key);
  if (cachedResult) return cachedResult;

  // The pending result is cached too, so that concurrent callers share one git process.
  const result = compute();
  cache.set(key, result, { size: key.length });
  result.then(
    // The cache updates an entry's size only if the value differs, hence the new promise.
    (output) => cache.set(key, Promise.resolve(output), { size: key.length + output.length }),
    () => cache.delete(key),
  );
  return result;
}
