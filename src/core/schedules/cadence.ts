/** Computes the firing times of a schedule. */

import { Cron } from "croner";
import cronstrue from "cronstrue";
import { DomainError, getErrorMessage } from "../errors/domain-error.ts";
import { pluralize } from "../text/pluralize.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time/durations.ts";

export interface Cadence {
  cron: string | null;
  /** An interval such as `30m`, `2h` or `1d`. */
  every: string | null;
  /** The IANA time zone, or null for the system time zone. */
  tz: string | null;
}

const INTERVAL_UNITS = {
  s: ["second", 1000],
  m: ["minute", MINUTE_MS],
  h: ["hour", HOUR_MS],
  d: ["day", DAY_MS],
  w: ["week", 604_800_000],
} as const;
const INTERVAL_PATTERN =
  /^([1-9]\d{0,5}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)$/i;

export function parseInterval(every: string) {
  const [, count, unit = ""] = INTERVAL_PATTERN.exec(every.trim()) ?? [];
  if (!count)
    throw new DomainError("invalid", `"${every}" is not an interval. Write one such as 30m, 2h or 1d.`);
  const [unitName, unitMs] = INTERVAL_UNITS[unit.charAt(0).toLowerCase() as keyof typeof INTERVAL_UNITS];
  return {
    milliseconds: Number(count) * unitMs,
    words: count === "1" ? `Every ${unitName}` : `Every ${pluralize(Number(count), unitName)}`,
  };
}

function parseCron(cron: string, tz: string | null): Cron {
  // Croner would parse a string with a colon as the date of a single firing.
  if (cron.includes(":")) throw new Error("it has a colon");
  return new Cron(cron, { timezone: tz ?? undefined });
}

/** Returns an English description of the cadence. Throws a `DomainError` if the cadence is invalid or never fires. */
export function describeCadence({ cron, every, tz }: Cadence): string {
  if ((cron === null) === (every === null))
    throw new DomainError(
      "invalid",
      'A schedule needs either a cron expression or an interval, and not both: --cron "30 2 * * *", or --every 6h.',
    );
  try {
    new Intl.DateTimeFormat("en", { timeZone: tz ?? undefined });
  } catch {
    throw new DomainError("invalid", `"${tz}" is not a time zone. Write one such as Europe/Berlin or UTC.`);
  }
  if (cron === null) return parseInterval(every ?? "").words;
  try {
    if (!parseCron(cron, tz).nextRun()) throw new Error("no such date ever comes");
    return `${cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: true })}${tz ? ` (${tz})` : ""}`;
  } catch (error) {
    const cause = getErrorMessage(error).replace(/^\w+: |\.$/g, "");
    throw new DomainError(
      "invalid",
      `"${cron}" is not a usable cron expression (${cause}). It has five fields, such as "30 2 * * 1-5".`,
    );
  }
}

/** Yields the firing times after `lastFiring` in ascending order. An interval is measured from `lastFiring`. */
export function* iterateFirings({ cron, every, tz }: Cadence, lastFiring: Date): Generator<Date> {
  if (cron === null) {
    const { milliseconds } = parseInterval(every ?? "");
    for (let time = lastFiring.getTime() + milliseconds; ; time += milliseconds) yield new Date(time);
  }
  const pattern = parseCron(cron, tz);
  for (let next = pattern.nextRun(lastFiring); next; next = pattern.nextRun(next)) yield next;
}

const MAX_COUNTED_FIRINGS = 1000;

/**
 * Returns the latest firing due between `lastFiring` and `now` as `slot`, or null if none is due. Earlier firings are
 * reported as missed and do not run.
 */
export function findDueFirings(cadence: Cadence, lastFiring: Date, now: Date) {
  const times: Date[] = [];
  for (const time of iterateFirings(cadence, lastFiring))
    if (time > now || times.push(time) > MAX_COUNTED_FIRINGS) break;
  const [firstMissed] = times;
  if (!firstMissed) return null;
  const slot = times.length > MAX_COUNTED_FIRINGS ? now : (times.at(-1) ?? now);
  return { slot, missed: times.length - 1, firstMissed, lastMissed: times.at(-2) ?? lastFiring };
}
