/** Parses and patches a task file's body: the prompt, and the criteria as a list under a "Done when" heading. */

import { formatCriterion, parseCriterion } from "../../core/task/criteria.ts";
import type { Criterion, TaskFields } from "../../core/task/task-fields.ts";
import { normalizeLineEndings } from "./line-endings.ts";
import { findFencedLineIndexes, trimBlankLines } from "./markdown-lines.ts";
import { assembleDossierBody, findOperationsSection, removeOperationsSection } from "./operations-section.ts";

type TaskBody = Pick<TaskFields, "prompt" | "criteria">;

interface CriterionItem {
  criterion: Criterion;
  lines: string[];
}

const HEADING_PATTERN = /^ {0,3}#{1,6}(?:\s|$)/;
const DONE_WHEN_HEADING_PATTERN = /^ {0,3}#{1,6}\s+done when:?[\s#]*$/i;
const BULLET_PATTERN = /^\s*(?:[-*+•]|\d+[.)])(?:\s+|(?=\[))(?=\S)(?![-* ]{1,80}$)/;

/**
 * Separates criteria from other lines. `parts` contains every criterion item and every other line, in document order.
 */
function scanBody(body: string) {
  const lines = body.split("\n");
  const fencedIndexes = findFencedLineIndexes(lines);
  const parts: (string | CriterionItem)[] = [];
  let isInSection = false;
  for (const [index, line] of lines.entries()) {
    const isProse = !fencedIndexes.has(index);
    if (isProse && HEADING_PATTERN.test(line)) isInSection = DONE_WHEN_HEADING_PATTERN.test(line);
    const bullet = isProse && isInSection ? BULLET_PATTERN.exec(line)?.[0] : undefined;
    const criterion = bullet ? parseCriterion(line.slice(bullet.length)) : null;
    const lastPart = parts.at(-1);
    if (criterion?.text) {
      parts.push({ criterion, lines: [line] });
    } else if (isProse && isInSection && typeof lastPart === "object" && !bullet && /^\s{2,}\S/.test(line)) {
      lastPart.lines.push(line);
    } else {
      parts.push(line);
    }
  }
  const items = parts.filter((part) => typeof part === "object");
  for (const item of items.filter((candidate) => candidate.lines.length > 1)) {
    item.criterion = parseCriterion(
      item.lines
        .map((line) => line.trim())
        .join(" ")
        .replace(BULLET_PATTERN, ""),
    );
  }
  return { parts, items };
}

/**
 * Returns the prompt segments around the criteria lists. A "Done when" heading followed only by criteria is omitted.
 */
function extractPromptSegments(parts: (string | CriterionItem)[]): string[] {
  const segments: string[][] = [[]];
  for (const part of parts) {
    if (typeof part === "string") segments.at(-1)?.push(part);
    else segments.push([]);
  }
  const texts = segments.map((lines) => trimBlankLines(lines.join("\n")));
  const prose = texts
    .map((text, index) => ({ text, endsAtList: index < texts.length - 1 }))
    .filter(({ text }) => text);
  return prose.flatMap(({ text, endsAtList }, index) => {
    const lastLineOffset = text.lastIndexOf("\n") + 1;
    const nextText = prose[index + 1]?.text;
    const isEmptyHeading =
      endsAtList &&
      DONE_WHEN_HEADING_PATTERN.test(text.slice(lastLineOffset)) &&
      (!nextText || HEADING_PATTERN.test(nextText));
    return (isEmptyHeading ? text.slice(0, lastLineOffset).trimEnd() : text) || [];
  });
}

/**
 * Parses `rawBody` into a prompt and criteria. A dossier's Operations section is excluded from the prompt, but user
 * text inside that section is included.
 */
export function parseTaskBody(rawBody: string): TaskBody {
  const body = removeOperationsSection(rawBody);
  if (!/done when/i.test(body)) return { prompt: trimBlankLines(body), criteria: [] };
  const { parts, items } = scanBody(body);
  return { prompt: extractPromptSegments(parts).join("\n\n"), criteria: items.map((item) => item.criterion) };
}

/** Returns `prompt` as it would be parsed from a task file: a "Done when" list in `prompt` becomes criteria. */
export function normaliseTaskBody(prompt: string): TaskBody {
  return parseTaskBody(normalizeLineEndings(prompt.toWellFormed()).replaceAll("\0", ""));
}

function isJsonEqual(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

/** Renders `criterion`, reusing the user's original lines from `items` if present and changing only the checkbox. */
function renderCriterionLines(criterion: Criterion, items: CriterionItem[]): string {
  const existingItem = items.find((item) =>
    isJsonEqual({ ...item.criterion, ticked: criterion.ticked }, criterion),
  );
  if (!existingItem) return `- ${formatCriterion(criterion)}`;
  const originalText = existingItem.lines.join("\n");
  if (existingItem.criterion.ticked === criterion.ticked) return originalText;
  const bullet = BULLET_PATTERN.exec(originalText)?.[0] ?? "";
  return `${bullet}[${criterion.ticked ? "x" : " "}] ${originalText.slice(bullet.length).replace(/^\[[ xX]?\]\s*/, "")}`;
}

function patchPromptAndCriteria(body: string, target: TaskBody): string {
  const { parts, items } = scanBody(body);
  const criterionLines = target.criteria.map((criterion) => renderCriterionLines(criterion, items));
  const heading =
    parts.find((part) => typeof part === "string" && DONE_WHEN_HEADING_PATTERN.test(part)) ?? "## Done when";
  const section = criterionLines.length > 0 ? `${heading}\n\n${criterionLines.join("\n")}` : "";
  const joinBlocks = (...blocks: string[]) => `\n${blocks.filter(Boolean).join("\n\n")}\n`;

  // Each new criterion replaces the old item at the same index. The last old item is replaced by all remaining
  // criteria.
  const patchedLines = parts.flatMap((part) => {
    if (typeof part === "string") return [part];
    return part === items.at(-1)
      ? criterionLines.slice(items.length - 1)
      : (criterionLines[items.indexOf(part)] ?? []);
  });
  const following =
    items.length > 0 ? parts.slice(parts.findLastIndex((part) => typeof part === "object") + 1) : [];
  const sectionAfter = following.find((part) => typeof part === "string" && HEADING_PATTERN.test(part));
  const splitIndex = sectionAfter ? `\n${target.prompt}`.lastIndexOf(`\n${sectionAfter}`) : -1;
  const minimalEdits = [
    patchedLines.join("\n"),
    splitIndex >= 0 &&
      joinBlocks(target.prompt.slice(0, splitIndex).trimEnd(), section, target.prompt.slice(splitIndex)),
  ];
  return (
    minimalEdits.find((text) => text && isJsonEqual(parseTaskBody(text), target)) ||
    joinBlocks(target.prompt, section)
  );
}

/**
 * Inserts `section` before `following` if `body` still contains that text, and otherwise between the brief and the
 * criteria.
 */
function insertSection(section: string, body: string, following: string): string {
  const text = body.trimEnd();
  const splitIndexes = [
    following && text.endsWith(following) ? text.length - following.length : -1,
    following ? text.indexOf(`\n${following.split("\n", 1)[0]}\n`) : -1,
    text.search(new RegExp(DONE_WHEN_HEADING_PATTERN, "im")),
    text.length,
  ];
  const parsedBody = parseTaskBody(body);
  const layouts = splitIndexes.flatMap((splitIndex) =>
    splitIndex < 0 ? [] : assembleDossierBody(text.slice(0, splitIndex), section, text.slice(splitIndex)),
  );
  return layouts.find((layout) => isJsonEqual(parseTaskBody(layout), parsedBody)) ?? body;
}

export function patchTaskBody(body: string, target: TaskBody): string {
  if (isJsonEqual(parseTaskBody(body), target)) return body;
  const existingSection = findOperationsSection(body);
  const patched = patchPromptAndCriteria(removeOperationsSection(body), target);
  return existingSection ? insertSection(existingSection.section, patched, existingSection.after) : patched;
}

/** Returns `body` with its Operations section replaced by `section`. The parsed prompt and criteria are unchanged. */
export function withOperationsSection(body: string, section: string): string {
  const existingSection = findOperationsSection(body);
  if (existingSection?.section === section && !existingSection.hasUserEdits) return body;
  return existingSection
    ? assembleDossierBody(existingSection.before, section, existingSection.after)
    : insertSection(section, body, "");
}
