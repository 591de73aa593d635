import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

const buildConfigFiles = (lines) => ({ "config.yaml": `defaults: {agent: scripted}\n${lines}\n` });
const BUSY_STEPS = [{ write: "a.txt", text: "a" }, { say: "Busy" }, { pause: 1e6 }];
const buildResumableScript = (...initialSteps) => ({
  scenes: [{ when: "Go on", steps: [{ say: "Resumed." }] }, { steps: initialSteps }],
});

/** Returns the pids of the live processes whose command line has the script path of `board`, excluding `bwrap`. */
function listAgentPids(board) {
  const lines = execFileSync("ps", ["-Aww", "-o", "pid=,stat=,command="], { encoding: "utf8" }).split("\n");
  const agentLines = lines.filter(
    (line) => line.includes(`${board.machine.directory}/scripted.json`) && !/bwrap|^\s*\d+ Z/.test(line),
  );
  return agentLines.map((line) => Number.parseInt(line, 10));
}

async function startBusyTask(board) {
  await board.runTask({}, "running");
  await expect.poll(() => board.getTranscript("T-1", "text")).toEqual(["Busy"]);
}

test("an agent that is killed is noticed at once, and resumed in the same worktree", async () => {
  const board = await startTestServer({ script: buildResumableScript(...BUSY_STEPS) });
  await startBusyTask(board);
  process.kill(listAgentPids(board)[0], "SIGKILL");
  expect(await board.waitForTask("T-1", "review")).toMatchObject({ summary: "Resumed.", stat: { files: 1 } });
  expect((await board.call("task.runs", { id: "T-1" })).items.map((run) => run.outcome)).toEqual([
    "lost",
    "delivered",
  ]);
});

test("after three retries the task has failed, with the last error; Retry starts the count again", async () => {
  const board = await startTestServer({ script: [{ say: "Trying" }, { exit: 1, stderr: "Segfault" }] });
  expect(await board.runTask({}, "failed")).toMatchObject({
    retry: { count: 3, of: 3 },
    asks: [{ kind: "failure", detail: "Segfault" }],
  });
  expect((await board.call("task.runs", { id: "T-1" })).total).toBe(4);
  expect((await board.call("task.retry", { id: "T-1" })).retry).toBeNull();
});

test("a frozen agent loses its lease, is stalled, and is ended and retried", async () => {
  const board = await startTestServer({
    script: buildResumableScript(...BUSY_STEPS),
    files: buildConfigFiles("timeouts: {lease: 2}"),
  });
  await startBusyTask(board);
  const [frozenPid] = listAgentPids(board);
  process.kill(frozenPid, "SIGSTOP");
  await board.waitForTask("T-1", "review");
  const events = (await board.listEvents("T-1")).filter(({ type }) =>
    ["stalled", "run-ended"].includes(type),
  );
  expect(events.map(({ type, outcome }) => outcome ?? type)).toEqual(["stalled", "lost", "delivered"]);
  expect([events[0].since < events[0].at, listAgentPids(board)]).toEqual([true, []]);
});

test("a quiet agent keeps its lease, and is stopped once silent: four times later if a command runs", async () => {
  const board = await startTestServer({
    script: BUSY_STEPS,
    files: buildConfigFiles("timeouts: {lease: 3}"),
  });
  board.addAgent("builder", [{ run: "sleep 1000", unasked: true }]);
  await startBusyTask(board);
  await board.call("task.add", { prompt: "Build", agent: "builder", start: true });
  await board.waitForTask("T-2", ({ activity }) => activity?.includes("sleep"));
  await board.call("config.set", { key: "timeouts.silence", value: 1 });
  expect((await board.waitForTask("T-1", "failed")).asks[0].text).toContain(
    "silent for 1 second with no command",
  );
  expect((await board.waitForTask("T-2", "failed")).asks[0].text).toContain(
    "silent for 4 seconds in a command",
  );
  expect((await board.listEvents("T-2")).map((event) => event.type)).not.toContain("stalled");
  expect(listAgentPids(board)).toEqual([]);
});

test("the same failing action five times stops the run, unless edits come between", async () => {
  const failingStep = { run: "echo Nope; false", unasked: true };
  const board = await startTestServer({ script: [...Array(5).fill(failingStep), { pause: 1e6 }] });
  expect((await board.runTask({}, "failed")).asks).toMatchObject([
    { text: expect.stringContaining("same action 5 times"), detail: "Nope\n" },
  ]);
  board.addAgent(
    "fixer",
    [1, 2, 3, 4, 5, 6].flatMap((round) => [failingStep, { write: "a.txt", text: `${round}` }]),
  );
  await board.runTask({ agent: "fixer" });
});

test.each(["SIGTERM", "SIGKILL"] as const)(
  "after %s of the server a run resumes at once, and spends no retry",
  async (signal) => {
    const board = await startTestServer({
      script: buildResumableScript(...BUSY_STEPS),
      files: buildConfigFiles("limits: {retries: 0}"),
    });
    await startBusyTask(board);
    await board.stop(signal);
    await board.start();
    expect((await board.waitForTask("T-1", "review")).summary).toBe("Resumed.");
  },
);

test("a restart during the checks runs them again, with no turn of the agent and none of their leftover files", async () => {
  const board = await startTestServer();
  await board.call("environment.set", { name: "slow", variables: { PAUSE: "1000" } });
  await board.runTask({ environment: "slow", checks: ["touch litter; sleep $PAUSE"] }, "verifying");
  await expect.poll(async () => (await board.call("task.diff", { id: "T-1" })).files.length).toBe(2);
  await board.call("environment.set", { name: "slow", variables: { PAUSE: "0" } });
  await board.stop("SIGKILL");
  await board.start();
  expect(await board.waitForTask("T-1", "review")).toMatchObject({ verdict: "verified", stat: { files: 1 } });
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(1);
});

test("what an unconfined agent wrote while planning is put back after a crash too", async () => {
  const board = await startTestServer({
    script: buildResumableScript({ write: "early.txt", text: "x", unasked: true }, ...BUSY_STEPS.slice(1)),
    without: ["bwrap"],
  });
  await board.runTask({ plan: true }, "planning");
  await expect.poll(() => board.getTranscript("T-1", "text")).toEqual(["Busy"]);
  await board.stop("SIGKILL");
  await board.start();
  await board.waitForTask("T-1", "waiting");
  expect((await board.call("task.diff", { id: "T-1" })).files).toEqual([]);
});

test("Pause all breaks off turns and holds the queue across a restart, and the conversation goes on after", async () => {
  const board = await startTestServer({ script: buildResumableScript(...BUSY_STEPS) });
  await startBusyTask(board);
  expect(await board.call("pause", {})).toMatchObject({ running: 0, queued: 1, hold: { kind: "paused" } });
  board.addAgent("quick", [{ say: "Done." }]);
  await board.call("task.add", { prompt: "Later", agent: "quick", start: true });
  await board.stop();
  await board.start();
  expect((await board.call("task.list", {})).items.map((task) => task.state)).toEqual(["paused", "paused"]);
  await board.call("resume", {});
  expect((await board.waitForTask("T-1", "review")).summary).toBe("Resumed.");
  await board.waitForTask("T-2", "review");
});

test("a pause that ends at once does not pass the broken-off turn for a delivery", async () => {
  const board = await startTestServer({ script: buildResumableScript(...BUSY_STEPS) });
  await startBusyTask(board);
  await Promise.all([board.call("pause", {}), board.call("resume", {})]);
  await board.call("resume", {});
  expect((await board.waitForTask("T-1", "review")).summary).toBe("Resumed.");
  expect((await board.call("task.runs", { id: "T-1" })).total).toBe(1);
});

test("while config.yaml has never been readable, nothing runs", async () => {
  const board = await startTestServer({ files: { "config.yaml": "paused: true\n\tbudget: {dayCost: 1}\n" } });
  expect((await board.call("task.add", { prompt: "Wait", agent: "scripted", start: true })).hold.kind).toBe(
    "config",
  );
  board.writeHomeFiles({ "config.yaml": "paused: false\n" });
  await board.waitForTask("T-1", "review");
});
