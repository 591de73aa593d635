/**
 * Fires schedules. Each time slot fires at most once, downtime causes a single catch-up firing, and firings of a
 * schedule never overlap.
 */

import type { ScheduleView } from "../../contract/views/schedules.ts";
import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { hasLiveFleet } from "../../core/missions/live-fleet.ts";
import { findDueFirings, iterateFirings } from "../../core/schedules/cadence.ts";
import { type Firing, MAX_CONSECUTIVE_SCHEDULE_FAILURES } from "../../core/schedules/schedule.ts";
import { findMissionName } from "../../core/task/task.ts";
import { isInProgressStatus } from "../../core/task/vocabulary.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { FiringLog, type FiringLogEntry } from "../../storage/logs/firing-log.ts";
import type { Store } from "../../storage/store.ts";
import type { FleetLauncher } from "../fleets/fleet-launcher.ts";
import {
  closeFailureReports,
  countConsecutiveFailures,
  disableFailingSchedule,
  enableScheduleIfRetried,
} from "./failures.ts";
import { dispatchScheduledMission, runScheduledCommand, startScheduledTask } from "./firing-actions.ts";
import type { Schedule } from "./schedule.ts";
import { toScheduleView } from "./views.ts";

export interface SchedulerDependencies {
  runtime: Runtime;
  bus: EventBus;
  store: Store;
  tasks: TaskService;
  dispatcher: Pick<Dispatcher, "ready">;
  views: ViewBuilder;
  launcher: FleetLauncher;
}

const TICK_INTERVAL_MS = 1000;

function getCadenceKey({ enabled, cron, every, tz }: Schedule): string | null {
  return enabled ? [cron ?? every, tz].filter(Boolean).join(" ") : null;
}

export class Scheduler {
  /** Published when a schedule's view may have changed without a change to its file. */
  readonly changes: Topic;
  private readonly deps: SchedulerDependencies;
  private readonly logs = new Map<string, FiringLog>();
  /** Caches each schedule's next due time in epoch milliseconds, keyed by the firing log's `position` object. */
  private readonly dueAt = new WeakMap<object, number>();
  private readonly runningCommands = new Map<string, Promise<void>>();
  private readonly abortController = new AbortController();

  constructor(deps: SchedulerDependencies) {
    this.deps = deps;
    this.changes = deps.bus.createTopic();
    deps.tasks.changes.subscribe((change) => {
      const { before, after } = change;
      enableScheduleIfRetried(deps.store, change);
      if ((after ?? before)?.schedule && before?.status !== after?.status) this.changes.publish();
    });
  }

  /** Starts firing once the dispatcher has killed the processes of a previous server, which include its commands. */
  start(disposables: AsyncDisposableStack): void {
    const { runtime, store, dispatcher } = this.deps;
    disposables.defer(async () => {
      this.abortController.abort();
      await Promise.all(this.runningCommands.values());
    });
    disposables.defer(
      dispatcher.ready.subscribe(() => {
        runtime.forEachSafely(store.schedules.list(), (schedule) => this.recoverInterruptedFiring(schedule));
        disposables.defer(runtime.startPolling(TICK_INTERVAL_MS, () => this.tick(), { immediate: true }));
      }),
    );
  }

  getFiringLog(name: string): FiringLog {
    return this.logs.getOrInsertComputed(name, () => new FiringLog(this.deps.store.home, name));
  }

  toView(schedule: Schedule): ScheduleView {
    return toScheduleView(this.deps, schedule, this.getFiringLog(schedule.name));
  }

  listViews(): ScheduleView[] {
    return this.deps.store.schedules.list().map((schedule) => this.toView(schedule));
  }

  clearScheduleState(name: string): void {
    this.getFiringLog(name).remove();
    this.logs.delete(name);
    closeFailureReports(this.deps, name);
  }

  tick(): void {
    const { runtime, store } = this.deps;
    runtime.forEachSafely(store.schedules.list(), (schedule) => this.advanceSchedule(schedule));
    // Log a schedule whose file was deleted as disabled, so that restoring the file triggers no catch-up firing.
    runtime.forEachSafely(this.logs, ([name, log]) => {
      if (!log.position?.cadence || store.schedules.isNameTaken(name)) return;
      const at = runtime.now().toISOString();
      log.append({ at, slot: null, outcome: "disabled" }, { cadence: null, since: at });
    });
  }

  fireNow(schedule: Schedule): void {
    const reason = this.getSkipReason(schedule);
    if (reason) throw new DomainError("refused", `${reason} Wait for that, or stop it.`);
    const { outcome, detail } = this.fireSchedule(schedule, null);
    if (outcome === "failed") throw new DomainError("refused", detail ?? "");
  }

  private advanceSchedule(schedule: Schedule): void {
    const log = this.getFiringLog(schedule.name);
    const now = this.deps.runtime.now();
    const at = now.toISOString();
    const cadence = getCadenceKey(schedule);
    if (cadence !== (log.position?.cadence ?? null)) {
      const outcome = !cadence ? "disabled" : log.position?.cadence ? "rescheduled" : "enabled";
      log.append({ at, slot: null, outcome }, { cadence, since: at });
      if (cadence) closeFailureReports(this.deps, schedule.name);
      this.changes.publish();
    }
    const { position } = log;
    if (!cadence || !position) return;
    if (
      countConsecutiveFailures(this.deps.tasks, log) >= MAX_CONSECUTIVE_SCHEDULE_FAILURES &&
      !this.getSkipReason(schedule)
    ) {
      disableFailingSchedule(this.deps, schedule, log);
      this.tick();
      return;
    }
    const dueTime = this.dueAt.getOrInsertComputed(
      position,
      () => iterateFirings(schedule, new Date(position.since)).next().value?.getTime() ?? Infinity,
    );
    const due = now.getTime() >= dueTime && findDueFirings(schedule, new Date(position.since), now);
    if (!due) return;
    const slot = due.slot.toISOString();
    if (due.missed > 0) {
      const since = due.lastMissed.toISOString();
      log.append(
        { at, slot: due.firstMissed.toISOString(), outcome: "missed", count: due.missed },
        { cadence, since },
      );
    }
    const detail = this.getSkipReason(schedule);
    if (detail) log.append({ at, slot, outcome: "skipped", detail }, { cadence, since: slot });
    else this.fireSchedule(schedule, slot);
    this.changes.publish();
  }

  private getSkipReason({ name, mission }: Schedule): string | null {
    if (mission)
      return this.deps.store.queries
        .listLaunchedMissions()
        .some((missionTask) => findMissionName(missionTask) === mission && hasLiveFleet(missionTask))
        ? `The fleet of ${mission} is still at work.`
        : null;
    if (this.runningCommands.has(name)) return "Its command is still running.";
    const id = this.getFiringLog(name).attempts.find((attempt) => attempt.task)?.task;
    const lastTask = id ? this.deps.store.queries.findLinks(id) : null;
    return lastTask && isInProgressStatus(lastTask.status)
      ? `Its last task, ${lastTask.id}, is still ${lastTask.status}.`
      : null;
  }

  /** Fires `schedule`. Writes `slot` to the firing log before starting any work; `slot` is null for a manual firing. */
  private fireSchedule(schedule: Schedule, slot: string | null): FiringLogEntry {
    const { deps } = this;
    const { name, run, mission } = schedule;
    const log = this.getFiringLog(name);
    const claimSlot = (firing: Pick<Firing, "outcome" | "task">) =>
      log.append(
        { at: deps.runtime.now().toISOString(), slot, ...firing },
        slot ? { cadence: getCadenceKey(schedule), since: slot } : undefined,
      );
    try {
      if (!run && !mission)
        return this.createTask(
          schedule,
          claimSlot({ outcome: "started", task: deps.store.tasks.ids.peekNextId() }),
        );
      const entry = claimSlot({ outcome: "running" });
      if (mission) return log.append({ ...entry, ...dispatchScheduledMission(deps.launcher, mission) });
      if (run) this.runCommand(schedule, run, entry);
      return entry;
    } finally {
      this.changes.publish();
    }
  }

  private createTask(schedule: Schedule, entry: FiringLogEntry): FiringLogEntry {
    const result = startScheduledTask(this.deps.tasks, schedule);
    return result.outcome === "failed"
      ? this.getFiringLog(schedule.name).append({ ...entry, ...result })
      : entry;
  }

  private runCommand(schedule: Schedule, command: string, entry: FiringLogEntry): void {
    const { name } = schedule;
    const log = this.getFiringLog(name);
    const finished = runScheduledCommand(this.deps, schedule, command, this.abortController.signal)
      .then((result) => {
        const wasRemoved = this.logs.get(name) !== log;
        if (!wasRemoved) log.append({ ...entry, ...result });
      })
      .catch(this.deps.runtime.logError)
      .finally(() => {
        this.runningCommands.delete(name);
        this.changes.publish();
      });
    this.runningCommands.set(name, finished);
  }

  /** Recovers from a crash between claiming a slot and creating its task, or during a command. */
  private recoverInterruptedFiring(schedule: Schedule): void {
    const log = this.getFiringLog(schedule.name);
    const [lastAttempt] = log.attempts;
    if (lastAttempt?.outcome === "running") log.append({ ...lastAttempt, outcome: "interrupted" });
    if (lastAttempt?.outcome === "started" && lastAttempt.task === this.deps.store.tasks.ids.peekNextId())
      this.createTask(schedule, lastAttempt);
  }
}
