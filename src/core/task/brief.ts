/**
 * Parses and formats a full brief: the prompt sections that state the goal, the quality standard and the constraints.
 */
import { joinParagraphs } from "../text/paragraphs.ts";

/** The section headings. The definition of done is not a section: it is stored in the task's `criteria`. */
export const BRIEF_HEADINGS = {
  goal: "Goal",
  good: "What good looks like",
  constraints: "Constraints",
} as const;
type BriefSection = keyof typeof BRIEF_HEADINGS;
type Brief = Record<BriefSection, string>;
export const BRIEF_SECTIONS = Object.keys(BRIEF_HEADINGS) as BriefSection[];

const CODE_FENCE_PATTERN = /^\s*(`{3,}|~{3,})/;

/** Returns the section that `line` starts, or null if `line` is not one of `BRIEF_HEADINGS`. */
export function parseBriefHeading(line: string): BriefSection | null {
  const heading = /^ {0,3}#{1,6}\s+([a-z ]{4,20}):?\s*$/i.exec(line)?.[1]?.trim().toLowerCase();
  return BRIEF_SECTIONS.find((section) => BRIEF_HEADINGS[section].toLowerCase() === heading) ?? null;
}

/**
 * Yields each line of `prompt` with the section that the line starts, or null. Headings inside fenced code are ignored.
 */
function* iterateLines(prompt: string): Generator<[string, BriefSection | null]> {
  let openFence: string | null = null;
  for (const line of prompt.split(/\r?\n/)) {
    const fence = CODE_FENCE_PATTERN.exec(line)?.[1];
    yield [line, openFence ? null : parseBriefHeading(line)];
    if (fence && !openFence) openFence = fence;
    else if (openFence && fence?.startsWith(openFence)) openFence = null;
  }
}

/**
 * Returns whether `prompt` has a `goal` or `good` section. A `constraints` section is not sufficient, because ordinary
 * prompts often have one.
 */
export function isFullBrief(prompt: string): boolean {
  if (!/goal|what good looks like/i.test(prompt)) return false;
  return [...iterateLines(prompt)].some(([, section]) => section === "goal" || section === "good");
}

/**
 * Splits `prompt` into sections without dropping text. Text before the first heading goes to `goal`, and unknown
 * headings stay in their section.
 */
export function splitBrief(prompt: string): Brief {
  const lines: Record<BriefSection, string[]> = { goal: [], good: [], constraints: [] };
  let currentSection: BriefSection = "goal";
  for (const [line, headingSection] of iterateLines(prompt)) {
    if (headingSection) currentSection = headingSection;
    else lines[currentSection].push(line);
  }
  const getSectionText = (section: BriefSection) => lines[section].join("\n").trim();
  return {
    goal: getSectionText("goal"),
    good: getSectionText("good"),
    constraints: getSectionText("constraints"),
  };
}

/** Formats `brief` as a prompt, omitting empty sections. */
export function joinBrief(brief: Brief): string {
  return joinParagraphs(
    ...BRIEF_SECTIONS.map(
      (section) => brief[section].trim() && `## ${BRIEF_HEADINGS[section]}\n\n${brief[section].trim()}`,
    ),
  );
}
