import type { ApiClient } from "../../../contract/client.ts";
import type { ParsedOperationInput } from "../../../contract/index.ts";
import type { SlackView } from "../../../contract/views/notifications.ts";
import { KeyedQueue } from "../../../core/async/keyed-queue.ts";
import { DomainError, getErrorMessage } from "../../../core/errors/domain-error.ts";
import { describeActor, describeEvent } from "../../../core/history/describe-event.ts";
import type { ChangeFeed } from "../../../engine/events/change-feed.ts";
import { resolveProject } from "../../../engine/projects/projects.ts";
import { ServiceError, truncateText, validateApiUrl } from "../../../integrations/http.ts";
import type { NotificationMessage } from "../../../integrations/notifications/notification-message.ts";
import type { SlackClient } from "../../../integrations/slack/client.ts";
import type { SlackEvent } from "../../../integrations/slack/slack-event.ts";
import { ConnectionFile } from "../../../storage/credentials/connection-file.ts";
import type { TaskChange } from "../../../storage/tasks/task-store.ts";
import type { NotificationChannels } from "../notification-channels.ts";
import { buildNotificationContent } from "../notification-content.ts";
import { buildAskForm } from "./ask-replies.ts";
import { SLACK_API_URL, type SlackConfig, slackConfigSchema } from "./slack-config.ts";
import {
  handleSlackRequest,
  type SlackRequestDependencies,
  shouldHandleSlackEvent,
} from "./slack-requests.ts";
import { createSlackClient, SlackSocket } from "./slack-socket.ts";
import { SlackThreadStore } from "./slack-thread-store.ts";

interface Dependencies extends SlackRequestDependencies {
  feed: ChangeFeed;
  channels: NotificationChannels;
  /** Executes an operation on behalf of the Slack user. */
  callAsSlackUser: ApiClient["call"];
}

/** The two-way Slack integration: posts asks as messages, and handles messages and button clicks from allowed users. */
export class SlackApp {
  private readonly deps: Dependencies;
  private readonly file;
  private readonly threads: SlackThreadStore;
  private readonly queue = new KeyedQueue();
  private readonly abortController = new AbortController();
  private config: SlackConfig | null = null;
  private socket: SlackSocket | null = null;
  /** The error of the last reply or update sent to Slack, or null if the request succeeded. */
  private problem: string | null = null;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.file = new ConnectionFile(deps.store.home, "slack-app", slackConfigSchema);
    this.threads = new SlackThreadStore(deps);
  }

  start(): void {
    this.socket?.close();
    this.config = this.file.read();
    this.problem = null;
    this.socket =
      this.config &&
      new SlackSocket(this.deps, this.config, (incoming) =>
        this.deps.runtime.runSafely(() => this.handleIncoming(incoming)),
      );
  }

  async stop(): Promise<void> {
    this.socket?.close();
    this.abortController.abort();
    await this.queue.waitForIdle();
  }

  getView(): SlackView {
    const { team = null, users = [], channel = null, project = null, permission = "ask" } = this.config ?? {};
    const problem = this.socket?.problem ?? this.problem;
    return { state: this.socket?.state ?? "off", problem, team, users, channel, project, permission };
  }

  async connect(input: ParsedOperationInput<"slack.connect">): Promise<void> {
    const previous = this.config;
    const api = input.api?.replace(/\/+$/, "") ?? previous?.api ?? SLACK_API_URL;
    validateApiUrl(api);
    // Stored tokens are not reused when the API URL changes.
    const reusableConfig = api === previous?.api ? previous : null;
    const {
      appToken = reusableConfig?.appToken,
      botToken = reusableConfig?.botToken,
      users = previous?.users,
    } = input;
    if (!appToken || !botToken || !users) {
      throw new DomainError("invalid", "Give the app-level token, the bot token and at least one member ID.");
    }
    const {
      channel = previous?.channel ?? null,
      project = previous?.project ?? null,
      permission = previous?.permission ?? "ask",
    } = input;
    if (input.project) resolveProject(this.deps.store, input.project);
    const credentials = { api, appToken, botToken };
    const hasSameCredentials =
      reusableConfig?.appToken === appToken &&
      reusableConfig.botToken === botToken &&
      this.socket?.state !== "failed";
    const { bot, team } = hasSameCredentials
      ? reusableConfig
      : await (await createSlackClient(credentials)).verifyTokens();
    this.config = { ...credentials, bot, team, users: [...new Set(users)], channel, project, permission };
    this.file.write(this.config);
    if (!reusableConfig || !this.deps.channels.find("slack-app"))
      this.deps.channels.set({ channel: "slack-app", url: api });
    if (!hasSameCredentials) this.start();
    this.deps.feed.invalidateQueries("slack.show");
  }

  disconnect(): void {
    this.file.write(null);
    this.deps.channels.remove("slack-app");
    this.start();
    this.deps.feed.invalidateQueries("slack.show");
  }

  /** Posts an ask to the thread from which its task was created, or else starts a new thread. */
  async postNotification(notification: NotificationMessage, signal: AbortSignal): Promise<void> {
    const { config } = this;
    if (!config) throw new ServiceError("The Slack app is not connected. Connect it again.");
    const { ask } = notification.about ?? {};
    const form = ask && buildAskForm(this.deps.store, this.deps.tasks.get(ask.task), ask);
    // Serialized with incoming requests, so that this message is recorded before a reply or an update looks it up.
    await this.queue.add("", async () => {
      const origin = ask && this.threads.findTaskOrigin(ask.task);
      const target = origin?.channel ?? config.channel ?? config.users[0] ?? "";
      const postedMessage = await (await createSlackClient(config, signal)).postMessage(
        target,
        origin?.thread,
        {
          ...notification,
          ...form,
        },
      );
      if (ask)
        this.threads.saveEntry({
          ...postedMessage,
          thread: origin?.thread ?? postedMessage.ts,
          task: ask.task,
          ask: ask.id,
        });
    });
  }

  /** Removes the buttons from the message of each ask that the change settled, whether in Slack or elsewhere. */
  updateSettledAskMessages({ before, after, events }: TaskChange): void {
    if (!this.config || !before) return;
    for (const ask of before.asks.filter(({ id }) => !after?.asks.some((openAsk) => openAsk.id === id))) {
      const event =
        events.find((candidate) => "ask" in candidate && candidate.ask === ask.id) ??
        events.findLast(({ type }) => type === "moved");
      const outcome = event ? `${describeEvent(event)} (${describeActor(event.actor)})` : "Settled";
      const { title, text, link } = buildNotificationContent(this.deps, before, ask);
      this.enqueueJob(async (slack) => {
        const askMessage = this.threads.findAskMessage(ask.id);
        const content = {
          title,
          link,
          text: `${truncateText(text, 2000)}\n\n✓ ${truncateText(outcome, 500)}`,
        };
        if (askMessage) await slack.updateMessage(askMessage.channel, askMessage.ts, content);
      });
    }
  }

  /** Records `incoming` before it is acknowledged or handled, so that a redelivery is ignored. */
  private handleIncoming(incoming: SlackEvent): void {
    const { deps, config, threads } = this;
    const call = deps.callAsSlackUser;
    if (!config || incoming.user === config.bot || threads.findEntry(incoming.channel, incoming.ts)) return;
    if (!shouldHandleSlackEvent({ deps, config, threads, call }, incoming)) return;
    threads.saveEntry(incoming);
    this.enqueueJob(async (slack, currentConfig) => {
      const reply = await handleSlackRequest({ deps, config: currentConfig, threads, call }, incoming).catch(
        (error) => {
          if (!(error instanceof DomainError)) deps.runtime.logError(error);
          return getErrorMessage(error);
        },
      );
      if (typeof reply === "string") await slack.postEphemeral(incoming, reply);
      else if (reply) await slack.postMessage(incoming.channel, incoming.thread, reply);
    });
  }

  private enqueueJob(job: (slack: SlackClient, config: SlackConfig) => Promise<void>): void {
    void this.queue.add("", async () => {
      const { config, problem } = this;
      if (!config) return;
      this.problem = await createSlackClient(config, this.abortController.signal)
        .then((slack) => job(slack, config))
        .then(() => null, getErrorMessage);
      if (this.problem !== problem) this.deps.feed.invalidateQueries("slack.show");
    });
  }
}
