import type { PreviewView } from "../../contract/operations/review.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";

function formatPreview({ id, state, command, url, confined, exposed, log }: PreviewView): string {
  const Sandbox = confined !== null && (confined ? "yes" : "no");
  return joinParagraphs(
    formatDetails({ Preview: `${id}, ${state}`, Link: url, Command: command, Sandbox }),
    exposed && "Other machines on your network can reach it. Have the dev command listen on $HOST.",
    indentText(log),
  );
}

export const REVIEW_RENDERERS: OutputRenderers = {
  "task.file"({ path, bytes, data }) {
    const content = Buffer.from(data, "base64");
    if (!content.includes(0)) return content.toString().replace(/\n$/, "");
    return `${path} is a binary file of ${pluralize(bytes, "byte")}. --json gives it in base64.`;
  },
  "preview.start": formatPreview,
  "preview.show": formatPreview,
  "preview.stop": formatPreview,
  "board.live"({ items, total, working }) {
    const rows = items.map(({ task, spans }) => {
      const lastSpan = spans.at(-1);
      return [
        task.id,
        lastSpan?.agent ?? null,
        lastSpan?.model ?? null,
        task.state,
        task.title,
        task.attention ?? task.activity,
      ];
    });
    const overflowHint = total > items.length && `${total - items.length} more. Raise --limit to see them.`;
    return joinParagraphs(
      `${pluralize(working, "agent")} working`,
      rows.length > 0 && formatTable([["ID", "AGENT", "MODEL", "STATE", "TITLE", "NOW"], ...rows]),
      overflowHint,
    );
  },
};
