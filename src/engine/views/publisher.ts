/** Publishes store changes to the change feed. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { Hold } from "../../contract/views/admission.ts";
import type { ChangeMessage } from "../../contract/views/server.ts";
import type { Topic } from "../../core/async/event-bus.ts";
import { isChatEvent } from "../../core/history/chat.ts";
import { getBoardColumn } from "../../core/task/derived-state.ts";
import type { Task } from "../../core/task/task.ts";
import type { UsageLimit } from "../../core/task/task-schemas.ts";
import { toTaskSummary } from "../../storage/index/index-row.ts";
import { toEventChatEntry } from "../../storage/logs/transcripts.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";
import type { ChangeFeed } from "../events/change-feed.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { ViewBuilder } from "./view-builder.ts";

const REPUBLISHED_CARDS_PAGE = { limit: 500, offset: 0 };

interface Dependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  admission: AdmissionControl;
  views: ViewBuilder;
}

export function startPublishing(deps: Dependencies): Disposable {
  const { store, feed, views, agents, admission, hooks } = deps;
  const getHoldState = (hold: Hold | null, limits: UsageLimit[]) =>
    JSON.stringify([hold, limits, hooks.getRemoteExecutor().getPlacementKey()]);
  let lastHoldState = getHoldState(admission.getGlobalHold(), admission.listActiveLimits());
  let pendingImmediate: NodeJS.Immediate | undefined;

  function publishCards(tasks: Task[]): void {
    for (const task of views.toCards(tasks)) feed.publish({ type: "task", task, from: task.column });
  }

  function publishTotals(): void {
    pendingImmediate = undefined;
    feed.publishIfChanged({ type: "problems", items: store.listProblems() });
    const status = views.getServerStatus();
    feed.publishIfChanged({ type: "status", status });
    // A change of holds affects the cards of queued tasks without emitting a task event.
    const holdState = getHoldState(status.hold, status.limits);
    if (holdState !== lastHoldState)
      publishCards(
        store.queries.listTasks(
          { status: ["queued"] },
          "urgency",
          REPUBLISHED_CARDS_PAGE,
          deps.runtime.now(),
        ),
      );
    lastHoldState = holdState;
  }

  /** Coalesces a burst of changes into one `publishTotals` call. */
  function scheduleTotalsPublish(): void {
    pendingImmediate ??= setImmediate(() => deps.runtime.runSafely(publishTotals));
  }

  function publishTask(change: TaskChange): void {
    if (hooks.list("isChangeUnpublished").some((isUnpublished) => isUnpublished(change))) return;
    const { id, before, after, events } = change;
    const from = before && getBoardColumn(before);
    if (after) feed.publish({ type: "task", task: views.toCard(toTaskSummary(after)), from });
    else if (from) feed.publish({ type: "task-removed", id, from });
    if (events.length > 0) feed.publish({ type: "timeline", id, events });
    const entries = events.filter(isChatEvent).map(toEventChatEntry);
    if (entries.length > 0) feed.publish({ type: "chat", id, entries });
    if (before?.status !== after?.status) {
      publishCards(store.queries.listDependents(id));
    }
    scheduleTotalsPublish();
  }

  const snapshots: [Topic, () => ChangeMessage][] = [
    [store.projects.changes, () => ({ type: "projects", items: views.listProjectViews() })],
    [store.environments.changes, () => ({ type: "environments", items: views.listEnvironmentViews() })],
    [store.config.changes, () => ({ type: "settings", settings: store.config.settings })],
    [agents.changes, () => ({ type: "agents", items: agents.list() })],
  ];
  const subscriptions = new DisposableStack();
  subscriptions.defer(() => clearImmediate(pendingImmediate));
  subscriptions.defer(store.tasks.changes.subscribe(publishTask));
  for (const [topic, buildSnapshot] of snapshots) {
    subscriptions.defer(
      topic.subscribe(() => {
        feed.publishIfChanged(buildSnapshot());
        scheduleTotalsPublish();
      }),
    );
  }
  for (const topic of [store.fileReads, store.schedules.changes, admission.changes])
    subscriptions.defer(topic.subscribe(scheduleTotalsPublish));
  return subscriptions;
}
