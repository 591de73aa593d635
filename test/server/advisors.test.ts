import { globSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { createTestServer } from "../support/vitest-fixtures.ts";

test("advisors read, answer each other once and give a verdict, through one slot, and change nothing", async () => {
  const board = createTestServer();
  board.addAgent("critic", {
    scenes: [
      {
        when: "Sceptic on a panel.*What the panel said.*Saw it",
        steps: [{ tokens: 5, cost: 0.1 }, { say: "Still no test.\n\n**VERDICT: RETURN**" }],
      },
      { when: "What the panel said", steps: [{ tokens: 5, cost: 0.1 }, { say: "Fine.\nVERDICT: ACCEPT" }] },
      {
        when: "Advice on T-1.*\\+Hello",
        steps: [{ read: "hello.txt" }, { write: "hello.txt", text: "Mine" }],
      },
      { when: "Give your answer now", steps: [{ say: "Saw it.\nVERDICT: ACCEPT" }] },
    ],
  });
  await board.start();
  const task = await board.runTask({ review: "score" });
  const refs = board.runGit("for-each-ref");
  await board.call("config.set", { key: "limits.running", value: 1 });
  expect((await board.call("task.advise", { id: "T-1", agents: ["critic"] })).advice.state).toBe("convening");
  const advisedTask = await board.waitForTask("T-1", ({ advice }) => advice.state !== "convening");

  expect(advisedTask).toMatchObject({
    status: "review",
    commit: task.commit,
    advice: { state: "reviewed", verdict: "split" },
  });
  expect(advisedTask.usage.cost).toBeCloseTo(0.3);
  expect((await board.call("status", {})).today.cost).toBeCloseTo(0.3);
  const { statements } = await board.call("task.advice", { id: "T-1" });
  expect(statements.map(({ round, vote }) => `${round} ${vote}`)).toEqual([
    "1 accept",
    "1 accept",
    "1 accept",
    "2 accept",
    "2 return",
    "2 accept",
  ]);
  expect(statements[4]).toMatchObject({ viewpoint: "Sceptic", text: "Still no test." });
  expect([board.runGit("for-each-ref"), readdirSync(join(board.home, "worktrees"))]).toEqual([refs, ["T-1"]]);

  const listAdvisorSpans = async () =>
    (await board.call("board.live", {})).items[0].spans.filter(({ agent }) => agent === "critic");
  expect(await listAdvisorSpans()).toMatchObject([{ phase: "advising", to: expect.any(String) }]);
  writeFiles(task.worktree, { "hello.txt": "Changed since" });
  expect((await board.call("task.commit", { id: "T-1" })).advice).toBeNull();
  await board.waitForTask("T-1", "review");
  const laterRefs = board.runGit("for-each-ref");

  board.addAgent("critic", [{ say: "Reading." }, { pause: 600_000 }]);
  await board.call("task.advise", { id: "T-1", agents: ["critic"] });
  await expect(board.call("task.advise", { id: "T-1" })).rejects.toThrow("convening already");
  expect([(await listAdvisorSpans()).at(-1).to, (await board.call("board.live", {})).working]).toEqual([
    null,
    1,
  ]);
  // Git has released its ref locks by the time the worktree's files exist.
  await expect.poll(() => globSync("worktrees/aside-*/hello.txt", { cwd: board.home })).toHaveLength(1);
  await board.stop("SIGKILL");
  await board.start();
  expect(await board.call("task.advice", { id: "T-1" })).toEqual({
    advice: expect.objectContaining({ state: "failed" }),
    statements: [],
    error: "The server stopped.",
  });
  await expect.poll(() => board.runGit("for-each-ref")).toBe(laterRefs);
  await board.call("pause", {});
  await expect(board.call("task.advise", { id: "T-1" })).rejects.toThrow("Everything is paused");
  expect(board.log).toBe("");
}, 120_000);
