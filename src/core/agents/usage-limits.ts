/** Detects a provider's rate or usage limit in an agent's output, and parses the reset time. */

import { Cron } from "croner";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../time/durations.ts";

const LIMIT_ERROR_PATTERN =
  /rate[ _-]?limit|usage limit|too many requests|\b429\b|quota|resource.exhausted|overloaded|hit your .{0,40}limit/i;

const PERMANENT_LIMIT_PATTERN = /insufficient_quota|credit balance|disk quota/i;

/** After this many usage limits without a delivery, the task asks the user instead of retrying. */
export const MAX_CONSECUTIVE_USAGE_LIMITS = 10;

/**
 * Agents also write about rate limits, so a limit notice must be short and must match one of `LIMIT_NOTICE_PATTERNS`
 * from its start.
 */
const MAX_NOTICE_LENGTH = 500;
const LIMIT_NOTICE_PATTERNS = [
  /^you(?:['’]ve| have)? (?:hit|reached|exceeded|exhausted) your .{0,40}(?:limit|quota)/i,
  /^(?:claude(?: ai)? )?(?:usage|rate|session|daily|weekly|opus|\d+-hour) limit (?:reached|exceeded)(?:$|\s*[.|·∙]| for )/i,
  /^\[?(?:api |stream )?error:.{0,200}(?:\b429\b|rate[ _-]?limit|usage limit|quota)/is,
  /^(?:exceeded retry limit|stream disconnected).{0,200}(?:\b429\b|rate limit)/is,
  /^(?:429 too many requests|quota exceeded(?:$|[.:]| for ))/i,
];

const UNIT_MS: Record<string, number> = { d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: SECOND_MS };
const DURATION_PATTERN = /(\d+(?:\.\d+)?) ?(ms|d|h|m|s)[a-z]*/gi;
const INITIAL_BACKOFF_MS = 30_000;
const MAX_BACKOFF_MS = 30 * MINUTE_MS;
const MIN_RESET_DELAY_MS = 1000;
const MAX_RESET_DELAY_MS = 8 * DAY_MS;

export function isUsageLimitError(message: string): boolean {
  return LIMIT_ERROR_PATTERN.test(message) && !PERMANENT_LIMIT_PATTERN.test(message);
}

export function isUsageLimitNotice(lastMessage: string): boolean {
  const text = lastMessage.trim();
  return (
    text.length <= MAX_NOTICE_LENGTH &&
    LIMIT_NOTICE_PATTERNS.some((noticePattern) => noticePattern.test(text))
  );
}

function parseResetTimeOfDay(text: string, now: Date): number | undefined {
  const match = /(?:resets?|again)\b[^.]{0,30}?\b(\d\d?)(?::(\d\d))? ?([ap]m)\b(?: \(([\w/+-]+)\))?/i.exec(
    text,
  );
  if (!match) return undefined;
  const [, hour, minute = "0", meridiem = "", timezone] = match;
  try {
    const pattern = `${Number(minute)} ${(Number(hour) % 12) + (meridiem.toLowerCase() === "pm" ? 12 : 0)} * * *`;
    return new Cron(pattern, { timezone }).nextRun(now)?.getTime();
  } catch {
    return undefined;
  }
}

function parseResetTime(text: string, now: Date): number | undefined {
  const milliseconds = /retryAfterMs\W+(\d+)/.exec(text)?.[1];
  if (milliseconds) return now.getTime() + Number(milliseconds);
  const durationText =
    /(?:again|retry|resets?) (?:in|after) ((?:\d+(?:\.\d+)? ?[a-z]+[ ,]*(?:and )?)+)/i.exec(text)?.[1];
  const durationsMs = [...(durationText ?? "").matchAll(DURATION_PATTERN)].map(
    ([, count, unit = ""]) => Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 1),
  );
  if (durationsMs.length > 0)
    return durationsMs.reduce((time, durationMs) => time + durationMs, now.getTime());
  const epoch = /(?:\||resets_?at\W+)(\d{10})\b/i.exec(text)?.[1];
  if (epoch) return Number(epoch) * SECOND_MS;
  const timestamp = /(?:resets?|again|until)\D{0,10}(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))/i.exec(
    text,
  )?.[1];
  return timestamp ? Date.parse(timestamp) : parseResetTimeOfDay(text, now);
}

/** Returns the retry time: the reset time in `text`, or else an exponential backoff based on `previousLimitCount`. */
export function getResumeTime(text: string, now: Date, previousLimitCount: number): Date {
  const backoffMs = Math.min(INITIAL_BACKOFF_MS * 2 ** previousLimitCount, MAX_BACKOFF_MS);
  const resetDelayMs = (parseResetTime(text, now) ?? Number.NaN) - now.getTime();
  if (!(resetDelayMs > 0 && resetDelayMs <= MAX_RESET_DELAY_MS)) return new Date(now.getTime() + backoffMs);
  // The minimum delay also grows exponentially, to prevent a retry storm if a provider repeatedly reports a very short
  // delay.
  const minDelayMs = Math.min(MIN_RESET_DELAY_MS * 2 ** previousLimitCount, MAX_BACKOFF_MS);
  return new Date(now.getTime() + Math.max(resetDelayMs, minDelayMs));
}
