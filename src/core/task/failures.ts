/** Records check, audit and run failures in a normalised form, so that the same failure can be matched across tasks. */
import type { TaskEvent } from "./events.ts";

export const FAILURE_KINDS = ["check", "audit", "run"] as const;

export interface TaskFailure {
  kind: (typeof FAILURE_KINDS)[number];
  /** The check command, the criterion text or the agent name, depending on `kind`. */
  subject: string;
  /** The most informative line of the failure output. */
  gist: string;
}

const MAX_GIST_LENGTH = 240;
const MAX_FAILURES_PER_TASK = 5;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern matches ANSI colour codes and NUL
const CONTROL_SEQUENCE_PATTERN = /\u001b\[[\d;]*[a-z]|\0/gi;
/** Patterns in descending priority: a named failing test, an error message, then any failure keyword. */
const ERROR_LINE_PATTERNS = [
  /^(?:not ok|✖|✗|×|FAIL(?:ED)?)\s+(?!failing tests)\S/,
  /error\b.{0,40}:\s*\S/i,
  /fail|error|cannot|missing/i,
];

function extractErrorLine(output: string): string {
  const lines = output
    .replace(CONTROL_SEQUENCE_PATTERN, "")
    .split("\n")
    .flatMap((line) => line.trim().slice(0, MAX_GIST_LENGTH) || []);
  const [errorLine] = ERROR_LINE_PATTERNS.flatMap(
    (pattern) => lines.find((line) => pattern.test(line)) ?? [],
  );
  return errorLine ?? lines.at(-1) ?? "";
}

/**
 * Returns a key for a failure that omits the parts that vary between runs: directories, hashes, and numbers such as
 * durations, ids and line numbers.
 */
export function getFailureFingerprint({ kind, subject, gist }: TaskFailure): string {
  const normalizedGist = gist
    .toLowerCase()
    .replace(/[^\s'"`(]*[/\\]/g, "")
    .replace(/\b(?=[a-f]*\d)[\da-f]{7,}(?:-[\da-f]{4,})*\b|\d+(?:[.,:]\d+)*(?: ?m?s\b)?/g, "#")
    .replace(/\s+/g, " ");
  // An auditor phrases the same finding differently in each run, so the text of an audit failure is ignored.
  return [kind, subject, kind === "audit" ? "" : normalizedGist].join("\n");
}

function extractFailures(event: TaskEvent, agent: string): TaskFailure[] {
  if (event.type === "run-ended" && event.outcome === "failed")
    return [{ kind: "run", subject: agent, gist: extractErrorLine(event.error ?? "") }];
  if (event.type !== "verified") return [];
  return [
    ...event.results.flatMap(({ passed, command, output }): TaskFailure[] =>
      passed ? [] : [{ kind: "check", subject: command, gist: extractErrorLine(output) }],
    ),
    ...event.audit.flatMap(({ met, criterion, evidence }): TaskFailure[] =>
      met ? [] : [{ kind: "audit", subject: criterion, gist: evidence.slice(0, MAX_GIST_LENGTH) }],
    ),
  ];
}

/**
 * Adds the failures in `event` and returns the first `MAX_FAILURES_PER_TASK` distinct failures. Failures that the agent
 * later fixed are kept, because each cost a turn.
 */
export function appendFailures(
  existingFailures: TaskFailure[],
  event: TaskEvent,
  agent: string,
): TaskFailure[] {
  const failuresByFingerprint = Map.groupBy(
    [...existingFailures, ...extractFailures(event, agent)],
    getFailureFingerprint,
  );
  return [...failuresByFingerprint.values()]
    .flatMap(([first]) => first ?? [])
    .slice(0, MAX_FAILURES_PER_TASK);
}

/** Returns the draft of a learning that addresses the failure, for the user to edit. */
export function suggestLearning({ kind, subject, gist }: TaskFailure): string {
  const failureSuffix = gist && ` Earlier runs failed with: ${gist}`;
  if (kind === "check")
    return `Run \`${subject}\` before you deliver, and mend what it reports.${failureSuffix}`;
  if (kind === "audit") return `Before you deliver, make sure of this: ${subject}.${failureSuffix}`;
  return `Avoid what ended earlier runs: ${gist}`;
}
