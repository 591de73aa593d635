import type { ChangeFeed } from "../../engine/events/change-feed.ts";

/** Marks the mission queries as stale. Used when mission files change without a task event. */
export function invalidateMissionQueries(feed: ChangeFeed): void {
  feed.invalidateQueries(
    "mission.list",
    "mission.show",
    "mission.timeline",
    "mission.files",
    "mission.read",
    "mission.dossier",
    "mission.page",
  );
}
