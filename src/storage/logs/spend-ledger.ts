/**
 * Records spend in one file per local day. The ledger is separate from tasks, so deleting a task does not reduce the
 * recorded spend.
 */
import { z } from "zod";
import type { Spend } from "../../contract/views/admission.ts";
import { addUsage, countUnpricedTokens, ZERO_USAGE } from "../../core/budgets/budget.ts";
import { type Usage, usageSchema } from "../../core/task/task-schemas.ts";
import { appendLines, listDirectory } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { readJsonLines } from "../files/json-lines.ts";

const ledgerEntrySchema = z.union([
  z.object({ at: z.string(), run: z.string(), agent: z.string(), usage: usageSchema }),
  /** The user's answer to the daily budget ask. */
  z.object({ at: z.string(), lifted: z.boolean(), cap: z.string().nullable() }),
]);
type LedgerEntry = z.infer<typeof ledgerEntrySchema>;

export interface DailySpend {
  day: string;
  total: Spend;
  agents: Map<string, Spend>;
  /** The day's total usage at the time the daily gate was last lifted. */
  from: Usage;
  /** The cap at which the user declined to lift the daily gate, or null. */
  declined: string | null;
}

function addSpend(spend: Spend | undefined, usage: Usage): Spend {
  const sum = addUsage(spend ?? null, usage);
  return { ...sum, unpriced: countUnpricedTokens(sum) };
}

function applyEntry(day: DailySpend, entry: LedgerEntry): void {
  if ("usage" in entry) {
    day.total = addSpend(day.total, entry.usage);
    day.agents.set(entry.agent, addSpend(day.agents.get(entry.agent), entry.usage));
  } else {
    day.declined = entry.lifted ? null : entry.cap;
    if (entry.lifted) day.from = day.total;
  }
}

export class SpendLedger {
  private readonly directory: string;
  private cachedDay: DailySpend | null = null;

  constructor(home: Home) {
    this.directory = home.resolvePath("history", "spend");
  }

  /** Returns the dates that have entries, newest first. */
  listDays(): string[] {
    return listDirectory(this.directory)
      .flatMap((name) => /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1] ?? [])
      .sort()
      .reverse();
  }

  readDay(date: string): DailySpend {
    const day: DailySpend = {
      day: date,
      total: { ...ZERO_USAGE, unpriced: 0 },
      agents: new Map(),
      from: ZERO_USAGE,
      declined: null,
    };
    for (const entry of readJsonLines(`${this.directory}/${date}.jsonl`, ledgerEntrySchema))
      applyEntry(day, entry);
    return day;
  }

  /** Like `readDay`, but cached in memory, because the daily gate is checked before every dispatch. */
  getCachedDay(date: string): DailySpend {
    if (this.cachedDay?.day !== date) this.cachedDay = this.readDay(date);
    return this.cachedDay;
  }

  /** Applies `entry` in memory before writing, so that a full disk cannot bypass the daily gate. */
  addEntry(date: string, entry: LedgerEntry): void {
    applyEntry(this.getCachedDay(date), entry);
    appendLines(`${this.directory}/${date}.jsonl`, [JSON.stringify(entry)], { sync: true });
  }
}
