import { randomBytes } from "node:crypto";
import { z } from "zod";
import {
  type ChannelName,
  type NotificationDelivery,
  notificationDeliverySchema,
} from "../../contract/views/notifications.ts";
import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { formatAskHeadline } from "../../core/history/ask-headline.ts";
import type { Task } from "../../core/task/task.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { DAY_MS, SECOND_MS } from "../../core/time/durations.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { ServiceError } from "../../integrations/http.ts";
import type { NotificationMessage } from "../../integrations/notifications/notification-message.ts";
import { Journal } from "../../storage/files/journal.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { NotificationChannel, NotificationChannels } from "./notification-channels.ts";
import {
  buildNotification,
  findOpenAsk,
  shouldNotify,
  TEST_NOTIFICATION_TITLE,
} from "./notification-content.ts";

const RETRY_DELAYS_MS = [5, 30, 120, 600, 1800, 7200, 21_600].map((seconds) => seconds * SECOND_MS);
const MAX_RETRY_DELAY_MS = DAY_MS;
/** How long `stop()` waits for an in-flight request before aborting it. */
const SHUTDOWN_TIMEOUT_MS = 1500;
const INTERRUPTED_SEND_MESSAGE = "The server stopped while this was being sent, so it may have arrived.";

/** `holdsChannel` is true if the service specified `nextAt`; nothing else is sent to the channel before that time. */
const outboxEntrySchema = notificationDeliverySchema.extend({ holdsChannel: z.boolean().optional() });
type OutboxEntry = z.infer<typeof outboxEntrySchema>;

type SendNotification = (
  channel: NotificationChannel,
  notification: NotificationMessage,
  signal: AbortSignal,
) => Promise<void>;

const toDelivery = ({ holdsChannel: _, ...delivery }: OutboxEntry): NotificationDelivery => delivery;

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  channels: NotificationChannels;
  send: SendNotification;
}

/** Notifies each channel once per ask. Each delivery is written to the journal before it is attempted. */
export class NotificationOutbox {
  private readonly deps: Dependencies;
  private readonly journal: Journal<OutboxEntry>;
  private readonly queue = new KeyedQueue();
  private readonly timers = new Map<ChannelName, () => void>();
  private readonly abortController = new AbortController();
  private isStopped = false;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.journal = new Journal(
      deps.store.home.resolvePath("history", "notifications.jsonl"),
      outboxEntrySchema,
      {
        retainCount: 300,
        shouldRetain: ({ ask }) => ask !== null && findOpenAsk(deps.tasks, ask) !== null,
      },
    );
  }

  start(): void {
    for (const entry of this.journal.list().filter(({ state }) => state === "sending")) {
      // Only webhook deliveries are resent, because only a webhook receiver can detect a duplicate by its id.
      this.saveEntry({
        ...entry,
        ...(entry.channel === "webhook"
          ? { state: "waiting" }
          : { state: "failed", error: INTERRUPTED_SEND_MESSAGE }),
      });
    }
    if (this.deps.channels.list().length > 0) this.enqueueAsks(this.deps.store.queries.listWithAsks());
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const cancel of this.timers.values()) cancel();
    const cancel = this.deps.runtime.clock.setTimer(SHUTDOWN_TIMEOUT_MS, () => this.abortController.abort());
    await this.queue.waitForIdle();
    cancel();
  }

  /** Enqueues the asks of the changed task if the change raised an ask that requires a notification. */
  enqueueNewAsks({ before, after }: TaskChange): void {
    const isExistingAsk = ({ id }: Ask) => before?.asks.some((previousAsk) => previousAsk.id === id);
    if (after?.asks.some((ask) => !isExistingAsk(ask) && shouldNotify(after, ask)))
      this.deps.runtime.defer(() => this.enqueueAsks([after]));
  }

  /** Adds a delivery for each ask of `tasks` that has none yet. */
  private enqueueAsks(tasks: Task[]): void {
    for (const { channel, kinds, since } of this.deps.channels.list()) {
      for (const task of tasks) {
        for (const ask of task.asks) {
          const id = `${ask.id}-${channel}`;
          if (ask.at < since || !kinds.includes(ask.kind) || !shouldNotify(task, ask) || this.journal.get(id))
            continue;
          this.addEntry({
            id,
            channel,
            task: task.id,
            ask: ask.id,
            title: formatAskHeadline(ask, task.title),
          });
        }
      }
      this.scheduleDrain(channel);
    }
  }

  listNewestFirst(): NotificationDelivery[] {
    return this.journal.list().reverse().map(toDelivery);
  }

  sendTest(channel: ChannelName) {
    this.deps.channels.get(channel);
    const id = `test-${randomBytes(3).toString("hex")}-${channel}`;
    return this.retry(
      this.addEntry({ id, channel, task: null, ask: null, title: TEST_NOTIFICATION_TITLE }).id,
    );
  }

  async retry(id: string): Promise<NotificationDelivery & { ok: boolean }> {
    const requestedEntry = this.journal.get(id);
    if (!requestedEntry)
      throw new DomainError(
        "not_found",
        `There is no notification ${id}. \`missionctl notify log\` lists them.`,
      );
    if (requestedEntry.state === "sent") throw new DomainError("refused", `${id} was sent already.`);
    const outcome = await this.queue.add(requestedEntry.channel, async () => {
      const entry = this.journal.get(id) ?? requestedEntry;
      return entry.state === "sent" ? entry : this.attemptDelivery(entry);
    });
    this.scheduleDrain(requestedEntry.channel);
    return { ...toDelivery(outcome), ok: outcome.state === "sent" || outcome.state === "dropped" };
  }

  /** Sends the due deliveries of `channel` and sets a timer for the next pending delivery. */
  scheduleDrain(channel: ChannelName): void {
    this.queue.add(channel, () => this.drainChannel(channel)).catch(this.deps.runtime.logError);
  }

  private async drainChannel(channel: ChannelName): Promise<void> {
    this.timers.get(channel)?.();
    while (!this.isStopped) {
      const pendingEntries = this.journal
        .list()
        .filter((entry) => entry.channel === channel && entry.state === "waiting");
      const getDueTime = ({ nextAt }: OutboxEntry) => (nextAt ? Date.parse(nextAt) : 0);
      const next =
        pendingEntries.find((entry) => entry.holdsChannel) ??
        pendingEntries.sort((left, right) => getDueTime(left) - getDueTime(right))[0];
      if (!next) return;
      const delayMs = this.deps.channels.find(channel)
        ? getDueTime(next) - this.deps.runtime.now().getTime()
        : 0;
      if (delayMs > 0)
        return void this.timers.set(
          channel,
          this.deps.runtime.clock.setTimer(delayMs, () => this.scheduleDrain(channel)),
        );
      await this.attemptDelivery(next);
    }
  }

  private async attemptDelivery({ holdsChannel: _, ...pendingEntry }: OutboxEntry): Promise<OutboxEntry> {
    const channel = this.deps.channels.find(pendingEntry.channel);
    const notification = buildNotification(this.deps, pendingEntry);
    if (!channel || !notification) return this.saveEntry({ ...pendingEntry, state: "dropped", nextAt: null });
    const entry = this.saveEntry({
      ...pendingEntry,
      state: "sending",
      attempts: pendingEntry.attempts + 1,
      nextAt: null,
    });
    try {
      await this.deps.send(channel, notification, this.abortController.signal);
    } catch (error) {
      return this.abortController.signal.aborted ? entry : this.saveEntry(this.toFailedEntry(entry, error));
    }
    return this.saveEntry({ ...entry, state: "sent", error: null });
  }

  private toFailedEntry(entry: OutboxEntry, error: unknown): OutboxEntry {
    const backoffMs = entry.ask ? RETRY_DELAYS_MS[entry.attempts - 1] : undefined;
    const failedEntry: OutboxEntry = { ...entry, state: "failed", error: getErrorMessage(error) };
    if (!(error instanceof ServiceError && error.isTransient) || backoffMs === undefined) return failedEntry;
    const delayMs = Math.min(error.waitMs ?? backoffMs, MAX_RETRY_DELAY_MS);
    const nextAt = new Date(this.deps.runtime.now().getTime() + delayMs).toISOString();
    return { ...failedEntry, state: "waiting", nextAt, holdsChannel: error.waitMs !== null };
  }

  private addEntry(fields: Pick<OutboxEntry, "id" | "channel" | "task" | "ask" | "title">): OutboxEntry {
    const at = this.deps.runtime.now().toISOString();
    return this.saveEntry({ ...fields, state: "waiting", at, attempts: 0, nextAt: null, error: null });
  }

  private saveEntry(entry: OutboxEntry): OutboxEntry {
    this.journal.put(entry);
    this.deps.feed.invalidateQueries("notify.log");
    return entry;
  }
}
