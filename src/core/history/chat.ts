import type { TaskEvent } from "../task/events.ts";
import type { ChatEntry } from "./transcript.ts";

const NON_CHAT_EVENT_TYPES = new Set<TaskEvent["type"]>([
  ...(["edited", "filed", "noted", "prepared", "heard", "withdrawn"] as const),
  ...(["branched", "given", "consulted", "mentioned", "pull-request", "advised"] as const),
  ...(["decided", "used", "saved", "verifying", "retired", "restored", "checkout-confirmed"] as const),
]);

/** Returns whether the chat shows `event`. The timeline shows every event; the chat omits `NON_CHAT_EVENT_TYPES`. */
export function isChatEvent(event: TaskEvent): boolean {
  return !NON_CHAT_EVENT_TYPES.has(event.type);
}

/** Concatenates consecutive text chunks into messages and keeps one entry per tool call, with its latest state. */
export function mergeChatEntries(entries: readonly ChatEntry[]): ChatEntry[] {
  const mergedEntries: ChatEntry[] = [];
  const toolIndexes = new Map<string, number>();
  for (const entry of entries) {
    if ("event" in entry) {
      mergedEntries.push(entry);
      continue;
    }
    const { line } = entry;
    const lastEntry = mergedEntries.at(-1);
    if (line.type === "tool") {
      const toolKey = `${entry.run} ${line.id}`;
      const index = toolIndexes.get(toolKey) ?? mergedEntries.length;
      toolIndexes.set(toolKey, index);
      mergedEntries[index] = { ...entry, key: mergedEntries[index]?.key ?? entry.key };
    } else if (
      lastEntry &&
      "line" in lastEntry &&
      line.type !== "prompt" &&
      lastEntry.line.type === line.type
    ) {
      mergedEntries[mergedEntries.length - 1] = {
        ...lastEntry,
        line: { type: line.type, text: lastEntry.line.text + line.text },
      };
    } else {
      mergedEntries.push(entry);
    }
  }
  return mergedEntries;
}
