import { createHash } from "node:crypto";

const CODE_FENCE_PATTERN = /^\s*(`{3,}|~{3,})/;

/**
 * Returns the indexes of lines inside fenced code blocks. The lines after an unclosed fence are excluded, since such a
 * fence would otherwise hide the criteria.
 */
export function findFencedLineIndexes(lines: string[]): Set<number> {
  const fencedIndexes = new Set<number>();
  let openFence: { fence: string; line: number } | null = null;
  for (const [index, line] of lines.entries()) {
    const fence = CODE_FENCE_PATTERN.exec(line)?.[1];
    if (fence && !openFence) {
      openFence = { fence, line: index };
      fencedIndexes.add(index);
    } else if (openFence && fence?.startsWith(openFence.fence)) {
      for (let innerIndex = openFence.line; innerIndex <= index; innerIndex++) fencedIndexes.add(innerIndex);
      openFence = null;
    }
  }
  return fencedIndexes;
}

export function trimBlankLines(text: string): string {
  return text.slice(text.lastIndexOf("\n", text.search(/\S/)) + 1).trimEnd();
}

/** Returns a 6-character hash of `text`, used to recognize the text later without storing it. */
export function computeShortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 6);
}
