import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createPng } from "../support/sample-files.ts";
import { writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";
import {
  buildCommandScript,
  commitFiles,
  readDirectoryFiles,
  readTextFile,
  runNamedTask,
  SAMPLE_FILE_TEXT,
} from "./merge-helpers.ts";

vi.setConfig({ testTimeout: 180_000 });

test("a rewind puts the files back, tells the agent, and keeps the later work to return to", async () => {
  const script = buildCommandScript({ first: "echo 1 > a.txt", second: "echo 2 > a.txt; echo b > b.txt" }, [
    { when: "\\[ask\\]", steps: [{ tool: "ask", input: { question: "Which?" } }] },
  ]);
  const board = await startTestServer({ script, repository: { "lines.txt": SAMPLE_FILE_TEXT } });
  const task = await runNamedTask(board, "first", { checks: ["test -e a.txt"] });
  const { id } = task;
  const worktree = task.worktree ?? "";
  commitFiles(board, { "base.txt": "newer\n" });
  await board.call("task.update", { id });
  expect(await board.waitForTask(id, "review")).toMatchObject({ verdict: "verified", stat: { files: 1 } });
  await board.call("task.return", { id, text: "Now [second]" });
  await board.waitForTask(id, "review");
  writeFiles(worktree, { "mine.txt": "by hand\n", ".gitignore": "keys\n" });
  const latestFiles = readDirectoryFiles(worktree);
  writeFiles(worktree, { "keys/private": "ignored from now on\n" });

  await expect(board.call("task.rewind", { id, to: "9" })).rejects.toThrow("has no turn 9");
  expect((await board.runCli("task", "rewind", id, "1")).code).toBe(0);
  expect(await board.waitForTask(id, "review")).toMatchObject({ commit: task.commit, verdict: "verified" });
  expect(readDirectoryFiles(worktree)).toEqual({ "lines.txt": SAMPLE_FILE_TEXT, "a.txt": "1\n" });
  expect((await board.call("task.diff", { id })).files.map((file) => file.path)).toEqual(["a.txt"]);
  expect(Object.values(readDirectoryFiles(join(board.home, "kept")))).toEqual(["ignored from now on\n"]);
  await expect(board.call("task.rewind", { id, to: "1" })).rejects.toThrow("are as they were");

  const { items } = await board.call("task.turns", { id });
  expect(items).toMatchObject([
    { turn: 0, stat: { files: 0 } },
    { turn: 1, summary: "Did first.", isCurrent: true },
    { turn: 2, asked: "Now [second]", stat: { files: 2 }, isCurrent: false },
    { turn: null, stat: { files: 4 } },
  ]);
  expect((await board.runCli("task", "turns", id)).stdout).toMatch(/\n1 \* .* Did first\.\n/);
  board.runGit("reflog", "expire", "--expire=now", "--all");
  board.runGit("gc", "--prune=now");

  await board.call("task.return", { id, text: "Please [ask]" });
  await board.waitForTask(id, "waiting");
  expect((await board.getTranscript(id, "prompt")).at(-1)).toContain(
    "back to how it was at the end of turn 1",
  );
  const to = items[3]?.commit.slice(0, 7) ?? "";
  await expect(board.call("task.rewind", { id, to })).rejects.toMatchObject({ code: "needs_confirmation" });
  expect(await board.call("task.rewind", { id, to, confirm: true })).toMatchObject({ status: "backlog" });
  expect(readDirectoryFiles(worktree)).toEqual(latestFiles);

  // If the worktree has been deleted, only the branch is rewound.
  rmSync(worktree, { recursive: true });
  expect(await board.call("task.rewind", { id, to: "0" })).toMatchObject({ stat: { files: 0 } });
  expect(board.runGit("rev-parse", task.branch ?? "")).toBe(board.runGit("rev-parse", "main~"));
  await board.call("task.cancel", { id, reason: "Enough" });
  await expect(board.call("task.rewind", { id, to: "1" })).rejects.toThrow("Reopen it");
});

test("a comparison gives one brief to each agent, and keeping one cancels the others", async () => {
  const buildWriteStep = (text: string) => ({ write: "answer.txt", text, unasked: true });
  const board = await startTestServer({ script: [buildWriteStep("unrelated\n")] });
  board.addAgent("quick", [buildWriteStep("41\n"), { tokens: 1000, cost: 0.1 }]);
  board.addAgent("careful", [buildWriteStep("42\n"), { tokens: 5000, cost: 0.5 }]);
  await expect
    .poll(async () => (await board.call("agent.list", {})).items.map(({ name }) => name))
    .toEqual(expect.arrayContaining(["quick", "careful"]));
  const brief = { prompt: "Find the answer", checks: ["grep 42 answer.txt"], onePass: true, start: true };
  await expect(board.call("compare.add", { ...brief, agents: ["quick"] })).rejects.toThrow("two or three");
  await expect(board.call("compare.add", { ...brief, agents: ["quick", "nobody"] })).rejects.toThrow(
    "nobody",
  );
  expect((await board.call("task.list", {})).total).toBe(0);

  const attachments = [{ name: "sketch.png", data: createPng().toString("base64") }];
  await board.call("compare.add", { ...brief, attachments, agents: ["quick", "careful"] });
  await Promise.all([
    board.waitForTask("T-1", "review"),
    board.waitForTask("T-2", "review"),
    board.runTask(),
  ]);
  expect(await board.call("compare.show", { id: "T-2" })).toMatchObject({
    id: "T-1",
    kept: null,
    rivals: [
      { id: "T-1", agent: "quick", comparison: "T-1", checks: { passed: 0 }, usage: { cost: 0.1 } },
      { id: "T-2", agent: "careful", comparison: "T-1", checks: { passed: 1 }, usage: { cost: 0.5 } },
    ],
  });
  expect(existsSync(join(board.home, "history/T-2/attachments/sketch.png"))).toBe(true);
  await board.waitForTask("T-3", (task) => task.conflictsWith.length === 2);
  expect((await board.call("task.show", { id: "T-1" })).conflictsWith).toEqual(["T-3"]);
  await expect(board.call("compare.show", { id: "T-3" })).rejects.toThrow("not part of a comparison");

  expect((await board.runCli("compare", "keep", "T-2")).stdout).toMatch(
    /quick +cancelled.*\n.*careful +review, kept/,
  );
  const { branch } = await board.call("task.show", { id: "T-1" });
  expect(board.runGit("show", `${branch}:answer.txt`)).toBe("41");
  await expect(board.call("compare.keep", { id: "T-1" })).rejects.toThrow("Reopen it");
  await expect(board.call("task.merge", { id: "T-1" })).rejects.toThrow("is cancelled");
  await board.call("task.merge", { id: "T-2", accept: true });
  expect(readTextFile(board.repository, "answer.txt")).toBe("42\n");
});
