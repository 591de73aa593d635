/**
 * Wraps the official Slack SDK with its retries disabled. The engine retries instead, using its own clock and across
 * restarts.
 */

import { SocketModeClient } from "@slack/socket-mode";
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import { SECOND_MS } from "../../core/time/durations.ts";
import { createUnreachableError, ServiceError, withTimeout } from "../http.ts";
import { createWebSocketProxyDispatcher } from "../proxy.ts";
import { buildSlackMessage, type SlackMessageContent } from "./messages.ts";
import { parseSlackEvent, type SlackEvent } from "./slack-event.ts";

export interface SlackCredentials {
  api: string;
  appToken: string;
  botToken: string;
}

const noop = () => {};
/** Discards SDK log messages, which contain tokens. Every failure is also thrown as an error. */
const silentLogger: Logger = {
  ...{ debug: noop, info: noop, warn: noop, error: noop, setLevel: noop, setName: noop },
  getLevel: () => LogLevel.ERROR,
};

const TRANSIENT_ERROR_CODES = [
  "internal_error",
  "fatal_error",
  "service_unavailable",
  "request_timeout",
  "ratelimited",
  "rate_limited",
];

function getErrorHint(reason: string): string {
  if (/auth|token|inactive/.test(reason)) return "Check the app's tokens, and connect again.";
  if (/channel|archived/.test(reason)) return "Check the channel's ID, and invite the app to it.";
  return /scope/.test(reason)
    ? "Make the app from our manifest, and install it again."
    : "Check the app's set-up.";
}

function toServiceError(api: string, error: unknown): ServiceError {
  if (error instanceof WebAPIRateLimitedError) {
    return new ServiceError("Slack asks for fewer requests.", {
      isTransient: true,
      waitMs: error.retryAfter * SECOND_MS,
    });
  }
  if (error instanceof WebAPIHTTPError) {
    const status = error.statusCode;
    return new ServiceError(`Slack answered ${status}. Try again in a while.`, { status, isTransient: true });
  }
  if (error instanceof WebAPIPlatformError) {
    const reason = /^\w{1,60}$/.test(error.data.error) ? error.data.error : "no reason given";
    const isTransient = TRANSIENT_ERROR_CODES.includes(reason);
    return new ServiceError(
      `Slack refused: ${reason}. ${isTransient ? "Try again in a while." : getErrorHint(reason)}`,
      { isTransient },
    );
  }
  return createUnreachableError(
    api,
    error instanceof WebAPIRequestError ? error.original : (error ?? new Error("it closed the connection")),
  );
}

export class SlackClient {
  private readonly credentials: SlackCredentials;
  private readonly options: WebClientOptions;
  private readonly webClient: WebClient;

  constructor(credentials: SlackCredentials, signal?: AbortSignal) {
    this.credentials = credentials;
    this.options = {
      slackApiUrl: credentials.api,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      fetch: (url, init) => fetch(url, { ...(init as RequestInit), signal: withTimeout(signal) }),
    };
    this.webClient = new WebClient(credentials.botToken, { ...this.options, logger: silentLogger });
  }

  /** Verifies the bot token and the app token, and returns the bot's user ID and the team name. */
  async verifyTokens(): Promise<{ bot: string; team: string }> {
    const { user_id: bot = "", team = "" } = await this.withServiceError(this.webClient.auth.test());
    await this.withServiceError(this.webClient.apps.connections.open({ token: this.credentials.appToken }));
    return { bot, team };
  }

  /** Posts `content`. If `channel` is a member ID, the message is sent as a direct message. */
  async postMessage(channel: string, thread: string | undefined, content: SlackMessageContent) {
    const response = await this.withServiceError(
      this.webClient.chat.postMessage({ channel, thread_ts: thread, ...buildSlackMessage(content) }),
    );
    return { channel: response.channel ?? channel, ts: response.ts ?? "" };
  }

  async updateMessage(channel: string, ts: string, content: SlackMessageContent): Promise<void> {
    const { text, blocks } = buildSlackMessage(content);
    await this.withServiceError(this.webClient.chat.update({ channel, ts, text, blocks }));
  }

  /** Posts a reply that is visible only to the author of the incoming event. */
  async postEphemeral({ channel, user, thread, ts }: SlackEvent, title: string): Promise<void> {
    const { text, blocks } = buildSlackMessage({ title });
    await this.withServiceError(
      this.webClient.chat.postEphemeral({
        channel,
        user,
        text,
        blocks,
        ...(thread !== ts && { thread_ts: thread }),
      }),
    );
  }

  /**
   * Opens one Socket Mode connection and resolves when Slack closes it or `signal` aborts. Each event is acknowledged
   * after `onIncoming` returns.
   */
  async listen(
    signal: AbortSignal,
    onOpen: () => void,
    onIncoming: (event: SlackEvent) => void,
  ): Promise<void> {
    const { appToken } = this.credentials;
    const socket = new SocketModeClient({
      appToken,
      logger: silentLogger,
      autoReconnectEnabled: false,
      clientOptions: this.options,
      dispatcher: createWebSocketProxyDispatcher(),
    });
    socket.on("slack_event", ({ ack, body }: { ack(): Promise<void>; body: unknown }) => {
      const event = parseSlackEvent(body);
      if (event) onIncoming(event);
      ack().catch(noop);
    });
    const disconnect = () => void socket.disconnect();
    const disconnected = new Promise((resolve) => socket.once("disconnected", resolve));
    // The SDK has no timeout for Slack's `hello` message.
    const helloTimeoutSignal = withTimeout();
    for (const abortSignal of [signal, helloTimeoutSignal]) abortSignal.addEventListener("abort", disconnect);
    try {
      signal.throwIfAborted();
      await this.withServiceError(socket.start());
      helloTimeoutSignal.removeEventListener("abort", disconnect);
      onOpen();
      await disconnected;
    } finally {
      for (const abortSignal of [signal, helloTimeoutSignal])
        abortSignal.removeEventListener("abort", disconnect);
    }
  }

  private withServiceError<Result>(request: Promise<Result>): Promise<Result> {
    return request.catch((error) => {
      throw toServiceError(this.credentials.api, error);
    });
  }
}
