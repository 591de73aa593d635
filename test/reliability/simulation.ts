/**
 * One seeded simulation: the real engine and store, with random user actions, agent failures, clock jumps and crashes.
 */
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DomainError } from "../../src/core/errors/domain-error.ts";
import { USER_ACTOR } from "../../src/core/task/events.ts";
import { DEFAULT_TASK_FIELDS } from "../../src/core/task/task-fields.ts";
import { Home } from "../../src/storage/files/home.ts";
import { parseTaskFile } from "../../src/storage/formats/task-file.ts";
import { createInProcessApp, type InProcessApp } from "../support/in-process.ts";
import { writeFiles } from "../support/test-machine.ts";
import { SeededRandom } from "./seeded-random.ts";
import { flushPendingCallbacks, SimulatedClock, SimulatedRunner } from "./simulation-fakes.ts";

/** Prefers tmpfs: the simulation does not test power loss, and `fsync` to a disk would dominate the run time. */
const TEMP_DIRECTORY = existsSync("/dev/shm") ? "/dev/shm" : tmpdir();
const LEASE_MS = 9000;
const STEP_COUNT = 24;
const DAILY_COST_CAP = 5;
const CHECKED_CRITERION = { text: "Passes", ticked: false, check: "check", evidence: null };
const AUDITED_CRITERION = { text: "Reads well", ticked: false, check: null, evidence: null };
const LATE_SUMMARY = "A late result";

class Simulation {
  readonly random: SeededRandom;
  readonly clock = new SimulatedClock();
  readonly runner: SimulatedRunner;
  readonly home: Home;
  readonly trace: string[] = [];
  /** Event types and causes that occurred at least once, so that a test can assert the simulation's coverage. */
  readonly observedEvents: Set<string>;
  readonly acknowledged: { id: string; text: string }[] = [];
  readonly ids: string[] = [];
  readonly buffers = new Map<string, string>();
  readonly scopes = new Set();
  engine: InProcessApp;

  constructor(seed: number, observedEvents: Set<string>) {
    this.random = new SeededRandom(seed);
    this.observedEvents = observedEvents;
    this.runner = new SimulatedRunner(this.clock, this.random);
    this.runner.onPrompt = (id) => this.assertPromptInvariants(id);
    this.home = new Home(mkdtempSync(join(TEMP_DIRECTORY, "missionctl-simulation-")));
    const limits = `limits: {running: ${1 + this.random.nextInt(3)}, idle: ${this.random.nextInt(3)}, turns: 1, retries: 1}`;
    writeFiles(this.home.root, {
      "config.yaml": `defaults: {agent: bot}\n${limits}\ntimeouts: {lease: ${LEASE_MS / 1000}}\nbudget: {dayCost: ${DAILY_COST_CAP}}\n`,
      "projects/shop.md": "---\npath: /shop\n---\n",
      "agents/bot.md": "---\npreset: scripted\n---\n",
      ".cache/.keep": "",
      ...(this.random.isOneIn(4) && {
        "schedules/job.md": "---\nevery: 20s\nproject: shop\nagent: bot\n---\nRoutine\n",
      }),
    });
    this.startEngine();
  }

  startEngine(): void {
    // Ignores errors from the pending promises of an engine that has crashed.
    const logError = (error) => void (this.engine === engine && this.runner.violations.push(error));
    const options = {
      home: this.home,
      version: "",
      demo: false,
      runner: this.runner,
      ownProgram: () => [],
      clock: this.clock,
      logError,
    };
    const engine = createInProcessApp(options);
    this.engine = engine;
    engine.tasks.changes.subscribe(({ after, events }) => {
      for (const event of events) this.assertEventInvariants(after, event);
    });
    engine.start("http://127.0.0.1");
  }

  assertEventInvariants(task, event): void {
    const { queries, config } = this.engine.store;
    this.observedEvents.add(event.cause ?? event.ask?.kind ?? event.type);
    if (event.cause === "dispatched")
      assert(queries.countRunning() <= config.settings["limits.running"], "Over the limit");
    if (event.type === "stalled")
      assert(
        this.runner.runs.some((run) => run.spec.run === task.run.id && run.isFrozen),
        "A live agent stalled",
      );
    if (event.cause === "dispatched") {
      assert(!config.settings.paused, "Dispatched while paused");
      const allowed = task.after === "done" ? ["done"] : ["done", "review"];
      for (const id of task.needs)
        assert(allowed.includes(queries.findLinks(id).status), "Dispatched while blocked");
    }
    assert(!JSON.stringify(event).includes(LATE_SUMMARY), "A result from an ended run was recorded");
  }

  /** Asserts the pause and budget invariants when task `id` is prompted, since prompts are what incur cost. */
  assertPromptInvariants(id: string): void {
    const { store, tasks, budgets } = this.engine;
    const task = tasks.findIndexed(id);
    const getCostSince = (usage, from) => (usage?.cost ?? 0) - (from.cost ?? 0);
    assert(task.status === "active" && !store.config.settings.paused, "Prompted while paused");
    assert(
      getCostSince(task.usage, task.budgetBaseline) < (task.maxCost ?? Infinity),
      "Prompted over its cap",
    );
    assert(
      getCostSince(budgets.getTodayUsage().total, budgets.getTodayUsage().from) < DAILY_COST_CAP,
      "Prompted over the day's cap",
    );
  }

  applyCommand(command, id = this.random.pick(this.ids)) {
    try {
      return id && this.engine.tasks.applyCommands(id, command, USER_ACTOR);
    } catch (error) {
      if (!(error instanceof DomainError)) throw error;
    }
  }

  listLiveRuns() {
    const isCurrentRun = (run) =>
      this.engine.runs.findDriver(run.spec.site.id)?.scope.run.id === run.spec.run;
    return this.runner.runs.filter((run) => run.hasProcesses && isCurrentRun(run));
  }

  pickWorkingRun() {
    return this.random.pick(
      this.listLiveRuns().filter((run) => run.turn && run.pending === 0 && !run.isFrozen),
    );
  }

  /** Advances the simulated clock until `promise` settles. */
  async advanceUntilSettled(promise: Promise<unknown>): Promise<void> {
    let isDone = false;
    void promise.finally(() => {
      isDone = true;
    });
    for (await flushPendingCallbacks(); !isDone;) await this.clock.advance(1000);
  }
}

const ACTIONS: Record<string, (simulation: Simulation) => unknown> = {
  add({ engine, random, ids }) {
    const fields = {
      ...DEFAULT_TASK_FIELDS,
      ...{
        title: "Task",
        prompt: "Work",
        project: "shop",
        agent: "bot",
        mode: random.isOneIn(8) ? "plan" : "act",
      },
      criteria: random.pick([[], [CHECKED_CRITERION], [CHECKED_CRITERION, AUDITED_CRITERION]]),
      auditor: random.isOneIn(3) ? "bot" : null,
      needs: random.isOneIn(3) ? ids.slice(-1) : [],
      after: random.pick(["done", "verified"]),
      maxCost: random.isOneIn(4) ? 2 : null,
    };
    ids.push(
      engine.tasks.create(fields, { actor: USER_ACTOR, titleIsDerived: false, commands: [{ type: "start" }] })
        .id,
    );
  },
  steer(simulation) {
    const type = simulation.random.pick([
      "stop",
      "start",
      "start",
      "accept",
      "cancel",
      "reopen",
      "retry",
      "verify",
      "return",
    ]);
    simulation.applyCommand({ type, reason: "No", force: true });
  },
  say(simulation) {
    const text = `Message ${simulation.trace.length}.`;
    const task = simulation.applyCommand({ type: simulation.random.pick(["say", "post"]), text });
    if (task) simulation.acknowledged.push({ id: task.id, text });
    if (task && simulation.random.isOneIn(3)) simulation.engine.runs.findDriver(task.id)?.interrupt();
  },
  answer(simulation) {
    const ask = simulation.random.pick(
      simulation.engine.store.queries.listWithAsks().flatMap((task) => task.asks),
    );
    if (ask)
      simulation.applyCommand(
        { type: "answer", ask: ask.id, text: simulation.random.pick(["allow", "allow", "deny"]) },
        ask.task,
      );
  },
  handEdit(simulation) {
    const id = simulation.random.pick(simulation.ids);
    if (!id) return;
    const file = simulation.home.resolvePath(simulation.engine.tasks.get(id).file);
    if (!simulation.buffers.has(id) || simulation.random.isOneIn(2))
      simulation.buffers.set(id, readFileSync(file, "utf8"));
    const text = `edit-${simulation.trace.length}`;
    const status = simulation.random.pick(["$&", "$&", "status: backlog", "status: queued", "status: done"]);
    simulation.buffers.set(
      id,
      simulation.buffers
        .get(id)
        .replace(/^title: .*/m, `title: ${text}`)
        .replace(/^status: .*/m, status),
    );
    writeFileSync(`${file}~`, simulation.buffers.get(id));
    renameSync(`${file}~`, file);
    simulation.acknowledged.push({ id, text });
    if (simulation.random.isOneIn(2)) simulation.engine.store.syncAll();
  },
  finish: (simulation) =>
    simulation
      .pickWorkingRun()
      ?.endTurn(simulation.random.pick(["1. PASS: fine", "1. PASS: fine", "1. FAIL: no"])),
  request(simulation) {
    const run = simulation.pickWorkingRun();
    if (!run) return;
    run.pending++;
    const action = { kind: "fetch", target: "https://example.invalid" };
    const response = simulation.random.isOneIn(2)
      ? run.listener.onPermission(action, "call")
      : run.listener.onQuestion({ text: "Well?", options: [] });
    response.catch(() => {}).finally(() => run.pending--);
  },
  spend: (simulation) => Object.assign(simulation.pickWorkingRun() ?? {}, { usage: { tokens: 1, cost: 3 } }),
  limit: (simulation) => simulation.pickWorkingRun()?.endTurn("Rate limit reached. Try again in 8s."),
  die: (simulation) => simulation.random.pick(simulation.listLiveRuns())?.die(),
  async freeze(simulation) {
    const run = simulation.random.pick(simulation.listLiveRuns());
    if (run) run.isFrozen = true;
    if (run && simulation.random.isOneIn(2)) await simulation.clock.advance(LEASE_MS * 2);
  },
  late(simulation) {
    const endedScopes = [...simulation.scopes].filter(
      (scope) => simulation.engine.tasks.findIndexed(scope.id)?.run?.id !== scope.run.id,
    );
    const scope = simulation.random.pick(endedScopes);
    if (!scope) return;
    simulation.observedEvents.add("late");
    const agent = { kind: "agent", name: "bot", run: scope.run.id };
    assert.equal(
      simulation.engine.tasks.tryApplyCommand(scope.id, { type: "summarise", summary: LATE_SUMMARY }, agent),
      null,
    );
    assert.equal(
      simulation.engine.tasks.tryApplyCommand(scope.id, { type: "deliver", run: scope.run.id }),
      null,
    );
    simulation.runner.runs
      .find((run) => run.spec.run === scope.run.id)
      ?.turn?.resolve({ stopReason: "end_turn" });
  },
  pause: ({ engine }) => engine.store.config.set("paused", !engine.store.config.settings.paused),
  wait: (simulation) => simulation.clock.advance(500 + simulation.random.nextInt(6000)),
  async sleep(simulation) {
    simulation.clock.jump(simulation.random.pick([200_000, 3_600_000]), simulation.random.isOneIn(2));
    await simulation.clock.advance(3000);
  },
  async crash(simulation) {
    const { engine, clock, random, home } = simulation;
    if (random.isOneIn(3)) await simulation.advanceUntilSettled(engine.close());
    else engine.store.close();
    simulation.engine = null;
    await flushPendingCallbacks();
    clock.dropTimers();
    if (random.isOneIn(4)) rmSync(home.resolvePath(".cache", "index.db"));
    simulation.startEngine();
  },
};

const WEIGHTED_ACTION_NAMES = [
  ...Object.keys(ACTIONS),
  ...["add", "add", "finish", "finish", "finish", "answer", "answer", "request", "wait", "steer"],
];

/** Returns true if `card` is queued on a dependency or a budget hold, which only the user or the next day can clear. */
function isBlockedOrOverBudget(card): boolean {
  return card.status === "queued" && (card.blockedBy > 0 || card.hold?.kind === "budget");
}

/** Stops user actions and lets every agent finish its turn, until no task can make progress. */
async function runToQuiescence(simulation: Simulation): Promise<void> {
  const { engine } = simulation;
  const { store } = engine;
  store.syncAll();
  if (store.config.settings.paused) store.config.set("paused", false);
  if (store.schedules.get("job")) store.schedules.save("job", { enabled: false });
  for (let round = 0; round < 400; round++) {
    await flushPendingCallbacks();
    const unfinishedTasks = store.queries.listTasks(
      { status: ["queued", "active"] },
      "id",
      { limit: -1, offset: 0 },
      engine.runtime.now(),
    );
    if (round > 0 && engine.views.toCards(unfinishedTasks).every(isBlockedOrOverBudget)) return;
    const run = simulation.pickWorkingRun();
    if (run) run.endTurn("1. PASS: fine");
    else await simulation.clock.advance(2500);
  }
  assert.fail("Tasks are still queued or active after 400 rounds");
}

function assertStoreConsistency(simulation: Simulation): void {
  const { store, tasks, scheduler } = simulation.engine;
  assert.deepEqual(store.listProblems(), []);
  for (const id of simulation.ids) {
    const task = tasks.get(id);
    const history = JSON.stringify(store.tasks.readEvents(task));
    for (const write of simulation.acknowledged)
      assert(write.id !== id || history.includes(`"${write.text}"`), `Lost: ${write.text}`);
    const { fields } = parseTaskFile(readFileSync(simulation.home.resolvePath(task.file), "utf8"));
    assert.deepEqual({ ...task, ...fields }, task, "The file and the history disagree");
  }
  const slots = scheduler
    .getFiringLog("job")
    .readNewestFirst()
    .flatMap(({ slot }) => (slot ? [slot] : []))
    .toArray();
  assert.equal(new Set(slots).size, slots.length, "A slot fired twice");
  const startedFirings = scheduler
    .getFiringLog("job")
    .readNewestFirst()
    .filter(({ outcome }) => outcome === "started")
    .toArray();
  const scheduledTaskCount = store.queries.countTasks(
    { source: ["schedule"], agent: ["bot"] },
    simulation.engine.runtime.now(),
  );
  assert.equal(scheduledTaskCount, startedFirings.length, "Firings and their tasks differ");
}

export async function runSimulation(seed: number, observedEvents = new Set<string>()): Promise<void> {
  const simulation = new Simulation(seed, observedEvents);
  try {
    for (let step = 0; step < STEP_COUNT; step++) {
      const name = step < 2 ? "add" : simulation.random.pick(WEIGHTED_ACTION_NAMES);
      simulation.trace.push(name);
      await ACTIONS[name](simulation);
      // Skips the flush 1 time in 4, so that the next action runs before the engine has reacted.
      if (!simulation.random.isOneIn(4)) await flushPendingCallbacks();
      for (const { scope } of simulation.engine.runs.listLiveDrivers()) simulation.scopes.add(scope);
      if (simulation.runner.violations.length > 0) break;
    }
    if (simulation.runner.violations.length === 0) await runToQuiescence(simulation);
    if (simulation.runner.violations.length > 0) throw simulation.runner.violations[0];
    assertStoreConsistency(simulation);
    await simulation.advanceUntilSettled(simulation.engine.close());
  } catch (error) {
    throw new Error(`Seed ${seed} failed after: ${simulation.trace.join(" ")}`, { cause: error });
  } finally {
    rmSync(simulation.home.root, { recursive: true });
  }
}
