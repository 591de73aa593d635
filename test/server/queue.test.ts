import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

const NEVER_ENDING_STEPS = [{ pause: 1e6 }];
const ASK_THEN_ECHO_SCRIPT = {
  scenes: [
    { when: "answered", steps: [{ echo: "prompt" }] },
    { steps: [{ tool: "ask", input: { question: "Which?" } }] },
  ],
};

async function listIdsByStatus(board, status) {
  return (await board.call("task.list", { status: [status] })).items.map((task) => task.id);
}

test("ten run at once; the rest wait and start by themselves", async () => {
  const board = await startTestServer({ script: NEVER_ENDING_STEPS });
  await Promise.all(
    Array.from({ length: 12 }, (_, index) =>
      board.call("task.add", { prompt: `Task ${index}`, start: true }),
    ),
  );
  for (const id of await listIdsByStatus(board, "active"))
    await board.waitForTask(id, (task) => task.activity === "Reading");
  expect(await board.call("status", {})).toMatchObject({ running: 10, queued: 2 });
  await board.call("task.stop", { id: "T-3" });
  await expect.poll(() => listIdsByStatus(board, "queued")).toEqual(["T-12"]);
  expect((await board.call("status", {})).running).toBe(10);
});

test("answered tasks go first, then by priority and age; a waiting task holds no slot", async () => {
  const board = await startTestServer({ script: ASK_THEN_ECHO_SCRIPT });
  board.addAgent("quick", [{ say: "Done." }]);
  await board.runTask({ priority: "P4" }, "waiting");
  expect((await board.call("status", {})).running).toBe(0);
  await board.call("config.set", { key: "limits.running", value: 0 });
  for (const priority of ["P2", "P0", "P2"])
    await board.call("task.add", { prompt: "Next", agent: "quick", priority, start: true });
  expect((await board.call("ask.answer", { id: "T-1.1", text: "This" })).status).toBe("queued");

  const order = [];
  for await (const { change } of board.client.streamChanges(null)) {
    if (change.type === "connected") await board.call("config.set", { key: "limits.running", value: 1 });
    if (change.type === "status") expect(change.status.running).toBeLessThanOrEqual(1);
    if (change.type === "task" && change.task.status === "review" && order.push(change.task.id) === 4) break;
  }
  expect(order).toEqual(["T-1", "T-3", "T-2", "T-4"]);
});

test("limits.idle caps idle agents: the longest-waiting agent is terminated, and resumes with its answer", async () => {
  const board = await startTestServer({ script: ASK_THEN_ECHO_SCRIPT });
  await board.call("config.set", { key: "limits.idle", value: 1 });
  await board.runTask({}, "waiting");
  await board.runTask({}, "waiting");
  await board.waitForTask("T-1", (task) => task.run === null);
  expect((await board.call("task.show", { id: "T-2" })).run).not.toBeNull();
  await board.call("ask.answer", { id: "T-1.1", text: "Left" });
  expect((await board.waitForTask("T-1", "review")).summary).toBe(
    "You asked: Which?\nThe person answered: Left",
  );
});

test("an agent that cannot resume starts afresh with the brief and a summary", async () => {
  const board = await startTestServer({ script: { ...ASK_THEN_ECHO_SCRIPT, resumes: false } });
  await board.call("config.set", { key: "limits.idle", value: 0 });
  await board.runTask({ prompt: "Pick a side" }, "waiting");
  await board.waitForTask("T-1", (task) => task.run === null);
  await board.call("ask.answer", { id: "T-1.1", text: "Left" });
  expect((await board.waitForTask("T-1", "review")).summary).toMatch(
    /Pick a side.*The agent asked: Which\?.*answered: Left/s,
  );
});

test("a task is blocked until all that it needs is done, and then starts by itself", async () => {
  const board = await startTestServer();
  for (const prompt of ["A", "B"]) await board.call("task.add", { prompt });
  await board.call("task.add", { prompt: "C", needs: ["T-1", "T-2"], start: true });
  await board.call("task.accept", { id: "T-1" });
  expect(await board.call("task.show", { id: "T-3" })).toMatchObject({ state: "blocked", blockedBy: 1 });
  await expect(board.call("task.edit", { id: "T-2", needs: ["T-3"] })).rejects.toThrow(
    "T-2 needs T-3 needs T-2",
  );
  await board.call("task.accept", { id: "T-2" });
  await board.waitForTask("T-3", "review");
});

test("stop and cancel reach the children, and the last child to close wakes its parent", async () => {
  const board = await startTestServer({ script: [{ echo: "prompt" }] });
  board.addAgent("slow", NEVER_ENDING_STEPS);
  await board.call("task.add", { prompt: "Parent" });
  await board.runTask({ parent: "T-1", agent: "slow" }, "running");
  await board.call("task.start", { id: "T-1" });
  await board.waitForTask("T-1", (task) => task.status === "active" && !task.run);
  await board.call("task.stop", { id: "T-1" });
  await board.waitForTask("T-2", "backlog");

  await board.call("task.start", { id: "T-1" });
  await board.waitForTask("T-1", (task) => task.status === "active" && !task.run);
  await board.call("task.accept", { id: "T-2" });
  expect((await board.waitForTask("T-1", "review")).summary).toContain(
    "The last of your child tasks has closed.\n\n- T-2 Say hello (done",
  );

  await board.call("task.reopen", { id: "T-2" });
  await board.call("task.cancel", { id: "T-1", reason: "Dropped" });
  await board.waitForTask("T-2", "cancelled");
});

test("auto-start is off by default, and skips drafts, children, the person's own and whatever was stopped", async () => {
  const files = { "tasks/T-1.md": "---\nid: T-1\ntitle: Imported\nsource: import\n---\n" };
  const board = await startTestServer({ files });
  for (const overrides of [{ draft: true }, { agent: "me" }, { parent: "T-2" }])
    await board.call("task.add", { prompt: "Skipped", ...overrides });
  await board.call("config.set", { key: "limits.running", value: 0 });
  await board.call("task.stop", {
    id: (await board.call("task.add", { prompt: "Stopped", start: true })).id,
  });
  await board.call("config.set", { key: "limits.running", value: 10 });
  expect((await board.call("task.add", { prompt: "Picked up" })).id).toBe("T-6");
  expect((await board.call("config.show", {}))["autoStart.enabled"]).toBe(false);

  await board.call("config.set", { key: "autoStart.enabled", value: true });
  await board.waitForTask("T-6", "review");
  expect(await listIdsByStatus(board, "backlog")).toEqual(["T-1", "T-2", "T-3", "T-4", "T-5"]);
});

test("auto-start can hold off while Review is over its limit", async () => {
  const config =
    "defaults: {agent: scripted}\nlimits: {review: 1, running: 1}\nautoStart: {enabled: true, holdForReview: true}\n";
  const board = await startTestServer({ files: { "config.yaml": config } });
  for (const prompt of ["A", "B", "C"]) await board.call("task.add", { prompt });
  await board.waitForTask("T-2", "review");
  await board.runTask({ prompt: "Started by hand, so there were ticks in between" });
  expect(await listIdsByStatus(board, "backlog")).toEqual(["T-3"]);
  for (const id of ["T-1", "T-2"]) await board.call("task.accept", { id });
  await board.waitForTask("T-3", "review");
});
