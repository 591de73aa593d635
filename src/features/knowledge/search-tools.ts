/** Implements the agent's search tools, which can access only the task's project and knowledge set. */
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { SearchHit } from "../../contract/operations/search.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";
import type { SearchService } from "../search/search-service.ts";
import { extractKeyPhrases } from "./knowledge-section.ts";
import type { KnowledgeService } from "./knowledge-service.ts";

const SEARCH_OPTIONS = { limit: 10, offset: 0, wait: 10 };
const PAGE_LENGTH = 20_000;

function getSearchContext(driver: RunDriver) {
  const scope = driver.beginToolCall();
  const { knowledge: set, project } = scope.getTask();

  const logConsultedNotes = (notes: string[]) =>
    notes.length > 0 && scope.logEvent({ type: "consulted", notes });
  return { set, project: project ?? "", logConsultedNotes };
}

function formatHit({ kind, task, title, path, snippet }: SearchHit): string {
  return `- ${kind === "note" ? `note [[${path}]]` : [kind, task, title].filter(Boolean).join(" ")}: ${snippet}`;
}

export async function searchAsAgent(
  search: SearchService,
  driver: RunDriver,
  { query }: ParsedOperationInput<"run.search">,
): Promise<string> {
  const { set, project, logConsultedNotes } = getSearchContext(driver);
  const input = { query, set: set ?? undefined, project, ...SEARCH_OPTIONS };
  const strictResult = await search.find(input);
  // Fall back to an OR query, because agents often search with full sentences that no single text matches.
  const { items, total, catchingUp } =
    strictResult.total > 0
      ? strictResult
      : await search.find(input, { phrases: extractKeyPhrases(query), joint: "OR" });
  logConsultedNotes(items.flatMap(({ kind, path }) => (kind === "note" && path) || []));
  const lines = [
    total === 0 ? "Nothing matches. Try other words." : `The best ${items.length} of ${total}:`,
    ...items.map(formatHit),
    catchingUp && "The index is still catching up, so there may be more.",
  ];
  return lines.filter(Boolean).join("\n");
}

export async function readNoteAsAgent(
  knowledge: KnowledgeService,
  driver: RunDriver,
  input: ParsedOperationInput<"run.note">,
): Promise<string> {
  const { set, logConsultedNotes } = getSearchContext(driver);
  if (!set) throw new DomainError("refused", "This task has no knowledge set.");
  const { note, text, links, backlinks } = await knowledge.readNote(set, input.note);
  logConsultedNotes([note]);
  const end = input.offset + PAGE_LENGTH;
  const linkedNotes = [...new Set(links.flatMap((link) => link.note ?? []))];
  const parts = [
    `[[${note}]]`,
    text.slice(input.offset, end).toWellFormed(),
    end < text.length && `The note goes on. Read again with offset ${end}.`,
    linkedNotes.length > 0 && `Links to: ${formatTruncatedList(linkedNotes)}`,
    backlinks.length > 0 && `Linked from: ${formatTruncatedList(backlinks.map((link) => link.note))}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}
