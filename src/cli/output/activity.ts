import type { FeedItem } from "../../contract/operations/activity.ts";
import type { Card } from "../../contract/views/tasks.ts";
import { FEED_STATUS_LABELS } from "../../core/history/activity.ts";
import {
  describeActor,
  describeEvent,
  describeSpend,
  describeUsage,
} from "../../core/history/describe-event.ts";
import { formatMinutes } from "../../core/text/format-minutes.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { formatMissionTable } from "./missions.ts";
import type { OutputRenderers } from "./renderers.ts";
import { appendIndexingNotice } from "./search.ts";
import { formatTable, indentText } from "./table.ts";
import { formatLocalTime, formatPage } from "./tasks.ts";

function formatFeedItem({
  key,
  events,
  task,
  title,
  category,
  status,
  severity,
  agent,
  project,
  at,
  ...item
}: FeedItem) {
  const attributes = [
    formatLocalTime(at),
    category,
    FEED_STATUS_LABELS[status],
    severity !== "info" && severity,
    agent,
    project,
  ];
  const lines = [attributes.filter(Boolean).join(" · "), item.summary, item.next && `Next: ${item.next}`];
  const heading = [events.length > 0 ? key : task, title].filter(Boolean).join("  ");
  return `${heading}\n${indentText(lines.filter(Boolean).join("\n"))}`;
}

function formatCardSection(
  title: string,
  cards: Card[],
  formatRemark: (card: Card) => string,
): string | false {
  return (
    cards.length > 0 &&
    `${title}\n${indentText(formatTable(cards.map((card) => [card.id, formatRemark(card), card.title])))}`
  );
}

export const ACTIVITY_RENDERERS: OutputRenderers = {
  "activity.feed": (page) =>
    appendIndexingNotice(
      page,
      formatPage(page, page.items.map(formatFeedItem).join("\n"), "There is no such activity."),
    ),
  "activity.events": (page) => {
    const rows = page.items.map((event) => [
      formatLocalTime(event.at),
      describeActor(event.actor),
      describeEvent(event),
    ]);
    return formatPage(page, formatTable(rows), "The task has no such event.");
  },
  "activity.runs": (page) => {
    const rows = page.items.map(({ startedAt, task, agent, purpose, outcome, usage, title }) => [
      ...[formatLocalTime(startedAt), task, agent, purpose],
      ...[outcome ?? "running", usage && describeUsage(usage), title],
    ]);
    const heading = ["STARTED", "TASK", "AGENT", "PURPOSE", "OUTCOME", "USED", "TITLE"];
    return appendIndexingNotice(
      page,
      formatPage(page, formatTable([heading, ...rows]), "There are no such runs."),
    );
  },
  "activity.overview": (overview) => {
    const { goals, columns, review, top, days, total } = overview;
    const rows = [...days, { ...total, day: "In all" }].map(({ day, done, score, waitedMinutes, spend }) => [
      ...[day, done, score?.toFixed(1) ?? "-"],
      ...[formatMinutes(waitedMinutes), describeSpend(spend)],
    ]);
    const text = joinParagraphs(
      `Cards in each column\n${formatTable([Object.keys(columns).map((column) => column.toUpperCase()), Object.values(columns)])}`,
      goals.length > 0 && `Goals\n${indentText(formatMissionTable(goals))}`,
      formatCardSection("Pending review", review, ({ agent }) => agent ?? ""),
      formatCardSection("Top-scored outputs", top, ({ score }) => score?.toFixed(1) ?? ""),
      formatTable([["DAY", "DONE", "SCORE", "WAITED ON YOU", "SPENT"], ...rows]),
    );
    return appendIndexingNotice(overview, text);
  },
  "activity.operators": (page) => {
    const rows = page.items.map(({ agent, running, runs, failed, done, score, spend, lastOutput }) => [
      ...[agent, running, runs, failed, done],
      ...[score?.toFixed(1) ?? "-", lastOutput?.task ?? "-", describeSpend(spend)],
    ]);
    const heading = ["AGENT", "RUNNING", "RUNS", "FAILED", "DONE", "SCORE", "LAST OUTPUT", "SPENT"];
    return appendIndexingNotice(
      page,
      formatPage(page, formatTable([heading, ...rows]), "No agent ran in these days."),
    );
  },
  "activity.map": (page) => {
    const formatRemark = ({ state, needs }: Card) =>
      needs.length > 0 ? `${state}, needs ${needs.join(", ")}` : state;
    const runs = page.items.map(({ run, at, tasks }) =>
      formatCardSection(`Planner run ${run}, ${formatLocalTime(at)}`, tasks, formatRemark),
    );
    return formatPage(page, joinParagraphs(...runs), "No planner has made a task.");
  },
  "activity.automation": (page) => {
    const rows = page.items.map(({ at, source, name, outcome, task, detail }) => [
      ...[formatLocalTime(at), source, name],
      ...[outcome, task, detail],
    ]);
    const heading = ["TIME", "SOURCE", "NAME", "OUTCOME", "TASK", "DETAIL"];
    return formatPage(
      page,
      formatTable([heading, ...rows]),
      "No schedule, heartbeat or planner has done anything yet.",
    );
  },
};
