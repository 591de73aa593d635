import clsx from "clsx";
import { diffWordsWithSpace } from "diff";
import { memo, useState } from "react";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { escapeInvisibleCharacters } from "../../../ui/text/escaped-text.tsx";
import { type DiffHunk, type DiffLine, getDisplayText } from "../hunks.ts";
import type { SyntaxToken } from "./highlighter.ts";
import { MAX_HIGHLIGHTED_LINE_LENGTH, useSyntaxTokens } from "./use-syntax-tokens.ts";

const MAX_WORD_EDIT_COUNT = 30;

/** Returns alternating start and end offsets of the words in `line` that differ from `line.counterpart`. */
function getEditBoundaries(line: DiffLine): number[] {
  const { counterpart, kind } = line;
  if (!counterpart || Math.max(line.text.length, counterpart.text.length) > MAX_HIGHLIGHTED_LINE_LENGTH)
    return [];
  const [before, after] = kind === "added" ? [counterpart, line] : [line, counterpart];
  const parts =
    diffWordsWithSpace(getDisplayText(before), getDisplayText(after), {
      maxEditLength: MAX_WORD_EDIT_COUNT,
    }) ?? [];
  const boundaries: number[] = [];
  let [offset, unchangedLength] = [0, 0];
  for (const { value, added, removed } of parts) {
    if (kind === "added" ? removed : added) continue;
    if (added || removed) boundaries.push(offset, offset + value.length);
    else unchangedLength += value.trim().length;
    offset += value.length;
  }
  // Skip word highlighting if less than a third of the shorter line is unchanged.
  return unchangedLength * 3 < Math.min(line.text.trim().length, counterpart.text.trim().length)
    ? []
    : boundaries;
}

function markEditedTokens(tokens: SyntaxToken[], boundaries: number[]): SyntaxToken[] {
  let start = 0;
  return tokens.flatMap(([text, className]) => {
    const [from, to] = [start, start + text.length];
    start = to;
    const splitOffsets = [from, ...boundaries.filter((boundary) => boundary > from && boundary < to)];
    return splitOffsets.map((splitOffset, index): SyntaxToken => {
      const isEdited = boundaries.filter((boundary) => boundary <= splitOffset).length % 2 === 1;
      return [
        text.slice(splitOffset - from, (splitOffsets[index + 1] ?? to) - from),
        clsx(className, isEdited && "edited"),
      ];
    });
  });
}

/** Renders one diff line with syntax highlighting, changed words marked and invisible characters escaped. */
export const HighlightedLine = memo(function HighlightedLine({
  path,
  hunk,
  line,
}: {
  path: string;
  hunk: DiffHunk;
  line: DiffLine;
}) {
  const [limit, setLimit] = useState(MAX_HIGHLIGHTED_LINE_LENGTH);
  const text = getDisplayText(line);
  const tokens = useSyntaxTokens(path, hunk, line) ?? [[text.slice(0, limit), ""]];
  return (
    <code>
      {markEditedTokens(tokens, getEditBoundaries(line)).map(([tokenText, className], index) =>
        className ? (
          <span key={index} className={className}>
            {escapeInvisibleCharacters(tokenText)}
          </span>
        ) : (
          escapeInvisibleCharacters(tokenText)
        ),
      )}
      {text.length > limit && (
        <button type="button" className="link ml-1 font-sans" onClick={() => setLimit(limit * 10)}>
          {pluralize(text.length - limit, "more character")}
        </button>
      )}
      {line.isMissingNewline && line.kind !== "same" && (
        <span className="ml-2 select-none font-sans text-faint">No line break at the end</span>
      )}
    </code>
  );
});
