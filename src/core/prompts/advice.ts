/** Builds the prompts for a panel of advisors and parses the replies. */

import type { Task } from "../task/task.ts";
import type { Advice } from "../task/task-schemas.ts";
import { getCurrentVerification } from "../task/verification.ts";
import { joinParagraphs } from "../text/paragraphs.ts";
import { formatBrief } from "./prompts.ts";
import { ADVISOR_VIEWPOINTS, type AdvisorViewpoint } from "./viewpoints.ts";

export interface AdvisorStatement {
  viewpoint: string;
  agent: string;
  round: number;
  text: string;
  vote: "accept" | "return" | null;
}

const VERDICT_INSTRUCTION = "Be brief. End with one line: `VERDICT: ACCEPT` or `VERDICT: RETURN`.";

/**
 * Builds the prompt for one advisor. If `firstRound` holds statements, the prompt asks for a reply to those statements.
 */
export function buildAdvisorPrompt(
  task: Task,
  patch: string,
  viewpoint: AdvisorViewpoint,
  firstRound: AdvisorStatement[],
): string {
  const checks = getCurrentVerification(task)?.results.map(
    ({ command, passed }) => `- \`${command}\` ${passed ? "passed" : "failed"}`,
  );
  const statementSections = firstRound.map(
    (statement) =>
      `### ${statement.viewpoint}${statement.viewpoint === viewpoint ? " (you)" : ""}\n\n${statement.text}`,
  );
  return joinParagraphs(
    `# Advice on ${task.id}: ${task.title}`,
    `You are the ${viewpoint} on a panel of advisors. ${ADVISOR_VIEWPOINTS[viewpoint]} The work is in your working folder. You can read, but not change anything or ask anyone.`,
    `## The brief\n\n${formatBrief(task)}`,
    `## The changes\n\n${patch || "None."}`,
    Boolean(checks?.length) && `## The checks\n\n${checks?.join("\n")}`,
    task.summary && `## Its author's summary, which is a claim and no evidence\n\n${task.summary}`,
    ...(statementSections.length > 0
      ? [
          "## What the panel said",
          ...statementSections,
          "Answer the others once: where are they right, and where not?",
        ]
      : []),
    VERDICT_INSTRUCTION,
  );
}

const VOTE_PATTERN = /^[^\w\n]{0,20}verdict[^\w\n]{1,20}(accept|return)[^\w\n]{0,20}$/gim;

export function parseAdvisorStatement(reply: string): Pick<AdvisorStatement, "text" | "vote"> {
  const vote = [...reply.matchAll(VOTE_PATTERN)].at(-1)?.[1]?.toLowerCase();
  return {
    text: reply.replace(VOTE_PATTERN, "").trim(),
    vote: vote === "accept" || vote === "return" ? vote : null,
  };
}

/** Returns the vote if the panel is unanimous, otherwise `split`. A missing vote does not count as `accept`. */
export function getPanelVerdict(replies: AdvisorStatement[]): Advice["verdict"] {
  const [firstVote, ...otherVotes] = new Set(replies.map(({ vote }) => vote));
  return otherVotes.length > 0 ? "split" : (firstVote ?? null);
}
