/**
 * Formats untrusted `text` as a Markdown block quote, so that its headings and lists cannot be mistaken for the
 * prompt's structure. Truncates `text` at `maxLength`.
 */
export function formatBlockquote(text: string, maxLength = 6000): string {
  const truncatedText = text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;
  return truncatedText
    .trim()
    .split(/\r\n|\r|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}
