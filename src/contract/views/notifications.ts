import { z } from "zod";
import { ASK_KINDS } from "../../core/task/vocabulary.ts";

/**
 * Notification channel names. `slack` is an incoming webhook; `slack-app` is the Slack app, which also accepts answers.
 */
export const NOTIFICATION_CHANNELS = ["slack", "ntfy", "webhook", "slack-app"] as const;
export type ChannelName = (typeof NOTIFICATION_CHANNELS)[number];

export const channelViewSchema = z.object({
  channel: z.enum(NOTIFICATION_CHANNELS),
  /** Host of the channel's URL. The full URL is a secret and is not returned. */
  host: z.string(),
  kinds: z.array(z.enum(ASK_KINDS)),
  /** Asks opened before this timestamp are not sent. */
  since: z.string(),
});
export type ChannelView = z.infer<typeof channelViewSchema>;

export const notificationDeliverySchema = z.object({
  id: z.string(),
  channel: z.enum(NOTIFICATION_CHANNELS),
  /** `task` and `ask` are both null for a test notification. */
  task: z.string().nullable(),
  ask: z.string().nullable(),
  title: z.string(),
  /** `dropped` means that the ask was resolved, or the channel was removed, before the notification was sent. */
  state: z.enum(["waiting", "sending", "sent", "failed", "dropped"]),
  at: z.string(),
  attempts: z.number(),
  nextAt: z.string().nullable(),
  error: z.string().nullable(),
});
export type NotificationDelivery = z.infer<typeof notificationDeliverySchema>;

export const slackViewSchema = z.object({
  state: z.enum(["off", "connecting", "connected", "failed"]),
  problem: z.string().nullable(),
  team: z.string().nullable(),
  users: z.array(z.string()),
  channel: z.string().nullable(),
  project: z.string().nullable(),
  permission: z.enum(["ask", "balanced"]),
});
export type SlackView = z.infer<typeof slackViewSchema>;
