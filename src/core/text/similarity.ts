const STOP_WORDS = new Set(
  "a an the to of in on for and or is it be with that this when from at as by please".split(" "),
);
const MIN_DUPLICATE_SIMILARITY = 0.6;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * Returns the distinct words of `title` without `STOP_WORDS` and common English suffixes. `title` must be lower case.
 */
export function listKeywords(title: string): string[] {
  const words = [...segmenter.segment(title)]
    .filter((segment) => segment.isWordLike)
    .map((segment) => segment.segment);
  return [
    ...new Set(
      words
        .filter((word) => !STOP_WORDS.has(word))
        .map((word) => word.replace(/(?<=\w{3})(ing|ed|es|e|s)$/, "")),
    ),
  ];
}

export function isLikelyDuplicate(words: string[], otherWords: string[]): boolean {
  const sharedCount = words.filter((word) => otherWords.includes(word)).length;
  return (
    sharedCount >= Math.min(2, words.length) &&
    (2 * sharedCount) / (words.length + otherWords.length) >= MIN_DUPLICATE_SIMILARITY
  );
}
