import { describeEvent } from "../../core/history/describe-event.ts";
import type { ChatEntry } from "../../core/history/transcript.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import { colourText } from "./colour.ts";
import { indentText } from "./table.ts";

function formatChatEvent(event: TaskEvent): string {
  if (event.type === "message") return `> ${event.text}`;
  if (event.type === "moved" && event.cause === "dispatched") return "";
  const outputs =
    event.type === "verified"
      ? event.results.filter(({ passed }) => !passed).map(({ output }) => `\n${indentText(output)}`)
      : [];
  return `${colourText("faint", `· ${describeEvent(event)}`)}${outputs.join("")}`;
}

/** Formats chat entries incrementally, for both stored logs and live streams. */
export class ChatPrinter {
  private streamingType: "text" | "thought" | null = null;
  private readonly printedToolCallIds = new Set<string>();

  formatEntry(entry: ChatEntry): string {
    const line = "line" in entry ? entry.line : null;
    if (line?.type === "text" || line?.type === "thought") {
      const prefix =
        this.streamingType === line.type
          ? ""
          : `${this.endMessage()}${line.type === "thought" ? "(thinking) " : ""}`;
      this.streamingType = line.type;
      return prefix + line.text;
    }
    const lines = "event" in entry ? [formatChatEvent(entry.event)] : [];
    if (line?.type === "tool" && (line.status !== "pending" || line.command || line.paths.length > 0)) {
      if (!this.printedToolCallIds.has(line.id))
        lines.push(line.command ? `$ ${line.command}` : `* ${line.title}`);
      this.printedToolCallIds.add(line.id);
      if (line.status === "failed" || (line.status === "completed" && line.command))
        lines.push(indentText(line.output));
    }
    const block = lines.filter(Boolean).join("\n");
    return block && `${this.endMessage()}${block}\n`;
  }

  /** Returns a newline if a streamed message is in progress, or else an empty string. */
  endMessage(): string {
    const suffix = this.streamingType ? "\n" : "";
    this.streamingType = null;
    return suffix;
  }
}
