/** The log of a schedule's firings. Each slot is logged before it is executed, so that no slot fires twice. */
import { z } from "zod";
import {
  type Firing,
  firingSchema,
  MAX_CONSECUTIVE_SCHEDULE_FAILURES,
} from "../../core/schedules/schedule.ts";
import type { Home } from "../files/home.ts";
import { NumberedLog } from "./numbered-log.ts";

/** The schedule's position. Every line includes the position, so that startup needs to read only the last line. */
const schedulePositionSchema = z.object({
  /** The cadence from which slots are computed, or null while the schedule is disabled. */
  cadence: z.string().nullable(),
  /** Time of the last processed slot, or the time at which the schedule was enabled. */
  since: z.string(),
});
type SchedulePosition = z.infer<typeof schedulePositionSchema>;

/** One log line. A later line with the same `number` records the firing's outcome and supersedes the earlier line. */
const firingLogEntrySchema = firingSchema.extend({ number: z.number(), position: schedulePositionSchema });
export type FiringLogEntry = z.infer<typeof firingLogEntrySchema>;

const ATTEMPT_OUTCOMES: Firing["outcome"][] = ["started", "running", "succeeded", "interrupted", "failed"];

export class FiringLog {
  position: SchedulePosition | null = null;
  /** The most recent firings with an outcome in `ATTEMPT_OUTCOMES`, newest first. */
  attempts: FiringLogEntry[] = [];
  /** Total number of entries that `readNewestFirst()` yields. */
  firingCount = 0;
  private enabledFiringNumber = 0;
  private readonly log: NumberedLog<FiringLogEntry>;

  constructor(home: Home, name: string) {
    this.log = new NumberedLog(
      home.resolvePath("history", "schedules", `${name}.jsonl`),
      firingLogEntrySchema,
    );
    for (const line of this.readNewestFirst()) {
      this.position ??= line.position;
      this.firingCount = Math.max(this.firingCount, line.number);
      if (line.outcome === "enabled") this.enabledFiringNumber ||= line.number;
      if (
        ATTEMPT_OUTCOMES.includes(line.outcome) &&
        this.attempts.push(line) === MAX_CONSECUTIVE_SCHEDULE_FAILURES
      )
        break;
    }
  }

  /** The attempts since the schedule was last enabled. Earlier failures do not count towards disabling the schedule. */
  get attemptsSinceEnabled(): FiringLogEntry[] {
    return this.attempts.filter(({ number }) => number > this.enabledFiringNumber);
  }

  readNewestFirst(): Generator<FiringLogEntry> {
    return this.log.readNewestFirst();
  }

  /**
   * Appends `firing` and returns its entry. To record the outcome later, append a modified copy of the returned entry.
   */
  append(firing: Firing & { number?: number }, newPosition?: SchedulePosition): FiringLogEntry {
    const position = newPosition ?? this.position ?? { cadence: null, since: firing.at };
    const line = { ...firing, number: firing.number ?? this.firingCount + 1, position };
    this.log.append(line, { sync: true });
    this.position = position;
    this.firingCount = Math.max(this.firingCount, line.number);
    if (line.outcome === "enabled") this.enabledFiringNumber = line.number;
    if (ATTEMPT_OUTCOMES.includes(line.outcome)) {
      this.attempts = [line, ...this.attempts.filter(({ number }) => number !== line.number)].slice(
        0,
        MAX_CONSECUTIVE_SCHEDULE_FAILURES,
      );
    }
    return line;
  }

  remove(): void {
    this.log.remove();
  }
}
