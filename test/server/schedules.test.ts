import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTestServer, startTestServer } from "../support/vitest-fixtures.ts";

const YEARLY_CADENCE = { cron: "0 0 1 1 *", tz: "UTC" };

async function listFiringOutcomes(board, name = "job") {
  return (await board.call("schedule.history", { name })).items.reverse().map((firing) => firing.outcome);
}

test("each firing makes a fresh task from the template, and one in Review holds nothing back", async () => {
  const board = await startTestServer();
  const added = await board.runCli(
    "schedule",
    "add",
    "job",
    "Tidy up",
    "--every",
    "1s",
    "--title",
    "Nightly tidy",
    "--label",
    "chore",
    "--check",
    "true",
    "--json",
  );
  expect(JSON.parse(added.stdout)).toMatchObject({
    words: "Every second",
    project: "shop",
    next: expect.objectContaining({ length: 5 }),
  });
  expect(readFileSync(join(board.home, "schedules", "job.md"), "utf8")).toMatch(
    /every: 1s.*Tidy up\n\n## Done when/s,
  );
  await expect
    .poll(async () => (await board.call("task.list", { source: ["schedule"], status: ["review"] })).total)
    .toBeGreaterThan(1);
  expect(await board.call("task.show", { id: "T-2" })).toMatchObject({
    title: "Nightly tidy",
    prompt: "Tidy up",
    labels: ["chore"],
    schedule: "job",
    verdict: "verified",
  });
  expect(await board.call("schedule.disable", { name: "job" })).toMatchObject({ enabled: false, next: [] });
  expect((await board.call("board.status", {})).idle.schedules).toMatchObject([{ name: "job" }]);
  expect((await board.call("schedule.edit", { name: "job", title: null })).title).toBe("");
});

test("a firing is skipped while the last task is still underway", async () => {
  const board = await startTestServer({ script: [{ tool: "ask", input: { question: "Well?" } }] });
  board.writeHomeFiles({ "schedules/job.md": "---\nInterval: 1 sec\n---\nAsk me\n" });
  await expect
    .poll(() => listFiringOutcomes(board))
    .toEqual(expect.arrayContaining(["enabled", "started", "skipped"]));
  await expect(board.call("schedule.run", { name: "job" })).rejects.toThrow("T-1, is still");
  expect((await board.call("task.list", {})).total).toBe(1);
});

test("after downtime across three firings there is one catch-up, the misses are recorded, and a restart repeats nothing", async () => {
  const since = new Date(Date.now() - 3.5 * 3_600_000).toISOString();
  const enabledEntry = {
    at: since,
    slot: null,
    outcome: "enabled",
    number: 1,
    position: { cadence: "1h", since },
  };
  const files = {
    "schedules/job.md": "---\nevery: 1h\n---\nReport\n",
    "history/schedules/job.jsonl": `${JSON.stringify(enabledEntry)}\n`,
  };
  const board = await startTestServer({ files });
  await expect.poll(() => listFiringOutcomes(board)).toEqual(["enabled", "missed", "started"]);
  expect(await board.call("schedule.history", { name: "job", offset: 1, limit: 1 })).toMatchObject({
    items: [{ outcome: "missed" }],
    total: 3,
    next: 2,
  });
  await board.waitForTask("T-1", "review");
  await board.stop("SIGKILL");
  await board.start();
  const { firings, next } = await board.call("schedule.show", { name: "job" });
  expect(firings).toMatchObject([
    { task: "T-1", state: "review" },
    { outcome: "missed", count: 2 },
    { outcome: "enabled" },
  ]);
  expect(Date.parse(next[0]) - Date.parse(since)).toBe(4 * 3_600_000);
});

test("a plain command runs with no agent; three failures disable it and raise one ask, whose Retry enables it", async () => {
  const board = await startTestServer();
  await board.call("environment.set", { name: "ops", secrets: { TOKEN: "s3cret-value" } });
  await board.call("schedule.add", {
    name: "job",
    run: "echo $TOKEN in $PWD; test -e ok",
    project: "shop",
    environment: "ops",
    ...YEARLY_CADENCE,
  });
  for (const failures of [1, 2, 3]) {
    await board.call("schedule.run", { name: "job" });
    await expect
      .poll(async () => (await board.call("schedule.show", { name: "job" })).failures)
      .toBe(failures);
  }
  const { items } = await board.call("ask.list", {});
  expect(items).toMatchObject([
    { kind: "failure", schedule: "job", detail: `•••••• in ${board.repository}\nIt exited with code 1.` },
  ]);
  expect(await listFiringOutcomes(board)).toEqual(["enabled", "failed", "failed", "failed", "disabled"]);
  expect((await board.call("task.retry", { id: items[0].task })).status).toBe("done");
  await board.call("schedule.edit", { name: "job", run: "true" });
  expect(await board.call("schedule.run", { name: "job" })).toMatchObject({ enabled: true, failures: 0 });
  await expect.poll(async () => (await listFiringOutcomes(board)).at(-1)).toBe("succeeded");
  expect(existsSync(join(board.home, "worktrees"))).toBe(false);
});

test("tasks that keep failing verification disable their schedule too", async () => {
  const board = await startTestServer();
  await board.call("config.set", { key: "limits.turns", value: 0 });
  await board.call("schedule.add", { name: "job", prompt: "Try", checks: ["false"], ...YEARLY_CADENCE });
  for (const id of ["T-1", "T-2", "T-3"]) {
    await board.call("schedule.run", { name: "job" });
    await board.waitForTask(id, "review");
  }
  expect((await board.call("schedule.show", { name: "job" })).enabled).toBe(false);
  await board.call("schedule.enable", { name: "job" });
  expect((await board.call("ask.list", { kind: "failure" })).total).toBe(0);
});

test("a schedule that could never fire, or could make no task, is refused by cause", async () => {
  const board = await startTestServer({
    files: { "schedules/typo.md": "---\ncron: 61 * * * *\n---\nText\n" },
  });
  const addSchedule = (input) => board.call("schedule.add", { name: "job", prompt: "Text", ...input });
  await expect(addSchedule({})).rejects.toThrow("either a cron expression or an interval");
  await expect(addSchedule({ cron: "0 0 30 2 *" })).rejects.toThrow("no such date");
  await expect(addSchedule({ every: "often" })).rejects.toThrow("not an interval");
  await expect(addSchedule({ ...YEARLY_CADENCE, tz: "Mars/Olympus" })).rejects.toThrow("not a time zone");
  await expect(addSchedule({ ...YEARLY_CADENCE, agent: "nobody" })).rejects.toThrow(
    'no agent named "nobody"',
  );
  await expect(board.call("schedule.show", { name: "typo" })).rejects.toThrow("not a usable cron expression");
  expect((await board.call("schedule.list", {})).total).toBe(0);
});

test("finished worktrees go, their branches stay, and they come back with their files and set-up", async () => {
  const script = [
    { write: "a.txt", text: "a" },
    { run: "test -e node_modules/x && echo run >> out.log", unasked: true },
  ];
  const board = await createTestServer({
    script,
    repository: { ".gitignore": "node_modules\n*.log\n" },
  }).start();
  await board.call("environment.set", { name: "dev", setup: "mkdir -p node_modules/x" });
  const { worktree, branch } = await board.runTask({ environment: "dev" });
  await board.runTask();
  await board.call("task.accept", { id: "T-1" });
  await board.call("config.set", { key: "worktrees.closedHours", value: 0 });
  await board.stop();
  await board.start();
  await expect.poll(async () => (await board.listEvents("T-1")).at(-1).type).toBe("retired");
  expect([readdirSync(join(board.home, "worktrees")), readdirSync(join(board.home, "kept", "T-1"))]).toEqual([
    ["T-2"],
    ["out.log"],
  ]);
  expect([
    board.runGit("show", `${branch}:a.txt`),
    (await board.call("task.diff", { id: "T-1" })).stat.files,
  ]).toEqual(["a", 1]);

  await board.call("task.reopen", { id: "T-1" });
  await board.call("config.set", { key: "editor", value: "true" });
  await board.call("task.open", { id: "T-1" });
  await board.call("task.start", { id: "T-1" });
  await board.waitForTask("T-1", "review");
  expect([readFileSync(join(worktree, "out.log"), "utf8"), board.log]).toEqual(["run\nrun\n", ""]);
});

test("kept build output expires, and whatever else piles up goes only when the person says so", async () => {
  const run = "mkdir dist; touch dist/app.js build/key.pem; head -c 1100000 /dev/zero > data.bin";
  const board = await startTestServer({
    script: {
      scenes: [
        {
          when: "Change",
          steps: [
            { write: "a.txt", text: "a" },
            { run, unasked: true },
          ],
        },
        { steps: [{ run: "mkdir dist; touch dist/report.pdf", unasked: true }] },
      ],
    },
    repository: { ".gitignore": "dist\n*.pem\n*.bin\n", "build/make.sh": "" },
    files: { "config.yaml": "defaults: {agent: scripted}\nworktrees: {keptDays: 0, keptMegabytes: 1}\n" },
  });
  for (const prompt of ["Change it", "Report"])
    await board.call("task.accept", { id: (await board.runTask({ prompt })).id });
  await board.call("config.set", { key: "worktrees.closedHours", value: 0 });
  await board.stop();
  await board.start();
  await expect
    .poll(async () => (await board.call("ask.list", {})).items)
    .toMatchObject([{ task: "T-3", text: expect.stringContaining("2 MB of files that git ignores") }]);
  const listKeptFiles = () => globSync("**/*.*", { cwd: join(board.home, "kept") }).sort();
  expect(listKeptFiles()).toEqual(["T-1/build/key.pem", "T-1/data.bin", "T-2/dist/report.pdf"]);
  await board.call("ask.answer", { id: "T-3", text: "Delete them" });
  await board.waitForTask("T-3", "cancelled");
  expect(listKeptFiles()).toEqual([]);
});
