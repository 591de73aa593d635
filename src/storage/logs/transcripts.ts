/** Stores one transcript per run. Transcripts are read backwards, so read time is independent of their length. */
import { existsSync } from "node:fs";
import { isChatEvent } from "../../core/history/chat.ts";
import type { ChatEntry, TranscriptLine } from "../../core/history/transcript.ts";
import { formatRunId, parseRunNumber } from "../../core/lifecycle/runs.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { appendLines, readLinesBackwards } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { parseJsonLine } from "../files/json-lines.ts";

/**
 * `after` is the `seq` of the task's last event when the line was written. `n` is the line number across all of the
 * task's runs. `position` is the offset in the worker's output stream at the end of the line.
 */
type StoredLine = TranscriptLine & { at: string; after: number; n: number; position?: number };

/** A page ends early at this size, so that the end of a chat with long lines loads quickly. */
const MAX_PAGE_BYTES = 500_000;

function getTranscriptPath(home: Home, id: string, run: number): string {
  return home.getHistoryPath(id, `run-${run}.jsonl`);
}

function toLineChatEntry(run: string, { at, after: _, position: __, n, ...line }: StoredLine): ChatEntry {
  return { key: `l${n}`, run, at, line };
}

export function toEventChatEntry(event: TaskEvent): ChatEntry {
  return { key: `e${event.seq}`, event };
}

function* readTranscriptBackwards(home: Home, id: string, lastRun: number, endOffset: number) {
  for (let run = lastRun; run > 0; run--) {
    for (const { offset, text } of readLinesBackwards(
      getTranscriptPath(home, id, run),
      run === lastRun ? endOffset : Infinity,
    )) {
      const line = parseJsonLine(text) as StoredLine | undefined;
      if (line) yield { run, offset, line, length: text.length };
    }
  }
}

function countTranscriptLines(home: Home, task: Pick<Task, "id" | "runCount">): number {
  const [last] = readTranscriptBackwards(home, task.id, task.runCount, Infinity);
  return last?.line.n ?? 0;
}

export class TranscriptWriter {
  private readonly file: string;
  private readonly run: string;
  private lineCount: number;

  constructor(home: Home, id: string, run: string) {
    this.file = getTranscriptPath(home, id, parseRunNumber(run));
    this.run = run;
    this.lineCount = countTranscriptLines(home, { id, runCount: parseRunNumber(run) });
  }

  /** Returns the lines of the run's last message, and the highest `position` that has been written. */
  readTail(): { lines: TranscriptLine[]; position: number } {
    const lines: TranscriptLine[] = [];
    let position = 0;
    let isInMessage = true;
    for (const { text } of readLinesBackwards(this.file, Infinity)) {
      const line = parseJsonLine(text) as StoredLine | undefined;
      position ||= line?.position ?? 0;
      isInMessage &&= line?.type === "text";
      if (line && isInMessage) lines.push(line);
      if (position > 0 && !isInMessage) break;
    }
    return { lines: lines.reverse(), position };
  }

  append(
    transcriptLines: TranscriptLine[],
    after: number,
    options: { sync: boolean; position?: number },
  ): ChatEntry[] {
    if (transcriptLines.length === 0 && !existsSync(this.file)) return [];
    const at = new Date().toISOString();
    const lines = transcriptLines.map((transcriptLine, index) => ({
      n: this.lineCount + index + 1,
      at,
      after,
      ...(index === transcriptLines.length - 1 && { position: options.position }),
      ...transcriptLine,
    }));
    appendLines(
      this.file,
      lines.map((line) => JSON.stringify(line)),
      options,
    );
    this.lineCount += lines.length;
    return lines.map((line) => toLineChatEntry(this.run, line));
  }
}

/** Returns up to `limit` chat entries that precede the cursor `before`, oldest first. */
export function readChat(home: Home, task: Task, events: TaskEvent[], limit: number, before?: string) {
  let [run = task.runCount, offset = Number.MAX_SAFE_INTEGER, seq = task.seq + 1] =
    before?.split(".").map(Number) ?? [];
  const chatEvents = events.filter(isChatEvent);
  const remainingEvents = chatEvents.filter((event) => event.seq < seq);
  const lines = readTranscriptBackwards(home, task.id, Math.min(run, task.runCount), offset);
  const items: ChatEntry[] = [];
  let nextLine = lines.next().value;
  for (let bytes = 0; items.length < limit && bytes < MAX_PAGE_BYTES;) {
    const event = remainingEvents.at(-1);
    if (nextLine && (!event || nextLine.line.after >= event.seq)) {
      items.push(toLineChatEntry(formatRunId(task, nextLine.run), nextLine.line));
      ({ run, offset } = nextLine);
      bytes += nextLine.length;
      nextLine = lines.next().value;
    } else if (event) {
      items.push(toEventChatEntry(event));
      seq = event.seq;
      remainingEvents.pop();
    } else {
      break;
    }
  }
  lines.return();
  return {
    items: items.reverse(),
    total: chatEvents.length + countTranscriptLines(home, task),
    next: nextLine || remainingEvents.length > 0 ? `${run}.${offset}.${seq}` : null,
  };
}
