import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "vitest";
import { TestServer } from "../support/test-server.ts";

const BACKLOG_BINARY_PATH = join(import.meta.dirname, "node_modules/.bin/backlog");

test("a board made by the real backlog.md imports with every task, criterion and dependency", async ({
  expect,
  onTestFinished,
}) => {
  const board = await new TestServer().start();
  onTestFinished(() => board.close());
  const runBacklog = (...args: string[]) =>
    execFileSync(BACKLOG_BINARY_PATH, args, {
      env: board.machine.env,
      cwd: board.repository,
      encoding: "utf8",
    });
  runBacklog(
    ..."init Shop --defaults --integration-mode none --include-remote false --auto-open-browser false".split(
      " ",
    ),
  );
  const createTask = (title: string, ...flags: string[]) => runBacklog("task", "create", title, ...flags);
  const description = "Sums are off.\n\n## Steps\n\n- [ ] Not a criterion\n\n```\n---\n```";
  createTask(
    "Cart: fix #1's «total»",
    "-d",
    description,
    "--ac",
    "Adds up, with tax",
    "--ac",
    "Rounds",
    "--dod",
    "Tests pass",
    "-l",
    "ui,money",
    "--priority",
    "high",
    "-a",
    "@sam",
  );
  createTask("修复登录", "--dep", "task-1", "-s", "In Progress", "--plan", "1. Look");
  createTask("Tax table", "-p", "1", "--ac", "Has every rate");
  createTask("Old", "-s", "Done");
  createTask("Launch", "--dep", "task-1,task-2,task-3,task-1.1");
  createTask("Dropped");
  createTask("Idea", "--draft");
  runBacklog("task", "edit", "1", "--check-ac", "2", "--notes", "See the ledger");
  runBacklog("task", "complete", "3");
  runBacklog("task", "archive", "5");
  createTask("Takes the archived id");
  const status = board.runGit("status", "--porcelain", "--untracked-files=all");

  expect(await board.call("import", { path: board.repository })).toMatchObject({
    imported: 8,
    skipped: [],
    notes: [],
  });
  const { items } = await board.call("export", {});
  const findTitle = (id) => items.find((task) => task.id === id)?.title;
  const cartTitle = "Cart: fix #1's «total»";
  expect(
    items.map((task) => [
      task.title,
      task.status,
      task.criteria.map(({ text, ticked }) => (ticked ? `x ${text}` : text)),
      task.needs.map(findTitle),
      findTitle(task.parent),
    ]),
  ).toEqual([
    [cartTitle, "backlog", ["Adds up, with tax", "x Rounds", "Tests pass"], [], undefined],
    ["Tax table", "backlog", ["Has every rate"], [], cartTitle],
    ["修复登录", "backlog", [], [cartTitle], undefined],
    ["Launch", "backlog", [], [cartTitle, "修复登录", "Old", "Tax table"], undefined],
    ["Takes the archived id", "backlog", [], [], undefined],
    ["Old", "done", [], [], undefined],
    ["Idea", "backlog", [], [], undefined],
    ["Dropped", "cancelled", [], [], undefined],
  ]);
  expect(items[0]).toMatchObject({ labels: ["ui", "money"], priority: "P1", project: "shop" });
  for (const part of [description, "See the ledger", "@sam"]) expect(items[0].prompt).toContain(part);

  expect((await board.call("import", { path: board.repository })).imported).toBe(0);
  expect(board.runGit("status", "--porcelain", "--untracked-files=all")).toBe(status);
});
