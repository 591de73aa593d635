/** The user's changes to the channels, which also affect the Slack app and the pending deliveries. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { ChannelName } from "../../contract/views/notifications.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { NotificationChannels } from "./notification-channels.ts";
import type { NotificationOutbox } from "./notification-outbox.ts";
import type { SlackApp } from "./slack/slack-app.ts";

interface Dependencies {
  channels: NotificationChannels;
  outbox: NotificationOutbox;
  slack: SlackApp;
}

export function setChannel(channels: NotificationChannels, input: ParsedOperationInput<"notify.set">) {
  if (input.channel === "slack-app" && (input.url || input.token))
    throw new DomainError("invalid", "The app's address and tokens are set with `missionctl slack connect`.");
  return channels.set(input);
}

/** Removes `channel` and drops its pending deliveries. Throws if `channel` is not configured. */
export function removeChannel({ channels, outbox, slack }: Dependencies, channel: ChannelName): void {
  channels.get(channel);
  if (channel === "slack-app") slack.disconnect();
  else channels.remove(channel);
  outbox.scheduleDrain(channel);
}

/** Disconnects the Slack app, if it is connected, and drops its pending deliveries. */
export function disconnectSlack({ outbox, slack }: Pick<Dependencies, "outbox" | "slack">): void {
  slack.disconnect();
  outbox.scheduleDrain("slack-app");
}
