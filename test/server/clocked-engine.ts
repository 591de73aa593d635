/** The real engine and store on a simulated clock, so that hours of backoff elapse instantly. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { USER_ACTOR } from "../../src/core/task/events.ts";
import { DEFAULT_TASK_FIELDS } from "../../src/core/task/task-fields.ts";
import { localRunner } from "../../src/runner/local-runner.ts";
import { Home } from "../../src/storage/files/home.ts";
import { flushPendingCallbacks, SimulatedClock } from "../reliability/simulation-fakes.ts";
import { createInProcessApp, type InProcessApp } from "../support/in-process.ts";

/** Closes `service` and the engine after the test. The test fails if the engine logs an error. */
export function startClockedEngine(service: { close(): Promise<void> }) {
  const home = new Home(mkdtempSync(join(tmpdir(), "missionctl-test-"))).ensureLayout();
  const clock = new SimulatedClock();
  // Starts the clock at the real time, because webhook signature verification checks the timestamp against it.
  clock.jump(Date.now() - clock.now().getTime(), false);
  const errors: unknown[] = [];
  function createEngine(): InProcessApp {
    const options = { home, clock, version: "0", demo: false, runner: localRunner, ownProgram: () => [] };
    const engine = createInProcessApp({ ...options, logError: (error) => errors.push(error) });
    engine.start("http://127.0.0.1:4680");
    return engine;
  }
  const fixture = {
    home,
    clock,
    engine: createEngine(),
    /** Creates and starts a task assigned to the user, so that no agent runs. Returns the task id. */
    addTask(title: string): string {
      const fields = { ...DEFAULT_TASK_FIELDS, title, agent: "me" };
      return fixture.engine.tasks.create(fields, { actor: USER_ACTOR, commands: [{ type: "start" }] }).id;
    },
    async restart(whileStopped = () => {}) {
      await fixture.engine.close();
      whileStopped();
      fixture.engine = createEngine();
      await flushPendingCallbacks();
    },
    async wait(seconds: number) {
      await flushPendingCallbacks();
      await clock.advance(seconds * 1000, seconds * 1000);
    },
  };
  onTestFinished(async () => {
    await fixture.engine.close();
    await service.close();
    rmSync(home.root, { recursive: true });
    expect(errors).toEqual([]);
  });
  return fixture;
}
