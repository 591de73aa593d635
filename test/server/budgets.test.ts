import { join } from "node:path";
import { expect, test } from "vitest";
import { BUNDLE_DIRECTORY } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const buildConfigFiles = (lines) => ({ "config.yaml": `defaults: {agent: scripted}\n${lines}\n` });
/** Returns a script that reports the usage in `step` during a turn that never ends, and that finishes when resumed. */
const buildSpendingScript = (step) => ({
  scenes: [{ when: "Go on", steps: [{ say: "Finished." }] }, { steps: [step, { pause: 1e6 }] }],
});

test("cost and tokens are counted by run, task, agent and day, and deleting a task refunds nothing", async () => {
  const board = await startTestServer({ script: [{ tokens: 100, cost: 0.25 }] });
  board.addAgent("unpriced", [{ tokens: 7 }]);
  await board.runTask();
  await board.call("task.return", { id: "T-1", text: "Again" });
  expect((await board.waitForTask("T-1", "review")).usage).toEqual({ tokens: 200, cost: 0.5 });
  expect((await board.call("task.runs", { id: "T-1" })).items.map((run) => run.usage.cost)).toEqual([
    0.25, 0.25,
  ]);
  expect((await board.runTask({ agent: "unpriced" })).usage).toEqual({ tokens: 7, cost: null });
  await board.call("task.accept", { id: "T-1" });
  await board.call("task.delete", { id: "T-1" });
  await board.stop();
  await board.start();
  expect((await board.call("status", {})).today).toEqual({ tokens: 207, cost: 0.5, unpriced: 7 });
  expect((await board.call("spend", {})).items[0].agents).toMatchObject([
    { agent: "scripted", cost: 0.5 },
    { agent: "unpriced", cost: null },
  ]);
  expect((await board.runCli("spend")).stdout).toContain("7 tokens, cost unknown");
});

test("a task's cap stops it mid-turn and asks; allowing lets it go on, and denying stops it", async () => {
  const board = await startTestServer({ script: buildSpendingScript({ tokens: 1, cost: 2.5 }) });
  expect((await board.runTask({ maxCost: 2 }, "waiting")).asks).toMatchObject([
    { kind: "budget", text: expect.stringContaining("$2.00") },
  ]);
  await board.call("ask.answer", { id: "T-1", text: "allow" });
  expect((await board.waitForTask("T-1", "review")).summary).toBe("Finished.");

  await board.runTask({ maxCost: 2 }, "waiting");
  expect((await board.call("ask.answer", { id: "T-2", text: "deny" })).status).toBe("backlog");
  await board.call("task.start", { id: "T-2" });
  expect((await board.waitForTask("T-2", "waiting")).run).toBeNull();
  await board.call("task.edit", { id: "T-2", maxCost: 10 });
  await board.waitForTask("T-2", "review");
});

test("a turn that reports nothing until it ends is broken off near a cap, its own or the day's", async () => {
  const modelCallSteps = [{ context: 300 }, { context: 400 }, { run: "true", unasked: true }];
  const board = await startTestServer({
    script: [...modelCallSteps, { context: 700 }, { pause: 1e6 }],
    files: buildConfigFiles("budget: {dayTokens: 3500}"),
  });
  expect((await board.runTask({ maxTokens: 1100 }, "waiting")).asks).toMatchObject([{ cap: "task" }]);
  // Neither task alone reaches the daily cap.
  for (const prompt of ["B", "C"]) await board.call("task.add", { prompt, start: true });
  await expect.poll(() => board.call("status", {})).toMatchObject({ running: 0, hold: { kind: "budget" } });
});

test("tokens with no price show as unknown, and a token cap still stops them", async () => {
  const board = await startTestServer({
    script: [{ tokens: 600 }],
    files: buildConfigFiles("budget: {taskTokens: 1k}"),
  });
  expect(await board.runTask({ checks: ["false"] }, "waiting")).toMatchObject({
    usage: { tokens: 1200, cost: null },
    asks: [{ text: expect.stringContaining("1,000 tokens") }],
  });
});

test("the price table turns tokens into a cost that is marked as an estimate, and holds to the cap", async () => {
  const board = await startTestServer({ script: [{ tokens: 500_000 }] });
  await board.call("config.set", { key: "prices.scripted", value: "$3" });
  expect((await board.runTask({ checks: ["false"], maxCost: 1 }, "waiting")).usage).toEqual({
    tokens: 500_000,
    cost: 1.5,
    estimated: true,
  });
  expect((await board.call("config.set", { key: "prices.gpt-4.1", value: 2 })).prices).toEqual({
    scripted: 3,
    "gpt-4.1": 2,
  });
  expect((await board.call("config.set", { key: "prices.scripted", value: "" })).prices).toEqual({
    "gpt-4.1": 2,
  });
});

test("the daily gate is on by default, pauses everything, and asks once", async () => {
  const board = await startTestServer({ script: buildSpendingScript({ tokens: 1, cost: 20 }) });
  for (const prompt of ["A", "B", "C"]) await board.call("task.add", { prompt, start: true });
  await expect
    .poll(() => board.call("status", {}))
    .toMatchObject({ running: 0, asks: 1, hold: { kind: "budget" }, today: { cost: 60 } });
  expect((await board.call("task.add", { prompt: "Go on", start: true })).state).toBe("paused");
  const { items } = await board.call("ask.list", {});
  expect(items).toMatchObject([{ kind: "budget", cap: "day", text: expect.stringContaining("$50.00") }]);
  await board.call("ask.answer", { id: items[0].id, text: "allow" });
  for (const id of ["T-1", "T-2", "T-3", "T-4"]) await board.waitForTask(id, "review");
});

test("the daily gate's ask comes before older ones", async () => {
  const board = await startTestServer({
    script: [{ tokens: 10 }],
    files: buildConfigFiles("budget: {dayTokens: 10}"),
  });
  await board.runTask();
  await board.runTask({}, "waiting");
  expect((await board.call("ask.list", {})).items).toMatchObject([{ cap: "day" }, { task: "T-1" }]);
});

test("a gate that the person keeps shut stays shut across a restart without asking again, until it is raised", async () => {
  const board = await startTestServer({
    script: [{ tokens: 10 }],
    files: buildConfigFiles("budget: {dayTokens: 10}"),
  });
  await board.runTask();
  await board.runTask({}, "waiting");
  await board.call("ask.answer", { id: "T-2", text: "deny" });
  await board.stop();
  await board.start();
  expect(await board.call("task.show", { id: "T-2" })).toMatchObject({ state: "paused", asks: [] });
  await board.call("config.set", { key: "budget.dayTokens", value: "off" });
  await board.waitForTask("T-2", "review");
});

test("a custom agent is assumed to restart its cost count in each process", async () => {
  const board = await startTestServer({ script: [{ tokens: 1, cost: 2 }] });
  await board.call("agent.add", {
    name: "plain",
    command: [
      "node",
      join(BUNDLE_DIRECTORY, "scripted-agent.js"),
      join(board.machine.directory, "scripted.json"),
    ],
  });
  expect((await board.runTask({ agent: "plain", checks: ["false"], maxCost: 5 }, "waiting")).usage.cost).toBe(
    6,
  );
});

test("a cap that cannot be read holds all work, and a failing set-up command is no provider's limit", async () => {
  const board = await startTestServer({ files: buildConfigFiles("budget: {dayCost: 2 USD}") });
  await board.call("environment.set", { name: "dev", setup: "node seed-quota.js" });
  await board.runTask({ environment: "dev" }, "paused");
  await board.call("config.set", { key: "budget.dayCost", value: 2 });
  await board.waitForTask("T-1", "failed");
});

const buildUsageLimitScript = (text) => ({
  scenes: [{ when: "Go on|Quick", steps: [{ say: "Finished." }] }, { steps: [{ say: text }] }],
});

test("a usage limit that comes as text is no delivery: it pauses that agent alone, across a restart", async () => {
  const board = await startTestServer({
    script: buildUsageLimitScript("You've hit your usage limit. Try again in 2 hours 5 minutes."),
  });
  board.addAgent("other", [{ say: "Done." }]);
  const { hold, retry } = await board.runTask({}, "paused");
  expect([hold.kind, retry, Math.round((Date.parse(hold.until) - Date.now()) / 300_000)]).toEqual([
    "limit",
    null,
    25,
  ]);
  await board.stop();
  await board.start();
  await board.call("task.add", { prompt: "Quick", start: true });
  await board.runTask({ agent: "other" });
  expect((await board.call("task.list", {})).items.map((task) => task.state)).toEqual([
    "paused",
    "paused",
    "review",
  ]);
  expect((await board.call("task.runs", { id: "T-1" })).total).toBe(1);
});

test("work resumes when the limit lifts, with no retry spent", async () => {
  const board = await startTestServer({
    script: buildUsageLimitScript("Rate limit reached. Please try again in 2s."),
    files: buildConfigFiles("limits: {retries: 0}"),
  });
  expect((await board.runTask()).summary).toBe("Finished.");
  const events = await board.listEvents("T-1");
  expect(
    events.findLast((event) => event.type === "run-started").at >=
      events.find((event) => event.type === "limited").limit.until,
  ).toBe(true);
});

test("a fallback agent takes over, with the brief and its own ceiling", async () => {
  const board = await startTestServer({ script: buildUsageLimitScript("Usage limit reached.") });
  board.addAgent("spare", [{ echo: "prompt" }, { run: "node -e 1" }]);
  await board.call("agent.setup", { name: "spare", access: "ask" });
  await board.call("agent.setup", { name: "scripted", fallback: "spare" });
  expect(await board.runTask({ prompt: "Mend the cart", permission: "full" }, "waiting")).toMatchObject({
    agent: "scripted",
    run: { agent: "spare" },
  });
  expect((await board.getTranscript("T-1", "text")).at(-1)).toContain("Mend the cart");
});
