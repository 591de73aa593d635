import { parseBriefHeading } from "./brief.ts";

const MAX_DERIVED_TITLE_LENGTH = 80;

/**
 * Derives a title from the first line of `prompt`, skipping a brief heading such as "Goal". A long line is truncated at
 * a sentence or word boundary.
 */
export function deriveTitle(prompt: string): string {
  const [firstLine = "", secondLine] =
    prompt
      .trimStart()
      .slice(0, 4000)
      .match(/\S[^\r\n\u2028\u2029]{0,1000}/g) ?? [];
  const titleLine = (parseBriefHeading(firstLine) && secondLine) || firstLine;
  const line = titleLine
    .replace(/^(?:#{1,6}|[-*>])\s+(?:\[[ xX]\]\s+)?(?=\S)/, "")
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= MAX_DERIVED_TITLE_LENGTH) return line;
  const sentence = /^.{20,}?[.?!。](?= |$)/.exec(line)?.[0];
  if (sentence && sentence.length <= MAX_DERIVED_TITLE_LENGTH) return sentence.replace(/[.。]$/, "");
  const truncatedLine = line.slice(
    0,
    new Intl.Segmenter().segment(line).containing(MAX_DERIVED_TITLE_LENGTH - 1)?.index,
  );
  return `${truncatedLine.replace(/(?<=.{40}) \S*$/, "").trimEnd()}…`;
}

/**
 * Converts `title` to a slug for file and branch names. The slug is ASCII, because file systems normalise Unicode
 * differently.
 */
export function toSlug(title: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}|['’]/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const slug = (words ?? []).join("-");
  return (slug.length > 40 ? slug.slice(0, 41).replace(/-[^-]*$/, "") : slug) || "task";
}
