import { useEffect, useState } from "react";
import { create } from "zustand";
import { DAY_MS, MINUTE_MS } from "../../../core/time/durations.ts";

const MONTH_MS = 30 * DAY_MS;

const useNow = create(() => Date.now());
setInterval(() => useNow.setState(Date.now(), true), MINUTE_MS / 2);

/**
 * Creates the `Intl.DateTimeFormat` on first use, because the first instance loads time zone data and would delay the
 * first screen.
 */
function createLazyFormatter(options: Intl.DateTimeFormatOptions): (date: Date) => string {
  let dateTimeFormat: Intl.DateTimeFormat | undefined;
  return (date) => {
    dateTimeFormat ??= new Intl.DateTimeFormat("en", options);
    return dateTimeFormat.format(date);
  };
}

const formatMonthAndDay = createLazyFormatter({ month: "short", day: "numeric" });
const formatDateWithYear = createLazyFormatter({ dateStyle: "medium" });
const formatFullDateTime = createLazyFormatter({ dateStyle: "medium", timeStyle: "medium" });
const formatTimeOfDay = createLazyFormatter({ timeStyle: "short", hourCycle: "h23" });
const formatWeekday = createLazyFormatter({ weekday: "short" });

export function formatDay(date: Date): string {
  return date.getFullYear() === new Date().getFullYear() ? formatMonthAndDay(date) : formatDateWithYear(date);
}

/**
 * Formats `timestamp` as a time of day, preceded by the date if that is not today or if `alwaysIncludeDate` is true.
 */
export function formatTimestamp(timestamp: string, alwaysIncludeDate = false): string {
  const date = new Date(timestamp);
  const timeOfDay = formatTimeOfDay(date);
  if (!alwaysIncludeDate && date.toDateString() === new Date().toDateString()) return timeOfDay;
  return `${formatWeekday(date)} ${formatDay(date)}, ${timeOfDay}`;
}

function formatDuration(durationMs: number, round = Math.floor): string {
  if (durationMs < MINUTE_MS) return "<1m";
  if (durationMs < 60 * MINUTE_MS) return `${round(durationMs / MINUTE_MS)}m`;
  return durationMs < DAY_MS ? `${round(durationMs / (60 * MINUTE_MS))}h` : `${round(durationMs / DAY_MS)}d`;
}

/**
 * Format of a relative time. Times older than `MONTH_MS` are shown as a date, except with `short` (months) and `for`
 * (days).
 */
type RelativeTimeStyle = "ago" | "for" | "short";

function formatAge(date: Date, now: number, timeStyle?: RelativeTimeStyle): string {
  const ageMs = now - date.getTime();
  if (timeStyle === "for") return `for ${formatDuration(ageMs)}`;
  if (ageMs < MINUTE_MS) return timeStyle === "ago" ? "just now" : "now";
  if (ageMs < MONTH_MS) return formatDuration(ageMs) + (timeStyle === "ago" ? " ago" : "");
  return timeStyle === "short" ? `${Math.floor(ageMs / MONTH_MS)}mo` : formatDay(date);
}

function LiveTime({ at, format }: { at: string; format(date: Date, now: number): string }) {
  const date = new Date(at);
  return (
    <time
      dateTime={at}
      onPointerEnter={({ currentTarget }) => currentTarget.setAttribute("title", formatFullDateTime(date))}
      className="shrink-0 text-faint text-xs tabular-nums"
    >
      {useNow((now) => format(date, now))}
    </time>
  );
}

export function RelativeTime({ at, timeStyle }: { at: string; timeStyle?: RelativeTimeStyle }) {
  return <LiveTime at={at} format={(date, now) => formatAge(date, now, timeStyle)} />;
}

export function Countdown({ to }: { to: string }) {
  return (
    <LiveTime at={to} format={(date, now) => `next in ${formatDuration(date.getTime() - now, Math.round)}`} />
  );
}

/** Returns `value` after it has been unchanged for `delayMs`. */
export function useDebouncedValue<Value>(value: Value, delayMs = 150): Value {
  const [debouncedValue, setDebouncedValue] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setDebouncedValue, delayMs, value);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return debouncedValue;
}
