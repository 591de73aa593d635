import { z } from "zod";

/** A message or button click from a Slack user. */
export interface SlackEvent {
  user: string;
  channel: string;
  /** Slack timestamp. Together with `channel`, identifies the event across redeliveries. */
  ts: string;
  /** Timestamp of the first message in the thread. */
  thread: string;
  isDirect: boolean;
  text: string;
  /** For a click, the timestamp of the message that contains the button, and the button's value. Null for a message. */
  click: { message: string; value: string } | null;
}

const messageSchema = z.object({
  event: z.object({
    type: z.enum(["message", "app_mention"]),
    // Edits, joins and similar events have other subtypes and are ignored.
    subtype: z.enum(["thread_broadcast", "file_share"]).optional(),
    bot_id: z.null().optional(),
    user: z.string(),
    channel: z.string(),
    channel_type: z.string().optional(),
    ts: z.string(),
    thread_ts: z.string().optional(),
    text: z.string(),
  }),
});

const clickSchema = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional() }),
  actions: z.tuple([z.object({ value: z.string(), action_ts: z.string() })]),
});

/** Parses a user's message or click. Returns null for any other payload, including bot messages. */
export function parseSlackEvent(payload: unknown): SlackEvent | null {
  const event = messageSchema.safeParse(payload).data?.event;
  if (event) {
    const { user, channel, ts, text } = event;
    return {
      user,
      channel,
      ts,
      text,
      thread: event.thread_ts ?? ts,
      isDirect: event.channel_type === "im",
      click: null,
    };
  }
  const { data } = clickSchema.safeParse(payload);
  if (!data) return null;
  const { message, actions } = data;
  return {
    user: data.user.id,
    channel: data.channel.id,
    ts: actions[0].action_ts,
    thread: message.thread_ts ?? message.ts,
    isDirect: false,
    text: "",
    click: { message: message.ts, value: actions[0].value },
  };
}
