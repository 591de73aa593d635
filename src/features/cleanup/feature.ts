import type { Feature } from "../../engine/feature.ts";
import { type CleanupDependencies, WorktreeCleaner } from "./worktree-cleaner.ts";

/** Removes idle worktrees, and limits the size of the files that are kept from them. */
export function createCleanupFeature(deps: CleanupDependencies) {
  const cleaner = new WorktreeCleaner(deps);
  return { start: (disposables) => cleaner.start(disposables) } satisfies Feature;
}
