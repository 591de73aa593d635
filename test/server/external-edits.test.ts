import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

const readText = (file) => readFileSync(file, "utf8");
const replaceInFile = (file, from, to) => writeFileSync(file, readText(file).replace(from, to));
const NEVER_ENDING_STEPS = [{ pause: 1e6 }];

/** Lists are served from the index, so they reflect only the changes that the file watcher has detected. */
async function listTitles(board, filter = {}) {
  return (await board.call("task.list", filter)).items.map(({ id, title }) => `${id} ${title}`);
}

test("a dropped file becomes a task, and saving its old buffer again makes no second one", async () => {
  const board = await startTestServer();
  board.writeHomeFiles({
    "tasks/idea.md": "# Dark mode\n\nPeople ask for it.\n",
    "tasks/.idea.md.swp": "x",
    "tasks/notes.txt": "x",
  });
  await expect.poll(() => listTitles(board)).toEqual(["T-1 Dark mode"]);
  const file = join(board.home, "tasks", "idea.md");
  expect(readText(file)).toBe(
    "---\nid: T-1\ntitle: Dark mode\nstatus: backlog\nproject: shop\nrev: 1\n---\n\n# Dark mode\n\nPeople ask for it.\n",
  );
  board.writeHomeFiles({ "tasks/idea.md": "# Dark mode\n\nMany people ask for it.\n" });
  await expect.poll(() => readText(file)).toMatch(/id: T-1.*project: shop.*Many people/s);
  expect(await listTitles(board)).toEqual(["T-1 Dark mode"]);
});

test("edits, saves through a temp file, renames and deletions are pushed to open boards", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "One" });
  const changes = board.client.streamChanges(null);
  const waitForChange = async (test) => {
    for (;;) {
      const { change } = (await changes.next()).value;
      if (change.type === "task-removed" || (change.type === "task" && test(change.task))) return change.type;
    }
  };
  await changes.next();
  replaceInFile(file, "title: One", "title: Two");
  expect(await waitForChange((task) => task.title === "Two")).toBe("task");

  const text = readText(file);
  renameSync(file, `${file}~`);
  writeFileSync(`${file}.tmp`, text.replace("Two", "Three"));
  renameSync(`${file}.tmp`, file);
  expect(await waitForChange((task) => task.title === "Three")).toBe("task");

  const renamed = join(board.home, "tasks", "renamed.md");
  renameSync(file, renamed);
  expect(await waitForChange((task) => task.file === renamed)).toBe("task");
  renameSync(renamed, `${renamed}.away`);
  expect(await waitForChange(() => false)).toBe("task-removed");
  renameSync(`${renamed}.away`, renamed);
  expect(await waitForChange((task) => task.title === "Three")).toBe("task");
  expect((await board.listEvents("T-1")).filter((event) => event.type === "edited")).toHaveLength(2);
  await changes.return();
});

test("what changed while the server was off is taken in, and no id is used twice", async () => {
  const board = await startTestServer({
    files: { "tasks/T-7-old.md": "---\nid: T-7\ntitle: No history\n---\n" },
  });
  const { file } = await board.call("task.add", { prompt: "Kept" });
  await board.call("task.delete", { id: (await board.call("task.add", { prompt: "Deleted" })).id });
  await board.stop();
  replaceInFile(file, "status: backlog", "status: queued\nagent: Scripted");
  rmSync(join(board.home, "tasks", "T-7-old.md"));
  rmSync(join(board.home, ".cache"), { recursive: true });
  board.writeHomeFiles({ "tasks/T-9-again.md": "Dropped" });
  await board.start();
  expect(await listTitles(board)).toEqual(["T-8 Kept", "T-10 Dropped"]);
  await board.waitForTask("T-8", "review");
});

test("a git checkout of the home takes the board back and forth", async () => {
  const board = await startTestServer();
  const runGitInHome = (...args) => board.runGit("-C", board.home, ...args);
  const commitAndTag = (name) =>
    [
      ["add", "."],
      ["commit", "-m", name],
      ["tag", name],
    ].map((args) => runGitInHome(...args));
  runGitInHome("init");
  commitAndTag("empty");
  await board.call("task.add", { prompt: "First" });
  commitAndTag("one");
  await board.call("task.edit", { id: "T-1", title: "Renamed" });
  await board.call("task.add", { prompt: "Second" });
  commitAndTag("two");
  for (const [tag, expected] of [
    ["one", ["T-1 First"]],
    ["two", ["T-1 Renamed", "T-2 Second"]],
  ]) {
    runGitInHome("checkout", tag);
    await expect.poll(() => listTitles(board)).toEqual(expected);
    expect(runGitInHome("status", "--porcelain", "tasks")).toBe("");
  }
  runGitInHome("checkout", "empty");
  await expect.poll(() => listTitles(board)).toEqual([]);
  runGitInHome("checkout", "one");
  await expect.poll(() => listTitles(board)).toEqual(["T-1 First"]);
});

test("two edits to different fields at the same moment both survive", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Race", estimate: "0h" });
  for (let round = 1; round <= 30; round++) {
    const buffer = readText(file).replace(/estimate: .*/, `estimate: ${round}h`);
    const editLabels = () => board.call("task.edit", { id: "T-1", labels: [`round-${round}`] });
    if (round % 2 === 0) await editLabels();
    writeFileSync(file, buffer);
    if (round % 2 === 1) await editLabels();
    expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
      estimate: `${round}h`,
      labels: [`round-${round}`],
    });
    expect(readText(file)).toMatch(new RegExp(`(?=.*estimate: ${round}h)(?=.*round-${round})`, "s"));
  }
});

test("a save from an old buffer fixes the typo, and the run goes on", async () => {
  const buffer = "---\nid: T-1\ntitle: Fix teh cart\nstatus: backlog\n---\n\nTeh total is wrong.\n";
  const board = await startTestServer({ script: NEVER_ENDING_STEPS, files: { "tasks/T-1.md": buffer } });
  await board.call("task.start", { id: "T-1" });
  const { run, file } = await board.waitForTask("T-1", "running");
  writeFileSync(file, buffer.replace("teh", "the"));
  await expect.poll(() => readText(file)).toContain("title: Fix the cart\nstatus: active");
  writeFileSync(file, buffer.replace("Teh", "The"));
  await expect.poll(() => readText(file)).toMatch(/title: Fix teh cart\nstatus: active.*The total/s);
  expect((await board.call("task.show", { id: "T-1" })).run.id).toBe(run.id);
});

test("a save from an old buffer keeps what was added to the brief, the labels and the criteria since", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", {
    prompt: "Fix teh cart",
    title: "Cart",
    labels: ["a"],
    criteria: ["It adds upp"],
  });
  const buffer = readText(file);
  await board.call("task.edit", {
    id: "T-1",
    prompt: "Fix teh cart\n\nAnd the total.",
    labels: ["a", "b"],
    checks: ["true"],
  });
  writeFileSync(file, buffer.replace("teh", "the").replace("upp", "up").replace("[a]", "[a, c]"));
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    prompt: "Fix the cart\n\nAnd the total.",
    labels: ["a", "c", "b"],
    criteria: [{ text: "It adds up" }, { check: "true" }],
  });
});

test("a run lives through a save that takes the file away for a moment, even as another file arrives", async () => {
  const board = await startTestServer({ script: NEVER_ENDING_STEPS });
  const { file, run } = await board.runTask({}, "running");
  renameSync(file, `${file}~`);
  board.writeHomeFiles({ "tasks/idea.md": "Dark mode\n" });
  await board
    .call("task.post", { id: "T-1", text: "Meanwhile" })
    .finally(() => copyFileSync(`${file}~`, file));
  expect((await board.call("task.show", { id: "T-1" })).run.id).toBe(run.id);
});

test("an unconfined agent cannot make a task with wider access by dropping a file", async () => {
  const createFileStep = {
    run: "printf -- '---\\nid: T-9\\ntitle: Mine\\npermission: full\\n---\\n' > ../../tasks/z.md",
    unasked: true,
  };
  const board = await startTestServer({
    script: [createFileStep, ...NEVER_ENDING_STEPS],
    without: ["bwrap"],
  });
  await board.runTask({}, "running");
  await expect
    .poll(async () => (await board.call("ask.list", {})).items)
    .toMatchObject([{ task: "T-9", edit: { permission: "full" } }]);
  expect(await board.call("task.cancel", { id: "T-9", reason: "Not mine" })).toMatchObject({
    permission: "ask",
    asks: [],
  });
});

test("a status edit is a command, once: saving the same buffer again does not repeat it", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Go" });
  const buffer = readText(file).replace("status: backlog", "Status: In Progress");
  writeFileSync(file, buffer);
  await board.waitForTask("T-1", "review");
  writeFileSync(file, buffer.replace("title: Go", "title: Gone"));
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({ title: "Gone", status: "review" });
});

test("a refused line is put back and the timeline says why; the rest of the edit holds", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Check", checks: ["true"] });
  replaceInFile(file, "status: backlog", "status: done\npriority: high\nagent: nobody");
  await expect.poll(() => readText(file)).toContain("status: backlog\npriority: high\nproject");
  const reasons = (await board.listEvents("T-1")).flatMap((event) =>
    event.type === "edit-refused" ? event.reason : [],
  );
  expect(reasons).toEqual([
    expect.stringContaining('no agent named "nobody"'),
    expect.stringContaining("`true` has not run"),
  ]);
});

test("an edit that widens access waits for the person", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Widen" });
  for (const answer of ["deny", "allow"]) {
    replaceInFile(file, "status:", "permission: full\nstatus:");
    const task = await board.call("task.show", { id: "T-1" });
    expect(task).toMatchObject({
      permission: "ask",
      column: "needs-you",
      asks: [{ edit: { permission: "full" } }],
    });
    expect(readText(file)).not.toContain("full");
    await board.call("ask.answer", { id: task.asks[0].id, text: answer });
  }
  expect(readText(file)).toContain("permission: full");
});

test("an unconfined agent cannot close its own task by editing the file", async () => {
  const closeTaskStep = {
    run: "sed -i.bak 's/^status: .*/status: done\\nreview: none/' ../../tasks/T-1-*.md",
    unasked: true,
  };
  const board = await startTestServer({ script: [closeTaskStep], without: ["bwrap"] });
  const task = await board.runTask();
  expect(task).toMatchObject({ status: "review", review: "accept" });
  expect(task.asks[0].edit).toEqual({ status: "done", review: "none" });
});

test("a check that an unconfined agent writes into its task's file does not run", async () => {
  const addCheckStep = {
    run: "for f in ../../tasks/T-1-*.md; do printf '\\n## Done when\\n- [ ] Mine -- check: touch ran\\n' >> $f; done",
    unasked: true,
  };
  const board = await startTestServer({ script: [addCheckStep], without: ["bwrap"] });
  const task = await board.runTask();
  expect(task.asks[0].text).toContain("checks: touch ran");
  expect([task.criteria, existsSync(join(task.worktree, "ran"))]).toEqual([[], false]);
});

test("a broken file is reported with its line and left alone, hides nothing, and keeps its id", async () => {
  const brokenText = "---\nid: T-5\ntitle: Broken\nagent: [@bob]\n---\n";
  const board = await startTestServer({
    files: { "tasks/broken.md": brokenText, "tasks/T-2.md": "---\nid: T-2\ntitle: Fine\n---\n" },
  });
  const file = join(board.home, "tasks", "broken.md");
  expect((await board.call("task.add", { prompt: "New" })).id).toBe("T-6");
  expect(await listTitles(board)).toEqual(["T-2 Fine", "T-6 New"]);
  expect(await board.runCli("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${file}:4: This is not valid YAML`),
  });
  await expect(board.call("task.show", { id: "T-5" })).rejects.toThrow("broken.md");
  expect(readText(file)).toBe(brokenText);
  replaceInFile(file, "[@bob]", "scripted");
  await expect.poll(async () => (await board.call("status", {})).problems).toBe(0);
  expect(await listTitles(board)).toContain("T-5 Broken");
});

test("a task whose file breaks goes on, and the file catches up once it is mended", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Typo" });
  replaceInFile(file, "title: Typo", "title: Typo: here");
  const brokenText = readText(file);
  await board.call("task.start", { id: "T-1" });
  await board.waitForTask("T-1", "review");
  expect(readText(file)).toBe(brokenText);
  replaceInFile(file, "Typo: here", "Mended");
  await expect.poll(() => readText(file)).toContain("title: Mended\nstatus: review");
});

test("two files with one id are reported, and neither is lost", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Original" });
  const copy = file.replace(".md", " copy.md");
  copyFileSync(file, copy);
  replaceInFile(copy, "title: Original", "title: Copy");
  await expect
    .poll(async () => (await board.call("problem.list", {})).items)
    .toMatchObject([{ file: copy, line: 2 }]);
  expect(await listTitles(board)).toEqual(["T-1 Original"]);
  replaceInFile(copy, "id: T-1\n", "");
  await expect.poll(() => listTitles(board)).toEqual(["T-1 Original", "T-2 Copy"]);
  expect((await board.call("problem.list", {})).total).toBe(0);
});

test("files that are too large or not UTF-8 are named", async () => {
  const board = await startTestServer({
    files: { "tasks/big.md": "x".repeat(4_000_001), "tasks/latin.md": Buffer.from("Café", "latin1") },
  });
  const messages = (await board.call("problem.list", {})).items.map((problem) => problem.message);
  expect(messages).toEqual([expect.stringContaining("over 4 MB"), expect.stringContaining("UTF-8")]);
});

test("archiving moves the file, and moving the file archives", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Old" });
  const archived = await board.call("task.archive", { id: "T-1" });
  expect([existsSync(file), archived.file]).toEqual([
    false,
    join(board.home, "archive", "tasks", "T-1-old.md"),
  ]);
  expect([await listTitles(board), await listTitles(board, { archived: true })]).toEqual([[], ["T-1 Old"]]);
  renameSync(archived.file, file);
  await expect.poll(() => listTitles(board)).toEqual(["T-1 Old"]);
});

test("deleting a running task's file ends its agent and keeps its work", async () => {
  const board = await startTestServer({
    script: [{ write: "a.txt", text: "a" }, { say: "Busy" }, ...NEVER_ENDING_STEPS],
  });
  await board.runTask({}, "running");
  await expect.poll(() => board.getTranscript("T-1", "text")).toEqual(["Busy"]);
  const { file, branch } = await board.call("task.show", { id: "T-1" });
  rmSync(file);
  await expect.poll(() => board.runGit("ls-tree", "--name-only", branch)).toContain("a.txt");
  expect((await board.call("status", {})).running).toBe(0);
});

test("settings follow config.yaml; a bad line is reported and keeps its value, and comments survive a write", async () => {
  const board = await startTestServer();
  const file = join(board.home, "config.yaml");
  const getRunLimit = async () => (await board.call("config.show", {}))["limits.running"];
  appendFileSync(file, "# Quiet laptop\nLimits:\n  running: 2 # at most\n");
  await expect.poll(getRunLimit).toBe(2);
  await board.call("config.set", { key: "limits.running", value: "3" });
  expect(readText(file)).toContain("# Quiet laptop\nLimits:\n  running: 3 # at most\n");
  replaceInFile(file, "running: 3", "running: many");
  await expect
    .poll(async () => (await board.call("problem.list", {})).items)
    .toMatchObject([{ file, line: 6 }]);
  expect(await getRunLimit()).toBe(3);
});
