/**
 * The log of an agent's pulses, one per line. Every line includes the running counts, so that startup needs to read
 * only the last line.
 */
import { z } from "zod";
import { type Pulse, pulseSchema } from "../../contract/views/heartbeats.ts";
import { getTimeThresholds } from "../../core/task/time-thresholds.ts";
import type { Home } from "../files/home.ts";
import { NumberedLog } from "./numbered-log.ts";

const pulseLogEntrySchema = pulseSchema.extend({
  number: z.number(),
  /**
   * `started` is the number of tasks started on the pulse's local day; `startedAt` is the time of the latest start on
   * any day.
   */
  started: z.number(),
  startedAt: z.string().nullable(),
  /** Time at which each checklist item was last started, by item key. */
  checked: z.record(z.string(), z.string()),
});
type PulseLogEntry = z.infer<typeof pulseLogEntrySchema>;

const getLocalDate = (time: Date) => getTimeThresholds(time).today;

export class PulseLog {
  lastEntry: PulseLogEntry | null;
  private readonly log: NumberedLog<PulseLogEntry>;

  constructor(home: Home, agent: string) {
    this.log = new NumberedLog(
      home.resolvePath("history", "heartbeats", `${agent}.jsonl`),
      pulseLogEntrySchema,
    );
    [this.lastEntry = null] = this.log.readNewestFirst().take(1).toArray();
  }

  countStartedToday(now: Date): number {
    return this.lastEntry && getLocalDate(new Date(this.lastEntry.at)) === getLocalDate(now)
      ? this.lastEntry.started
      : 0;
  }

  listLatest(limit: number, offset = 0): Pulse[] {
    return this.log
      .readNewestFirst()
      .drop(offset)
      .take(limit)
      .map((line) => pulseSchema.parse(line))
      .toArray();
  }

  /** Updates `lastEntry` before writing, so that a full disk cannot bypass the daily cap. */
  append(pulse: Pulse, checked: PulseLogEntry["checked"]): void {
    const hasStarted = pulse.outcome === "dispatched";
    this.lastEntry = {
      ...pulse,
      number: (this.lastEntry?.number ?? 0) + 1,
      started: this.countStartedToday(new Date(pulse.at)) + Number(hasStarted),
      startedAt: hasStarted ? pulse.at : (this.lastEntry?.startedAt ?? null),
      checked,
    };
    this.log.append(this.lastEntry, { sync: hasStarted });
  }
}
