import { existsSync, readFileSync } from "node:fs";
import { parseTaskNumber } from "../../core/task/task.ts";
import { listDirectory, writeFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";

const OUTLIER_NUMBER_THRESHOLD = 100_000_000;

/**
 * Allocates task ids that have never been used. A task's file and history show that its id is in use, so the counter
 * file needs to be written only when a task is removed.
 */
export class TaskIdAllocator {
  private readonly file: string;
  private persistedNumber: number;
  private highestNumber: number;

  constructor(home: Home) {
    this.file = home.resolvePath("history", "last-id");
    this.persistedNumber = existsSync(this.file)
      ? Number(/\d+/.exec(readFileSync(this.file, "utf8"))?.[0] ?? 0)
      : 0;
    const idsWithHistory = listDirectory(home.resolvePath("history")).filter((name) => /^T-\d+$/.test(name));
    this.highestNumber = this.persistedNumber;
    for (const id of idsWithHistory) this.markUsed(parseTaskNumber(id));
  }

  markUsed(number: number): void {
    // Ignore outliers such as T-999999999, which would exhaust the id range.
    if (number < OUTLIER_NUMBER_THRESHOLD) this.highestNumber = Math.max(this.highestNumber, number);
  }

  isUnused(id: string): boolean {
    return parseTaskNumber(id) > this.highestNumber;
  }

  peekNextId(): string {
    return `T-${this.highestNumber + 1}`;
  }

  retireId(id: string): void {
    if (parseTaskNumber(id) <= this.persistedNumber) return;
    this.markUsed(parseTaskNumber(id));
    writeFile(this.file, `T-${this.highestNumber}\n`);
    this.persistedNumber = this.highestNumber;
  }
}
