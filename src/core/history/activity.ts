/** Enumerations for the activity feed and search. This file has no imports, so the browser bundle can include it. */

export const FEED_CATEGORIES = [
  "attention",
  "work",
  "reviews",
  "learnings",
  "awareness",
  "evidence",
] as const;
export type FeedCategory = (typeof FEED_CATEGORIES)[number];

/** A feed item has the status `action` if and only if the item is an open ask. */
export const FEED_STATUSES = ["action", "monitor", "successful", "failed"] as const;
export type FeedStatus = (typeof FEED_STATUSES)[number];

export const FEED_STATUS_LABELS: Record<FeedStatus, string> = {
  action: "Action needed",
  monitor: "Monitor only",
  successful: "Successful",
  failed: "Failed",
};

export const FEED_SEVERITIES = ["critical", "warning", "info"] as const;

export const SEARCH_HIT_KINDS = ["task", "note", "learning", "document", "message", "file", "event"] as const;
export type SearchHitKind = (typeof SEARCH_HIT_KINDS)[number];
