import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

const CRITERIA = ["It greets", "It is polite"];

test("the project's check runs too, and its output and commit are kept as evidence", async () => {
  const board = await startTestServer();
  await board.call("project.edit", { name: "shop", check: "cat hello.txt" });
  const task = await board.runTask({ checks: ["true"] });
  expect(task).toMatchObject({
    verdict: "verified",
    results: [{ command: "true" }, { command: "cat hello.txt", output: "Hello" }],
  });
  expect(task.verified).toEqual({ commit: board.runGit("rev-parse", task.branch), error: null });
});

test("after the turn budget a failing task parks in Review as Failed audit", async () => {
  const board = await startTestServer();
  await board.call("project.edit", { name: "shop", check: "false" });
  await board.call("config.set", { key: "limits.turns", value: 2 });
  expect(await board.runTask({ review: "none" })).toMatchObject({
    verdict: "failed",
    attention: "Needs review",
    unmet: ["the check `false` fails"],
  });
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(3);
});

test("evidence does not outlive a change by hand, and verifying again needs no agent", async () => {
  const board = await startTestServer();
  const { worktree, branch } = await board.runTask({ checks: ["grep -q Hello hello.txt"] });
  writeFileSync(join(worktree, "hello.txt"), "Goodbye\n");
  await expect(board.call("task.accept", { id: "T-1" })).rejects.toThrow(
    "has not run on this work. Verify it again",
  );
  await board.call("task.verify", { id: "T-1" });
  expect((await board.waitForTask("T-1", "review")).verdict).toBe("failed");
  writeFileSync(join(worktree, "hello.txt"), "Hello again\n");
  await board.call("task.verify", { id: "T-1" });
  expect((await board.waitForTask("T-1", "review")).verdict).toBe("verified");
  expect(await board.call("task.accept", { id: "T-1" })).toMatchObject({ branch, merged: false });
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(1);
  board.runGit("switch", branch);
  expect(board.runGit("show", "HEAD:hello.txt")).toBe("Hello again");
});

test("what a check rewrites is committed and checked again; what it only leaves behind is not", async () => {
  const board = await startTestServer();
  const task = await board.runTask({ checks: ["echo Hi > hello.txt; date > report.xml"] });
  expect(task).toMatchObject({
    verdict: "verified",
    verified: { commit: board.runGit("rev-parse", task.branch) },
    stat: { files: 1 },
  });
  expect([
    board.runGit("show", `${task.branch}:hello.txt`),
    existsSync(join(task.worktree, "report.xml")),
  ]).toEqual(["Hi", false]);
  await board.call("task.accept", { id: "T-1" });
});

test("checks must pass on the commit, not on what they left the first time; and what is put back is named", async () => {
  const board = await startTestServer();
  await board.call("config.set", { key: "limits.turns", value: 0 });
  const task = await board.runTask({
    checks: ["test -e gen.txt; r=$?; echo gen > gen.txt; echo Hi > hello.txt; exit $r"],
  });
  expect(task.verdict).toBe("failed");
  const { text } = (await board.listEvents("T-1")).findLast((event) => event.type === "notice");
  expect(text).toContain("put back: gen.txt");
  board.runGit("-C", task.worktree, ...text.split("`")[1].split(" ").slice(1));
  expect(existsSync(join(task.worktree, "gen.txt"))).toBe(true);
});

test("evidence does not outlive a commit to the branch from elsewhere", async () => {
  const board = await startTestServer();
  const { worktree, branch } = await board.runTask({ checks: ["true"] });
  board.runGit("worktree", "remove", worktree);
  board.runGit("switch", branch);
  board.runGit("commit", "--allow-empty", "-m", "Later");
  await expect(board.call("task.accept", { id: "T-1" })).rejects.toThrow("has not run on this work");
});

test("an accept by editing the file does not leave changes in the worktree under a Verified", async () => {
  const board = await startTestServer();
  const { worktree, file } = await board.runTask({ checks: ["true"] });
  writeFileSync(join(worktree, "hello.txt"), "Goodbye\n");
  writeFileSync(file, readFileSync(file, "utf8").replace("status: review", "status: done"));
  const task = await board.waitForTask(
    "T-1",
    ({ status, verdict }) => status === "done" && verdict !== "verified",
  );
  expect(board.runGit("show", `${task.branch}:hello.txt`)).toBe("Goodbye");
});

test("a check that cannot be started costs one more turn at most, and is no failed audit", async () => {
  const board = await startTestServer();
  expect(await board.runTask({ checks: ["pytset"] })).toMatchObject({
    verdict: "error",
    verified: { error: expect.stringContaining("not found") },
  });
  expect(await board.getTranscript("T-1", "prompt")).toHaveLength(2);
  await board.call("config.set", { key: "limits.turns", value: 0 });
  expect((await board.runTask({ checks: ["pytset"] })).verdict).toBe("error");
  expect(await board.getTranscript("T-2", "prompt")).toHaveLength(1);
});

test("an auditor judges the criteria that have no check, and cannot change or run anything", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "auditor found.*no please", steps: [{ write: "hello.txt", text: "Hello, please" }] },
        {
          steps: [
            { write: "hello.txt", text: "Hello" },
            { tokens: 10, cost: 0.5 },
          ],
        },
      ],
    },
  });
  const forbiddenSteps = [
    { write: "meddled.txt", text: "x", unasked: true },
    { run: "curl example.invalid" },
  ];
  board.addAgent("auditor", {
    scenes: [
      {
        when: "\\+Hello, please",
        steps: [{ tokens: 7 }, { say: "Looked.\n\n**1. PASS**: it says Hello\n2) PASS - it says please" }],
      },
      { when: "^# Audit", steps: forbiddenSteps },
      { steps: [{ say: "1. PASS: it says Hello\n2. FAIL: no please" }] },
    ],
  });
  const task = await board.runTask(
    { criteria: CRITERIA, checks: ["true"], auditor: "auditor", review: "none" },
    "done",
  );
  expect(task).toMatchObject({
    verdict: "verified",
    stat: { files: 1 },
    audit: [
      { met: true, evidence: "it says Hello" },
      { met: true, evidence: "it says please" },
    ],
  });
  expect((await board.runCli("task", "show", "T-1")).stdout).toContain("$0.50 plus 7 tokens of unknown cost");
  const { items } = await board.call("task.runs", { id: "T-1" });
  expect(items.map(({ agent, purpose }) => `${agent} ${purpose}`)).toEqual([
    "scripted work",
    "auditor verify",
    "scripted work",
    "auditor verify",
  ]);
  expect((await board.listEvents("T-1")).filter((event) => event.type === "asked")).toEqual([]);
});

test.each([
  ["gives no verdict", [{ say: "1. Pass the name on: FAIL\n2. PASS/FAIL: unsure" }], "no verdict on 2 of 2"],
  ["keeps dying", [{ exit: 1 }], "exited with code 1"],
])("if the auditor %s, the task says so and does not pass", async (_, steps, error) => {
  const board = await startTestServer();
  board.addAgent("auditor", steps);
  await board.call("project.edit", { name: "shop", auditor: "auditor" });
  const task = await board.runTask({ criteria: CRITERIA, checks: ["true"], review: "none" });
  expect(task).toMatchObject({
    verdict: "error",
    attention: "Needs review",
    checks: { passed: 1 },
    summary: "I wrote hello.txt.",
  });
  expect(task.verified.error).toContain(error);
});

test("a rebase that was left halfway is not committed, and cannot be verified", async () => {
  const buildCommitCommand = (text) => `echo ${text} > README.md; git commit -qam ${text}`;
  const run = `${buildCommitCommand("a")}; git checkout -q --detach main; ${buildCommitCommand("b")}; b=$(git rev-parse HEAD); git checkout -q -; git rebase $b`;
  const board = await startTestServer({ script: [{ run, unasked: true }] });
  const task = await board.runTask({ checks: ["true"] });
  expect(task).toMatchObject({
    verdict: "error",
    verified: { error: expect.stringContaining("rebase is unfinished") },
  });
  expect(board.runGit("show", `${task.branch}:README.md`)).toBe("a");
});
