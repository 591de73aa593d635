import { useEffect, useState } from "react";
import { DAY_MS, MINUTE_MS } from "../../../core/time/durations.ts";

const STORAGE_KEY = "missionctl.inbox-visit";
/** Returning to the inbox within this time continues the same visit. */
const VISIT_TIMEOUT_MS = 10 * MINUTE_MS;

function readLastVisitTime(): number {
  const [since = 0, leftAt = 0] = (localStorage.getItem(STORAGE_KEY) ?? "").split(" ").map(Number);
  if (!(since > 0 && leftAt > 0)) return Date.now() - DAY_MS;
  return Date.now() - leftAt < VISIT_TIMEOUT_MS ? since : leftAt;
}

/** Returns the ISO time at which the user last left the inbox in this browser, or 24 hours ago on a first visit. */
export function useLastVisit(): string {
  const [since, setSince] = useState(readLastVisitTime);
  useEffect(() => {
    const recordDeparture = () => localStorage.setItem(STORAGE_KEY, `${since} ${Date.now()}`);
    const handleVisibilityChange = () =>
      document.hidden ? recordDeparture() : setSince(readLastVisitTime());
    document.addEventListener("visibilitychange", handleVisibilityChange);
    return () => {
      document.removeEventListener("visibilitychange", handleVisibilityChange);
      if (!document.hidden) recordDeparture();
    };
  }, [since]);
  return new Date(since).toISOString();
}
