import { create } from "zustand";
import type { ChangeMessage } from "../../contract/views/server.ts";
import { applyChangeToCache } from "./apply-change.ts";
import { joinLeaderElection } from "./leader-election.ts";
import { refetchAllQueries } from "./query-cache.ts";
import { apiClient, signOutIfUnauthorized } from "./session.ts";

type ConnectionState = "connecting" | "live" | "offline";

type TabMessage =
  | { type: "change"; id: string | null; change: ChangeMessage }
  | { type: "connection"; connection: ConnectionState }
  /** Requests the connection state from the leader tab, and an immediate reconnect if the server is offline. */
  | { type: "hello" };

const BROADCAST_CHANNEL_NAME = "missionctl.changes";
const INITIAL_RETRY_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 5000;

export const useConnectionState = create<ConnectionState>(() => "connecting");

export const useIsOffline = () => useConnectionState((connection) => connection === "offline");

const channel = new BroadcastChannel(BROADCAST_CHANNEL_NAME);
const listeners = new Set([applyChangeToCache]);
let lastEventId: string | null = null;
let onHello: (() => void) | null = null;

export function addChangeListener(listener: (change: ChangeMessage) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function handleTabMessage(message: TabMessage): void {
  if (message.type === "hello") {
    onHello?.();
  } else if (message.type === "connection") {
    // Data fetched before this tab subscribed may be stale, and queries that failed while offline are not retried
    // automatically.
    if (useConnectionState.getState() !== "live" && message.connection === "live") refetchAllQueries();
    useConnectionState.setState(message.connection, true);
  } else {
    lastEventId = message.id ?? lastEventId;
    for (const listener of listeners) listener(message.change);
  }
}

function publishTabMessage(message: TabMessage): void {
  channel.postMessage(message);
  handleTabMessage(message);
}

export function requestReconnect(): void {
  publishTabMessage({ type: "hello" });
}

async function relayChangeStream(signal: AbortSignal): Promise<void> {
  let failureCount = 0;
  let skipRetryDelay = () => {};
  onHello = () => {
    publishTabMessage({ type: "connection", connection: useConnectionState.getState() });
    skipRetryDelay();
  };
  signal.addEventListener("abort", () => {
    onHello = null;
  });
  while (!signal.aborted) {
    try {
      for await (const { id, change } of apiClient.streamChanges(lastEventId, signal)) {
        failureCount = 0;
        if (change.type === "connected") publishTabMessage({ type: "connection", connection: "live" });
        publishTabMessage({ type: "change", id, change });
      }
    } catch (error) {
      signOutIfUnauthorized(error);
    }
    if (signal.aborted) break;
    // A single dropped stream is not reported as offline; a failed reconnect is.
    if (failureCount > 0) publishTabMessage({ type: "connection", connection: "offline" });
    await new Promise<void>((resolve) => {
      skipRetryDelay = resolve;
      setTimeout(resolve, Math.min(INITIAL_RETRY_DELAY_MS * 2 ** failureCount++, MAX_RETRY_DELAY_MS));
    });
  }
}

/**
 * Subscribes this tab to server changes and returns an unsubscribe function. Browsers allow six connections per host,
 * so only the leader tab reads the stream and broadcasts it. When the leader closes, the next leader resumes from
 * `lastEventId`.
 */
export function subscribeToChanges(): () => void {
  const abortController = new AbortController();
  const { signal } = abortController;
  channel.addEventListener("message", (event) => handleTabMessage(event.data), { signal });
  addEventListener("focus", requestReconnect, { signal });
  joinLeaderElection(relayChangeStream, signal);
  requestReconnect();
  return () => abortController.abort();
}
