/**
 * Sends notifications to the channels that accept a single POST request. Task text is sent only in the JSON body, never
 * in a header.
 */

import { createHmac, randomBytes } from "node:crypto";
import { unescape as unescapeUrl } from "node:querystring";
import { DomainError } from "../../core/errors/domain-error.ts";
import { generateTopicUrl, isGuessableTopic } from "../../core/settings/ntfy-topic.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import {
  createUnreachableError,
  parseRetryAfterMs,
  ServiceError,
  truncateText,
  withTimeout,
} from "../http.ts";
import { buildSlackMessage } from "../slack/messages.ts";
import type { NotificationMessage } from "./notification-message.ts";

type PostChannel = "slack" | "ntfy" | "webhook";

interface NotificationEndpoint {
  url: string;
  /** An access token for ntfy, or a webhook's signing secret. */
  token: string | null;
}

interface PostRequest {
  url: string;
  body: string;
  headers?: Record<string, string>;
}

const SECRET_PREFIX = "whsec_";
const decodeSigningKey = (secret: string) => Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");

export function generateSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

/** Splits an ntfy URL into `root` and `topic`, because ntfy accepts JSON at its root URL with the topic in the body. */
function splitTopicUrl(endpointUrl: string): { root: string; topic: string } {
  const url = new URL(endpointUrl);
  const [, root = "/", topic = ""] = /^(.*\/)([\w-]{1,64})\/?$/.exec(url.pathname) ?? [];
  url.pathname = root;
  return { root: url.href, topic };
}

export function validateEndpoint(channel: PostChannel, { url, token }: NotificationEndpoint): void {
  if (channel === "ntfy" && !splitTopicUrl(url).topic) {
    throw new DomainError("invalid", `The address must end in a topic, as in ${generateTopicUrl()}`);
  }
  if (channel === "ntfy" && !token && isGuessableTopic(url)) {
    throw new DomainError(
      "invalid",
      `Anyone who guesses this topic could read what your agents ask. Protect it and give its token, or take a random one, such as ${generateTopicUrl()}`,
    );
  }
  if (channel === "slack" && token) {
    throw new DomainError(
      "invalid",
      "An incoming webhook takes no token. For the app, use `missionctl slack connect`.",
    );
  }
  if (
    channel === "webhook" &&
    !(token && /^whsec_[A-Za-z\d+/]+=*$/.test(token) && decodeSigningKey(token).length >= 24)
  ) {
    throw new DomainError(
      "invalid",
      "A signing secret is whsec_ and at least 24 bytes in base64. Leave it out to get one.",
    );
  }
}

const REQUEST_BUILDERS: Record<
  PostChannel,
  (endpoint: NotificationEndpoint, notification: NotificationMessage, now: Date) => PostRequest
> = {
  slack: ({ url }, notification) => ({
    url,
    body: JSON.stringify(buildSlackMessage({ ...notification, text: truncateText(notification.text, 2000) })),
  }),

  ntfy({ url, token }, { title, text, link }) {
    const { root, topic } = splitTopicUrl(url);
    // ntfy limits a message to 4,096 bytes and the body to 8,192 bytes. One UTF-16 code unit takes up to 3 bytes, or 6
    // when JSON-escaped.
    const body = JSON.stringify({
      topic,
      title: truncateText(title, 200),
      message: truncateText(text, 1000),
      click: link,
    });
    return { url: root, body, ...(token && { headers: { authorization: `Bearer ${token}` } }) };
  },

  /** Builds a signed request that follows the Standard Webhooks specification. */
  webhook({ url, token }, { key, at, title, text, link, about }, now) {
    const subject = about && { ask: { id: about.ask.id, kind: about.ask.kind }, task: about.task };
    const data = { title, text: truncateText(text, 4000), url: link, ...subject };
    const body = JSON.stringify({ type: about ? "ask.opened" : "test", timestamp: at, data });
    const [id, timestamp] = [`msg_${key}`, String(Math.floor(now.getTime() / SECOND_MS))];
    const signature = createHmac("sha256", decodeSigningKey(token ?? ""))
      .update(`${id}.${timestamp}.${body}`)
      .digest("base64");
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": `v1,${signature}`,
    };
    return { url, body, headers };
  },
};

/**
 * Moves the credentials in `endpointUrl` to a Basic `authorization` header, because `fetch` rejects a URL that contains
 * a password.
 */
function extractBasicAuth(endpointUrl: string): Pick<PostRequest, "url" | "headers"> {
  const url = new URL(endpointUrl);
  const credentials = unescapeUrl(`${url.username}:${url.password}`);
  [url.username, url.password] = ["", ""];
  return {
    url: url.href,
    headers:
      credentials === ":" ? {} : { authorization: `Basic ${Buffer.from(credentials).toString("base64")}` },
  };
}

/**
 * Patterns that extract a short error reason from a response body. The rest of the body is discarded because it may
 * echo the secret URL.
 */
const ERROR_REASON_PATTERNS: Partial<Record<PostChannel, RegExp>> = {
  slack: /^([a-z_]{1,60})$/,
  ntfy: /"error": ?"([a-z :,]{1,80})[";]/,
};

function getStatusHint(status: number): string {
  if (status === 429) return "It asks for fewer messages.";
  if (status >= 500 || status === 408) return "It is having trouble.";
  if (status === 401 || status === 403) return "Check the address and its token.";
  return status < 400 ? "A redirect is not followed; give the final address." : "Check the address.";
}

export async function sendNotification(
  channel: PostChannel,
  endpoint: NotificationEndpoint,
  notification: NotificationMessage,
  now: Date,
  signal: AbortSignal,
) {
  const { body, headers, url: endpointUrl } = REQUEST_BUILDERS[channel](endpoint, notification, now);
  const { url, headers: authHeaders } = extractBasicAuth(endpointUrl);
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", "user-agent": "missionctl", ...authHeaders, ...headers },
    redirect: "manual",
    signal: withTimeout(signal),
  }).catch((error) => {
    throw createUnreachableError(url, error);
  });
  const { ok, status } = response;
  const reason = ok
    ? undefined
    : ERROR_REASON_PATTERNS[channel]?.exec(await response.text().catch(() => ""))?.[1];
  if (!response.bodyUsed) await response.body?.cancel().catch(() => {});
  if (ok) return;
  throw new ServiceError(
    `${new URL(url).host} answered ${status}${reason ? ` (${reason})` : ""}. ${getStatusHint(status)}`,
    {
      status,
      isTransient: status === 408 || status === 429 || status >= 500,
      waitMs: parseRetryAfterMs(response.headers, now),
    },
  );
}
