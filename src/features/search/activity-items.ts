/** Groups a task's events into feed items: one per run, one per ask, and one per remaining notable event. */

import { addUsage } from "../../core/budgets/budget.ts";
import { describeDiffStat, describeEvent } from "../../core/history/describe-event.ts";
import { evolve } from "../../core/lifecycle/evolve.ts";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import { getMeanScore } from "../../core/task/derived-state.ts";
import type { TaskEvent, TaskEventOfType } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { isPlannerRun } from "../../core/task/task-traits.ts";
import type { ActivityItem, ActivityMetric, TaskActivity } from "../../storage/search/activity-index.ts";

import { classifyEvent, type EventClassification, getAskNextStep } from "./event-classification.ts";

const MAX_SUMMARY_LENGTH = 300;
const RUN_EVENT_TYPES = [
  "prepared",
  "given",
  "consulted",
  "progress",
  "used",
  "saved",
  "summarised",
  "revived",
];
/** Event types that are recorded together with a move out of Review. */
const VERDICT_EVENT_TYPES = ["scored", "message"];

function truncateSummary(text: string): string {
  const line = text
    .slice(0, MAX_SUMMARY_LENGTH * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > MAX_SUMMARY_LENGTH ? `${line.slice(0, MAX_SUMMARY_LENGTH - 1).toWellFormed()}…` : line;
}

class ActivityItemBuilder {
  readonly activity: TaskActivity = { items: [], runs: [], measures: [] };
  private readonly openAsks = new Map<string, { item: ActivityItem; wait: ActivityMetric }>();
  private currentRun: { item: ActivityItem; row: TaskActivity["runs"][number] } | null = null;
  /** The agent of the task's latest `work` or `plan` run. */
  private lastAgent: string | null = null;
  private scoredAt: string | null = null;
  /** Items whose `next` is cleared when the task progresses. */
  private itemsWithNextStep: ActivityItem[] = [];
  private sameTimeEvents: TaskEvent[] = [];

  addEvent(event: TaskEvent, before: Task | null, after: Task): void {
    if (event.at !== this.sameTimeEvents[0]?.at) this.sameTimeEvents = [];
    this.sameTimeEvents.push(event);
    if (event.type === "run-started" || event.type === "revived" || after.status !== before?.status) {
      const hasProgressed = event.type !== "moved" || event.to === "done" || event.to === "cancelled";
      if (hasProgressed) for (const item of this.itemsWithNextStep.splice(0)) item.next = null;
    }
    if (event.type === "scored") this.scoredAt = event.at;
    const hasAsk = (task: Task | null, ask: Ask) => task?.asks.some(({ id }) => id === ask.id);
    const closedAsks = before?.asks.filter((ask) => !hasAsk(after, ask)) ?? [];
    const openedAsks = after.asks.filter((ask) => !hasAsk(before, ask));
    for (const ask of closedAsks) this.closeAskItem(ask, event);
    for (const ask of openedAsks) this.openAskItem(ask, event, after);
    if (closedAsks.length + openedAsks.length > 0 || this.addToRunItem(event, after)) return;
    const classification = classifyEvent(event);
    if (!classification || this.mergeStopIntoRunItem(event)) return;
    const item = this.addItem(event, after, classification, describeEvent(event));
    if (classification.next) this.itemsWithNextStep.push(item);
  }

  /**
   * Adds the completion and score measures from the final state of `task`, so that each task counts once in the charts.
   */
  finish(task: Task): TaskActivity {
    const agent = this.lastAgent;
    const score = getMeanScore(task);
    if (task.status === "done") this.activity.measures.push({ kind: "done", agent, at: task.movedAt });
    if (score !== null)
      this.activity.measures.push({ kind: "score", agent, at: this.scoredAt, value: score });
    return this.activity;
  }

  private addItem(
    event: TaskEvent,
    task: Task,
    classification: EventClassification,
    summary: string,
  ): ActivityItem {
    const { category, status, isFlag = false, isDecision = false, next = null } = classification;
    const author = event.type === "message" && event.actor.kind === "delegate" ? event.actor.name : null;
    const item: ActivityItem = {
      ...{ category, status, isFlag, isDecision, next },
      severity: isFlag || status === "action" ? "warning" : "info",
      agent: author ?? task.run?.agent ?? this.lastAgent ?? task.agent,
      at: event.at,
      summary: truncateSummary(summary),
      events: [event.seq],
    };
    this.activity.items.push(item);
    return item;
  }

  private openAskItem(ask: Ask, event: TaskEvent, task: Task): void {
    const isReview = ask.kind === "review";
    const summary = isReview && task.saved ? `${ask.text} (${describeDiffStat(task.saved.stat)})` : ask.text;
    const category = isReview ? "reviews" : "attention";
    const item = this.addItem(
      event,
      task,
      { category, status: "action", next: getAskNextStep(ask) },
      summary,
    );
    if (ask.kind === "failure" || ask.kind === "budget") item.severity = "critical";
    if (isReview) item.severity = "info";
    const wait: ActivityMetric = { kind: "wait", agent: item.agent, since: event.at, at: null };
    this.activity.measures.push(wait);
    this.openAsks.set(ask.id, { item, wait });
  }

  private closeAskItem(ask: Ask, event: TaskEvent): void {
    const { item, wait } = this.openAsks.get(ask.id) ?? {};
    if (!item || !wait) return;
    const verdict = ask.kind === "review" ? this.extractVerdictEvents() : [];
    const isSuccessful =
      event.type === "answered" ? event.allowed !== false : event.type === "moved" && event.to === "done";
    const description = [event, ...verdict].map(describeEvent).join(". ");
    wait.at = event.at;
    item.at = event.at;
    item.status = isSuccessful ? "successful" : "monitor";
    item.severity = "info";
    item.next = null;
    item.isDecision = event.type !== "withdrawn" && event.actor.kind === "person";
    item.summary = truncateSummary(
      ask.kind === "review" ? description : `${truncateSummary(ask.text).slice(0, 160)} → ${description}`,
    );
    item.events.push(...verdict.map(({ seq }) => seq), event.seq);
  }

  /**
   * Returns the score and message events recorded with a verdict and removes their separate items, because these events
   * belong to the review item.
   */
  private extractVerdictEvents(): TaskEvent[] {
    const verdictEvents = this.sameTimeEvents.filter(({ type }) => VERDICT_EVENT_TYPES.includes(type));
    const isVerdictItem = (item: ActivityItem) => verdictEvents.some(({ seq }) => seq === item.events[0]);
    if (verdictEvents.length > 0)
      this.activity.items = this.activity.items.filter((item) => !isVerdictItem(item));
    return verdictEvents;
  }

  /** Returns true if `event` was added to a run's item. */
  private addToRunItem(event: TaskEvent, task: Task): boolean {
    if (event.type === "run-started") {
      const { run: id, agent, purpose, at: startedAt } = event;
      if (purpose === "work" || purpose === "plan") this.lastAgent = agent;
      const row = { id, agent, purpose, startedAt, endedAt: null, outcome: null, usage: null };
      this.activity.runs.push(row);
      this.currentRun = {
        row,
        item: this.addItem(event, task, { category: "work", status: "monitor" }, describeEvent(event)),
      };
      return true;
    }
    if (event.type === "used") {
      const row = this.activity.runs.findLast(({ id }) => id === event.run);
      if (row) row.usage = addUsage(row.usage, event.usage);
    }
    if (!this.currentRun || !(event.type === "run-ended" || RUN_EVENT_TYPES.includes(event.type)))
      return false;
    const { item, row } = this.currentRun;
    item.events.push(event.seq);
    if (event.type === "progress")
      Object.assign(item, { at: event.at, summary: truncateSummary(event.text) });
    if (event.type === "run-ended") {
      Object.assign(row, { endedAt: event.at, outcome: event.outcome });
      this.finishRunItem(item, event, task);
    }
    return true;
  }

  /** Adds a `stopped` move to the item of the run that the stop terminated. Returns true if `event` was added. */
  private mergeStopIntoRunItem(event: TaskEvent): boolean {
    const runEndedEvent = this.sameTimeEvents.find(({ type }) => type === "run-ended");
    if (!runEndedEvent || event.type !== "moved" || event.cause !== "stopped") return false;
    const item = this.activity.items.findLast(({ events }) => events.includes(runEndedEvent.seq));
    item?.events.push(event.seq);
    return item !== undefined;
  }

  private finishRunItem(item: ActivityItem, event: TaskEventOfType<"run-ended">, task: Task): void {
    const { outcome, at } = event;
    const isDelivery = outcome === "delivered";
    this.currentRun = null;
    item.at = at;
    item.summary = truncateSummary(
      isDelivery && task.summary ? `Delivered: ${task.summary}` : describeEvent(event),
    );
    if (isDelivery) this.activity.measures.push({ kind: "output", agent: item.agent, at });
    if (isDelivery || outcome === "planned" || outcome === "verified") item.status = "successful";
    if (outcome !== "failed" && outcome !== "lost") return;
    item.status = "failed";
    item.severity = outcome === "failed" ? "critical" : "warning";
    item.isFlag = true;
    item.next = "Read the end of its chat";
    this.itemsWithNextStep.push(item);
  }
}

export function buildActivityItems(id: string, [createdEvent, ...events]: TaskEvent[]): TaskActivity {
  const builder = new ActivityItemBuilder();
  if (createdEvent?.type !== "created") return builder.activity;
  let task = createInitialTask(id, createdEvent);
  builder.addEvent(createdEvent, null, task);
  for (const event of events) {
    const before = task;
    task = evolve(task, event);
    builder.addEvent(event, before, task);
  }
  const activity = builder.finish(task);
  // A planner run only assigns work, so it does not count as a result.
  if (isPlannerRun(task)) activity.measures = activity.measures.filter(({ kind }) => kind === "wait");
  // Experiment trials are not the user's work, so only their open asks appear in the feed.
  if (task.kind !== "trial") return activity;
  return { items: activity.items.filter(({ status }) => status === "action"), runs: [], measures: [] };
}
