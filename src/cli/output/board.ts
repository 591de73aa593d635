import { describeActor, describeEvent } from "../../core/history/describe-event.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import {
  formatAsk,
  formatCardTable,
  formatDiff,
  formatLocalTime,
  formatPage,
  formatTaskList,
} from "./tasks.ts";

const formatHeading = (key: string) => key.replace("-", " ").replace(/^./, (letter) => letter.toUpperCase());

export const BOARD_RENDERERS: OutputRenderers = {
  "board.cards": formatTaskList,
  "task.similar": (page) => formatPage(page, formatCardTable(page.items), "No open task looks the same."),
  "task.diff": formatDiff,
  "task.delete": ({ id, branch, keptFiles }) =>
    [
      `Deleted ${id}.`,
      branch && `Its work is on ${branch}.`,
      keptFiles && `Files that are not on a branch are in ${keptFiles}.`,
    ]
      .filter(Boolean)
      .join(" "),
  "task.timeline": (page) =>
    formatPage(
      page,
      formatTable(
        page.items.map((event) => [
          formatLocalTime(event.at),
          describeActor(event.actor),
          describeEvent(event),
        ]),
      ),
      "",
    ),
  "task.attachment": ({ name, mediaType, bytes }) =>
    `${name} (${mediaType}, ${pluralize(bytes, "byte")}). With --json, \`data\` holds it in base64.`,
  "task.open": ({ path, editor }) => `Opened ${path} with ${editor}.`,
  "board.show": (board) =>
    joinParagraphs(
      ...Object.entries(board).map(([column, { items, total }]) => {
        const overflowHint =
          total > items.length && `and ${total - items.length} more: missionctl task list --column ${column}`;
        const lines = [items.length > 0 && formatCardTable(items), overflowHint].filter(Boolean).join("\n");
        return `${formatHeading(column)} (${total})\n${indentText(lines)}`.trimEnd();
      }),
    ),
  "board.facets"(facets) {
    const rows = Object.entries(facets).map(([kind, values]) => [
      formatHeading(kind),
      values.map(({ value, count }) => `${value} (${count})`).join(", "),
    ]);
    return formatDetails(Object.fromEntries(rows)) || "No task has a label, a base branch or an agent.";
  },
  "ask.list": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map((ask) => formatAsk(ask).replace("\n", () => `  ${ask.title}\n`))),
      "Nothing needs you.",
    ),
  "task.archive": ({ id }) => `Archived ${id}. \`missionctl task unarchive ${id}\` brings it back.`,
  "task.pause": ({ id }) => `Paused ${id}. \`missionctl task resume ${id}\` lets it go on.`,
  "task.post": ({ id }) => `Posted on ${id}.`,
  "task.attach": ({ id, attachments }) => `${id} has ${attachments.map(({ name }) => name).join(", ")}.`,
  "task.detach": ({ id }, { name }) => `Removed ${name} from ${id}.`,
  "mention.dismiss": ({ id }, { agent }) => `The mentions of ${agent} on ${id} wake nobody now.`,
};
