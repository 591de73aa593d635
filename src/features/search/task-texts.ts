/** Extracts the searchable text of a task. */

import { describeEvent } from "../../core/history/describe-event.ts";
import type { TranscriptLine } from "../../core/history/transcript.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import { isPlannerRun } from "../../core/task/task-traits.ts";
import { readLinesBackwards } from "../../storage/files/disk.ts";
import { parseJsonLine } from "../../storage/files/json-lines.ts";
import type { SearchDocument } from "../../storage/search/document-index.ts";

/** Event types whose text is the same for every task or is already indexed elsewhere. */
const UNINDEXED_EVENT_TYPES = new Set<TaskEvent["type"]>([
  ...(["created", "edited", "filed", "noted", "run-started", "prepared", "heard", "withdrawn"] as const),
  ...(["used", "saved", "verifying", "revived", "restored", "checkout-confirmed", "retired"] as const),
  ...(["given", "mentioned", "launched", "paused", "detached"] as const),
]);
const MAX_MESSAGE_LENGTH = 1_000_000;
const MAX_TRANSCRIPT_LENGTH = 50_000_000;

function extractEventText(event: TaskEvent): Pick<SearchDocument, "kind" | "body"> | null {
  const createMessage = (...lines: string[]) => ({ kind: "message" as const, body: lines.join("\n") });
  if (event.type === "message")
    return createMessage(event.text, ...(event.comments ?? []).map(({ text }) => text));
  if (event.type === "summarised") return createMessage(event.summary);
  if (event.type === "answered" && event.allowed === undefined) return createMessage(event.text);
  if (event.type === "asked" && ["question", "plan"].includes(event.ask.kind))
    return createMessage(event.ask.text);
  const hasNoDetails =
    (event.type === "moved" && !event.note) || (event.type === "run-ended" && !event.error);
  if (hasNoDetails || UNINDEXED_EVENT_TYPES.has(event.type)) return null;
  const details = [event.type === "asked" && event.ask.detail];
  if (event.type === "verified") {
    details.push(...event.results.map(({ command, output }) => `${command}\n${output}`));
    details.push(...event.audit.map(({ evidence }) => evidence));
    if (details.length === 1 && !event.error) return null;
  }
  return { kind: "event", body: [describeEvent(event), ...details].filter(Boolean).join("\n") };
}

export function extractTaskTexts(task: Task, events: TaskEvent[]): SearchDocument[] {
  const num = parseTaskNumber(task.id);
  const criteria = task.criteria.map(({ text, check }) => `${text} ${check ?? ""}`);
  // A planner's brief quotes the entire board and would match every query.
  const brief = isPlannerRun(task) ? "" : task.prompt;
  const title = [task.title, ...task.labels, task.id].join(" · ");
  return [
    { kind: "task", num, at: task.createdAt, title, body: [brief, ...criteria].join("\n") },
    ...events.flatMap((event) => {
      const text = extractEventText(event);
      return text ? { ...text, num, at: event.at } : [];
    }),
  ];
}

/**
 * Reads the transcript `file` and replaces every line other than message text with an empty string, because tool output
 * makes up most of a transcript.
 */
function readMessageLines(file: string): string[] {
  const lines: string[] = [];
  let length = 0;
  for (const { text } of readLinesBackwards(file, Infinity)) {
    lines.push(text.includes('"type":"text"') ? text : "");
    length += text.length;
    if (length > MAX_TRANSCRIPT_LENGTH) break;
  }
  return lines.reverse();
}

/** Returns the agent's messages in a run, excluding the summary, thoughts and tool output. */
export function readTranscriptTexts(file: string, num: number, events: TaskEvent[]): SearchDocument[] {
  const messages: SearchDocument[] = [];
  let current: SearchDocument | null = null;
  for (const json of readMessageLines(file)) {
    const line = (json ? parseJsonLine(json) : undefined) as (TranscriptLine & { at: string }) | undefined;
    if (line?.type !== "text") current = null;
    else if (current && current.body.length < MAX_MESSAGE_LENGTH) current.body += line.text;
    else {
      current = { kind: "message", num, at: String(line.at), body: String(line.text) };
      messages.push(current);
    }
  }
  const summaries = new Set(events.flatMap((event) => (event.type === "summarised" ? event.summary : [])));
  return messages.filter(({ body }) => body.trim() && !summaries.has(body.trim()));
}
