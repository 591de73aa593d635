import { useLocation } from "wouter";
import { getScreenPath } from "./task-route.ts";

export const REVIEW_TABS = {
  delivery: { label: "Delivery", key: "e" },
  changes: { label: "Changes", key: "d" },
  log: { label: "Run log", key: "l" },
  advisors: { label: "Advisors", key: "v" },
  preview: { label: "Preview", key: "p" },
};
export type ReviewTab = keyof typeof REVIEW_TABS;
export const REVIEW_TAB_NAMES = Object.keys(REVIEW_TABS) as ReviewTab[];

/**
 * Returns the URL of a task's review. T-12 maps to `/review/12`, because a path ending in `/T-12` opens the task panel.
 */
export function getReviewHref(id: string | null, tab: ReviewTab = "delivery"): string {
  const path = id ? `/${id.slice(2)}${tab === "delivery" ? "" : `/${tab}`}` : "";
  return `/review${path}${location.search}`;
}

function parseReviewPath(path: string): { id: string | null; tab: ReviewTab } {
  const [, taskNumber, tab] = /^\/review\/([1-9]\d{0,8})(?:\/(\w+))?\/?$/.exec(getScreenPath(path)) ?? [];
  return {
    id: taskNumber ? `T-${taskNumber}` : null,
    tab: REVIEW_TAB_NAMES.find((name) => name === tab) ?? "delivery",
  };
}

export function useReviewRoute() {
  return parseReviewPath(useLocation()[0]);
}

/**
 * Returns whether the current URL is the review of task `id`. The user may have navigated away while a verdict request
 * was pending.
 */
export function isReviewing(id: string | null): boolean {
  return parseReviewPath(location.pathname).id === id;
}
