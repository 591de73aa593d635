/** Writes a run's transcript in small batches and publishes each batch to connected clients. */

import type { ToolCall, TranscriptLine } from "../../core/history/transcript.ts";
import type { SecretMasker } from "../../core/text/masking.ts";
import { TranscriptWriter } from "../../storage/logs/transcripts.ts";
import type { Store } from "../../storage/store.ts";
import type { ChangeFeed } from "../events/change-feed.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { TaskService } from "../tasks/task-service.ts";

const FLUSH_DELAY_MS = 40;
const MAX_CHUNK_LENGTH = 16_000;
const MAX_ACTIVITY_LENGTH = 140;
const MAX_MESSAGE_LENGTH = 200_000;

function describeActivity(event: TranscriptLine): string | null {
  if (event.type === "tool") return event.command ? `Running ${event.command}` : event.title;
  return { prompt: "Reading", thought: "Thinking", text: "Writing" }[event.type];
}

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
}

export class TranscriptRecorder {
  /** The agent's text since its last tool call or thought. After the turn ends, this is the final message. */
  lastMessage = "";
  /** What the agent is doing, for its card. Not persisted, because it changes too frequently. */
  activity: string | null = null;
  /** Number of events received. The watchdog uses this counter to detect liveness. */
  eventCount = 0;
  /** True once the server has detached from a remote run, whose tool calls continue on the worker. */
  isDetached = false;
  private readonly deps: Dependencies;
  private readonly id: string;
  private readonly masker: SecretMasker;
  private readonly writer: TranscriptWriter;
  private readonly unfinishedTools = new Map<string, ToolCall>();
  private pending: TranscriptLine[] = [];
  private cancelFlush: (() => void) | undefined;
  private isMessageComplete = false;
  private position: number | undefined;

  constructor(deps: Dependencies, id: string, run: string, masker: SecretMasker) {
    this.deps = deps;
    this.id = id;
    this.masker = masker;
    this.writer = new TranscriptWriter(deps.store.home, id, run);
  }

  get isRunningCommand(): boolean {
    return this.unfinishedTools.values().some((tool) => tool.kind === "execute");
  }

  /**
   * Restores `lastMessage` for a run that survived a server restart. Returns the last position written to the
   * transcript.
   */
  restoreFromTranscript(): number {
    const { lines, position } = this.writer.readTail();
    for (const line of lines) this.trackEvent(line);
    return position;
  }

  add(event: TranscriptLine, position = this.position): void {
    this.position = position;
    this.eventCount++;
    this.trackEvent(event);
    const last = this.pending.at(-1);
    const isText = event.type === "text" || event.type === "thought";
    if (isText && last?.type === event.type) {
      last.text += event.text;
      if (last.text.length > MAX_CHUNK_LENGTH) this.flush();
    } else if (event.type === "tool" && last?.type === "tool" && last.id === event.id) {
      this.pending[this.pending.length - 1] = event;
    } else {
      this.pending.push({ ...event });
    }
    this.cancelFlush ??= this.deps.runtime.clock.setTimer(FLUSH_DELAY_MS, () => this.flush());
  }

  setActivity(text: string | null): void {
    const { feed } = this.deps;
    const activity = text && this.masker.maskText(text).replace(/\s+/g, " ").slice(0, MAX_ACTIVITY_LENGTH);
    if (activity === this.activity) return;
    this.activity = activity;
    feed.publish({ type: "activity", id: this.id, activity });
  }

  /** Marks unfinished tool calls as failed, so that they are not displayed as running, and flushes the transcript. */
  endTurn(): void {
    if (this.isDetached) this.unfinishedTools.clear();
    for (const tool of [...this.unfinishedTools.values()]) this.pending.push({ ...tool, status: "failed" });
    this.unfinishedTools.clear();
    this.flush({ isEnd: true });
  }

  /** Writes the pending lines. Must be called before recording a task event, to preserve the chat order. */
  flush({ isEnd = false } = {}): void {
    this.cancelFlush?.();
    this.cancelFlush = undefined;
    const { tasks, feed, runtime } = this.deps;
    const lines = this.masker.maskData(this.pending);
    const last = lines.at(-1);
    this.pending = [];
    if (!isEnd && (last?.type === "text" || last?.type === "thought")) {
      const safeLength = last.text.length - this.masker.getPartialMatchLength(last.text);
      if (safeLength < last.text.length)
        this.pending.push({ type: last.type, text: last.text.slice(safeLength) });
      last.text = last.text.slice(0, safeLength);
      if (safeLength === 0) lines.pop();
    }
    const task = lines.length > 0 || isEnd ? tasks.findIndexed(this.id) : null;
    if (!task) return;
    try {
      const entries = this.writer.append(lines, task.seq, { sync: isEnd, position: this.position });
      if (entries.length > 0) feed.publish({ type: "chat", id: this.id, entries });
    } catch (error) {
      // If the write fails (e.g. on a full disk), keep the lines for the next batch.
      this.pending = [...lines, ...this.pending];
      runtime.logError(error);
    }
    if (last && !isEnd) this.setActivity(describeActivity(last));
  }

  private trackEvent(event: TranscriptLine): void {
    if (event.type === "text") {
      if (this.isMessageComplete) this.lastMessage = "";
      if (this.lastMessage.length < MAX_MESSAGE_LENGTH) this.lastMessage += event.text;
      this.isMessageComplete = false;
    } else if (event.type === "thought") {
      this.isMessageComplete = true;
    } else if (event.type === "prompt") {
      this.lastMessage = "";
    } else if (event.type === "tool") {
      this.isMessageComplete = true;
      if (event.status === "completed" || event.status === "failed") this.unfinishedTools.delete(event.id);
      else this.unfinishedTools.set(event.id, event);
    }
  }
}
