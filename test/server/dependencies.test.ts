import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

/** Returns a scene in which the prompt "Write a" creates `a.txt`, and "Write a=2" writes `2` to it. */
const buildWriteScene = (name, text) => ({
  when: `Write ${name}${text ? `=${text}` : ""}\\b`,
  steps: [{ write: `${name}.txt`, text: text ?? name }],
});
const script = {
  scenes: [buildWriteScene("a", "2"), buildWriteScene("a"), buildWriteScene("b"), buildWriteScene("c")],
};

const listChangedPaths = async (board, id) =>
  (await board.call("task.diff", { id })).files.map((file) => file.path);
const listLinkStates = async (board, id) =>
  (await board.call("task.show", { id })).links.map((link) => link.state);

test("a chain runs through without the person, each on the results before it and with a diff of its own", async () => {
  const board = await startTestServer({ script });
  await board.call("pause", {});
  await board.call("task.add", { prompt: "Write a", start: true });
  await board.call("task.add", { prompt: "Write b", checks: ["test -e b.txt"], start: true });
  await board.call("task.add", {
    prompt: "Write c",
    needs: ["T-1", "T-2"],
    after: "verified",
    checks: ["cat a.txt b.txt"],
    start: true,
  });
  await board.call("task.add", { prompt: "Write a=2", needs: ["T-3"], start: true });
  expect(await listLinkStates(board, "T-3")).toEqual(["blocking", "blocking"]);
  await board.call("resume", {});
  expect((await board.waitForTask("T-3", "review")).verdict).toBe("verified");
  expect(await listChangedPaths(board, "T-3")).toEqual(["c.txt"]);
  expect([await listLinkStates(board, "T-3"), await listLinkStates(board, "T-4")]).toEqual([
    ["satisfied", "satisfied"],
    ["blocking"],
  ]);
  await board.call("task.accept", { id: "T-3" });
  expect(existsSync(join((await board.waitForTask("T-4", "review")).worktree, "b.txt"))).toBe(true);
  expect(board.runGit("log", "--format=%s", "main")).toBe("First");
});

test("work that failed verification does not let the next start, which then needs attention behind a stuck task", async () => {
  const board = await startTestServer({ script });
  board.addAgent("asker", [{ tool: "ask", input: { question: "Well?" } }]);
  await board.call("config.set", { key: "limits.turns", value: 0 });
  await board.runTask({ prompt: "Write a", checks: ["false"] });
  await board.runTask({ agent: "asker" }, "waiting");
  for (const needs of [["T-1"], ["T-2"], ["T-4"]])
    await board.call("task.add", { prompt: "Write b", needs, after: "verified", start: true });
  const lens = await board.call("board.status", {});
  const formatRows = (section) =>
    lens[section].items.map(({ id, state, behind }) => [id, state, behind].join(" ").trim());
  expect(formatRows("attention")).toEqual(["T-2 waiting", "T-4 blocked T-2", "T-5 blocked T-2"]);
  expect([formatRows("scheduled"), formatRows("completed"), lens.active.total]).toEqual([
    ["T-3 blocked"],
    ["T-1 review"],
    0,
  ]);
});

test("a cancelled or deleted dependency raises an ask, which reopening it withdraws", async () => {
  const board = await startTestServer({ script });
  await board.call("task.add", { prompt: "Write a" });
  for (const prompt of ["Write b", "Write c"])
    await board.call("task.add", { prompt, needs: ["T-1"], start: true });
  await board.call("task.cancel", { id: "T-1", reason: "No" });
  expect((await board.waitForTask("T-2", "waiting")).asks[0].text).toContain("T-1, which was cancelled");
  expect(await listLinkStates(board, "T-2")).toEqual(["void"]);
  await board.call("task.reopen", { id: "T-1" });
  await board.waitForTask("T-2", "blocked");

  await board.call("task.delete", { id: "T-1" });
  for (const id of ["T-2", "T-3"])
    expect((await board.waitForTask(id, "waiting")).asks[0].text).toContain("deleted");
  await expect(board.call("ask.answer", { id: "T-2", text: "hmm" })).rejects.toThrow("Go on without it");
  await board.call("ask.answer", { id: "T-2", text: "Go on without it" });
  expect((await board.waitForTask("T-2", "review")).needs).toEqual([]);
  expect((await board.call("ask.answer", { id: "T-3", text: "Cancel this task" })).status).toBe("cancelled");
});

test("results that conflict raise an ask that names the file", async () => {
  const board = await startTestServer({ script });
  await board.runTask({ prompt: "Write a" });
  await board.runTask({ prompt: "Write a=2" });
  const { asks } = await board.runTask(
    { prompt: "Write c", needs: ["T-1", "T-2"], after: "verified" },
    "failed",
  );
  expect(asks[0].text).toMatch(/T-2 conflicts with that of T-1.* in a\.txt/);
  await board.call("task.edit", { id: "T-3", needs: ["T-2"] });
  await board.call("task.retry", { id: "T-3" });
  expect(readFileSync(join((await board.waitForTask("T-3", "review")).worktree, "a.txt"), "utf8")).toBe("2");
});

test("a dependency that was squashed into the base, and changed there since, is no conflict", async () => {
  const board = await startTestServer({ script });
  const { branch } = await board.runTask({ prompt: "Write a" });
  await board.call("task.accept", { id: "T-1" });
  board.runGit("merge", "--squash", branch);
  board.runGit("commit", "-m", "Squashed");
  writeFileSync(join(board.repository, "a.txt"), "later");
  board.runGit("commit", "-am", "Later");
  expect(
    readFileSync(
      join((await board.runTask({ prompt: "Write b", needs: ["T-1"] })).worktree, "a.txt"),
      "utf8",
    ),
  ).toBe("later");
});

test("a task that is returned catches up with what its dependency has delivered since", async () => {
  const board = await startTestServer({ script });
  await board.runTask({ prompt: "Write a" });
  await board.runTask({ prompt: "Write b", needs: ["T-1"], after: "verified" });
  await board.call("task.return", { id: "T-1", text: "Write a=2" });
  await board.call("task.return", { id: "T-2", text: "Write c" });
  expect(readFileSync(join((await board.waitForTask("T-2", "review")).worktree, "a.txt"), "utf8")).toBe("2");
  expect(await listChangedPaths(board, "T-2")).toEqual(["b.txt", "c.txt"]);
});

test("links that would wait for ever are refused, or reported if they were written by hand", async () => {
  const buildTaskFileEntry = (number, line) => [
    `tasks/T-${number}.md`,
    `---\nid: T-${number}\ntitle: By hand\n${line}\n---\n`,
  ];
  const board = await startTestServer({
    files: Object.fromEntries([
      buildTaskFileEntry(1, "needs: T-2"),
      buildTaskFileEntry(2, "needs: T-1"),
      buildTaskFileEntry(3, "needs: T-90"),
    ]),
  });
  await expect(board.call("task.start", { id: "T-1" })).rejects.toThrow("T-1 needs T-2 needs T-1");
  await expect(board.call("task.add", { prompt: "Child", parent: "T-3", needs: ["T-3"] })).rejects.toThrow(
    "cannot also wait for it",
  );
  const { checks } = await board.call("doctor", {});
  expect(checks.filter(({ name }) => name.startsWith("task")).map(({ name }) => name)).toEqual([
    "task T-1",
    "task T-2",
    "task T-3",
  ]);
});
