import clsx from "clsx";
import type { SearchHit } from "../../../contract/operations/search.ts";
import { splitSnippet } from "../../../core/text/search-text.ts";

export function SearchSnippet({
  hit: { snippet, marks },
  className,
}: {
  hit: SearchHit;
  className?: string;
}) {
  return (
    <span className={clsx("wrap-anywhere", className)}>
      {splitSnippet(snippet, marks)
        .filter(({ text }) => text)
        .map(({ start, text, isMatch }) =>
          isMatch ? (
            <mark key={start} className="rounded-xs bg-accent/15 font-medium text-ink">
              {text}
            </mark>
          ) : (
            text
          ),
        )}
    </span>
  );
}
