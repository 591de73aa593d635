/**
 * Generates "My read of this brief" without a model call: the expected execution, its limits and the missing
 * information.
 */

import { isFullBrief, splitBrief } from "../task/brief.ts";
import type { TaskFields } from "../task/task-fields.ts";
import { getStricterPermission, type PermissionLevel, USER_ASSIGNEE } from "../task/vocabulary.ts";
import { pluralize } from "../text/pluralize.ts";

export type BriefAnalysisInput = Pick<
  TaskFields,
  | "prompt"
  | "criteria"
  | "mode"
  | "review"
  | "onePass"
  | "permission"
  | "newBranch"
  | "needs"
  | "team"
  | "knowledge"
  | "maxCost"
  | "maxTokens"
  | "auditor"
  | "project"
> & {
  /** The agent that would run the task. `ceiling` is the highest permission level of that agent. */
  agent: string | null;
  ceiling: PermissionLevel;
  base: string | null;
  turns: number;
  projectCheck: string | null;
  /** The description of the schedule's cadence, or null if the brief is not scheduled. */
  cadence: string | null;
};

interface BriefAnalysis {
  sentences: string[];
  gaps: string[];
}

const NUMBER_LABELS = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const MIN_GOAL_LENGTH = 15;

const PERMISSION_MESSAGES: Record<PermissionLevel, string> = {
  ask: "It runs read-only commands, and asks for the rest.",
  balanced: "It runs safe commands, and asks for the rest.",
  full: "It has full access, and never asks.",
};

const REVIEW_MODE_MESSAGES: Record<TaskFields["review"], string> = {
  accept: "You accept the result.",
  score: "You score the result before it is done.",
  none: "It closes by itself once every criterion is verified.",
};

function formatCount(count: number): string {
  return NUMBER_LABELS[count] ?? String(count);
}

function formatSentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** Formats `amount` as `$2` or `$2.50`. Does not round, so a cap is displayed exactly. */
function formatDollars(amount: number): string {
  return `$${String(amount).replace(/\.\d$/, "$&0")}`;
}

/**
 * Returns whether the task has anything to verify. Only a failed verification causes another turn, so an unverifiable
 * task runs once.
 */
function isVerifiable({ criteria, projectCheck, auditor }: BriefAnalysisInput): boolean {
  return projectCheck !== null || criteria.some(({ check }) => check !== null || auditor !== null);
}

function describeExecution(brief: BriefAnalysisInput): string {
  const { team, agent, mode, onePass, turns, newBranch, base, maxCost, maxTokens } = brief;
  const turnsClause =
    onePass || turns === 0 || !isVerifiable(brief)
      ? "makes one pass"
      : `works up to ${pluralize(turns, "turn")}`;
  const baseLabel = base ?? "the base branch";
  const caps = [maxCost && formatDollars(maxCost), maxTokens && pluralize(maxTokens, "token")].filter(
    Boolean,
  );
  return formatSentence(
    [
      team ? `the lead of ${team}` : (agent ?? "an agent"),
      mode === "plan" ? " plans first and waits for your approval, then " : " ",
      team ? "splits the work among the team" : turnsClause,
      newBranch ? ` on a branch from ${baseLabel}` : ` directly on ${baseLabel}`,
      caps.length > 0 ? `, stopping at ${caps.join(" or ")}` : "",
    ].join(""),
  );
}

function describeCriteria({ criteria, auditor }: BriefAnalysisInput): string | null {
  const criterionCount = criteria.length;
  const checkedCount = criteria.filter(({ check }) => check).length;
  const evaluatorClause = auditor ? `${auditor} judges` : "you judge";
  if (criterionCount === 0) return null;
  if (criterionCount === 1)
    return formatSentence(
      checkedCount ? "your criterion can be checked by a command" : `${evaluatorClause} your criterion`,
    );
  if (checkedCount === criterionCount)
    return formatSentence(`each of your ${formatCount(criterionCount)} criteria can be checked by a command`);
  if (checkedCount === 0)
    return formatSentence(`${evaluatorClause} your ${formatCount(criterionCount)} criteria`);
  return formatSentence(
    `${formatCount(checkedCount)} of your ${formatCount(criterionCount)} criteria can be checked by a command; ${evaluatorClause} the rest`,
  );
}

function listGaps(brief: BriefAnalysisInput): (string | false)[] {
  const { criteria, agent, team, project, review, auditor } = brief;
  const { goal, good } = splitBrief(brief.prompt);
  const isForAgent = agent !== USER_ASSIGNEE;
  const hasUnverifiableCriterion = criteria.some(({ check }) => !check) && !auditor;
  return [
    !goal && "There is no goal yet.",
    goal !== "" && goal.length < MIN_GOAL_LENGTH && "The goal is very short. Say what is wanted, and why.",
    !good && isFullBrief(brief.prompt) && "Nothing says what good looks like.",
    criteria.length === 0 && "Nothing says when it is done. Add a criterion.",
    criteria.length > 0 &&
      isForAgent &&
      !criteria.some(({ check }) => check) &&
      "No criterion can be checked by a command. Give one a check.",
    review === "none" &&
      hasUnverifiableCriterion &&
      "Nothing verifies a criterion with no check, so it still comes to Review.",
    !project && isForAgent && "There is no project to work in.",
    !agent && !team && "No agent is set up to take it.",
  ];
}

export function analyseBrief(brief: BriefAnalysisInput): BriefAnalysis {
  const { cadence, needs, agent, projectCheck, knowledge, permission, ceiling, review } = brief;
  const executionSentences =
    agent === USER_ASSIGNEE
      ? ["You do this yourself, with no agent."]
      : [
          describeExecution(brief),
          PERMISSION_MESSAGES[getStricterPermission(permission, ceiling)],
          knowledge && `It draws on the notes in ${knowledge}.`,
          describeCriteria(brief),
          projectCheck && `The project's check \`${projectCheck}\` must pass.`,
          REVIEW_MODE_MESSAGES[review],
        ];
  const sentences = [
    cadence && `${cadence}, a fresh task starts.`,
    needs.length > 0 && `It waits for ${needs.join(", ")}.`,
    ...executionSentences,
  ];
  return {
    sentences: sentences.flatMap((text) => text || []),
    gaps: listGaps(brief).flatMap((gap) => gap || []),
  };
}

/** Builds the prompt that asks an agent for its own interpretation of `brief`. */
export function buildBriefReadbackPrompt(brief: string): string {
  return [
    "# Read this brief back",
    "Do not do the task, and change nothing. In under 150 words, say what you take it to ask for, how you would go about it, and what is unclear or missing.",
    brief,
  ].join("\n\n");
}
