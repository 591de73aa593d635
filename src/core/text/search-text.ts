/** Tokenises text for the search index, for queries and for result snippets. */

/**
 * Emoji and scripts without spaces between words. Each character is one token, so any sequence of them matches as a
 * phrase.
 */
const UNSPACED_CLASS =
  "[[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}]&&[\\p{L}\\p{N}\\p{M}]]\\p{Extended_Pictographic}";
const LETTER_CLASS = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED_CLASS}]]`;
const WORD_PATTERN = new RegExp(`[${UNSPACED_CLASS}]|${LETTER_CLASS}+`, "gv");
const UNSPACED_START_PATTERN = new RegExp(`^[${UNSPACED_CLASS}]`, "v");
const LETTER_END_PATTERN = new RegExp(`${LETTER_CLASS}$`, "v");
const WORD_SEPARATOR_SOURCE = "[^\\p{L}\\p{N}\\p{M}\\p{Extended_Pictographic}]*";
const ASCII_ONLY_PATTERN = /^[\0-\x7f]*$/;
const NON_ASCII_PATTERN = /[^\0-\x7f]/gu;
/** Matches accents, Hebrew and Arabic vowel points, soft hyphens and variation selectors. */
const IGNORED_MARK_PATTERN = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u00ad|[\ufe00-\ufe0f]/g;
const LETTER_FOLDINGS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};

const MAX_PHRASE_COUNT = 24;
const MAX_PHRASE_WORD_COUNT = 40;
const MAX_WORD_LENGTH = 100;
const SNIPPET_LENGTH = 180;
const SNIPPET_CONTEXT_LENGTH = 50;

const foldedCharacterCache = new Map<string, string>();

function foldCharacter(character: string): string {
  let folded = foldedCharacterCache.get(character);
  if (folded === undefined) {
    const normalized = character
      .normalize("NFKD")
      .toLowerCase()
      .replace(IGNORED_MARK_PATTERN, "")
      .normalize("NFC");
    folded = [...normalized].map((letter) => LETTER_FOLDINGS[letter] ?? letter).join("");
    foldedCharacterCache.set(character, folded);
  }
  return folded;
}

function foldText(text: string): string {
  return text.replace(NON_ASCII_PATTERN, foldCharacter).toLowerCase();
}

/**
 * Normalises `text` to NFC. Half-width kana have separate voicing marks, so they are converted to full width before
 * composition.
 */
function composeUnicode(text: string): string {
  return text.replace(/[\uff61-\uff9f]+/g, (kana) => kana.normalize("NFKC")).normalize("NFC");
}

export function tokenizeText(text: string): string[] {
  return (foldText(composeUnicode(text)).match(WORD_PATTERN) ?? []).map((word) =>
    word.slice(0, MAX_WORD_LENGTH),
  );
}

/**
 * Returns the text to index: the tokens of `text`, followed by the inner words of camelCase names such as `roundTotal`.
 */
export function buildIndexText(text: string): string {
  const camelCaseParts = new Set(text.match(/(?<=[a-z])[A-Z][a-z]{2,40}/g));
  return `${tokenizeText(text).join(" ")} ${[...camelCaseParts].join(" ")}`;
}

export interface SearchPhrase {
  words: string[];
  /** Whether the last word is matched as a prefix, for search-as-you-type. */
  isPrefix: boolean;
}

/** Parses `query` into phrases. Every string is valid: non-word characters only separate words. */
export function parseSearchQuery(query: string): SearchPhrase[] {
  const phrases = [...query.slice(0, 10_000).matchAll(/["“]([^"”]+)["”]|\S+/g)].flatMap(([term, quoted]) => {
    const words = tokenizeText(quoted ?? term).slice(0, MAX_PHRASE_WORD_COUNT);
    const lastWord = words.at(-1);
    return lastWord
      ? { words, isPrefix: !quoted && lastWord.length > 1 && !UNSPACED_START_PATTERN.test(lastWord) }
      : [];
  });
  return phrases.slice(0, MAX_PHRASE_COUNT);
}

/** Builds an FTS5 query. Each phrase is quoted and contains no quotes, so no word is parsed as an operator. */
export function buildFtsQuery(phrases: SearchPhrase[], operator: "AND" | "OR"): string {
  return phrases
    .map(({ words, isPrefix }) => `"${words.join(" ")}"${isPrefix ? "*" : ""}`)
    .join(` ${operator} `);
}

/** Returns a function that maps an offset in the folded text to the corresponding offset in `text`. */
function createOffsetMapper(text: string): (foldedOffset: number) => number {
  const shifts: { from: number; by: number }[] = [];
  let by = 0;
  for (const { 0: character, index } of text.matchAll(NON_ASCII_PATTERN)) {
    const lengthDifference = character.length - foldCharacter(character).length;
    if (lengthDifference === 0) continue;
    by += lengthDifference;
    shifts.push({ from: index + character.length - by, by });
  }
  return (foldedOffset) => foldedOffset + (shifts.findLast(({ from }) => from <= foldedOffset)?.by ?? 0);
}

/**
 * Builds a regex that matches any of `phrases` in folded text, or null if `phrases` is empty. Compiling costs more than
 * matching, so all hits of a query share the regex.
 */
export function buildHighlightPattern(phrases: SearchPhrase[]): RegExp | null {
  const patterns = phrases.map(({ words }) => words.join(WORD_SEPARATOR_SOURCE));
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "gu") : null;
}

/**
 * Returns up to `maxCount` start and end offsets at which `pattern` matches at the start of a word. `text` must be
 * composed with `composeUnicode`.
 */
function findMatchRanges(text: string, pattern: RegExp | null, maxCount: number): [number, number][] {
  const ranges: [number, number][] = [];
  if (!pattern) return ranges;
  const isAscii = ASCII_ONLY_PATTERN.test(text);
  const folded = isAscii ? text.toLowerCase() : foldText(text);
  const toSourceOffset = isAscii ? Number : createOffsetMapper(text);
  pattern.lastIndex = 0;
  for (let match = pattern.exec(folded); match && ranges.length < maxCount; match = pattern.exec(folded)) {
    const start = toSourceOffset(match.index);
    const previousCharacter = text[start - 1] ?? " ";
    const isInWord =
      previousCharacter !== " " &&
      LETTER_END_PATTERN.test(previousCharacter) &&
      !UNSPACED_START_PATTERN.test(match[0]);
    if (isInWord && !/^[a-z][A-Z]$/.test(previousCharacter + text[start])) continue;
    ranges.push([start, toSourceOffset(match.index + match[0].length)]);
  }
  return ranges;
}

/**
 * Returns a one-line excerpt around the first match of `pattern`, or from the start of `source` if there is no match.
 */
export function createSnippet(
  source: string,
  pattern: RegExp | null,
): { snippet: string; marks: [number, number][] } {
  const text = ASCII_ONLY_PATTERN.test(source) ? source : composeUnicode(source);
  const [firstMatchOffset = 0] = findMatchRanges(text, pattern, 1)[0] ?? [];
  const minStart = Math.max(0, firstMatchOffset - SNIPPET_CONTEXT_LENGTH);
  const start = minStart && minStart + text.slice(minStart, firstMatchOffset).search(/\s/) + 1;
  const end = start + SNIPPET_LENGTH;
  // Slicing can split a surrogate pair, so lone surrogates are removed.
  const line = text
    .slice(start, end)
    .replace(/\p{Cs}/gu, "")
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ")
    .trim();
  const [prefix, suffix] = [start > 0 ? "…" : "", end < text.length ? "…" : ""];
  const marks = findMatchRanges(line, pattern, 20).map(([from, to]): [number, number] => [
    from + prefix.length,
    to + prefix.length,
  ]);
  return { snippet: prefix + line + suffix, marks };
}

/** Splits `snippet` into segments at the boundaries of `marks`. */
export function splitSnippet(snippet: string, marks: [number, number][]) {
  const boundaries = [0, ...marks.flat()];
  return boundaries.map((start, index) => ({
    start,
    text: snippet.slice(start, boundaries[index + 1]),
    isMatch: index % 2 === 1,
  }));
}
