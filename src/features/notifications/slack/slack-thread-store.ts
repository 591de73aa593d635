import { z } from "zod";
import { isOpenStatus } from "../../../core/task/vocabulary.ts";
import type { TaskService } from "../../../engine/tasks/task-service.ts";
import { Journal } from "../../../storage/files/journal.ts";
import type { Store } from "../../../storage/store.ts";

/** A handled incoming message or click, or an outgoing message that contains an ask. Message text is not stored. */
const threadEntrySchema = z.object({
  id: z.string(),
  channel: z.string(),
  ts: z.string(),
  thread: z.string(),
  /** If `ask` is absent, the id of the task that this message created. */
  task: z.string().optional(),
  ask: z.string().optional(),
});
export type SlackThreadEntry = z.infer<typeof threadEntrySchema>;

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

/** Maps Slack threads to tasks and records which Slack events have been handled. */
export class SlackThreadStore {
  private readonly journal: Journal<SlackThreadEntry>;

  constructor(deps: Dependencies) {
    this.journal = new Journal(deps.store.home.resolvePath("history", "slack.jsonl"), threadEntrySchema, {
      retainCount: 1000,
      shouldRetain: ({ task }) =>
        task !== undefined && isOpenStatus(deps.tasks.findIndexed(task)?.status ?? "done"),
    });
  }

  findEntry(channel: string, ts: string): SlackThreadEntry | undefined {
    return this.journal.get(`${channel}:${ts}`);
  }

  saveEntry({ channel, ts, thread, task, ask }: Omit<SlackThreadEntry, "id">): void {
    this.journal.put({ id: `${channel}:${ts}`, channel, ts, thread, task, ask });
  }

  /** Lists the entries of `thread` that refer to a task, oldest first. */
  listThreadEntries(channel: string, thread: string): SlackThreadEntry[] {
    return this.journal
      .list()
      .filter((entry) => entry.task && entry.thread === thread && entry.channel === channel);
  }

  listChannelAskIds(channel: string): string[] {
    return this.journal.list().flatMap((entry) => (entry.channel === channel && entry.ask) || []);
  }

  findTaskOrigin(task: string): SlackThreadEntry | undefined {
    return this.journal.list().find((entry) => entry.task === task && !entry.ask);
  }

  findAskMessage(ask: string): SlackThreadEntry | undefined {
    return this.journal.list().findLast((entry) => entry.ask === ask);
  }
}
