import { pluralize } from "../../../core/text/pluralize.ts";

/** Matches characters that are invisible or that reorder the surrounding text, except newline and tab. */
const INVISIBLE_CHARACTER_PATTERN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

export function escapeInvisibleCharacters(text: string): string {
  return text.replace(INVISIBLE_CHARACTER_PATTERN, (character) => {
    const codePointHex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `⟨U+${codePointHex.padStart(4, "0")}⟩`;
  });
}

/**
 * Escapes invisible characters and replaces line breaks with `↵`, so that two commands on one line cannot be mistaken
 * for one.
 */
export function toSingleLine(text: string): string {
  return escapeInvisibleCharacters(text.trim()).replace(/\s*\n\s*/g, " ↵ ");
}

/** Renders the `text` of a permission request in full, without scrolling and with invisible characters escaped. */
export function EscapedTextBlock({ text }: { text: string }) {
  const lineCount = text.split("\n").length;
  return (
    <div>
      <pre className="wrap-anywhere whitespace-break-spaces rounded-md border bg-well px-2.5 py-2 font-mono text-ink text-xs/4.5">
        {escapeInvisibleCharacters(text)}
      </pre>
      {lineCount > 3 && <p className="mt-1 text-faint text-xs">{pluralize(lineCount, "line")}</p>}
    </div>
  );
}
