import type { Criterion } from "./task-fields.ts";
import { TASK_LIMITS } from "./vocabulary.ts";

const CHECKBOX_PATTERN = /^\[([ xX]?)\](?:\s+|$)/;
const LABEL_PATTERN = /\b(check|evidence):\s*/gi;
// Also matches one or two hyphens, which users type instead of a dash.
const TRAILING_DASH_PATTERN = /(?:[—–]|\s--?)$/;
const CODE_SPAN_PATTERN = /^(`+)(?!`)(.*?[^`])\1(?!`)/s;
const MAX_CRITERION_LENGTH = 5000;
const DEFAULT_CRITERION_TEXT = "The check passes";

function formatCodeSpan(command: string): string {
  const maxBacktickCount = Math.max(0, ...(command.match(/`+/g) ?? []).map((backticks) => backticks.length));
  const fence = "`".repeat(maxBacktickCount + 1);
  return maxBacktickCount > 0 ? `${fence} ${command} ${fence}` : fence + command + fence;
}

function stripTrailingSeparator(text: string): string {
  return text
    .trimEnd()
    .replace(/(?:[—–(,;]|\s--?)$/, "")
    .trimEnd();
}

/**
 * Parses the `check:` and `evidence:` labels in `line`. A label must follow a dash, unless it is `check:` followed by a
 * command in backticks.
 */
function parseDetails(line: string): Omit<Criterion, "ticked"> {
  for (const { 0: label, 1: kind = "", index } of line.matchAll(LABEL_PATTERN)) {
    const prefix = line.slice(0, index);
    const value = line.slice(index + label.length);
    const span = kind.toLowerCase() === "check" ? CODE_SPAN_PATTERN.exec(value) : null;
    const command = span?.[2]?.trim();
    if (span && command) {
      const { evidence } = parseDetails(`-${value.slice(span[0].length)}`);
      return { text: stripTrailingSeparator(prefix) || DEFAULT_CRITERION_TEXT, check: command, evidence };
    }
    const text = stripTrailingSeparator(prefix);
    if (!value || !text || !TRAILING_DASH_PATTERN.test(prefix.trimEnd())) continue;
    if (kind.toLowerCase() === "check") return { text, check: value, evidence: null };
    const remainingDetails = parseDetails(value);
    return {
      text,
      check: remainingDetails.check,
      evidence: remainingDetails.check ? remainingDetails.text : value,
    };
  }
  return { text: line, check: null, evidence: null };
}

/** Parses the text after the bullet of a "Done when" item: "[x] Text — check: `command`". */
export function parseCriterion(item: string): Criterion {
  const checkbox = CHECKBOX_PATTERN.exec(item.trim());
  const line = item.trim().slice(checkbox?.[0].length ?? 0);
  const { text, check, evidence } =
    line.length > MAX_CRITERION_LENGTH ? { text: line, check: null, evidence: null } : parseDetails(line);
  return { text, ticked: checkbox?.[1]?.toLowerCase() === "x", check, evidence };
}

export function formatCriterion(criterion: Criterion): string {
  const check = criterion.check ? ` — check: ${formatCodeSpan(criterion.check)}` : "";
  const evidence = criterion.evidence ? ` — evidence: ${criterion.evidence}` : "";
  return `[${criterion.ticked ? "x" : " "}] ${criterion.text}${check}${evidence}`;
}

export function createCheckCriterion(command: string): Criterion {
  return { text: DEFAULT_CRITERION_TEXT, ticked: false, check: command, evidence: null };
}

export function listCriterionChecks(criteria: Criterion[]): string[] {
  return [...new Set(criteria.flatMap((criterion) => criterion.check ?? []))];
}

/** Returns an error message if `criteria` exceed `TASK_LIMITS.criteria` or `MAX_CRITERION_LENGTH`, otherwise null. */
export function validateCriteriaLimits(criteria: Criterion[]): string | null {
  if (
    criteria.length <= TASK_LIMITS.criteria &&
    criteria.every(({ text }) => text.length <= MAX_CRITERION_LENGTH)
  )
    return null;
  return `A task takes ${TASK_LIMITS.criteria} criteria at most, of up to ${MAX_CRITERION_LENGTH} characters each. Split it up.`;
}
