import { z } from "zod";

export const SLACK_API_URL = "https://slack.com/api";

/** The Slack app's configuration. Stored with the secrets, so that an agent cannot add itself to `users`. */
export const slackConfigSchema = z.object({
  api: z.url(),
  appToken: z.string(),
  botToken: z.string(),
  /** The bot's Slack member ID. */
  bot: z.string(),
  team: z.string(),
  users: z.array(z.string()).min(1),
  channel: z.string().nullable(),
  project: z.string().nullable(),
  permission: z.enum(["ask", "balanced"]),
});
export type SlackConfig = z.infer<typeof slackConfigSchema>;
