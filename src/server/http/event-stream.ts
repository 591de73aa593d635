import type { ServerResponse } from "node:http";
import type { ChangeMessage } from "../../contract/views/server.ts";
import type { ChangeFeed, PublishedChange } from "../../engine/events/change-feed.ts";

const KEEP_ALIVE_INTERVAL_MS = 20_000;
/** A client with more buffered output than this is disconnected. The client then reconnects and reloads its data. */
const MAX_BUFFERED_BYTES = 16_000_000;

export function streamChanges(feed: ChangeFeed, lastId: string | undefined, response: ServerResponse): void {
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
  const sendEvent = ({ id, json }: PublishedChange) => {
    if (response.writableLength > MAX_BUFFERED_BYTES) response.destroy();
    else response.write(`id: ${id}\ndata: ${json}\n\n`);
  };
  const missedChanges = feed.getChangesSince(lastId);
  const connectedEvent: ChangeMessage = { type: "connected", resumed: missedChanges !== null };
  sendEvent({ id: missedChanges && lastId ? lastId : feed.lastId, json: JSON.stringify(connectedEvent) });
  for (const published of missedChanges ?? []) sendEvent(published);
  // `uncork()` flushes the event immediately. Otherwise Node delays the write until the request that caused the change
  // has been answered.
  const unsubscribe = feed.subscribe((published) => {
    response.cork();
    sendEvent(published);
    response.uncork();
  });
  const keepAliveTimer = setInterval(() => response.write(":\n\n"), KEEP_ALIVE_INTERVAL_MS);
  response.on("close", () => {
    unsubscribe();
    clearInterval(keepAliveTimer);
  });
}
