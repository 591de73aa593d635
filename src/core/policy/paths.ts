import path from "node:path";
import {
  createRiskyReadFinding,
  createRiskyWriteFinding,
  formatExcerpt,
  type PolicyFinding,
  REVERSIBLE_WRITE_FINDING,
  SAFE_READ_FINDING,
} from "./findings.ts";
import { describeGuardedPath, GUARDED_ENTRIES, isMisleadingName } from "./guarded-files.ts";
import type { PolicyContext } from "./types.ts";

/**
 * `write` follows a symlink and modifies its target; `replace` removes, renames or replaces the directory entry itself.
 */
export type PathAccess = "read" | "write" | "replace";

const MAX_PATH_LENGTH = 4096;
const MAX_PATH_SEGMENT_COUNT = 128;

/**
 * Wraps `resolvePath` with a cache and length limits for one evaluation. Each path segment costs a synchronous file
 * system call that blocks the server.
 */
export function createBoundedResolver(
  resolvePath: PolicyContext["resolvePath"],
): PolicyContext["resolvePath"] {
  const cache = new Map<string, string>();
  return (target) => {
    if (target.length > MAX_PATH_LENGTH || target.split(path.sep).length > MAX_PATH_SEGMENT_COUNT)
      throw new RangeError("a path is too long");
    return cache.getOrInsertComputed(target, resolvePath);
  };
}

export function containsPath(directory: string, target: string): boolean {
  const relative = path.relative(directory, target);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** Joins `directory` and `target` without normalising, because `link/..` is not the directory that contains `link`. */
export function toAbsolutePath(directory: string, target: string): string {
  return path.isAbsolute(target) ? target : `${directory}${path.sep}${target}`;
}

/**
 * Makes a path from a tool or a rule absolute: relative to the user's home directory if `target` starts with `~`,
 * otherwise to the worktree.
 */
export function resolveToolPath(target: string, context: PolicyContext): string {
  return toAbsolutePath(
    context.worktree,
    target.replace(/^~(?=\/|$)/, () => context.userHome),
  );
}

/**
 * Returns every path that `target` may resolve to. The kernel follows symlinks before `..`, but many tools normalise
 * the path first.
 */
export function resolvePathCandidates(target: string, context: PolicyContext): string[] {
  const variants = new Set([target, path.normalize(target)]);
  return [...new Set([...variants].map((variant) => context.resolvePath(variant)))];
}

/** Returns the findings for one `access` to the absolute path `target`. */
export function analysePathAccess(
  access: PathAccess,
  target: string,
  context: PolicyContext,
): PolicyFinding[] {
  const resolvedPaths = resolvePathCandidates(target, context);
  if (access === "read") return resolvedPaths.map((resolvedPath) => analyseRead(resolvedPath, context));

  const entry = path.join(context.resolvePath(path.dirname(target)), path.basename(target));
  if (access === "replace" || containsPath(context.worktree, entry)) resolvedPaths.push(entry);
  if (access === "replace" && resolvedPaths.includes(context.worktree)) {
    return [createRiskyWriteFinding("It removes or replaces the whole worktree.")];
  }
  const findings = [...new Set(resolvedPaths)].map((resolvedPath) => analyseWrite(resolvedPath, context));
  // Removing or replacing an entry is a write to its parent directory.
  return findings.map((finding) =>
    access === "replace" && finding.outside
      ? { ...finding, outside: path.dirname(finding.outside) }
      : finding,
  );
}

function analyseRead(resolvedPath: string, context: PolicyContext): PolicyFinding {
  if (containsPath(context.worktree, resolvedPath)) return SAFE_READ_FINDING;
  return {
    ...createRiskyReadFinding(`It reads outside the worktree (${formatExcerpt(resolvedPath)}).`),
    readOutside: resolvedPath,
  };
}

function analyseWrite(resolvedPath: string, context: PolicyContext): PolicyFinding {
  if (!containsPath(context.worktree, resolvedPath)) {
    const finding = createRiskyWriteFinding(
      `It writes outside the worktree (${formatExcerpt(resolvedPath)}).`,
    );
    return { ...finding, outside: resolvedPath, guarded: describeGuardedPath(resolvedPath) !== undefined };
  }
  const relativePath = path.relative(context.worktree, resolvedPath);
  const guardedLabel = describeGuardedPath(relativePath) ?? describeGuardedLinkTarget(resolvedPath, context);
  if (guardedLabel)
    return {
      ...createRiskyWriteFinding(`It changes ${guardedLabel} (${formatExcerpt(relativePath)}).`),
      guarded: true,
    };
  if (isMisleadingName(relativePath)) {
    return createRiskyWriteFinding(
      `It writes a file whose name a command could take for an option or another path (${formatExcerpt(relativePath)}).`,
    );
  }
  return REVERSIBLE_WRITE_FINDING;
}

/** Detects agent settings that a project stores under another name, with a guarded entry as a symlink to them. */
function describeGuardedLinkTarget(resolvedPath: string, context: PolicyContext): string | undefined {
  const entry = GUARDED_ENTRIES.find((name) =>
    containsPath(context.resolvePath(path.join(context.worktree, name)), resolvedPath),
  );
  return entry && describeGuardedPath(entry);
}
