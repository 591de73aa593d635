import { MessageSquarePlus } from "lucide-react";
import { memo } from "react";
import type { LineAnchor } from "../feedback/review-draft.ts";
import { HighlightedLine } from "./highlighting/highlighted-line.tsx";
import "./lines.css";
import { createLineAnchor, type DiffRow } from "./diff-rows.ts";

interface Props {
  row: Extract<DiffRow, { type: "lines" }>;
  /** Index in `row.lines` of the line with the keyboard cursor, or null if the cursor is on another row. */
  cursor: number | null;
  /** Omitted if line comments are not allowed. */
  onComment?(anchor: LineAnchor): void;
}

const GUTTER_CLASSES =
  "relative flex select-none text-right text-faint [&>span]:w-[5.5ch] [&>span]:pr-[0.5ch]";

export const DiffLineRow = memo(function DiffLineRow({
  row: { file, hunk, lines },
  cursor,
  onComment,
}: Props) {
  const isSplit = lines.length > 1;
  return (
    <div className={isSplit ? "grid grid-cols-2 divide-x" : undefined}>
      {lines.map((line, side) => {
        if (!line) return <div key={side} className="bg-well" />;
        const anchor = createLineAnchor(file, line);
        const lineNumbers = (
          <>
            {(!isSplit || side === 0) && file.status !== "added" && (
              <span data-line-number={line.kind === "added" ? undefined : line.old} />
            )}
            {(!isSplit || side === 1) && file.status !== "deleted" && (
              <span data-line-number={line.kind === "removed" ? undefined : line.new} />
            )}
          </>
        );
        return (
          <div
            key={side}
            className="diff-line group"
            data-kind={line.kind}
            data-cursor={cursor === side || undefined}
          >
            {onComment ? (
              <button
                type="button"
                tabIndex={-1}
                aria-label={`Comment on ${anchor.side === "old" ? "removed " : ""}line ${anchor.line} of ${file.path}`}
                className={`${GUTTER_CLASSES} cursor-pointer`}
                onClick={() => onComment(anchor)}
              >
                {lineNumbers}
                <MessageSquarePlus className="-right-4.5 invisible absolute top-0.25 size-4.5! rounded bg-accent p-0.75 text-white group-hover:visible" />
              </button>
            ) : (
              <span className={GUTTER_CLASSES}>{lineNumbers}</span>
            )}
            <span className="sign" />
            <HighlightedLine path={file.path} hunk={hunk} line={line} />
          </div>
        );
      })}
    </div>
  );
});
