import type { OutputRenderers } from "./renderers.ts";
import { formatTable } from "./table.ts";
import { formatPage } from "./tasks.ts";

export const MENTION_RENDERERS: OutputRenderers = {
  "mention.list": (page) =>
    formatPage(
      page,
      formatTable(
        page.items.map(({ task, agent, state, by, author, text }) => [
          task,
          `@${agent}`,
          state,
          by,
          `${author}: ${text}`,
        ]),
      ),
      "No mentions.",
    ),
};
