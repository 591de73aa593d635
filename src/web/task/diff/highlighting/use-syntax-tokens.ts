import { useEffect } from "react";
import { create } from "zustand";
import { type DiffHunk, type DiffLine, getDisplayText } from "../hunks.ts";
import type { HighlightRequest, HighlightResult, SyntaxToken } from "./highlighter.ts";

/** Longer lines are assumed to be minified code or data, and are shown truncated and without highlighting. */
export const MAX_HIGHLIGHTED_LINE_LENGTH = 2000;

const tokensByLine = new WeakMap<DiffLine, SyntaxToken[]>();
const requestedHunks = new WeakSet<DiffHunk>();
const pendingJobs = new Map<number, DiffLine[][]>();
const useLastResultId = create(() => 0);
let worker: Worker | undefined;
let lastJobId = 0;

function handleWorkerResult({ data: { id, texts } }: MessageEvent<HighlightResult>): void {
  for (const [side, lines] of (pendingJobs.get(id) ?? []).entries()) {
    for (const [index, line] of lines.entries()) {
      const lineTokens = texts[side]?.[index];
      if (lineTokens?.length) tokensByLine.set(line, lineTokens);
    }
  }
  pendingJobs.delete(id);
  useLastResultId.setState(id, true);
}

/**
 * Sends `hunk` to the worker once. Each side is highlighted as one text, because a string or comment may span lines.
 */
function requestHighlighting(path: string, hunk: DiffHunk): void {
  if (requestedHunks.has(hunk)) return;
  requestedHunks.add(hunk);
  if (!worker) {
    worker = new Worker(new URL("./highlighter.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", handleWorkerResult);
  }
  const sides = ["added", "removed"].map((excludedKind) =>
    hunk.lines.filter(({ kind }) => kind !== excludedKind),
  );
  const texts = sides.map((lines) =>
    lines
      .map((line) => (line.text.length > MAX_HIGHLIGHTED_LINE_LENGTH ? "" : getDisplayText(line)))
      .join("\n"),
  );
  pendingJobs.set(++lastJobId, sides);
  worker.postMessage({
    id: lastJobId,
    language: path.split(/[./]/).at(-1)?.toLowerCase() ?? "",
    texts,
  } satisfies HighlightRequest);
}

/** Returns the syntax tokens of `line`, or undefined until the worker has returned tokens for it. */
export function useSyntaxTokens(path: string, hunk: DiffHunk, line: DiffLine): SyntaxToken[] | undefined {
  useEffect(() => requestHighlighting(path, hunk), [path, hunk]);
  return useLastResultId(() => tokensByLine.get(line));
}
