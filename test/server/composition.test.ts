/** The engine without its features, and the hooks through which features extend it. Only the runner is simulated. */
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { operationEntries } from "../../src/contract/index.ts";
import { findRequiredScope } from "../../src/contract/scopes.ts";
import { USER_ACTOR } from "../../src/core/task/events.ts";
import { DEFAULT_TASK_FIELDS } from "../../src/core/task/task-fields.ts";
import { Engine } from "../../src/engine/engine.ts";
import { createApplication } from "../../src/server/application.ts";
import { Home } from "../../src/storage/files/home.ts";
import { SeededRandom } from "../reliability/seeded-random.ts";
import { flushPendingCallbacks, SimulatedClock, SimulatedRunner } from "../reliability/simulation-fakes.ts";
import { writeFiles } from "../support/test-machine.ts";

function createEngineOptions() {
  const directory = mkdtempDisposableSync(join(tmpdir(), "missionctl-test-"));
  const home = new Home(directory.path).ensureLayout();
  writeFiles(home.root, {
    "projects/shop.md": "---\npath: /shop\n---\n",
    "agents/bot.md": `---\ncommand: [${process.execPath}]\n---\n`,
  });
  const errors = [];
  onTestFinished(() => {
    directory.remove();
    expect(errors).toEqual([]);
  });
  const clock = new SimulatedClock();
  const runner = new SimulatedRunner(clock, new SeededRandom(1));
  runner.delay = async () => {};
  const logError = (error) => errors.push(error);
  return { home, clock, runner, logError, version: "0", demo: false, ownProgram: () => [] };
}

/** Starts an engine with only `features`, and starts one task on it. */
async function startTask(...features) {
  const options = createEngineOptions();
  const engine = new Engine(options);
  onTestFinished(() => engine.close());
  for (const feature of features) engine.addFeature(feature);
  engine.start("http://127.0.0.1");
  const { tasks } = engine.services;
  const fields = { ...DEFAULT_TASK_FIELDS, title: "Work", prompt: "Work", project: "shop", agent: "bot" };
  const { id } = tasks.create(fields, { actor: USER_ACTOR, commands: [{ type: "start" }] });
  await flushPendingCallbacks();
  return {
    ...engine.services,
    id,
    simulatedRuns: options.runner.runs,
    async endTurn() {
      options.runner.runs[0].endTurn("Done.");
      await flushPendingCallbacks();
    },
  };
}

test("an engine with no features takes a task to done", async () => {
  const { tasks, commands, id, endTurn } = await startTask();
  await endTurn();
  expect(tasks.get(id)).toMatchObject({ status: "review", summary: "Done." });
  expect((await commands.executeCommand(id, { type: "accept" }, USER_ACTOR)).status).toBe("done");
});

test("a pause hold from a feature keeps a task queued and shows on its card", async () => {
  const hold = { kind: "paused", reason: "Frozen for the release", until: null };
  const { tasks, views, id, simulatedRuns } = await startTask({ hooks: { findPauseHold: () => hold } });
  expect(views.toCard(tasks.get(id))).toMatchObject({ status: "queued", hold });
  expect(simulatedRuns).toEqual([]);
});

test("restrictions from a feature reach the runner", async () => {
  const { simulatedRuns } = await startTask({ hooks: { listRestrictions: () => ["push"] } });
  expect(simulatedRuns[0].spec.restrictions).toEqual(["push"]);
});

test("role sections precede reference sections, whatever the order of their features", async () => {
  const createFeature = (section) => ({ hooks: { buildPromptSections: () => [section] } });
  const { tasks, store, id } = await startTask(
    createFeature({ kind: "reference", text: "REFERENCE", given: { notes: ["Prices"] } }),
    createFeature({ kind: "role", text: "ROLE" }),
  );
  expect(readFileSync(store.home.getHistoryPath(id, "run-1.jsonl"), "utf8")).toMatch(/ROLE.*REFERENCE/);
  expect(tasks.get(id).given).toEqual({ learnings: [], notes: ["Prices"] });
});

test("a feature can replace a run's delivery", async () => {
  const beforeDelivery = async (run) => ({
    verification: {
      commit: run.getTask().saved.commit,
      results: [],
      audit: [],
      error: "Licence scan failed",
    },
  });
  const { tasks, id, endTurn } = await startTask({ hooks: { beforeDelivery } });
  await endTurn();
  expect(tasks.get(id).verification.error).toBe("Licence scan failed");
});

test("a feature can refuse an acceptance, unless it is forced", async () => {
  const beforeAccept = () => Promise.reject(new Error("Not yet"));
  const { commands, id, endTurn } = await startTask({ hooks: { beforeAccept } });
  await endTurn();
  await expect(commands.executeCommand(id, { type: "accept" }, USER_ACTOR)).rejects.toThrow("Not yet");
  expect((await commands.executeCommand(id, { type: "accept", force: true }, USER_ACTOR)).status).toBe(
    "done",
  );
});

test("the features handle every operation except the HTTP server's own", () => {
  const { engine, operations } = createApplication(createEngineOptions());
  onTestFinished(() => engine.close());
  const unhandledNames = operationEntries
    .map(([name]) => name)
    .filter((name) => !operations.hasHandler(name));
  expect(unhandledNames.sort()).toEqual([
    ...[
      "browser.list",
      "browser.revoke",
      "demo",
      "open",
      "phone.link",
      "phone.show",
      "session.trade",
      "stop",
    ],
    ...["token.add", "token.list", "token.revoke"],
  ]);
});

test("every operation with which a token can change an existing task names that task for authorization", () => {
  const { engine } = createApplication(createEngineOptions());
  onTestFinished(() => engine.close());
  const targets = Object.assign({}, ...engine.features.map((feature) => feature.targets));
  const namesWithoutTarget = operationEntries
    .filter(([name]) => ["write", "run"].includes(findRequiredScope(name)))
    .filter(([name, { input }]) => !input.shape.id && !input.shape.parent && !targets[name])
    .map(([name]) => name);
  expect(namesWithoutTarget).toEqual([]);
});
