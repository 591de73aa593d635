/** Detects runs whose lease has expired or that have stopped producing output. */
import { pluralize } from "../../core/text/pluralize.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { Store } from "../../storage/store.ts";
import type { ActiveRuns } from "../runs/active-runs.ts";
import type { RunDriver } from "../runs/run-driver.ts";
import type { Runtime } from "../runtime/runtime.ts";

/**
 * Multiplies `timeouts.silence` while a command runs: a build may be silent for a long time, but a dev server must not
 * occupy a slot indefinitely.
 */
const COMMAND_TIMEOUT_MULTIPLIER = 4;
const MAX_SWEEP_INTERVAL_MS = 15_000;

/** Numeric times are values of `uptimeMs`, which does not advance while the machine is suspended. */
interface RunLiveness {
  renewedAt: number;
  probedAt: number;
  lastOutputAt: number;
  eventCount: number;
  lastSeenDate: Date;
}

function formatSeconds(seconds: number): string {
  return seconds % 60 === 0 ? pluralize(seconds / 60, "minute") : pluralize(seconds, "second");
}

interface Dependencies {
  runtime: Runtime;
  store: Store;
  runs: ActiveRuns;
}

export class Watchdog {
  private readonly deps: Dependencies;
  private readonly livenessByDriver = new WeakMap<RunDriver, RunLiveness>();
  private uptimeMs = 0;
  private lastSweepAt = 0;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /** Returns a function that stops the watchdog. */
  start(): () => Promise<void> {
    this.lastSweepAt = this.deps.runtime.now().getTime();
    return this.deps.runtime.startPolling(
      () => this.getSweepIntervalMs(),
      () => this.sweep(),
    );
  }

  private getRenewIntervalMs(): number {
    const { settings } = this.deps.store.config;
    return Math.min(settings["timeouts.renew"], settings["timeouts.lease"] / 3) * SECOND_MS;
  }

  private getSweepIntervalMs(): number {
    return Math.min(
      MAX_SWEEP_INTERVAL_MS,
      this.getRenewIntervalMs(),
      (this.deps.store.config.settings["timeouts.silence"] * SECOND_MS) / 3,
    );
  }

  private sweep(): void {
    const now = this.deps.runtime.now().getTime();
    // Cap the elapsed time: a much longer interval than requested means that the machine, including the agents, was
    // suspended.
    this.uptimeMs += Math.min(Math.max(now - this.lastSweepAt, 0), this.getSweepIntervalMs() * 1.5);
    this.lastSweepAt = now;
    for (const driver of this.deps.runs.listLiveDrivers())
      this.deps.runtime.runSafely(() => this.checkRun(driver));
  }

  private ensureLiveness(driver: RunDriver): RunLiveness {
    const { uptimeMs } = this;
    const liveness = this.livenessByDriver.get(driver) ?? {
      renewedAt: uptimeMs,
      probedAt: uptimeMs,
      lastOutputAt: uptimeMs,
      eventCount: 0,
      lastSeenDate: this.deps.runtime.now(),
    };
    this.livenessByDriver.set(driver, liveness);
    return liveness;
  }

  private checkRun(driver: RunDriver): void {
    const { settings } = this.deps.store.config;
    const liveness = this.ensureLiveness(driver);
    const renewLease = () =>
      Object.assign(liveness, { renewedAt: this.uptimeMs, lastSeenDate: this.deps.runtime.now() });
    const { eventCount, isRunningCommand } = driver.scope.recorder;
    const task = driver.scope.getTask();
    if (eventCount !== liveness.eventCount) renewLease();
    if (eventCount !== liveness.eventCount || !driver.turn || task.status !== "active")
      liveness.lastOutputAt = this.uptimeMs;
    liveness.eventCount = eventCount;

    const isLeaseExpired = this.uptimeMs - liveness.renewedAt > settings["timeouts.lease"] * SECOND_MS;
    const isStalled = Boolean(task.run?.stalledSince);
    if (isLeaseExpired && isStalled && !driver.scope.remote?.link.lease.mayBeRunningUnreachable()) {
      driver.abortWithFailure(
        `${driver.scope.run.agent} gave no sign of life for ${formatSeconds(settings["timeouts.lease"])}.`,
        true,
      );
      return;
    }
    if (isLeaseExpired !== isStalled)
      driver.scope.reportEvent(
        isLeaseExpired
          ? { type: "stalled", since: liveness.lastSeenDate.toISOString() }
          : { type: "revived" },
      );
    const silenceTimeoutSeconds =
      settings["timeouts.silence"] * (isRunningCommand ? COMMAND_TIMEOUT_MULTIPLIER : 1);
    if (!isLeaseExpired && this.uptimeMs - liveness.lastOutputAt >= silenceTimeoutSeconds * SECOND_MS) {
      const commandState = isRunningCommand ? "in a command that did not end" : "with no command running";
      driver.abortWithFailure(
        `${driver.scope.run.agent} was silent for ${formatSeconds(silenceTimeoutSeconds)} ${commandState}, so it was stopped. Retry, or raise timeouts.silence.`,
      );
    } else if (isLeaseExpired || this.uptimeMs - liveness.probedAt >= this.getRenewIntervalMs()) {
      liveness.probedAt = this.uptimeMs;
      driver.isAlive().then((isAlive) => isAlive && renewLease(), this.deps.runtime.logError);
    }
  }
}
