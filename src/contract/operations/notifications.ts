import { z } from "zod";
import { resourceNameSchema } from "../../core/task/field-inputs.ts";
import { ASK_KINDS } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  createTokenSchema,
  createUrlSchema,
  emptyInputSchema,
  paginationShape,
} from "../schemas/input-schemas.ts";
import {
  channelViewSchema,
  NOTIFICATION_CHANNELS,
  notificationDeliverySchema,
  slackViewSchema,
} from "../views/notifications.ts";

const deliveryOutcomeSchema = notificationDeliverySchema.extend({
  ok: z.boolean().describe("False if the attempt failed"),
});

const channelParamsSchema = z.strictObject({ channel: z.enum(NOTIFICATION_CHANNELS) });

export const notificationOperations = {
  "notify.list": defineOperation({
    summary: "List the channels that are told when something needs you",
    route: "GET /notify/channels",
    input: emptyInputSchema,
    output: createPageSchema(channelViewSchema),
  }),
  "notify.set": defineOperation({
    summary: "Set up or change a channel; it is told of asks from now on",
    route: "PUT /notify/channels/{channel}",
    args: ["channel", "url"],
    input: channelParamsSchema.extend({
      url: createUrlSchema("The address")
        .optional()
        .describe("Slack's incoming webhook, the ntfy topic, or your endpoint"),
      token: createTokenSchema("The token")
        .optional()
        .describe("An access token for ntfy, or a webhook's whsec_ secret"),
      kinds: z.array(z.enum(ASK_KINDS)).optional().describe("A kind of ask to send; all of them at first"),
    }),
    output: channelViewSchema.extend({
      secret: z.string().nullable().describe("A webhook's new signing secret, shown this once"),
    }),
  }),
  "notify.remove": defineOperation({
    summary: "Remove a channel and its secrets",
    route: "DELETE /notify/channels/{channel}",
    args: ["channel"],
    input: channelParamsSchema,
    output: channelParamsSchema,
    confirm: (input) => `Remove ${input.channel} and its secrets?`,
  }),
  "notify.test": defineOperation({
    summary: "Send a test notification to a channel",
    route: "POST /notify/channels/{channel}/test",
    args: ["channel"],
    input: channelParamsSchema,
    output: deliveryOutcomeSchema,
  }),
  "notify.log": defineOperation({
    summary: "List notifications and what became of them, the latest first",
    route: "GET /notify/deliveries",
    input: z.strictObject(paginationShape),
    output: createPageSchema(notificationDeliverySchema),
  }),
  "notify.retry": defineOperation({
    summary: "Try a notification that has not gone out again, now",
    route: "POST /notify/deliveries/{id}/retry",
    args: ["id"],
    input: z.strictObject({ id: z.string().describe("As `notify log` shows it") }),
    output: deliveryOutcomeSchema,
  }),
  "slack.show": defineOperation({
    summary: "Say whether the Slack app is connected, and who may use it",
    route: "GET /slack",
    input: emptyInputSchema,
    output: slackViewSchema,
  }),
  "slack.manifest": defineOperation({
    summary: "Print the manifest from which Slack makes the app",
    route: "GET /slack/manifest",
    input: emptyInputSchema,
    output: z.record(z.string(), z.unknown()),
  }),
  "slack.connect": defineOperation({
    summary: "Connect the Slack app, or change who may use it and how",
    route: "PUT /slack",
    input: z.strictObject({
      appToken: createTokenSchema("The app-level token")
        .startsWith("xapp-", "The app-level token starts with xapp-.")
        .optional()
        .describe("The app-level token, with connections:write"),
      botToken: createTokenSchema("The bot token")
        .startsWith("xoxb-", "The bot token starts with xoxb-.")
        .optional()
        .describe("The bot's OAuth token"),
      users: z
        .array(
          z
            .string()
            .regex(/^[UW][A-Z0-9]{2,}$/, "A member ID looks like U012AB3CD. A profile's menu copies it."),
        )
        .min(1, "List at least one member ID.")
        .optional()
        .describe("The member ID of someone who may act as you"),
      channel: z
        .string()
        .regex(/^[CGD][A-Z0-9]{2,}$/, "A channel ID looks like C012AB3CD. It ends the channel's link.")
        .nullable()
        .optional()
        .describe("The ID of the channel for asks; without one, the first member gets them directly"),
      project: resourceNameSchema.nullable().optional().describe("The project of tasks that name none"),
      permission: z.enum(["ask", "balanced"]).optional().describe("The access of tasks made in Slack"),
      api: createUrlSchema("The API address").optional().describe("For GovSlack: https://slack-gov.com/api"),
    }),
    output: slackViewSchema,
  }),
  "slack.disconnect": defineOperation({
    summary: "Disconnect the Slack app and forget its tokens",
    route: "DELETE /slack",
    input: emptyInputSchema,
    output: slackViewSchema,
    confirm: () => "Disconnect Slack and forget its tokens?",
  }),
};
