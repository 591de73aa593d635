/** Determines the holds that block dispatch: the global pause, budget caps and provider usage limits. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { Hold } from "../../contract/views/admission.ts";
import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import { getNextRun } from "../../core/lifecycle/runs.ts";
import { needsAudit } from "../../core/lifecycle/task-control.ts";
import { listUnmetDependencies } from "../../core/task/dependencies.ts";
import { isLead, isPlanning, type Task } from "../../core/task/task.ts";
import type { UsageLimit } from "../../core/task/task-schemas.ts";
import { isInProgressStatus, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { Store } from "../../storage/store.ts";
import type { BudgetService } from "../budgets/budget-service.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { buildDecisionContext } from "../tasks/decision-context.ts";
import { listAncestorTasks, listDescendantTasks } from "../tasks/task-tree.ts";

interface Dependencies {
  runtime: Runtime;
  bus: EventBus;
  hooks: HookRegistry;
  store: Store;
  agents: AgentRegistry;
  budgets: BudgetService;
}

export class AdmissionControl {
  /** Published when holds may have changed without a change to a task or to the settings. */
  readonly changes: Topic;
  private readonly deps: Dependencies;
  private cancelExpiryTimer = () => {};

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.changes = deps.bus.createTopic();
  }

  /** Returns the hold that applies to all tasks, or null if there is none. */
  getGlobalHold(): Hold | null {
    const { config } = this.deps.store;
    if (config.settings.paused) return { kind: "paused", reason: "Everything is paused", until: null };
    // Without a readable config, the caps and the `paused` setting are unknown.
    if (!config.hasBeenRead) return { kind: "config", reason: "config.yaml cannot be read", until: null };
    const cap = this.deps.budgets.findReachedDayCap();
    if (!cap) return null;
    const midnight = new Date(this.deps.runtime.now()).setHours(24, 0, 0, 0);
    return {
      kind: "budget",
      reason: `Today's budget of ${cap} is spent`,
      until: new Date(midnight).toISOString(),
    };
  }

  /** Returns the latest-expiring active usage limit of each limited agent. */
  listActiveLimits(): UsageLimit[] {
    const now = this.deps.runtime.now().toISOString();
    const activeLimits = this.deps.store.queries.listUsageLimits().filter(({ until }) => until > now);
    activeLimits.sort((left, right) => left.until.localeCompare(right.until));
    return [...new Map(activeLimits.map((limit) => [limit.agent, limit])).values()];
  }

  findFallbackAgent(agent: string, limits = this.listActiveLimits()): string | null {
    const isLimited = (name: string) => limits.some((limit) => limit.agent === name);
    const fallback = isLimited(agent) ? this.deps.store.agents.get(agent)?.fallback : null;
    const isReady = (name: string) =>
      this.deps.agents.list().some((candidate) => candidate.name === name && candidate.health === "ready");
    return fallback && !isLimited(fallback) && isReady(fallback) ? fallback : null;
  }

  getTaskHold(task: Task): Hold | null {
    const globalHold = this.getGlobalHold();
    if (globalHold && globalHold.kind !== "budget") return globalHold;
    const ancestors = listAncestorTasks(this.deps.store, task);
    const taskHold =
      this.getPauseHold(task, ancestors) ?? this.deps.hooks.getRemoteExecutor().getPlacementHold(task);
    if (taskHold) return taskHold;
    const { store, agents } = this.deps;
    const decisionContext = buildDecisionContext({ store, agents, admission: this }, task);
    const nextRun = getNextRun(task, decisionContext);
    // A verification without an audit calls no model, so budgets and usage limits do not apply.
    if (nextRun.purpose === "verify" && !needsAudit(task, decisionContext)) return null;
    const budgetHold = globalHold ?? this.getCapHold(task, ancestors);
    if (budgetHold) return budgetHold;
    const agent = task.run?.agent ?? (nextRun.agent || decisionContext.defaultAgent);
    const limits = this.listActiveLimits();
    const limit = limits.find((candidate) => candidate.agent === agent);
    if (!limit || (!task.run && this.findFallbackAgent(limit.agent, limits))) return null;
    return { kind: "limit", reason: `${limit.agent} is at a usage limit`, until: limit.until };
  }

  /** Returns a budget hold if the cap of `task` or of an ancestor lead is reached, otherwise null. */
  getCapHold(task: Task, ancestors = listAncestorTasks(this.deps.store, task)): Hold | null {
    for (const owner of [task, ...ancestors.filter(isLead)]) {
      const cap = this.deps.budgets.findReachedTaskCap(owner);
      const capDescription = owner === task ? `Its cap of ${cap}` : `The cap of ${cap} on ${owner.id}`;
      if (cap) return { kind: "budget", reason: `${capDescription} is reached`, until: null };
    }
    return null;
  }

  /** Returns whether a hold forbids the live run of `task` to call its model. */
  isRunHeld(task: Task): boolean {
    const ancestors = listAncestorTasks(this.deps.store, task);
    return Boolean(
      this.getGlobalHold() ?? this.getPauseHold(task, ancestors) ?? this.getCapHold(task, ancestors),
    );
  }

  /** Sets a timer that publishes `changes` when the earliest time-limited hold expires. */
  scheduleExpiryTimer(): void {
    const { runtime } = this.deps;
    this.cancelExpiryTimer();
    const holds = [this.getGlobalHold(), ...this.listActiveLimits()];
    const [earliestTime] = holds.flatMap((hold) => hold?.until ?? []).sort();
    if (!earliestTime) return;
    const delayMs = Date.parse(earliestTime) - runtime.now().getTime() + 1;
    this.cancelExpiryTimer = runtime.clock.setTimer(delayMs, () => this.changes.publish());
  }

  stop(): void {
    this.cancelExpiryTimer();
  }

  /**
   * Returns a hold if a feature or the user has paused `task`, an ancestor is paused, or an ancestor's fleet may not
   * start yet.
   */
  private getPauseHold(task: Task, ancestors: Task[]): Hold | null {
    const { hooks, store } = this.deps;
    const createPauseHold = (reason: string): Hold => ({ kind: "paused", reason, until: null });
    for (const findPauseHold of hooks.list("findPauseHold")) {
      const hold = findPauseHold(task);
      if (hold) return hold;
    }
    if (task.isPaused) return createPauseHold("You paused it");
    for (const ancestor of ancestors) {
      if (ancestor.isPaused) return createPauseHold(`${ancestor.id} is paused`);
      if (!isLead(ancestor) || !isInProgressStatus(ancestor.status) || ancestor.isManual) continue;
      const needs =
        ancestor.status === "active"
          ? []
          : listUnmetDependencies(ancestor, (id) => store.queries.findLinks(id));
      // Ignore dependencies on the lead's descendants, which must run for the lead to become unblocked.
      const descendantIds =
        needs.length > 0 ? listDescendantTasks(this.deps.store, ancestor).map(({ id }) => id) : [];
      const blockerId = needs.find((id) => !descendantIds.includes(id));
      if (blockerId) return createPauseHold(`${ancestor.id} waits for ${blockerId}`);
      if (isPlanning(ancestor) && ancestor.agent !== USER_ASSIGNEE)
        return createPauseHold(`The plan of ${ancestor.id} is not approved yet`);
    }
    return null;
  }
}
