import { rmSync } from "node:fs";
import type { z } from "zod";
import { appendLines, readLinesBackwards } from "../files/disk.ts";
import { parseJsonLine } from "../files/json-lines.ts";

/**
 * An append-only JSON Lines file of numbered entries. A later line supersedes an earlier line with the same `number`.
 * The file is read backwards, so the cost of reading the latest entries is independent of the file's length.
 */
export class NumberedLog<Entry extends { number: number }> {
  private readonly file: string;
  private readonly schema: z.ZodType<Entry>;

  constructor(file: string, schema: z.ZodType<Entry>) {
    this.file = file;
    this.schema = schema;
  }

  /** Yields the last line of each `number`. Skips lines that do not match `schema`. */
  *readNewestFirst(): Generator<Entry> {
    const seenNumbers = new Set<number>();
    for (const { text } of readLinesBackwards(this.file, Infinity)) {
      const entry = this.schema.safeParse(parseJsonLine(text)).data;
      if (!entry || seenNumbers.has(entry.number)) continue;
      seenNumbers.add(entry.number);
      yield entry;
    }
  }

  append(entry: Entry, options: { sync: boolean }): void {
    appendLines(this.file, [JSON.stringify(entry)], options);
  }

  remove(): void {
    rmSync(this.file, { force: true });
  }
}
