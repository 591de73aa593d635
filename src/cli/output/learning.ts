import type { LearningView, SeriesRun } from "../../contract/operations/learning.ts";
import { describeUsage } from "../../core/history/describe-event.ts";
import { describeLearningScope } from "../../core/learning/learning-selection.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatTable, indentText } from "./table.ts";
import { formatPage } from "./tasks.ts";

function formatLearning(learning: LearningView): string {
  const { name, pinned, retired, sources, text } = learning;
  const attributes = [
    describeLearningScope(learning),
    sources.length > 0 && `from ${sources.join(", ")}`,
    pinned && "pinned",
    retired && "retired",
  ];
  return `${name}  (${attributes.filter(Boolean).join("; ")})\n${indentText(text)}`;
}

function formatSection(title: string, lines: string[]): string | false {
  return lines.length > 0 && `${title}\n${indentText(lines.join("\n"))}`;
}

function formatRunScores(runs: SeriesRun[]): string {
  return formatTable([
    ["TASK", "SCORE", "LEARNINGS THAT CAME IN"],
    ...runs.map(({ id, score, cameIn }) => [
      id,
      score?.toFixed(1) ?? "-",
      cameIn.map(({ name }) => name).join(", "),
    ]),
  ]);
}

const toBulletLines = (items: { text: string }[]) => items.map(({ text }) => `- ${text}`);

export const LEARNING_RENDERERS: OutputRenderers = {
  "brief.read": ({ sentences, gaps, reply }) =>
    joinParagraphs(
      sentences.join(" "),
      formatSection("Missing:", gaps),
      reply &&
        formatSection(`${reply.agent}${reply.usage ? ` (${describeUsage(reply.usage)})` : ""}:`, [
          reply.text,
        ]),
    ),
  "task.learnings": ({ given, next, learned, runs }) =>
    joinParagraphs(
      formatSection("It was given:", toBulletLines(given)),
      formatSection("Learned from it:", learned.map(formatLearning)),
      given.length === 0 && learned.length === 0 && formatSection("It will be given:", toBulletLines(next)),
      runs.length > 1 && formatRunScores(runs),
    ) || "It was given no learnings, and none came of it.",
  "schedule.scores": ({ items }) => (items.length > 0 ? formatRunScores(items) : "It has made no task yet."),
  "learning.list": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map(formatLearning)),
      "No learnings. They come of your scores and comments.",
    ),
  "learning.add": formatLearning,
  "learning.edit": formatLearning,
  "learning.pin": formatLearning,
  "learning.unpin": formatLearning,
  "learning.retire": formatLearning,
  "learning.restore": formatLearning,
  "learning.merge": formatLearning,
  "learning.decline": formatLearning,
  "learning.adopt": ({ agent, instruction }) =>
    `The instructions of ${agent} now hold:\n${indentText(instruction)}`,
  "learning.suggest": ({ duplicates, instructions }) =>
    joinParagraphs(
      ...duplicates.map((group) =>
        formatSection("These say nearly the same:", [
          ...toBulletLines(group),
          `missionctl learning merge ${group.map(({ name }) => name).join(" ")}`,
        ]),
      ),
      ...instructions.map(({ name, agent, text, sources }) =>
        formatSection(`${agent} was told this in ${sources.join(", ")}:`, [
          text,
          `missionctl learning adopt ${name}`,
        ]),
      ),
    ) || "Nothing to suggest.",
};
