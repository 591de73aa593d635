/** Each home in `test/homes/` was written by a release. Every later version must open it without data loss. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { runGit, writeFiles } from "../support/test-machine.ts";
import { createTestServer } from "../support/vitest-fixtures.ts";

const HOMES_DIRECTORY = join(import.meta.dirname, "../homes");

function readFileEntries(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return paths.map((path) => [relative(directory, path), readFileSync(path, "utf8")]);
}

/** Restores the home of `version` without an index, worktrees or secrets, as after a git clone. */
function restoreHome(version) {
  const board = createTestServer({ repository: null });
  const { directory, env } = board.machine;
  const files = readFileEntries(join(HOMES_DIRECTORY, version, "home")).map(([file, text]) => [
    file,
    text.replaceAll("/MACHINE", directory),
  ]);
  board.writeHomeFiles(Object.fromEntries(files));
  board.repository = join(directory, "shop");
  runGit(board.machine, directory, "init", "--initial-branch=main", "shop");
  const input = readFileSync(join(HOMES_DIRECTORY, version, "shop.fast-export"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: board.repository, env, input });
  board.runGit("reset", "--hard");
  writeFiles(directory, { "scripted.json": JSON.stringify({ scenes: [{ steps: [{ say: "Going on." }] }] }) });
  return { board, files };
}

test("a home written by 0.1.0 opens whole, is left as it was, and can be worked in", async () => {
  const { board, files } = restoreHome("0.1.0");
  await board.start();
  const listItems = async (name, input = {}) => (await board.call(name, input)).items;
  const getTask = (id) => board.call("task.show", { id });

  expect(await listItems("problem.list")).toEqual([]);
  expect((await listItems("task.list")).map(({ id, state }) => `${id} ${state}`)).toEqual([
    ...["T-1 done", "T-2 review", "T-3 waiting", "T-4 blocked"],
    ...["T-6 backlog", "T-7 backlog", "T-8 review"],
  ]);
  expect(await listItems("task.list", { archived: true })).toMatchObject([
    { id: "T-5", status: "cancelled" },
  ]);
  expect(await getTask("T-1")).toMatchObject({
    merged: true,
    score: 4,
    labels: ["docs"],
    usage: { cost: 0.25 },
  });
  expect(await getTask("T-2")).toMatchObject({ verdict: "verified", unmet: [] });
  expect(await board.getTranscript("T-2", "text")).toEqual(["I wrote hello.txt."]);
  expect((await board.call("task.diff", { id: "T-2" })).files).toMatchObject([{ path: "hello.txt" }]);
  expect(await listItems("ask.list", { kind: "question" })).toMatchObject([{ text: "Which colour?" }]);
  expect(await getTask("T-7")).toMatchObject({ mission: "gift-cards", parent: "T-6" });
  expect(await listItems("schedule.list")).toMatchObject([{ name: "nightly", cron: "0 2 * * *" }]);
  expect(await listItems("learning.list")).toMatchObject([
    { text: expect.stringContaining("Lead with the figure") },
  ]);
  expect(await listItems("agent.list")).toContainEqual(
    expect.objectContaining({ name: "writer", access: "ask" }),
  );
  expect(await listItems("team.list")).toMatchObject([{ name: "storefront", lead: "scripted" }]);
  expect(await listItems("environment.list")).toMatchObject([{ variables: { REGION: "eu" } }]);
  expect(await listItems("knowledge.list")).toMatchObject([{ name: "handbook" }]);
  expect(await listItems("spend")).toMatchObject([{ cost: 0.5 }]);

  // Compares every stored event, because the store silently skips lines that it cannot parse.
  for (const [file, text] of files.filter(([name]) => name.endsWith("/events.jsonl"))) {
    const storedEvents = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect((await board.listEvents(file.split("/")[1])).slice(0, storedEvents.length)).toMatchObject(
      storedEvents,
    );
  }
  for (const [file, text] of files.filter(([name]) => /^(?:tasks|archive)\//.test(name)))
    expect(readFileSync(join(board.home, file), "utf8"), file).toBe(text);

  await board.call("ask.answer", { id: "T-3.1", text: "Blue" });
  await board.waitForTask("T-3", "review");
  expect(await board.call("task.merge", { id: "T-2", accept: true })).toMatchObject({
    status: "done",
    merged: true,
  });
  expect((await board.call("task.add", { prompt: "New" })).id).toBe("T-9");
  expect(board.log).toBe("");
});
