/** Builds the live lens, which shows recent agent activity. */

import { LRUCache } from "lru-cache";
import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import type { RunSpan } from "../../contract/operations/review.ts";
import { isChatEvent } from "../../core/history/chat.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import { listRecentlyRunTasks } from "../../storage/index/live-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { BoardDependencies } from "./dependencies.ts";
import { buildTaskSpans } from "./spans.ts";

const MAX_EVENT_COUNT = 40;
const MAX_CACHE_ENTRY_COUNT = 1000;

interface TaskActivity {
  seq: number;
  spans: RunSpan[];
  recentEvents: TaskEvent[];
}

/** Keyed by the task's history path. An entry is reused until the task's `seq` changes. */
const activityCache = new LRUCache<string, TaskActivity>({ max: MAX_CACHE_ENTRY_COUNT });

function loadTaskActivity(store: Store, task: Task): TaskActivity {
  const key = store.home.getHistoryPath(task.id);
  const cached = activityCache.get(key);
  if (cached?.seq === task.seq) return cached;
  const events = store.tasks.readEvents(task);
  const chatEvents = events.filter((event) => event.type !== "created" && isChatEvent(event));
  const activity = {
    seq: task.seq,
    spans: buildTaskSpans(task.id, events),
    recentEvents: chatEvents.slice(-MAX_EVENT_COUNT),
  };
  activityCache.set(key, activity);
  return activity;
}

export function buildLiveLens(
  deps: BoardDependencies,
  { project = [], minutes, limit }: ParsedOperationInput<"board.live">,
): OperationOutput<"board.live"> {
  const since = new Date(deps.runtime.now().getTime() - minutes * MINUTE_MS).toISOString();
  const { tasks, total, working } = listRecentlyRunTasks(deps.store, since, project, limit);
  const rows = tasks.map((task) => ({ task, ...loadTaskActivity(deps.store, task) }));
  const items = rows.flatMap(({ task, spans }) => {
    const recentSpans = spans.filter(({ to }) => to === null || to >= since);
    return recentSpans.length > 0 ? { task: deps.views.toCard(task), spans: recentSpans } : [];
  });
  const events = rows
    .flatMap(({ task, recentEvents }) => recentEvents.map((event) => ({ task: task.id, event })))
    .filter(({ event }) => event.at >= since)
    .sort(
      (left, right) =>
        Date.parse(right.event.at) - Date.parse(left.event.at) || right.event.seq - left.event.seq,
    )
    .slice(0, MAX_EVENT_COUNT);
  const advisingSpans = items
    .flatMap(({ spans }) => spans)
    .filter(({ phase, to }) => phase === "advising" && to === null);
  return {
    items,
    total: total - (rows.length - items.length),
    working: working + advisingSpans.length,
    events,
  };
}
