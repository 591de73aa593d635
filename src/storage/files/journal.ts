import type { z } from "zod";
import { appendLines, writeFile } from "./disk.ts";
import { readJsonLines } from "./json-lines.ts";

interface RetentionPolicy<Entry> {
  /** Number of most recent entries that compaction retains. */
  retainCount: number;
  /** Returns whether compaction must retain `entry` regardless of its age. */
  shouldRetain(entry: Entry): boolean;
}

/**
 * A JSON Lines file in which a later line supersedes an earlier line with the same `id`. The file is loaded on first
 * use.
 */
export class Journal<Entry extends { id: string }> {
  private readonly file: string;
  private readonly schema: z.ZodType<Entry>;
  private readonly retention: RetentionPolicy<Entry>;
  private cachedEntries: Map<string, Entry> | null = null;
  private lineCount = 0;
  private compactedLineCount = 0;

  constructor(file: string, schema: z.ZodType<Entry>, retention: RetentionPolicy<Entry>) {
    this.file = file;
    this.schema = schema;
    this.retention = retention;
  }

  get(id: string): Entry | undefined {
    return this.loadEntries().get(id);
  }

  /** Returns all entries in order of first insertion. */
  list(): Entry[] {
    return [...this.loadEntries().values()];
  }

  put(entry: Entry): Entry {
    const entries = this.loadEntries();
    appendLines(this.file, [JSON.stringify(entry)], { sync: true });
    entries.set(entry.id, entry);
    if (++this.lineCount > this.compactedLineCount + 2 * this.retention.retainCount) this.compact();
    return entry;
  }

  private loadEntries(): Map<string, Entry> {
    if (!this.cachedEntries) {
      const lines = readJsonLines(this.file, this.schema);
      this.lineCount = lines.length;
      this.cachedEntries = new Map(lines.map((entry) => [entry.id, entry]));
    }
    return this.cachedEntries;
  }

  private compact(): void {
    const { retainCount, shouldRetain } = this.retention;
    const retained = this.list().filter(
      (entry, index, allEntries) => index >= allEntries.length - retainCount || shouldRetain(entry),
    );
    writeFile(this.file, retained.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    this.cachedEntries = new Map(retained.map((entry) => [entry.id, entry]));
    this.lineCount = retained.length;
    this.compactedLineCount = retained.length;
  }
}
