/** The rule for the `overdue` and `stale` flags, which change over time without an event. */
import { MINUTE_MS } from "../time/durations.ts";
import type { Task } from "./task.ts";
import { STALE_THRESHOLD_MS, type TaskStatus } from "./vocabulary.ts";

export type TimeFlag = "overdue" | "stale";

interface TimeThresholds {
  /** The local date, as YYYY-MM-DD. */
  today: string;
  staleBefore: string;
}

/** A task has the flag if its status is in `statuses` and its `field` is before `threshold`. */
interface TimeFlagRule {
  statuses: TaskStatus[];
  field: "due" | "updatedAt";
  threshold: keyof TimeThresholds;
}

/** Cards evaluate these rules with `hasTimeFlag`, and the task index translates the same rules to SQL. */
export const TIME_FLAG_RULES: Record<TimeFlag, TimeFlagRule> = {
  overdue: {
    statuses: ["backlog", "queued", "active", "waiting", "review"],
    field: "due",
    threshold: "today",
  },
  stale: {
    statuses: ["queued", "active", "waiting", "review"],
    field: "updatedAt",
    threshold: "staleBefore",
  },
};

/** Uses `Date`, because `Temporal` falls back to UTC if `TZ` is a POSIX offset such as `JST-9`. */
export function getTimeThresholds(now: Date): TimeThresholds {
  const localTime = new Date(now.getTime() - now.getTimezoneOffset() * MINUTE_MS);
  return {
    today: localTime.toISOString().slice(0, 10),
    staleBefore: new Date(now.getTime() - STALE_THRESHOLD_MS).toISOString(),
  };
}

export function hasTimeFlag(task: Task, flag: TimeFlag, thresholds: TimeThresholds): boolean {
  const { statuses, field, threshold } = TIME_FLAG_RULES[flag];
  const time = task[field];
  return statuses.includes(task.status) && time !== null && time < thresholds[threshold];
}
