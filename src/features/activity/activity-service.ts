import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import type { FeedItem } from "../../contract/operations/activity.ts";
import type { Spend } from "../../contract/views/admission.ts";
import { addUsage, ZERO_USAGE } from "../../core/budgets/budget.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import { getTimeThresholds } from "../../core/task/time-thresholds.ts";
import { BOARD_COLUMNS, type BoardColumnId } from "../../core/task/vocabulary.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { ActivityQueries } from "../../storage/index/activity-queries.ts";
import type { DailySpend } from "../../storage/logs/spend-ledger.ts";
import { type AwarenessDependencies, listAwarenessItems } from "../inbox/awareness.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { buildActivityItems } from "../search/activity-items.ts";
import type { SearchIndex } from "../search/search-index.ts";

const OVERVIEW_CARD_COUNT = 5;
const ZERO_SPEND: Spend = { ...ZERO_USAGE, unpriced: 0 };

export interface ActivityDependencies extends AwarenessDependencies {
  tasks: TaskService;
  searchIndex: SearchIndex;
  missions: Pick<MissionService, "toCard">;
}

function sumSpend(spends: Spend[]): Spend {
  const addSpend = (sum: Spend, spend: Spend) => ({
    ...addUsage(sum, spend),
    unpriced: sum.unpriced + spend.unpriced,
  });
  return spends.reduce(addSpend, ZERO_SPEND);
}

/** Provides the feed and the metrics of the Operations page, derived from tasks, task events and the ledger. */
export class ActivityService {
  private readonly deps: ActivityDependencies;
  private readonly queries: ActivityQueries;
  /** Ledger totals by date. Only past days are cached, because their totals no longer change. */
  private readonly pastDayCache = new Map<string, DailySpend>();

  constructor(deps: ActivityDependencies) {
    this.deps = deps;
    this.queries = new ActivityQueries(deps.store);
  }

  async getFeed(input: ParsedOperationInput<"activity.feed">) {
    const { limit, offset, wait } = input;
    const awareness = this.listAwarenessItems(input);
    const awarenessItems = awareness.items.slice(offset, offset + limit);
    const page = { limit: limit - awarenessItems.length, offset: Math.max(0, offset - awareness.total) };
    const indexWait = { needs: "tasks", seconds: wait } as const;
    const { result, catchingUp } = await this.deps.searchIndex.query(indexWait, "items", {
      ...input,
      ...page,
    });
    return { items: [...awarenessItems, ...result.items], total: awareness.total + result.total, catchingUp };
  }

  /** Returns the events of the feed item `key`, which has the form `TASK#FIRST_SEQ`. */
  listItemEvents(key: string): TaskEvent[] {
    const { store, tasks } = this.deps;
    const [id = "", firstSeq] = key.split("#");
    const events = store.tasks.readEvents(tasks.get(id));
    const item = buildActivityItems(id, events).items.find(
      (candidate) => candidate.events[0] === Number(firstSeq),
    );
    const itemSeqs = new Set(item?.events ?? [Number(firstSeq)]);
    return events.filter(({ seq }) => itemSeqs.has(seq));
  }

  async listRuns(input: ParsedOperationInput<"activity.runs">) {
    const indexWait = { needs: "tasks", seconds: input.wait } as const;
    const { result, catchingUp } = await this.deps.searchIndex.query(indexWait, "runs", input);
    return { items: result.items, total: result.total, catchingUp };
  }

  async getOverview({
    days: dayCount,
    wait,
  }: ParsedOperationInput<"activity.overview">): Promise<OperationOutput<"activity.overview">> {
    const { store, views, searchIndex, missions } = this.deps;
    const { queries } = store;
    const now = this.deps.runtime.now();
    const days = this.listRecentDays(dayCount);
    const bounds = days.map(({ from, to }): [string, string] => [from, to]);
    const fullRange: [string, string] = [days[0]?.from ?? "", days.at(-1)?.to ?? ""];
    const indexWait = { needs: "tasks", seconds: wait } as const;
    const { result, catchingUp } = await searchIndex.query(
      indexWait,
      "periods",
      [...bounds, fullRange],
      now.toISOString(),
    );
    const counts = new Map(queries.getColumnCounts({}, now).map(({ lane, total }) => [lane, total]));
    const columns = Object.fromEntries(BOARD_COLUMNS.map((column) => [column, counts.get(column) ?? 0]));
    return {
      goals: this.queries.listOpenMissions().map((task) => missions.toCard(task)),
      columns: columns as Record<BoardColumnId, number>,
      review: views.toCards(
        queries.listTasks({ column: "review" }, "urgency", { limit: OVERVIEW_CARD_COUNT, offset: 0 }, now),
      ),
      top: views.toCards(this.queries.listTopScored(fullRange[0], OVERVIEW_CARD_COUNT)),
      days: days.flatMap(({ spent }, index) => {
        const metrics = result[index];
        return metrics ? { day: spent.day, spend: spent.total, ...metrics } : [];
      }),
      total: {
        ...(result.at(-1) ?? { done: 0, score: null, waitedMinutes: 0 }),
        spend: sumSpend(days.map(({ spent }) => spent.total)),
      },
      catchingUp,
    };
  }

  /** Lists the agents that ran, completed a task or had spend in the last `dayCount` days, by descending run count. */
  async listOperators({ days: dayCount, wait }: ParsedOperationInput<"activity.operators">) {
    const { searchIndex } = this.deps;
    const days = this.listRecentDays(dayCount);
    const indexWait = { needs: "tasks", seconds: wait } as const;
    const { result, catchingUp } = await searchIndex.query(indexWait, "operators", days[0]?.from ?? "");
    const runningAgents = this.queries.listRunning().flatMap(({ run }) => run?.agent ?? []);
    const agentsWithSpend = days.flatMap(({ spent }) => [...spent.agents.keys()]);
    const items = [
      ...new Set([...result.map(({ agent }) => agent), ...runningAgents, ...agentsWithSpend]),
    ].map((agent) => ({
      ...{ agent, runs: 0, failed: 0, done: 0, score: null, lastOutput: null },
      ...result.find((operator) => operator.agent === agent),
      running: runningAgents.filter((name) => name === agent).length,
      spend: sumSpend(days.flatMap(({ spent }) => spent.agents.get(agent) ?? [])),
    }));
    return { items: items.sort((left, right) => right.runs - left.runs), catchingUp };
  }

  /** Returns a page of planner runs, each with the tasks that the run created and their dependencies. */
  getPlannerMap({ limit, offset }: ParsedOperationInput<"activity.map">) {
    const runs = this.queries.listPlannerRunIdsWithTasks();
    const items = runs.slice(offset, offset + limit).flatMap((run) => {
      const createdTasks = this.queries.listCreatedByPlannerRun(run);
      const tasks = this.deps.views.toCards(
        this.queries.listByIds(createdTasks.flatMap(({ id, needs }) => [id, ...needs])),
      );
      return createdTasks[0]
        ? { run, project: createdTasks[0].project, at: createdTasks[0].createdAt, tasks }
        : [];
    });
    return { items, total: runs.length };
  }

  /** Returns the time range and spend of the last `dayCount` local days, ending with today. */
  private listRecentDays(dayCount: number): { from: string; to: string; spent: DailySpend }[] {
    const { runtime, store, budgets } = this.deps;
    const now = runtime.now();
    const getMidnight = (daysAgo: number) =>
      new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
    return Array.from({ length: dayCount }, (_, index) => {
      const daysAgo = dayCount - 1 - index;
      const dateKey = getTimeThresholds(getMidnight(daysAgo)).today;
      const spent =
        daysAgo > 0
          ? this.pastDayCache.getOrInsertComputed(dateKey, () => store.ledger.readDay(dateKey))
          : budgets.getTodayUsage();
      return { from: getMidnight(daysAgo).toISOString(), to: getMidnight(daysAgo - 1).toISOString(), spent };
    });
  }

  /**
   * Returns the current awareness items. They are not events and have no event time, so they sort first. They are
   * included only if `input.category` contains `awareness`, because they would displace recent events in any other
   * feed.
   */
  private listAwarenessItems(input: ParsedOperationInput<"activity.feed">): {
    items: FeedItem[];
    total: number;
  } {
    const matchesFilter = (values: string[] | undefined, value: string) =>
      !values?.length || values.includes(value);
    const isRequested =
      input.category?.includes("awareness") &&
      matchesFilter(input.status, "monitor") &&
      matchesFilter(input.severity, "warning");
    if (!isRequested || !input.live || input.decisions || input.flags || input.task || input.since)
      return { items: [], total: 0 };
    const toFilterValues = (values: string[] | undefined) =>
      values?.length ? [...new Set(values)] : [undefined];
    const pages = toFilterValues(input.project).flatMap((project) =>
      toFilterValues(input.agent).map((agent) =>
        listAwarenessItems(this.deps, { project, agent }, input.offset + input.limit),
      ),
    );
    const rows = pages.flatMap(({ items }) => items);
    const uniqueRows = new Map(rows.map((row) => [row.id, row]));
    const classification = { category: "awareness", status: "monitor", severity: "warning" } as const;
    return {
      items: [...uniqueRows.values()].map(({ id, kind: _, ...row }) => ({
        key: id,
        ...row,
        ...classification,
        events: [],
      })),
      total: pages.reduce((sum, { total }) => sum + total, uniqueRows.size - rows.length),
    };
  }
}
