/** Parses the keys by which one table row references another. */

const MAX_TITLE_SEGMENT_COUNT = 8;
/** Far above the limit on links per task, so that a list truncated here is still reported as too long. */
const MAX_SEGMENT_COUNT = 10_000;
/** Matches ids separated by spaces, such as `ENG-1 ENG-2`. */
const SPACE_SEPARATED_IDS_PATTERN = /^\S*\d(?:\s+\S*\d)+$/;

/** Normalizes `id` to a key. A spreadsheet may have reformatted the id `#1012` as `1012.0` or `1,012`. */
export function normalizeRowKey(id: string): string {
  const normalized = id.normalize("NFKC").replace(/^#|(?<=^\d+)\.0$/g, "");
  return /^\d{1,3}(?:[, ]\d{3})+$/.test(normalized)
    ? normalized.replace(/\D/g, "")
    : normalized.toUpperCase();
}

/**
 * Splits `line` into keys. `titles` contains the normalized row titles; a comma or space inside such a title is not a
 * separator.
 */
export function parseRowKeys(line: string, titles: Set<string>): string[] {
  const segments = line.split(/(?=[,;])/, MAX_SEGMENT_COUNT);
  const keys: string[] = [];
  for (let start = 0, count = 1; start < segments.length; start += count) {
    const getCandidate = () =>
      segments
        .slice(start, start + count)
        .join("")
        .replace(/^[,;]/, "")
        .trim();
    count = Math.min(MAX_TITLE_SEGMENT_COUNT, segments.length - start);
    while (count > 1 && !titles.has(normalizeRowKey(getCandidate()))) count--;
    const name = getCandidate();
    const hasMultipleIds = !titles.has(normalizeRowKey(name)) && SPACE_SEPARATED_IDS_PATTERN.test(name);
    keys.push(...(hasMultipleIds ? name.split(/\s+/) : [name]).filter(Boolean).map(normalizeRowKey));
  }
  return keys;
}
