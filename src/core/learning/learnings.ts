/** Derives learnings from a review. Shared by the server and the preview in the browser. */
import type { Scores } from "../task/task-schemas.ts";
import { SCORE_DIMENSIONS } from "../task/vocabulary.ts";

type ScoreDimension = (typeof SCORE_DIMENSIONS)[number];

export const SCORE_DIMENSION_LABELS: Record<ScoreDimension, string> = {
  objective: "Objective achieved",
  draft: "First-draft quality",
  design: "Design and UX",
  technical: "Technical quality",
  autonomy: "Autonomy",
  communication: "Communication",
};

/** The advice for a low score that has no comment. */
const DEFAULT_ADVICE: Record<ScoreDimension, string> = {
  objective: "read the goal again before you deliver, and check the result against each part of it.",
  draft: "review and polish your work before you hand it in, so that it needs no second round.",
  design: "look at the result as its user would, and mend what is unclear or awkward.",
  technical: "test the edge cases, and keep to the project's own conventions.",
  autonomy: "settle what you can yourself, and ask only for decisions that are the person's to make.",
  communication: "lead with the result, and say plainly what you did and did not do.",
};

const MAX_LOW_SCORE = 3;
/** Limits the learnings derived from low scores, so that default advice does not outweigh the user's comment. */
const MAX_LOW_SCORE_LEARNINGS = 2;

interface LearningDraft {
  /** Null for a comment that is not associated with a dimension. */
  dimension: ScoreDimension | null;
  text: string;
}

function findDimension(label: string): ScoreDimension | undefined {
  const name = label.trim().toLowerCase();
  return SCORE_DIMENSIONS.find((key) => key === name || SCORE_DIMENSION_LABELS[key].toLowerCase() === name);
}

/**
 * Assigns each labelled line, such as "Design: fewer colours", to its dimension. Returns the unlabelled lines joined as
 * `unlabelledText`.
 */
function parseComment(comment: string) {
  const textByDimension = new Map<ScoreDimension, string>();
  const unlabelledLines: string[] = [];
  for (const line of comment.split(/\r?\n/)) {
    const [, label = "", advice = ""] = /^(?:[-*] )?([a-z -]{5,20}):\s*(\S.*)$/i.exec(line.trim()) ?? [];
    const dimension = findDimension(label);
    if (dimension)
      textByDimension.set(dimension, [textByDimension.get(dimension), advice].filter(Boolean).join("\n"));
    else unlabelledLines.push(line);
  }
  return { textByDimension, unlabelledText: unlabelledLines.join("\n").trim() };
}

function createDraft(dimension: ScoreDimension, scores: Scores, advice: string): LearningDraft {
  const score = scores[dimension];
  const prefix = SCORE_DIMENSION_LABELS[dimension] + (score ? ` scored ${score} of 5 last time` : "");
  return { dimension, text: `${prefix}: ${advice}` };
}

/**
 * Returns learnings for the lowest scores, in ascending order, then for the remaining text of `comment`. Uses
 * `DEFAULT_ADVICE` for a low score without a comment.
 */
export function deriveLearnings(scores: Scores, comment: string): LearningDraft[] {
  const { textByDimension, unlabelledText } = parseComment(comment.replaceAll("\0", ""));
  const lowestDimensions = SCORE_DIMENSIONS.filter((key) => (scores[key] ?? 5) <= MAX_LOW_SCORE)
    .sort((left, right) => (scores[left] ?? 0) - (scores[right] ?? 0))
    .slice(0, MAX_LOW_SCORE_LEARNINGS);
  const defaultDimension = unlabelledText
    ? lowestDimensions.find((key) => !textByDimension.has(key))
    : undefined;
  if (defaultDimension) textByDimension.set(defaultDimension, unlabelledText);
  const drafts = [...new Set([...lowestDimensions, ...textByDimension.keys()])].map((key) =>
    createDraft(key, scores, textByDimension.get(key) ?? DEFAULT_ADVICE[key]),
  );
  return unlabelledText && !defaultDimension
    ? [...drafts, { dimension: null, text: unlabelledText }]
    : drafts;
}

const SCORE_PREFIX_PATTERN = new RegExp(
  `^(?:${Object.values(SCORE_DIMENSION_LABELS).join("|")})(?: scored \\d of 5 last time)?: `,
);

/** Returns the text of a learning without its leading dimension and score. */
export function stripScorePrefix(text: string): string {
  return text.replace(SCORE_PREFIX_PATTERN, "");
}
