/** Builds outgoing Slack messages and decodes the text of incoming messages. */
import { truncateText } from "../http.ts";

/** Splits text into chunks below Slack's limit of 3,000 characters per block. */
const BLOCK_TEXT_PATTERN = /.{1,2900}/gsu;
/**
 * Slack's limit on the total size of all blocks is undocumented. The limit is about 13,000 and appears to apply to the
 * blocks' JSON.
 */
const MAX_TEXT_BYTES = 9000;
const MAX_BUTTON_COUNT = 10;
const MAX_BUTTON_LABEL_LENGTH = 75;

export function isWithinSlackTextLimit(text: string): boolean {
  return Buffer.byteLength(JSON.stringify(text)) <= MAX_TEXT_BYTES;
}

function truncateToTextLimit(text: string): string {
  let truncated = truncateText(text, MAX_TEXT_BYTES);
  while (!isWithinSlackTextLimit(truncated))
    truncated = truncateText(truncated, Math.floor(truncated.length * 0.9));
  return truncated;
}

/** Returns whether `labels` is within `MAX_BUTTON_COUNT` and `MAX_BUTTON_LABEL_LENGTH`. */
export function canRenderAsButtons(labels: string[]): boolean {
  return (
    labels.length <= MAX_BUTTON_COUNT && labels.every((label) => label.length <= MAX_BUTTON_LABEL_LENGTH)
  );
}

interface SlackButton {
  label: string;
  value: string;
  isPrimary?: boolean;
}

export interface SlackMessageContent {
  title: string;
  text?: string;
  link?: string;
  /** Footer text written by Mission Control. This field is not escaped. */
  hint?: string;
  buttons?: SlackButton[];
}

/** Escapes `&`, `<` and `>`, which delimit all of Slack's control sequences, such as `<!channel>`. */
function escapeControlCharacters(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Creates a block that shows `text` verbatim: Slack does not parse mentions, links or markup in rich text. */
function createRichTextBlock(text: string, style?: { bold: true }) {
  const elements = [{ type: "text", text, ...(style && { style }) }];
  return { type: "rich_text", elements: [{ type: "rich_text_section", elements }] };
}

export function buildSlackMessage({ title, text = "", link, hint, buttons = [] }: SlackMessageContent) {
  const footer = [link && `<${link}|Open in Mission Control>`, hint].filter(Boolean).join(" · ");
  const elements = buttons.slice(0, MAX_BUTTON_COUNT).map(({ label, value, isPrimary }, index) => ({
    type: "button",
    action_id: `choice-${index}`,
    text: { type: "plain_text", text: truncateText(label, MAX_BUTTON_LABEL_LENGTH), emoji: false },
    value,
    ...(isPrimary && { style: "primary" }),
  }));
  return {
    // Fallback text for the push notification. The zero-width space prevents a bare `@here` from being linked.
    text: escapeControlCharacters(truncateText(title, 400)).replaceAll("@", "@\u200b"),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      createRichTextBlock(truncateText(title, 400), { bold: true }),
      ...(truncateToTextLimit(text.trim()).match(BLOCK_TEXT_PATTERN) ?? []).map((chunk) =>
        createRichTextBlock(chunk),
      ),
      ...(elements.length > 0 ? [{ type: "actions", elements }] : []),
      ...(footer ? [{ type: "context", elements: [{ type: "mrkdwn", text: footer, verbatim: true }] }] : []),
    ],
  };
}

/** Converts Slack's encoded `text` back to the text that the user typed. Mentions of `botUserId` are removed. */
export function decodeSlackText(text: string, botUserId: string): string {
  const decodeSequence = (_: string, target: string, label?: string) => {
    if (target === `@${botUserId}`) return "";
    if (/^[@#!]/.test(target))
      return `${target[0] === "#" ? "#" : "@"}${(label || target.slice(1)).replace(/^@/, "")}`;
    // Slack automatically links a bare name such as `setup.py`.
    return !label || target.endsWith(label) ? label || target : `${label} (${target})`;
  };
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, decodeSequence)
    .replace(/&(amp|lt|gt);/g, (_, name: "amp" | "lt" | "gt") => ({ amp: "&", lt: "<", gt: ">" })[name])
    .trim();
}
