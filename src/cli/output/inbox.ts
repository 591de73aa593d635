import type { OperationOutput } from "../../contract/index.ts";
import type { Page } from "../../contract/pagination/page.ts";
import type { AwarenessItem } from "../../contract/views/inbox.ts";
import type { Card } from "../../contract/views/tasks.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatSection, toCardRow } from "./sections.ts";
import type { TableRow } from "./table.ts";
import { formatTable } from "./table.ts";
import { formatLocalTime, formatPage } from "./tasks.ts";

const toAwarenessRow = ({ task, kind, title, summary }: AwarenessItem): TableRow => [
  task,
  kind,
  `${title}: ${summary}`,
];

function excludeCards(page: Page<Card>, excludedCards: Card[]): Page<Card> {
  const items = page.items.filter(({ id }) => !excludedCards.some((excludedCard) => excludedCard.id === id));
  return { ...page, items, total: page.total - (page.items.length - items.length) };
}

function formatInbox({
  needsYou,
  since,
  queue,
  awareness,
  active,
  upcoming,
}: OperationOutput<"inbox.show">): string {
  const formatOutsideScope = (count: number) => (count > 0 ? `, ${count} outside scope` : "");
  return joinParagraphs(
    needsYou.total === 0
      ? "Nothing needs you."
      : `Needs you: ${needsYou.total}${formatOutsideScope(needsYou.total - needsYou.inScope)}. \`missionctl ask list\` shows them.`,
    formatSection(`Since ${formatLocalTime(since.at)}`, since, toCardRow),
    formatSection(
      `Queue: ${queue.running} running, ${queue.queued} queued${formatOutsideScope(queue.outside)}`,
      queue,
      (card) => toCardRow(card.outsideScope ? { ...card, title: `(outside scope) ${card.title}` } : card),
    ),
    formatSection("Awareness", awareness, toAwarenessRow),
    formatSection("Other active work", excludeCards(active, queue.items), toCardRow),
    upcoming.total > 0 &&
      `Upcoming reviews: ${upcoming.items.map(({ id }) => id).join(", ")}${upcoming.next === null ? "" : ` and ${upcoming.total - upcoming.items.length} more`}`,
  );
}

export const INBOX_RENDERERS: OutputRenderers = {
  "inbox.show": formatInbox,
  "awareness.list": (page) =>
    formatPage(page, formatTable(page.items.map(toAwarenessRow)), "Nothing to be aware of."),
};
