import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";

const MAX_SYMLINK_COUNT = 40;

function readSymlinkTarget(path: string): string | null {
  try {
    return readlinkSync(path);
  } catch {
    return null;
  }
}

/** Like `realpath`, but also follows a symlink whose target does not exist yet, as a write would. */
export function resolveRealPath(path: string): string {
  let resolved = parse(path).root;
  const remainingSegments = path.slice(resolved.length).split(sep);
  for (
    let symlinkCount = 0, name = remainingSegments.shift();
    name !== undefined;
    name = remainingSegments.shift()
  ) {
    const nextPath = name === ".." ? dirname(resolved) : join(resolved, name);
    const target = readSymlinkTarget(nextPath);
    if (target === null) {
      resolved = nextPath;
      continue;
    }
    if (++symlinkCount > MAX_SYMLINK_COUNT) throw new Error(`${path} has a symlink cycle.`);
    if (isAbsolute(target)) resolved = parse(target).root;
    remainingSegments.unshift(...target.split(sep));
  }
  return resolved;
}
