/**
 * Lists conditions that deserve the user's attention but have no ask yet. The items are derived on each call, so they
 * are never stale.
 */
import type { AwarenessItem } from "../../contract/views/inbox.ts";
import { type BudgetCap, describeReachedCap } from "../../core/budgets/budget.ts";
import type { Task } from "../../core/task/task.ts";
import type { Usage } from "../../core/task/task-schemas.ts";
import { getTimeThresholds } from "../../core/task/time-thresholds.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import type { BudgetService } from "../../engine/budgets/budget-service.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import {
  listAcceptedUnmergedTasks,
  listInProgressTasksWithUsage,
  listOpenTasksWithChanges,
  listOverdueTasks,
  listStaleTasks,
} from "../../storage/index/awareness-queries.ts";
import type { TaskQueryResult, TaskQueryScope } from "../../storage/index/scoped-queries.ts";
import type { Store } from "../../storage/store.ts";

const BUDGET_WARNING_RATIO = 0.8;

type AwarenessPage = { items: AwarenessItem[]; total: number };

export interface AwarenessDependencies {
  runtime: Runtime;
  store: Store;
  budgets: BudgetService;
  views: ViewBuilder;
}

function createAwarenessItem(
  kind: AwarenessItem["kind"],
  task: Task,
  summary: string,
  next: string,
): AwarenessItem {
  const { id, title, project, agent, updatedAt } = task;
  return { id: `${kind}:${id}`, kind, task: id, title, project, agent, at: updatedAt, summary, next };
}

/**
 * Describes how much of the nearest limit of `cap` has been used since `baseline`. Returns null below
 * `BUDGET_WARNING_RATIO`.
 */
function formatCapWarning(usage: Usage | null, baseline: Usage, cap: BudgetCap): string | null {
  const costRatio = cap.cost ? ((usage?.cost ?? 0) - (baseline.cost ?? 0)) / cap.cost : 0;
  const tokenRatio = cap.tokens ? ((usage?.tokens ?? 0) - baseline.tokens) / cap.tokens : 0;
  const ratio = Math.max(costRatio, tokenRatio) + 1e-9;
  if (ratio < BUDGET_WARNING_RATIO) return null;
  const nearestCap = costRatio >= tokenRatio ? { ...cap, tokens: null } : { ...cap, cost: null };
  const capDescription = describeReachedCap({ cost: Infinity, tokens: Infinity }, baseline, nearestCap);
  return `${Math.floor(ratio * 100)}% of ${capDescription} is spent`;
}

function listDailyBudgetWarnings(deps: AwarenessDependencies): AwarenessItem[] {
  const { settings } = deps.store.config;
  const { total, from, day } = deps.budgets.getTodayUsage();
  const summary = formatCapWarning(total, from, {
    cost: settings["budget.dayCost"],
    tokens: settings["budget.dayTokens"],
  });
  if (!summary) return [];
  const next = "All work pauses at the cap. Raise it in Settings if it should go on.";
  const at = deps.runtime.now().toISOString();
  return [
    {
      id: `budget:${day}`,
      kind: "budget",
      task: null,
      title: "Today's budget",
      project: null,
      agent: null,
      at,
      summary,
      next,
    },
  ];
}

function toCompletePage(items: AwarenessItem[]): AwarenessPage {
  return { items, total: items.length };
}

function toAwarenessPage(
  { items, total }: TaskQueryResult,
  describe: (task: Task) => AwarenessItem,
): AwarenessPage {
  return { items: items.map(describe), total };
}

/** Returns up to `limit` awareness items in `scope`, with the most urgent kinds first. */
export function listAwarenessItems(
  deps: AwarenessDependencies,
  scope: TaskQueryScope,
  limit: number,
): AwarenessPage {
  const { today, staleBefore } = getTimeThresholds(deps.runtime.now());
  const budgets = listInProgressTasksWithUsage(deps.store, scope).flatMap((task) => {
    const capWarning = formatCapWarning(task.usage, task.budgetBaseline, deps.budgets.getTaskCap(task));
    return capWarning
      ? createAwarenessItem(
          "budget",
          task,
          capWarning,
          "It stops and asks at its cap. Raise that if it should go on.",
        )
      : [];
  });
  const conflicts = listOpenTasksWithChanges(deps.store, scope).flatMap((task) => {
    const conflictingTaskIds = deps.views.listConflictingTaskIds(task.id);
    return conflictingTaskIds.length > 0
      ? createAwarenessItem(
          "conflict",
          task,
          `Would conflict with ${formatTruncatedList(conflictingTaskIds)}`,
          "Merge one, then update the other from its base.",
        )
      : [];
  });
  const pages = [
    toCompletePage([...listDailyBudgetWarnings(deps), ...budgets, ...conflicts]),
    toAwarenessPage(listOverdueTasks(deps.store, today, scope, limit), (task) =>
      createAwarenessItem("overdue", task, `Was due on ${task.due}`, "Finish it, or move its due date."),
    ),
    toAwarenessPage(listStaleTasks(deps.store, staleBefore, scope, limit), (task) =>
      createAwarenessItem("stale", task, "Nothing has happened for over 6 hours", "See what it waits for."),
    ),
    toAwarenessPage(listAcceptedUnmergedTasks(deps.store, scope, limit), (task) =>
      createAwarenessItem(
        "unmerged",
        task,
        `Accepted, but not merged into ${task.workspace?.base ?? "its base"}`,
        "Merge it, or archive it.",
      ),
    ),
  ];
  return {
    items: pages.flatMap(({ items }) => items).slice(0, limit),
    total: pages.reduce((sum, { total }) => sum + total, 0),
  };
}
