/**
 * Builds a pull request's description. The text comes from agents, so it must not mention users, close issues or load
 * remote content.
 */

import type { Task } from "../../core/task/task.ts";
import type { Criterion } from "../../core/task/task-fields.ts";
import { getCurrentVerification, isCriterionMet } from "../../core/task/verification.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { truncateText } from "../http.ts";
import type { GitHubRepository } from "./repository.ts";

/** GitHub limits a description to 65,536 characters. */
const MAX_SECTION_LENGTH = 30_000;

/** Matches the first character of a mention, an HTML entity, an HTML tag, an image or an issue-closing keyword. */
const ACTIVE_MARKUP_PATTERN =
  /@|&(?=#?\w+;)|<(?=[a-z!/?])|!(?=\[)|\b(?:c(?=lose[sd]?\b)|f(?=ix(?:e[sd])?\b)|r(?=esolve[sd]?\b))(?=[a-z]+\W{1,9}\S{0,200}(?:#|gh-|\/issues\/)\d)/gi;

/**
 * Inserts a zero-width space after each match of `ACTIVE_MARKUP_PATTERN`. The space is invisible both inside and
 * outside code spans.
 */
export function neutralizeMarkup(text: string): string {
  return text.replace(ACTIVE_MARKUP_PATTERN, "$&\u200b");
}

const toSingleLine = (text: string) => truncateText(text.replace(/\s+/g, " ").trim(), 1000);

function formatInlineCode(text: string): string {
  const maxBacktickCount = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(maxBacktickCount + 1);
  return maxBacktickCount > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function formatCriterionLine(task: Task, criterion: Criterion): string {
  const auditResult = getCurrentVerification(task)?.audit.find(
    (result) => result.criterion === criterion.text,
  );
  const evidenceText = criterion.check
    ? `checked by ${formatInlineCode(toSingleLine(criterion.check))}`
    : criterion.ticked
      ? "ticked by hand"
      : auditResult &&
        `auditor: ${toSingleLine(auditResult.evidence) || (auditResult.met ? "met" : "not met")}`;
  return `- [${isCriterionMet(task, criterion) ? "x" : " "}] ${toSingleLine(criterion.text)} (${evidenceText || "not verified"})`;
}

function formatEvidence(task: Task): string {
  const evidence = getCurrentVerification(task);
  const results = (evidence?.results ?? []).map(
    ({ command, passed }) =>
      `- ${passed ? "Passed" : "**Failed**"}: ${formatInlineCode(toSingleLine(command))}`,
  );
  return joinParagraphs(
    task.criteria.length > 0 && "## Done when",
    task.criteria.map((criterion) => formatCriterionLine(task, criterion)).join("\n"),
    "## Checks",
    results.length > 0 ? `Run on ${evidence?.commit.slice(0, 12)}:` : "No checks were run on this commit.",
    results.join("\n"),
  );
}

/**
 * Returns the line that closes the task's source issue on merge, or null if the task was not imported from an issue in
 * the same repository.
 */
function formatClosingReference({ origin }: Task, { owner, repo }: GitHubRepository): string | null {
  const [, name, number] = /^[^/]+\/(.+)#(\d+)$/.exec(origin ?? "") ?? [];
  return name === `${owner}/${repo}`.toLowerCase() ? `Closes #${number}.` : null;
}

export function buildPullDescription(task: Task, repository: GitHubRepository): string {
  // The summary is a block quote so that an unclosed code fence cannot extend over the evidence section.
  const summary = (task.summary?.trim() || task.title).replace(/\r\n?/g, "\n").replace(/^/gm, "> ");
  return joinParagraphs(
    "## Summary",
    truncateText(neutralizeMarkup(summary), MAX_SECTION_LENGTH),
    truncateText(neutralizeMarkup(formatEvidence(task)), MAX_SECTION_LENGTH),
    formatClosingReference(task, repository),
    `From task ${task.id} in Mission Control.`,
  );
}
