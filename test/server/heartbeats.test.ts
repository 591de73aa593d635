/** Tests days of heartbeats and planner runs on the real engine and store, with a simulated clock and runner. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { USER_ACTOR } from "../../src/core/task/events.ts";
import { DEFAULT_TASK_FIELDS, type TaskFields } from "../../src/core/task/task-fields.ts";
import { PLANNER_RUN_PROVENANCE } from "../../src/core/task/task-traits.ts";
import { listAwarenessItems } from "../../src/features/inbox/awareness.ts";
import { Home } from "../../src/storage/files/home.ts";
import { flushPendingCallbacks, SimulatedClock, SimulatedRunner } from "../reliability/simulation-fakes.ts";
import { createInProcessApp, type InProcessApp } from "../support/in-process.ts";
import { writeFiles } from "../support/test-machine.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const NO_DELAY_RANDOM = { isOneIn: () => false, nextInt: () => 0 };

const renderAgentFile = (...lines: string[]) => `---\npreset: scripted\n${lines.join("\n")}\n---\n`;

class HeartbeatFixture {
  readonly clock = new SimulatedClock();
  readonly runner = new SimulatedRunner(this.clock, NO_DELAY_RANDOM as never);
  readonly home = new Home(mkdtempSync(join(tmpdir(), "missionctl-heartbeats-")));
  readonly errors: unknown[] = [];
  /** The task id of each prompt sent. Each prompt represents one model call. */
  readonly promptedTaskIds: string[] = [];
  /** Returns the text with which `agentName` ends its turn, or null to keep the turn running. */
  getReply: (agentName: string) => string | null = () => "Done.";
  cost = 0;
  engine!: InProcessApp;

  constructor(files: Record<string, string>) {
    writeFiles(this.home.root, {
      "config.yaml": "defaults: {agent: bot}\nbudget: {dayCost: 5}\ntimeouts: {silence: 100000}\n",
      "projects/shop.md": "---\npath: /shop\n---\n",
      "agents/bot.md": renderAgentFile(),
      ".cache/.keep": "",
      ...files,
    });
    this.runner.onPrompt = (id) => void this.promptedTaskIds.push(id);
    this.startEngine();
    onTestFinished(async () => {
      await this.engine.close();
      rmSync(this.home.root, { recursive: true, force: true });
      expect([...this.errors, ...this.runner.violations]).toEqual([]);
    });
  }

  startEngine(): void {
    const { home, runner, clock } = this;
    const logError = (error: unknown) => void this.errors.push(error);
    this.engine = createInProcessApp({
      home,
      runner,
      clock,
      logError,
      version: "",
      demo: false,
      ownProgram: () => [],
    } as never);
    this.engine.start("http://127.0.0.1");
  }

  addTask(fields: Partial<TaskFields>): string {
    const allFields = { ...DEFAULT_TASK_FIELDS, title: "Work", prompt: "Work", project: "shop", ...fields };
    return this.engine.tasks.create(allFields, { actor: USER_ACTOR, titleIsDerived: false, commands: [] }).id;
  }

  getTask(id: string) {
    return this.engine.tasks.get(id);
  }

  listPulses(name: string) {
    return this.engine.heartbeats.getLog(name).listLatest(1000).reverse();
  }

  async advanceTime(milliseconds: number): Promise<void> {
    for (let elapsedMs = 0; elapsedMs < milliseconds; elapsedMs += 5 * MINUTE_MS) {
      await this.clock.advance(5 * MINUTE_MS, 5 * MINUTE_MS);
      await this.completeTurns();
    }
  }

  /** Ends the turn of every prompted agent for which `getReply` returns text. */
  async completeTurns(): Promise<void> {
    for (let round = 0; round < 3; round++) {
      await flushPendingCallbacks();
      for (const run of this.runner.runs.filter(({ turn, hasProcesses }) => turn && hasProcesses)) {
        const replyText = this.getReply(run.spec.launch.name);
        run.usage = { tokens: 10, cost: this.cost } as never;
        if (replyText !== null) run.endTurn(replyText);
      }
    }
  }
}

test("an idle day of heartbeats and scheduled planners calls no model, and starts nothing held back", async () => {
  const fixture = new HeartbeatFixture({
    "agents/bot.md": renderAgentFile("heartbeat: on"),
    "agents/boss.md": renderAgentFile("heartbeat: on", "seniority: Lead"),
    "agents/asleep.md": renderAgentFile("checklist: [Tidy up]"),
    "planners/shop.md": "---\nscheduled: true\ninterval: 5\n---\n",
  });
  const { engine } = fixture;
  const draft = fixture.addTask({ agent: "bot", draft: true });
  const stopped = fixture.addTask({ agent: "bot" });
  engine.tasks.applyCommands(stopped, [{ type: "start" }, { type: "stop" }], USER_ACTOR);
  fixture.addTask({ agent: "bot", source: "import" });
  fixture.addTask({ agent: "bot", source: "planner" });
  fixture.addTask({ agent: "bot", parent: draft });
  fixture.addTask({ agent: "bot", needs: [draft] });
  fixture.addTask({ agent: "me" });
  fixture.addTask({});
  fixture.addTask({ agent: "asleep" });
  engine.tasks.create(
    { ...DEFAULT_TASK_FIELDS, title: "Mission", project: "shop", agent: "bot" },
    { actor: USER_ACTOR, titleIsDerived: false, commands: [], file: "missions/launch/mission.md" },
  );

  await fixture.advanceTime(24 * HOUR_MS + 5 * MINUTE_MS);

  expect(fixture.promptedTaskIds).toEqual([]);
  expect(fixture.runner.runs).toEqual([]);
  expect(fixture.listPulses("bot").map(({ outcome }) => outcome)).toEqual(Array(48).fill("idle"));
  expect(fixture.listPulses("boss").map(({ outcome }) => outcome)).toEqual(Array(72).fill("idle"));
  expect(fixture.listPulses("asleep")).toEqual([]);
  expect(engine.planner.getView("shop").skipped?.reason).toContain("no goal");
  expect(engine.heartbeats.runPulse("bot", { isManual: true, task: stopped })).toMatchObject({
    outcome: "idle",
    reason: `Nothing to take up: only you start ${stopped}`,
  });
});

test("a pulse waits for foreground work, its cooldown and its cap, which a restart does not reset", async () => {
  const fixture = new HeartbeatFixture({
    "agents/bot.md": renderAgentFile(
      "heartbeat: true",
      "access: balanced",
      "cooldown: 70",
      "dailyCap: 2",
      "checklist: [{text: Look for flaky tests, every: 1w, permission: full}]",
    ),
  });
  const [later, urgent] = [
    fixture.addTask({ agent: "bot" }),
    fixture.addTask({ agent: "bot", priority: "P0" }),
  ];
  fixture.getReply = () => null;
  await fixture.advanceTime(65 * MINUTE_MS);
  fixture.getReply = () => "Done.";
  await fixture.advanceTime(90 * MINUTE_MS);
  await fixture.engine.close();
  fixture.startEngine();
  await fixture.advanceTime(30 * MINUTE_MS);

  expect(
    fixture.listPulses("bot").map(({ outcome, reason }) => `${outcome}: ${reason.split(". ")[0]}`),
  ).toEqual([
    'dispatched: Took up its checklist, "Look for flaky tests"',
    "deferred: Foreground work, T-3, comes first",
    "deferred: Its cooldown of 70 minutes is not over",
    `dispatched: Took up assigned work, ${urgent}`,
    "deferred: Its daily cap of 2 tasks is reached",
    "deferred: Its daily cap of 2 tasks is reached",
  ]);
  expect(fixture.getTask("T-3")).toMatchObject({
    source: "heartbeat",
    permission: "balanced",
    status: "review",
  });

  fixture.engine.tasks.applyCommands("T-3", { type: "accept" }, USER_ACTOR);
  await fixture.advanceTime(24 * HOUR_MS);
  expect(fixture.promptedTaskIds).toEqual(["T-3", urgent, later]);
});

test("mutual mentions between agents terminate, and never widen an agent's access", async () => {
  const fixture = new HeartbeatFixture({
    "agents/ada.md": renderAgentFile("heartbeat: true", "access: balanced", "restrictions: [web]"),
    "agents/bob.md": renderAgentFile("heartbeat: true", "restrictions: [push]"),
  });
  const id = fixture.addTask({ agent: "me", permission: "full" });
  fixture.getReply = () => "What do you think, @ada and @bob?";
  fixture.engine.tasks.applyCommands(id, { type: "post", text: "@ada have a look" }, USER_ACTOR);
  await flushPendingCallbacks();
  expect(fixture.getTask(id).mentions).toMatchObject([{ agent: "ada", state: "pending" }]);

  await fixture.advanceTime(12 * HOUR_MS);

  expect(fixture.promptedTaskIds).toEqual(["T-2", "T-3"]);
  expect(fixture.getTask(id).mentions).toMatchObject([
    { agent: "ada", state: "answered", by: "T-2" },
    { agent: "bob", state: "answered", by: "T-3" },
  ]);
  expect(fixture.runner.runs.map(({ spec }) => [spec.launch.name, spec.level, spec.restrictions])).toEqual([
    ["ada", "balanced", ["web"]],
    ["bob", "balanced", ["push", "web"]],
  ]);
  expect(fixture.engine.views.getServerStatus().mentions).toBe(0);
  const listAwarenessIds = () => listAwarenessItems(fixture.engine, {}, 10).items.map(({ id }) => id);
  expect(listAwarenessIds()).toEqual(["stale:T-2", "stale:T-3"]);
  fixture.engine.tasks.applyCommands("T-2", { type: "post", text: "I am on it." }, USER_ACTOR);
  expect(listAwarenessIds()).toEqual(["stale:T-3"]);
});

test("no heartbeat, mention or planner passes the daily gate, and a planner with nothing new does not run", async () => {
  const fixture = new HeartbeatFixture({
    "agents/bot.md": renderAgentFile("heartbeat: true"),
    "agents/ada.md": renderAgentFile("heartbeat: true"),
    "teams/crew.md": "---\nlead: bot\nmembers: [ada]\n---\n",
    "planners/shop.md": "---\nscheduled: true\ninterval: 120\n---\nSell more.\n",
  });
  const { engine } = fixture;
  const [first, second] = [fixture.addTask({ agent: "bot" }), fixture.addTask({ team: "crew" })];
  fixture.cost = 5;
  await fixture.advanceTime(40 * MINUTE_MS);
  engine.tasks.applyCommands(first, { type: "post", text: "@ada is this right?" }, USER_ACTOR);
  await fixture.advanceTime(10 * HOUR_MS);
  const budgetSpentMatcher = expect.stringContaining("budget of $5.00 is spent");
  expect(engine.heartbeats.runPulse("ada", { isManual: true })).toMatchObject({
    outcome: "deferred",
    reason: budgetSpentMatcher,
  });
  expect(fixture.listPulses("bot").at(-1)).toMatchObject({ outcome: "deferred", reason: budgetSpentMatcher });
  expect(engine.planner.getView("shop").skipped?.reason).toEqual(budgetSpentMatcher);
  const plannerTask = engine.planner.startRun("shop", USER_ACTOR);
  await fixture.advanceTime(HOUR_MS);
  expect(fixture.promptedTaskIds).toEqual([first]);

  fixture.cost = 0;
  await fixture.advanceTime(24 * HOUR_MS);
  expect(fixture.promptedTaskIds).toEqual(expect.arrayContaining([plannerTask.id, second]));
  expect(fixture.getTask(first).mentions).toMatchObject([{ state: "answered" }]);
  expect(fixture.getTask(plannerTask.id).file).toMatch(/^archive\//);
  const promptCount = fixture.promptedTaskIds.length;
  await fixture.advanceTime(12 * HOUR_MS);
  expect(fixture.promptedTaskIds).toHaveLength(promptCount);
  expect(engine.planner.getView("shop").skipped?.reason).toBe("Nothing has changed since its last run.");
});

test("narrowing a task narrows what agents made under it, and not what the person chose", async () => {
  const fixture = new HeartbeatFixture({});
  const lead = fixture.addTask({ permission: "full", fleet: 2 });
  const agentChild = fixture.addTask({ permission: "full", parent: lead, source: "agent" });
  const agentGrandchild = fixture.addTask({ permission: "balanced", parent: agentChild, source: "agent" });
  const userChild = fixture.addTask({ permission: "full", parent: lead });
  fixture.engine.tasks.applyCommands(lead, { type: "edit", changes: { permission: "ask" } }, USER_ACTOR);
  await flushPendingCallbacks();
  expect([agentChild, agentGrandchild, userChild].map((id) => fixture.getTask(id).permission)).toEqual([
    "ask",
    "ask",
    "full",
  ]);
});

test("an imported task that claims a planner's origin is held to the project's check like any other", () => {
  const fixture = new HeartbeatFixture({ "projects/shop.md": "---\npath: /shop\ncheck: npm test\n---\n" });
  const getProjectCheck = (id: string) =>
    fixture.engine.tasks.getDecisionContext(fixture.getTask(id)).projectCheck;
  expect(getProjectCheck(fixture.addTask({ ...PLANNER_RUN_PROVENANCE }))).toBeNull();
  expect(getProjectCheck(fixture.addTask({ ...PLANNER_RUN_PROVENANCE, source: "import" }))).toBe("npm test");
});

test("a checklist item waits while its last result is open, and the person's pulse skips the cooldown", async () => {
  const fixture = new HeartbeatFixture({
    "agents/bot.md": renderAgentFile("cooldown: 600", "checklist: [{text: Sweep, every: 10m}]"),
  });
  const triggerPulse = () => fixture.engine.heartbeats.runPulse("bot", { isManual: true });
  expect(triggerPulse()).toMatchObject({ outcome: "dispatched", task: "T-1" });
  await fixture.advanceTime(20 * MINUTE_MS);
  expect(triggerPulse().outcome).toBe("idle");
  fixture.engine.tasks.applyCommands("T-1", { type: "accept" }, USER_ACTOR);
  expect(triggerPulse()).toMatchObject({ outcome: "dispatched", task: "T-2" });
});
