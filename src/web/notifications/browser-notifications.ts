import { navigate } from "wouter/use-browser-location";
import { formatAskHeadline, getAskTab } from "../../core/history/ask-headline.ts";
import { addChangeListener } from "../api/change-stream.ts";
import { apiClient } from "../api/session.ts";

import { registerServiceWorker } from "./register-service-worker.ts";

const FOCUS_STORAGE_KEY = "missionctl.focused";
const LAST_NOTIFIED_STORAGE_KEY = "missionctl.notified";
/** If there are more new asks than this, a single summary notification is shown. */
const MAX_NOTIFICATION_COUNT = 3;
const ASK_PAGE_SIZE = 100;

/** Fetches the last page of `ask.list`, which is sorted oldest first. */
async function fetchLatestAsks() {
  const { items, total } = await apiClient.call("ask.list", { limit: ASK_PAGE_SIZE });
  if (total <= ASK_PAGE_SIZE) return items;
  return (await apiClient.call("ask.list", { limit: ASK_PAGE_SIZE, offset: total - ASK_PAGE_SIZE })).items;
}

/** Returns the asks created since the timestamp at `LAST_NOTIFIED_STORAGE_KEY`, and advances that timestamp. */
export async function consumeNewAsks() {
  const lastNotifiedAt = localStorage.getItem(LAST_NOTIFIED_STORAGE_KEY) ?? "";
  const asks = (await fetchLatestAsks()).filter(({ at }) => at > lastNotifiedAt);
  const latestAskAt = asks
    .map(({ at }) => at)
    .sort()
    .at(-1);
  if (latestAskAt) localStorage.setItem(LAST_NOTIFIED_STORAGE_KEY, latestAskAt);
  return asks;
}

async function showAskNotifications(): Promise<void> {
  const asks = await consumeNewAsks();
  if (asks.length === 0 || localStorage.getItem(FOCUS_STORAGE_KEY) || Notification.permission !== "granted")
    return;
  const registration = await registerServiceWorker();
  const showNotification = (title: string, body: string, tag: string, data: string) =>
    registration.showNotification(title, { body: body.slice(0, 300), tag, data, icon: "/icon-192.png" });
  if (asks.length > MAX_NOTIFICATION_COUNT) {
    return showNotification(
      `${asks.length} things need you`,
      asks.map(({ title }) => title).join(", "),
      "asks",
      "/inbox",
    );
  }
  for (const ask of asks)
    await showNotification(
      formatAskHeadline(ask, ask.title),
      ask.text,
      ask.id,
      `/inbox/${ask.task}/${getAskTab(ask)}`,
    );
}

/**
 * Shows notifications for new asks until `signal` aborts. Every tab subscribes, and a Web Lock ensures that only one
 * tab at a time checks for new asks.
 */
export function startAskNotifications(signal: AbortSignal): void {
  if (signal.aborted) return;
  const checkForNewAsks = () =>
    navigator.locks.request(LAST_NOTIFIED_STORAGE_KEY, showAskNotifications).catch(() => undefined);
  const markFocused = () => localStorage.setItem(FOCUS_STORAGE_KEY, "true");
  const clearFocused = () => localStorage.removeItem(FOCUS_STORAGE_KEY);
  if (document.hasFocus()) markFocused();
  addEventListener("focus", markFocused, { signal });
  navigator.serviceWorker.addEventListener("message", ({ data }) => navigate(data), { signal });
  for (const type of ["blur", "pagehide"]) addEventListener(type, clearFocused, { signal });
  const unsubscribe = addChangeListener((change) => {
    const events = change.type === "timeline" ? change.events : [];
    const hasNewAsk = events.some(
      (event) => event.type === "asked" || (event.type === "moved" && event.to === "review"),
    );
    if (hasNewAsk || change.type === "connected") checkForNewAsks();
  });
  signal.addEventListener("abort", unsubscribe);
}
