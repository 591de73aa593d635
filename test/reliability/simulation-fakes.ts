/** The fake clock and runner that the simulation injects into the real engine and store. */
import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { AgentFailure } from "../../src/agents/agent-process.ts";
import type { SeededRandom } from "./seeded-random.ts";

/** Yields to the event loop 4 times, so that ready promise and immediate callbacks run. */
export async function flushPendingCallbacks(): Promise<void> {
  for (let round = 0; round < 4; round++) await nextTurn();
}

export class SimulatedClock {
  /**
   * Monotonic time in ms, which drives timers. It does not advance during a suspend, unless `countsForTimers` is set in
   * `jump`.
   */
  private elapsed = 0;
  private offset = new Date(2027, 0, 1, 23, 55).getTime();
  private timers = new Set<{ due: number; work: () => void }>();

  now = () => new Date(this.offset + this.elapsed);

  setTimer = (milliseconds: number, callback: () => void) => {
    const timer = { due: this.elapsed + Math.max(0, milliseconds), work: callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  };

  /** Advances by `milliseconds`. Timers due within the same `stepMs` interval fire together, as on a loaded machine. */
  async advance(milliseconds: number, stepMs = 2500): Promise<void> {
    for (const end = this.elapsed + milliseconds; this.elapsed < end; await flushPendingCallbacks()) {
      this.elapsed = Math.min(end, this.elapsed + stepMs);
      const due = [...this.timers].filter((timer) => timer.due <= this.elapsed);
      for (const timer of due.sort((a, b) => a.due - b.due)) if (this.timers.delete(timer)) timer.work();
    }
  }

  /**
   * Simulates a system suspend. `countsForTimers` selects whether timers advance too, which differs between operating
   * systems.
   */
  jump(milliseconds: number, countsForTimers: boolean): void {
    if (countsForTimers) this.elapsed += milliseconds;
    else this.offset += milliseconds;
  }

  dropTimers(): void {
    this.timers.clear();
  }
}

const DIFF_STAT = { files: 1, added: 1, removed: 0 };

class SimulatedRun {
  turn: PromiseWithResolvers<{ stopReason: string }> | null = null;
  /** Number of unanswered requests. The agent is blocked while the count is above 0. */
  pending = 0;
  isFrozen = false;
  /** True until the run's processes are terminated. */
  hasProcesses = true;
  usage = null;
  readonly spec;
  readonly listener;
  private readonly runner: SimulatedRunner;
  private readonly aborter = Promise.withResolvers<never>();
  private saved;

  constructor(runner: SimulatedRunner, spec, listener) {
    this.runner = runner;
    this.spec = spec;
    this.listener = listener;
    this.saved = { commit: spec.lastSaved ?? "base", stat: DIFF_STAT, notices: [] };
    this.aborter.promise.catch(() => {});
  }

  async prepare() {
    await this.runner.delay();
    const workspace = {
      branch: "work",
      base: "main",
      baseCommit: "base",
      checkout: null,
      inShadow: false,
      copied: [],
    };
    return { workspace, confined: true, saved: this.spec.planning ? this.saved : null };
  }

  async open() {
    await Promise.race([this.runner.delay(), this.aborter.promise]);
    return {
      session: "session",
      resumed: this.spec.resume !== null,
      hasTools: true,
      version: null,
      models: [],
    };
  }

  prompt() {
    this.turn = Promise.withResolvers();
    try {
      this.runner.onPrompt(this.spec.site.id);
    } catch (violation) {
      this.runner.violations.push(violation);
    }
    return Promise.race([this.turn.promise, this.aborter.promise]);
  }

  endTurn(finalText: string, stopReason = "end_turn"): void {
    this.listener.onTranscriptLine({ type: "text", text: finalText });
    if (!this.spec.planning) this.saved = { ...this.saved, commit: `commit-${++this.runner.commits}` };
    this.turn?.resolve({ stopReason });
    this.turn = null;
  }

  die(): void {
    const failure = new AgentFailure("It was killed.", "", true);
    if (this.turn) this.turn.reject(failure);
    else this.listener.onDeath(failure);
    this.turn = null;
  }

  interrupt(): void {
    if (this.turn && !this.isFrozen) this.endTurn("Interrupted", "cancelled");
  }

  takeUsage() {
    const { usage } = this;
    this.usage = null;
    return usage;
  }

  isAlive = async () => !this.isFrozen;
  getExternalChanges = async () => null;
  getPatch = async () => "";
  checkpoint = async () => this.saved;
  abort = () => this.aborter.reject(new Error("Aborted"));

  async close() {
    await this.runner.delay();
    this.hasProcesses = false;
    this.isFrozen = false;
    return this.saved;
  }

  async runChecks(commands: string[]) {
    await Promise.race([this.runner.delay(), this.aborter.promise]);
    return {
      saved: this.saved,
      results: commands.map((command) => ({ command, passed: !this.runner.random.isOneIn(3), output: "" })),
    };
  }
}

export class SimulatedRunner {
  readonly runs: SimulatedRun[] = [];
  onPrompt = (_task: string) => {};
  readonly violations: Error[] = [];
  readonly random: SeededRandom;
  commits = 0;
  private readonly clock: SimulatedClock;

  constructor(clock: SimulatedClock, random: SeededRandom) {
    this.clock = clock;
    this.random = random;
  }

  /**
   * Resolves immediately 3 times in 4, and otherwise after up to 3 simulated seconds, so that other actions can
   * interleave.
   */
  delay(): Promise<void> {
    return this.random.isOneIn(4)
      ? new Promise((resolve) => this.clock.setTimer(this.random.nextInt(3000), resolve))
      : Promise.resolve();
  }

  start = (spec, listener) => {
    const liveRun = this.runs.find((run) => run.hasProcesses && run.spec.site.id === spec.site.id);
    if (liveRun)
      this.violations.push(
        new assert.AssertionError({ message: `${spec.run} began while ${liveRun.spec.run} was alive` }),
      );
    this.runs.push(new SimulatedRun(this, spec, listener));
    return this.runs.at(-1);
  };

  killOrphanProcesses = async () => {
    await this.delay();
    for (const run of this.runs) run.hasProcesses = false;
  };

  commitPendingChanges = async () => this.delay().then(() => null);
  removeWorktree = async () => null;
}
