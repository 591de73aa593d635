import type { SlackView } from "../../../contract/views/notifications.ts";
import { getErrorMessage } from "../../../core/errors/domain-error.ts";
import { MINUTE_MS } from "../../../core/time/durations.ts";
import type { ChangeFeed } from "../../../engine/events/change-feed.ts";
import type { Runtime } from "../../../engine/runtime/runtime.ts";
import { ServiceError } from "../../../integrations/http.ts";
import type { SlackCredentials } from "../../../integrations/slack/client.ts";
import type { SlackEvent } from "../../../integrations/slack/slack-event.ts";

const MIN_RECONNECT_DELAY_MS = 250;
const MAX_RECONNECT_DELAY_MS = MINUTE_MS;

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
}

export async function createSlackClient(access: SlackCredentials, signal?: AbortSignal) {
  const { SlackClient } = await import("../../../integrations/slack/client.ts");
  return new SlackClient(access, signal);
}

/**
 * Maintains one Socket Mode connection and reconnects when it closes, because Slack closes connections after a few
 * hours and the machine may suspend.
 */
export class SlackSocket {
  state: SlackView["state"] = "connecting";
  problem: string | null = null;
  private readonly deps: Dependencies;
  private readonly access: SlackCredentials;
  private readonly onIncoming: (incoming: SlackEvent) => void;
  private readonly abortController = new AbortController();
  private reconnectDelayMs = MIN_RECONNECT_DELAY_MS;
  private cancelTimer = () => {};

  constructor(deps: Dependencies, access: SlackCredentials, onIncoming: (incoming: SlackEvent) => void) {
    this.deps = deps;
    this.access = access;
    this.onIncoming = onIncoming;
    void this.connect();
  }

  close(): void {
    this.cancelTimer();
    this.abortController.abort();
  }

  private async connect(): Promise<void> {
    const { signal } = this.abortController;
    let openedAt = Number.POSITIVE_INFINITY;
    let failure: unknown = null;
    const onOpen = () => {
      openedAt = this.deps.runtime.now().getTime();
      this.setState("connected", null);
    };
    try {
      await (await createSlackClient(this.access, signal)).listen(signal, onOpen, this.onIncoming);
    } catch (error) {
      failure = error;
    }
    if (signal.aborted) return;
    const serviceError = failure instanceof ServiceError ? failure : null;
    if (serviceError && !serviceError.isTransient) return this.setState("failed", serviceError.message);
    this.setState("connecting", failure ? getErrorMessage(failure) : null);
    // Reset the backoff only if the connection stayed open longer than `MAX_RECONNECT_DELAY_MS`.
    if (this.deps.runtime.now().getTime() - openedAt > MAX_RECONNECT_DELAY_MS)
      this.reconnectDelayMs = MIN_RECONNECT_DELAY_MS;
    this.cancelTimer = this.deps.runtime.clock.setTimer(
      Math.max(this.reconnectDelayMs, serviceError?.waitMs ?? 0),
      () => void this.connect(),
    );
    this.reconnectDelayMs = Math.min(this.reconnectDelayMs * 2, MAX_RECONNECT_DELAY_MS);
  }

  private setState(state: SlackView["state"], problem: string | null): void {
    this.state = state;
    this.problem = problem;
    this.deps.feed.invalidateQueries("slack.show");
  }
}
