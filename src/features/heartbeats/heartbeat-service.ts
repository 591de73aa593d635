/** Runs the agents' periodic heartbeats. A pulse starts at most one task and never calls a model itself. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import type { HeartbeatView, Pulse } from "../../contract/views/heartbeats.ts";
import { getHeartbeatIntervalMinutes } from "../../core/agents/agent-profile.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { profileFormat } from "../../storage/formats/agent-profile.ts";
import { findForegroundTask } from "../../storage/index/heartbeat-queries.ts";
import { PulseLog } from "../../storage/logs/pulse-log.ts";
import type { Store } from "../../storage/store.ts";
import {
  findAutoStartBlocker,
  getChecklistItemKey,
  listAgentWork,
  listTaskWork,
  type PulseWorkItem,
} from "./pulse-work.ts";

export interface HeartbeatDependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  admission: AdmissionControl;
  tasks: TaskService;
}

const TICK_INTERVAL_MS = 30_000;

type PulseOutcome = Pick<Pulse, "outcome" | "reason" | "task"> & { item?: string };

export class HeartbeatService {
  private readonly deps: HeartbeatDependencies;
  private readonly logs = new Map<string, PulseLog>();
  /**
   * Time at which each agent's heartbeat was first seen enabled. Used as the interval start until the agent's first
   * pulse.
   */
  private readonly firstSeenAt = new Map<string, number>();

  constructor(deps: HeartbeatDependencies) {
    this.deps = deps;
  }

  start(disposables: AsyncDisposableStack): void {
    disposables.defer(this.deps.runtime.startPolling(TICK_INTERVAL_MS, () => this.runDuePulses()));
  }

  getLog(agent: string): PulseLog {
    return this.logs.getOrInsertComputed(agent, () => new PulseLog(this.deps.store.home, agent));
  }

  getView(name: string): HeartbeatView {
    const { heartbeat, seniority, dailyCap } = this.getProfile(name);
    const log = this.getLog(name);
    const now = this.deps.runtime.now();
    return {
      name,
      enabled: heartbeat,
      minutes: getHeartbeatIntervalMinutes(seniority),
      next: heartbeat ? new Date(Math.max(this.getDueTime(name), now.getTime())).toISOString() : null,
      last: log.listLatest(1)[0] ?? null,
      today: log.countStartedToday(now),
      dailyCap,
    };
  }

  list(): HeartbeatView[] {
    return this.deps.agents
      .listNames()
      .map((name) => this.getView(name))
      .filter(({ enabled, last }) => enabled || last);
  }

  /** Returns a page of the pulses of the agent `name`, newest first. */
  listPulses({ name, limit, offset }: ParsedOperationInput<"heartbeat.log">) {
    const log = this.getLog(this.deps.agents.get(name).name);
    return createPage(log.listLatest(limit, offset), log.lastEntry?.number ?? 0, offset);
  }

  /** Runs one pulse for the agent `name`. If `task` is given, only that task is considered. */
  runPulse(name: string, { isManual, task }: { isManual: boolean; task?: string }): Pulse {
    const { deps } = this;
    const { checklist } = this.getProfile(name);
    const log = this.getLog(name);
    const keys = checklist.map(getChecklistItemKey);
    const checked = Object.fromEntries(
      Object.entries(log.lastEntry?.checked ?? {}).filter(([key]) => keys.includes(key)),
    );
    const targetTask = task ? deps.tasks.get(task) : null;
    const workItems = targetTask ? listTaskWork(deps, name, targetTask) : listAgentWork(deps, name, checked);
    const idleReason = targetTask
      ? `Nothing to take up: ${findAutoStartBlocker(deps, targetTask, name)}`
      : "No mention, assigned work or checklist item is due";
    const { item, ...outcome }: PulseOutcome = workItems[0]
      ? (this.findDeferral(name, workItems[0], isManual) ?? startFirstWorkItem(workItems))
      : { outcome: "idle", reason: idleReason, task: null };
    const pulse = { at: deps.runtime.now().toISOString(), ...outcome, byHand: isManual };
    log.append(pulse, { ...checked, ...(item && { [item]: pulse.at }) });
    deps.feed.invalidateQueries("heartbeat.list", "heartbeat.log", "agent.show");
    return pulse;
  }

  private getProfile(name: string) {
    return this.deps.store.agents.get(name) ?? profileFormat.defaults;
  }

  private getDueTime(name: string): number {
    const now = this.deps.runtime.now().getTime();
    const firstSeenAt = this.firstSeenAt.getOrInsert(name, now);
    const lastPulseAt = this.getLog(name).lastEntry?.at;
    const intervalStart = lastPulseAt ? Date.parse(lastPulseAt) : firstSeenAt;
    return intervalStart + getHeartbeatIntervalMinutes(this.getProfile(name).seniority) * MINUTE_MS;
  }

  private runDuePulses(): void {
    const { runtime, store } = this.deps;
    runtime.forEachSafely(store.agents.list(), ({ name, heartbeat }) => {
      if (heartbeat && this.getDueTime(name) <= runtime.now().getTime())
        this.runPulse(name, { isManual: false });
    });
  }

  private findDeferral(name: string, { description }: PulseWorkItem, isManual: boolean): PulseOutcome | null {
    const { admission, agents, store } = this.deps;
    const { cooldown, dailyCap } = this.getProfile(name);
    const now = this.deps.runtime.now();
    const log = this.getLog(name);
    const foregroundTask = findForegroundTask(store, name);
    const isInCooldown = now.getTime() - Date.parse(log.lastEntry?.startedAt ?? "") < cooldown * MINUTE_MS;
    const reason = [
      admission.getGlobalHold()?.reason,
      agents.get(name).health !== "ready" && "It cannot start",
      admission.listActiveLimits().some(({ agent }) => agent === name) && "It is at a usage limit",
      foregroundTask && `Foreground work, ${foregroundTask.id}, comes first`,
      log.countStartedToday(now) >= dailyCap && `Its daily cap of ${pluralize(dailyCap, "task")} is reached`,
      !isManual && isInCooldown && `Its cooldown of ${pluralize(cooldown, "minute")} is not over`,
    ].find(Boolean);
    return reason ? { outcome: "deferred", reason: `${reason}. Waiting: ${description}`, task: null } : null;
  }
}

/**
 * Starts the first item of `workItems` that can start. An item that throws a `DomainError`, for example because it has
 * no project, is skipped.
 */
function startFirstWorkItem(workItems: PulseWorkItem[]): PulseOutcome {
  const errorMessages: string[] = [];
  for (const { description, item, start } of workItems) {
    try {
      return { outcome: "dispatched", reason: `Took up ${description}`, task: start().id, item };
    } catch (error) {
      if (!(error instanceof DomainError)) throw error;
      errorMessages.push(`Could not take up ${description}. ${error.message.replace(/\.$/, "")}`);
    }
  }
  return { outcome: "deferred", reason: errorMessages[0] ?? "", task: null };
}
