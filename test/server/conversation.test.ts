import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergeChatEntries } from "../../src/core/history/chat.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const ECHO_STEPS = [{ echo: "prompt" }];
/** Returns a script that runs `steps` for the first prompt and echoes every later prompt. */
const buildFirstTurnScript = (...steps) => ({ scenes: [{ when: "^# T-", steps }, { steps: ECHO_STEPS }] });
/** Blocks the turn until the test creates the file `go`. */
const BLOCKING_STEPS = [
  { say: "Working" },
  { run: "until test -e go; do sleep 0.02; done; rm go", unasked: true },
];

async function startBlockedTask(board, input = {}) {
  await board.runTask(input, "running");
  await expect.poll(() => board.getTranscript("T-1", "text")).toEqual(["Working"]);
  const { worktree } = await board.call("task.show", { id: "T-1" });
  return () => writeFileSync(join(worktree, "go"), "");
}

test("the first prompt holds the brief, the criteria, the project's context and the agent's instructions", async () => {
  const board = await startTestServer({ script: ECHO_STEPS });
  await board.call("project.edit", { name: "shop", context: "Prices are in cents." });
  await board.call("agent.setup", { name: "scripted", instructions: "Be brief." });
  const { summary } = await board.runTask({ prompt: "Fix the cart", criteria: ["It adds up"] });
  expect(summary).toMatch(
    /Fix the cart.*- \[ \] It adds up.*Prices are in cents.*Be brief.*mc\/t1\/fix-the-cart/s,
  );
});

test("a message while it works waits for the turn's end, and gets a turn of its own", async () => {
  const board = await startTestServer({ script: buildFirstTurnScript(...BLOCKING_STEPS) });
  const unblockAgent = await startBlockedTask(board);
  expect((await board.call("task.say", { id: "T-1", text: "Use tabs" })).unheard).toHaveLength(1);
  unblockAgent();
  expect(await board.waitForTask("T-1", "review")).toMatchObject({ summary: "Use tabs", unheard: [] });
  expect((await board.listEvents("T-1")).filter((event) => event.type === "run-started")).toHaveLength(1);
});

test("a message can break off the turn", async () => {
  const board = await startTestServer({ script: buildFirstTurnScript(...BLOCKING_STEPS) });
  await startBlockedTask(board);
  await board.call("task.say", { id: "T-1", text: "Stop that", interrupt: true });
  expect((await board.waitForTask("T-1", "review")).summary).toBe("Stop that");
});

test("a message in review goes on with the same conversation, and tells of updates and changes by hand", async () => {
  const board = await startTestServer({ script: buildFirstTurnScript({ write: "a.txt", text: "agent\n" }) });
  const { worktree } = await board.runTask();
  writeFileSync(join(worktree, "a.txt"), "person\n");
  expect((await board.call("task.post", { id: "T-1", text: "QA is on Friday" })).status).toBe("review");
  await board.call("task.say", { id: "T-1", text: "One more thing" });
  const { summary } = await board.waitForTask("T-1", "review");
  expect(summary).toMatch(
    /^The person posted an update: QA is on Friday\n\nOne more thing.*-agent\n\+person/s,
  );
});

test("an edit to the brief mid-run spends no turn, is pointed out, and reaches the next turn", async () => {
  const board = await startTestServer({ script: buildFirstTurnScript(...BLOCKING_STEPS) });
  const unblockAgent = await startBlockedTask(board);
  await board.call("task.edit", { id: "T-1", prompt: "Say goodbye", labels: ["late"] });
  await expect(board.call("task.edit", { id: "T-1", base: "main" })).rejects.toThrow("fixed");
  unblockAgent();
  await board.waitForTask("T-1", "review");
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(1);
  expect(await board.listEvents("T-1")).toContainEqual(
    expect.objectContaining({ type: "notice", text: expect.stringContaining("brief was edited") }),
  );
  await board.call("task.return", { id: "T-1", text: "See the brief" });
  expect((await board.waitForTask("T-1", "review")).summary).toContain("It now reads:\n\nSay goodbye");
});

test("an agent's own question form becomes an ask, and gets the answer within its turn", async () => {
  const board = await startTestServer({ script: [{ form: "Which size?", options: ["Small", "Large"] }] });
  expect((await board.runTask({}, "waiting")).asks).toMatchObject([
    { kind: "question", text: "Which size?", options: ["Small", "Large"] },
  ]);
  await board.call("task.say", { id: "T-1", text: "large" });
  expect((await board.waitForTask("T-1", "review")).summary).toContain('"content":{"choice":"Large"}');
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(1);
});

test("a denied command does not run, and the agent is prompted again with the note", async () => {
  const board = await startTestServer({ script: buildFirstTurnScript({ run: "touch ran" }) });
  const { worktree } = await board.runTask({}, "waiting");
  await expect(board.call("ask.answer", { id: "T-1.1", text: "maybe" })).rejects.toThrow("`allow` or `deny`");
  await board.call("ask.answer", { id: "T-1.1", text: "deny", note: "Use the Makefile" });
  expect((await board.waitForTask("T-1", "review")).summary).toMatch(
    /denied this: Run touch ran.*Use the Makefile/s,
  );
  expect(existsSync(join(worktree, "ran"))).toBe(false);
  await expect(board.call("ask.answer", { id: "T-1.1", text: "allow" })).rejects.toThrow("not an open ask");
});

test("failing checks go back to the agent with their output, and passing ones meet the gate", async () => {
  const script = {
    scenes: [
      { when: "checks failed.*no answer yet", steps: [{ write: "answer.txt", text: "42" }] },
      { steps: [{ say: "Done?" }] },
    ],
  };
  const board = await startTestServer({ script });
  const task = await board.runTask({ checks: ["cat answer.txt || { echo no answer yet; exit 1; }"] });
  expect(task).toMatchObject({ checks: { passed: 1, total: 1 }, criteria: [{ met: true }], unmet: [] });
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(2);
});

test("a check that never passes parks the task in review, where only force accepts it", async () => {
  const board = await startTestServer();
  await board.call("config.set", { key: "limits.turns", value: 1 });
  await board.call("config.set", { key: "timeouts.command", value: 1 });
  const { results } = await board.runTask({ checks: ["sleep 100"], review: "none" });
  expect(results).toMatchObject([{ passed: false, output: expect.stringContaining("stopped after 1 s") }]);
  await expect(board.call("task.accept", { id: "T-1" })).rejects.toThrow("the check `sleep 100` fails");
  expect((await board.call("task.accept", { id: "T-1", force: true })).status).toBe("done");
});

test("a long transcript loses no line, and reads from its end in pages that keep events in place", async () => {
  const commandSteps = Array.from({ length: 30 }, (_, index) => ({ run: `echo ${index}`, unasked: true }));
  const board = await startTestServer({
    script: buildFirstTurnScript(
      { flood: 20_000 },
      { tool: "progress", input: { text: "Halfway" } },
      ...commandSteps,
    ),
  });
  await board.runTask();
  await board.call("task.return", { id: "T-1", text: "Again" });
  await board.waitForTask("T-1", "review");
  const fullLog = await board.call("task.log", { id: "T-1", limit: 10_000 });
  expect(fullLog).toMatchObject({ total: fullLog.items.length, next: null });
  const pagedItems = [];
  for (let before: string; before !== null;) {
    const page = await board.call("task.log", { id: "T-1", limit: 7, before });
    pagedItems.unshift(...page.items);
    before = page.next;
  }
  expect(pagedItems).toEqual(fullLog.items);
  const kinds = mergeChatEntries(pagedItems).map((entry) => (entry.line ?? entry.event).type);
  expect(kinds.join(" ")).toMatch(
    /run-started prompt text progress (tool ){30}.*run-ended.* message .*run-started prompt text/,
  );
  const [floodText] = await board.getTranscript("T-1", "text");
  expect(floodText).toBe(Array.from({ length: 20_000 }, (_, index) => `line ${index + 1}\n`).join(""));
  expect(readFileSync(join(board.home, "history", "T-1", "run-1.jsonl"), "utf8")).toContain("line 20000");
});
