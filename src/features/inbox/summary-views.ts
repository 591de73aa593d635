/** Builds the read-only views for the inbox brief and the agent page. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import type { Page } from "../../contract/pagination/page.ts";
import type { Spend } from "../../contract/views/admission.ts";
import { addUsage, ZERO_USAGE } from "../../core/budgets/budget.ts";
import { isOccupyingSlot } from "../../core/task/derived-state.ts";
import type { Task } from "../../core/task/task.ts";
import { getTimeThresholds } from "../../core/task/time-thresholds.ts";
import { DAY_MS } from "../../core/time/durations.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import {
  getAgentTaskStats,
  listDeliveredTasks,
  listWaitingTasks,
} from "../../storage/index/agent-queries.ts";
import {
  countAsks,
  listActiveTasks,
  listQueueTasks,
  listTasksSettledSince,
  listUpcomingReviews,
} from "../../storage/index/inbox-queries.ts";
import type { TaskQueryResult, TaskQueryScope } from "../../storage/index/scoped-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { HeartbeatService } from "../heartbeats/heartbeat-service.ts";
import { listAgentTeams } from "../teams/teams.ts";
import { type AwarenessDependencies, listAwarenessItems } from "./awareness.ts";

const AGENT_PAGE_ROW_COUNT = 5;

export interface InboxDependencies extends AwarenessDependencies {
  agents: AgentRegistry;
  admission: AdmissionControl;
  tasks: TaskService;
  heartbeats: Pick<HeartbeatService, "getView">;
}

function toFirstPage<Item>({ items, total }: { items: Item[]; total: number }): Page<Item> {
  return { items, total, next: items.length < total ? items.length : null };
}

function toCardPage(views: ViewBuilder, { items, total }: TaskQueryResult) {
  return toFirstPage({ items: views.toCards(items), total });
}

function isInScope(task: Pick<Task, "project" | "agent">, { project, agent }: TaskQueryScope): boolean {
  return (!project || task.project === project) && (!agent || task.agent === agent);
}

export function getInboxBrief(
  deps: AwarenessDependencies,
  { since, limit, ...scope }: ParsedOperationInput<"inbox.show">,
): OperationOutput<"inbox.show"> {
  const { running, queued, asks } = deps.store.queries.getTotals();
  const at = new Date(since ?? deps.runtime.now().getTime() - DAY_MS).toISOString();
  const settled = listTasksSettledSince(deps.store, at, scope, limit);
  const queue = toCardPage(deps.views, listQueueTasks(deps.store, {}, limit));
  return {
    needsYou: { inScope: countAsks(deps.store, scope), total: asks },
    since: { ...toCardPage(deps.views, settled), at, statuses: settled.statuses },
    queue: {
      ...queue,
      items: queue.items.map((card) => ({ ...card, outsideScope: !isInScope(card, scope) })),
      running,
      queued,
      outside: queue.total - listQueueTasks(deps.store, scope, 0).total,
    },
    awareness: toFirstPage(listAwarenessItems(deps, scope, limit)),
    active: toCardPage(deps.views, listActiveTasks(deps.store, scope, limit)),
    upcoming: toCardPage(deps.views, listUpcomingReviews(deps.store, scope, limit)),
  };
}

function getAgentSpend(
  { runtime, store, budgets }: Pick<InboxDependencies, "runtime" | "store" | "budgets">,
  agent: string,
  dayCount: number,
): Spend {
  const today = budgets.getTodayUsage();
  const firstDay = getTimeThresholds(new Date(runtime.now().getTime() - (dayCount - 1) * DAY_MS)).today;
  const earlierDays = store.ledger.listDays().filter((day) => day >= firstDay && day < today.day);
  return [today, ...earlierDays.map((day) => store.ledger.readDay(day))]
    .flatMap(({ agents }) => agents.get(agent) ?? [])
    .reduce((sum, day) => ({ ...addUsage(sum, day), unpriced: sum.unpriced + day.unpriced }), {
      ...ZERO_USAGE,
      unpriced: 0,
    });
}

/** `confined` is whether the agent's latest run was sandboxed, or null if the agent has never run. */
function describeRunLocation(store: Store, requires: string[], confined: boolean | null): string {
  const defaultLocation = store.config.settings["workers.nats"]
    ? "On this machine or a worker"
    : "On this machine";
  const location = requires.length > 0 ? `On workers with ${requires.join(", ")}` : defaultLocation;
  return confined === null ? location : `${location}, ${confined ? "in a sandbox" : "with no sandbox"}`;
}

export function getAgentDetails(deps: InboxDependencies, name: string): OperationOutput<"agent.show"> {
  const { store, tasks, admission, heartbeats } = deps;
  const view = deps.agents.get(name);
  // As an auditor or a fallback, an agent also runs on tasks that are assigned to other agents.
  const runningTasks = store.queries
    .listCurrentRuns()
    .flatMap(({ id }) => tasks.findIndexed(id) ?? [])
    .filter((task) => isOccupyingSlot(task) && task.run?.agent === name);
  const delivered = listDeliveredTasks(store, name, AGENT_PAGE_ROW_COUNT);
  const lastSummarizedTask = delivered
    .values()
    .map(({ id }) => tasks.findIndexed(id))
    .find((task) => task?.summary);
  const lastRun = [...runningTasks, ...delivered].find(({ confined }) => confined !== null);
  return {
    ...view,
    doing: toCardPage(deps.views, { items: runningTasks, total: runningTasks.length }),
    waiting: toCardPage(deps.views, listWaitingTasks(store, { agent: name }, AGENT_PAGE_ROW_COUNT)),
    lastOutput: lastSummarizedTask?.summary
      ? {
          task: lastSummarizedTask.id,
          title: lastSummarizedTask.title,
          at: lastSummarizedTask.movedAt,
          summary: lastSummarizedTask.summary,
        }
      : null,
    limit: admission.listActiveLimits().find(({ agent }) => agent === name) ?? null,
    place: describeRunLocation(store, view.requires, lastRun?.confined ?? null),
    ...getAgentTaskStats(store, name),
    today: getAgentSpend(deps, name, 1),
    week: getAgentSpend(deps, name, 7),
    teams: listAgentTeams(store, name),
    checkIn: heartbeats.getView(name),
  };
}
