import path from "node:path";
import { createUnknownFinding, formatExcerpt } from "../findings.ts";
import { containsPath, toAbsolutePath } from "../paths.ts";
import type { ShellAnalysis } from "./scope.ts";

/**
 * Reports the paths that a move or copy in the same command line could redirect, since paths are resolved against the
 * current file system. Command order is ignored, because commands can run concurrently.
 */
export function analyseMovedPaths(analysis: ShellAnalysis): void {
  if (analysis.moves.length === 0) return;
  for (const { directory, target } of analysis.accessedPaths) {
    const parentSegmentCount = target.split("/").filter((segment) => segment === "..").length;
    analysis.consumeSteps(
      analysis.moves.length + (parentSegmentCount * (directory.length + target.length)) / 100,
    );
    const isDirectoryMoved = analysis.moves.some(
      ({ from }) => from !== analysis.context.worktree && containsPath(from, directory),
    );
    if (
      (parentSegmentCount > 0 && isDirectoryMoved) ||
      listTraversedPaths(toAbsolutePath(directory, target)).some((traversedPath) =>
        originatesFromSymlink(traversedPath, analysis),
      )
    ) {
      analysis.findings.push(
        createUnknownFinding(
          `It uses a path that its own move or copy may redirect (${formatExcerpt(target)}).`,
        ),
      );
    }
  }
}

/** Returns `target` and each prefix of `target` that is followed by `..`, as absolute paths. */
function listTraversedPaths(target: string): string[] {
  const exitedPaths = [...target.matchAll(/\/\.\.(?=\/|$)/g)].map((match) => target.slice(0, match.index));
  return [...exitedPaths, target].map((traversedPath) => path.resolve(traversedPath));
}

function originatesFromSymlink(targetPath: string, analysis: ShellAnalysis): boolean {
  const origins = new Set([targetPath]);
  for (const { from, to } of analysis.moves.toReversed()) {
    analysis.consumeSteps(origins.size);
    for (const origin of [...origins]) {
      if (containsPath(to, origin)) origins.add(path.join(from, path.relative(to, origin)));
    }
  }
  origins.delete(targetPath);
  return [...origins].some((origin) => analysis.context.resolvePath(origin) !== origin);
}
