import type { KnowledgeSet, SearchHit } from "../../contract/operations/search.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { splitSnippet } from "../../core/text/search-text.ts";
import { colourText } from "./colour.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatPage } from "./tasks.ts";

export function appendIndexingNotice({ catchingUp }: { catchingUp: boolean }, text: string): string {
  return joinParagraphs(text, catchingUp && "The index is still catching up, so there may be more.");
}

function formatSearchHit({ kind, task, within, title, snippet, marks }: SearchHit): string {
  const highlightedSegments = splitSnippet(snippet, marks).map(({ text, isMatch }) =>
    isMatch ? colourText("bold", text) : text,
  );
  const location = [kind, within].filter(Boolean).join(" in ");
  return `${[task, title, colourText("faint", `(${location})`)].filter(Boolean).join("  ")}\n${indentText(highlightedSegments.join(""))}`;
}

function formatKnowledgePath({ path, linked, missing }: KnowledgeSet): string {
  return `${path}${missing ? " (missing)" : linked ? " (linked)" : ""}`;
}

export const SEARCH_RENDERERS: OutputRenderers = {
  search: (page) =>
    appendIndexingNotice(
      page,
      formatPage(page, page.items.map(formatSearchHit).join("\n"), "Nothing matches."),
    ),
  "knowledge.list": (page) =>
    formatPage(
      page,
      formatTable([["NAME", "FOLDER"], ...page.items.map((set) => [set.name, formatKnowledgePath(set)])]),
      "No knowledge sets yet. Add one with `missionctl knowledge add NAME FOLDER`.",
    ),
  "knowledge.add": (set) =>
    `Added ${set.name}: ${formatKnowledgePath(set)}\nGive it to a task with \`--knowledge ${set.name}\`.`,
  "knowledge.remove": ({ name, path, linked }) => `Removed ${name}.${linked ? ` ${path} is as it was.` : ""}`,
  "knowledge.notes": (page) => {
    const rows = page.items.map(({ note, links, backlinks }) => [links, backlinks, note]);
    return appendIndexingNotice(
      page,
      formatPage(page, formatTable([["LINKS", "BACKLINKS", "NOTE"], ...rows]), "It has no notes."),
    );
  },
  "knowledge.read": ({ note, file, aliases, tags, text, links, backlinks }) =>
    joinParagraphs(
      formatDetails({ Note: note, File: file, Aliases: aliases.join(", "), Tags: tags.join(", ") }),
      text,
      formatDetails({
        "Links to": [...new Set(links.flatMap((link) => link.note ?? []))].join(", "),
        "Linked from": backlinks.map((link) => link.note).join(", "),
      }),
    ),
  "knowledge.graph": (graph) =>
    appendIndexingNotice(
      graph,
      joinParagraphs(
        graph.links.map(([from, to]) => `${from} -> ${to}`).join("\n"),
        `${graph.notes.length} of ${pluralize(graph.total, "note")}, with ${pluralize(graph.links.length, "link")}.`,
      ),
    ),
};
