import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

const LOG_PATH = "missions/LOG.md";

function createFileHelpers(board) {
  const resolvePath = (file) => join(board.home, file);
  const readHomeFile = (file) => readFileSync(resolvePath(file), "utf8");
  return {
    resolvePath,
    readHomeFile,
    replaceInFile: (file, from, to) => writeFileSync(resolvePath(file), readHomeFile(file).replace(from, to)),
    move: (from, to) => renameSync(resolvePath(from), resolvePath(to)),
    /** Reads the index, so the result reflects only the changes that the file watcher has detected. */
    async listTaskLocations({ archived = false } = {}) {
      const { items } = await board.call("task.list", { archived, sort: "id" });
      return items.map(({ id, parent, file }) => `${id} ${parent} ${file.slice(board.home.length + 1)}`);
    },
  };
}

const listTimelineTexts = async (board, name) =>
  (await board.call("mission.timeline", { name })).items.map(({ text }) => text).reverse();

test("a mission goes from planned to completed and on to the archive, and nothing is deleted on the way", async () => {
  const board = await startTestServer();
  const { resolvePath, readHomeFile, listTaskLocations } = createFileHelpers(board);
  const name = "faster";
  const move = (to, overrides = {}) => board.call("mission.move", { name, to, ...overrides });
  const added = await board.runCli(
    "mission",
    "add",
    name,
    "Make it fast",
    "--criterion",
    "Under a second",
    "--json",
  );
  expect(JSON.parse(added.stdout)).toMatchObject({
    id: "T-1",
    name,
    stage: "planned",
    goals: { met: 0, total: 1 },
  });
  expect(readdirSync(resolvePath("missions/faster")).sort()).toEqual(["docs", "mission.md", "operations"]);
  await expect(board.call("mission.add", { name, prompt: "Again" })).rejects.toThrow("already");
  await expect(board.call("mission.add", { name: "../Up", prompt: "Out" })).rejects.toThrow("lowercase");

  await board.call("mission.operation", { name, prompt: "Add an index" });
  await board.call("task.add", { prompt: "Measure it", parent: "T-2" });
  expect(await listTaskLocations()).toEqual([
    "T-1 null missions/faster/mission.md",
    "T-2 T-1 missions/faster/operations/T-2-add-an-index.md",
    "T-3 T-2 missions/faster/operations/T-3-measure-it.md",
  ]);
  expect(await move("active")).toMatchObject({ status: "active", run: null });
  await expect(board.call("mission.archive", { name })).rejects.toThrow("can be archived");
  await expect(move("cancelled")).rejects.toThrow("reason");
  await expect(move("completed")).rejects.toThrow(/"Under a second" is not ticked.*T-2 is still open/);
  expect((await board.call("mission.tick", { name, condition: "1" })).goals).toEqual({ met: 1, total: 1 });
  await board.call("mission.write", { name, path: "notes/plan.md", text: "Index first\n" });
  await board.call("task.cancel", { id: "T-3", reason: "No need" });
  await move("completed", { force: true });
  await expect(board.call("mission.operation", { name, prompt: "More" })).rejects.toThrow("finished");
  expect(readHomeFile("missions/faster/mission.md")).toContain(
    "[T-3](operations/T-3-measure-it.md) Measure it — cancelled",
  );
  expect((await board.listEvents("T-1")).filter(({ changes }) => changes?.prompt)).toEqual([]);
  expect(await listTimelineTexts(board, name)).toEqual(
    expect.arrayContaining([
      "Goal met: Under a second",
      "notes/plan.md was added",
      "Measure it · Cancelled: No need",
      expect.stringMatching(/^Completed by force, although .*T-2 is still open/),
    ]),
  );

  await board.call("task.archive", { id: "T-1" });
  expect(await listTaskLocations()).toEqual([]);
  expect(await listTaskLocations({ archived: true })).toHaveLength(3);
  expect(readHomeFile("archive/missions/faster/docs/notes/plan.md")).toBe("Index first\n");
  expect(readHomeFile(LOG_PATH)).not.toContain("## faster");
  await expect(move("cancelled")).rejects.toThrow("reason");
  expect(await move("active")).toMatchObject({ archived: false, stage: "active" });
  await move("planned");

  await board.call("schedule.add", { name: "nightly", every: "1d", mission: name });
  await board.call("mission.rename", { name, to: "fastest" });
  expect(readHomeFile("schedules/nightly.md")).toContain("mission: fastest");
  expect(readHomeFile(LOG_PATH).match(/^## .*/gm)).toEqual(["## fastest"]);
  expect(await listTimelineTexts(board, "fastest")).toContain("Renamed from faster to fastest");
  expect((await board.runCli("mission", "show", "fastest")).stdout).toMatch(
    /1\. \[x\] Under a second.*T-2 +backlog/s,
  );

  expect(await board.call("mission.delete", { name: "fastest" })).toMatchObject({
    deleted: ["T-3", "T-2", "T-1"],
    kept: [resolvePath("missions/fastest")],
  });
  expect(readdirSync(resolvePath("missions/fastest"))).toEqual(["docs"]);
  expect((await board.call("mission.list", {})).total).toBe(0);
});

test("folders and files that are made or moved by hand are followed, with the server on or off", async () => {
  const board = await startTestServer();
  const { resolvePath, readHomeFile, move, listTaskLocations } = createFileHelpers(board);
  board.writeHomeFiles({ "missions/docs/mission.md": "# Write the manual\n" });
  await expect.poll(listTaskLocations).toEqual(["T-1 null missions/docs/mission.md"]);
  board.writeHomeFiles({ "missions/docs/operations/intro.md": "Write the introduction\n" });
  await expect.poll(listTaskLocations).toContain("T-2 T-1 missions/docs/operations/intro.md");
  expect(await board.call("task.show", { id: "T-2" })).toMatchObject({ review: "none", project: "shop" });

  await board.call("task.add", { prompt: "Index" });
  move("tasks/T-3-index.md", "missions/docs/operations/T-3-index.md");
  await expect.poll(listTaskLocations).toContain("T-3 T-1 missions/docs/operations/T-3-index.md");
  await board.call("task.edit", { id: "T-3", parent: null });
  expect(await listTaskLocations()).toContain("T-3 null tasks/T-3-index.md");
  await board.call("task.edit", { id: "T-3", parent: "T-1" });
  await board.call("task.archive", { id: "T-3" });
  expect(await listTaskLocations({ archived: true })).toEqual(["T-3 T-1 archive/tasks/T-3-index.md"]);
  await board.call("task.unarchive", { id: "T-3" });
  move("missions/docs/operations/T-3-index.md", "tasks/T-3-index.md");
  await expect.poll(listTaskLocations).toContain("T-3 null tasks/T-3-index.md");

  move("missions/docs", "missions/manual");
  await expect.poll(listTaskLocations).toContain("T-2 T-1 missions/manual/operations/intro.md");
  await expect.poll(() => readHomeFile(LOG_PATH)).toContain("## manual");
  mkdirSync(resolvePath("archive/missions"));
  move("missions/manual", "archive/missions/manual");
  await expect.poll(() => listTaskLocations({ archived: true })).toHaveLength(2);

  // Simulates a crash during a move: the directory has moved, but no event records the move.
  await board.stop("SIGKILL");
  move("archive/missions/manual", "missions/guide");
  rmSync(resolvePath(".cache"), { recursive: true });
  await board.start();
  expect(await listTaskLocations()).toEqual([
    "T-1 null missions/guide/mission.md",
    "T-2 T-1 missions/guide/operations/intro.md",
    "T-3 null tasks/T-3-index.md",
  ]);
  expect((await board.call("problem.list", {})).items).toEqual([]);
});

test("the log and the dossier follow each other, and a conflict waits for the person across a restart", async () => {
  const board = await startTestServer();
  const { resolvePath, readHomeFile, replaceInFile } = createFileHelpers(board);
  const name = "faster";
  const dossier = "missions/faster/mission.md";
  const getMission = () => board.call("mission.show", { name });
  await board.call("mission.add", {
    name,
    prompt: "Make it fast\n\n## Scope\n\nThe cart",
    criteria: ["Quick"],
  });
  await board.call("mission.operation", { name, prompt: "Add an index" });

  const buffer = readHomeFile(LOG_PATH).replaceAll("\n", "\r\n");
  await board.call("mission.move", { name, to: "active" });
  writeFileSync(resolvePath(LOG_PATH), buffer.replace("it fast", "it quick").replace("P2", "high"));
  await expect.poll(getMission).toMatchObject({
    status: "active",
    priority: "P1",
    title: "Make it quick",
    prompt: "Make it quick\n\n## Scope\n\nThe cart",
  });
  expect(readHomeFile(LOG_PATH)).toContain("- status: active\r\n- priority: high\r\n");

  replaceInFile(LOG_PATH, "status: active", "status: done");
  await expect
    .poll(() => listTimelineTexts(board, name))
    .toContainEqual(expect.stringMatching(/put back.*not ticked/));
  expect(readHomeFile(LOG_PATH)).toContain("status: active");

  replaceInFile(dossier, "Add an index — backlog", "Add an index — done\nAsk about the cache");
  await expect
    .poll(() => readHomeFile(dossier))
    .toMatch(/— backlog\n.*operations:end -->\n\n- \[T-2\].*— done\nAsk about the cache/s);
  expect((await board.call("task.show", { id: "T-2" })).status).toBe("backlog");

  await board.stop();
  replaceInFile(LOG_PATH, "fleet: auto", "fleet: 20");
  replaceInFile(dossier, "priority: P1", "priority: P1\nfleet: 1");
  rmSync(resolvePath(".cache"), { recursive: true });
  await board.start();
  await board.stop();
  await board.start();
  expect(await getMission()).toMatchObject({
    fleet: 1,
    logConflicts: [{ field: "fleet", log: "20", dossier: "1" }],
  });
  expect(readHomeFile(LOG_PATH)).toContain("fleet: 20");
  expect((await listTimelineTexts(board, name)).filter((text) => text.includes("both changed"))).toHaveLength(
    1,
  );
  const listLintRules = async () => (await board.call("mission.lint", {})).items.map(({ rule }) => rule);
  expect(await listLintRules()).toEqual(["log-conflict", "fleet-under"]);
  expect(await board.call("mission.resolve", { name, keep: "log" })).toMatchObject({
    fleet: 20,
    logConflicts: [],
  });
  expect(await listLintRules()).toEqual(["fleet-over"]);

  const text = readHomeFile(LOG_PATH)
    .replace("fleet: 20", "fleet: lots")
    .replace("high", "soon")
    .replace("it quick", "x".repeat(2001));
  await board.call("mission.save", { page: "log", text });
  expect(await listLintRules()).toEqual(["log-size", "fleet-unusable"]);
  expect((await board.call("problem.list", {})).items).toMatchObject([
    { file: resolvePath(LOG_PATH), line: 8 },
  ]);
});

test("documents stay inside docs/ and keep a concurrent edit, agents receive the directives, and lint reports stale missions", async () => {
  const board = await startTestServer();
  const { resolvePath, readHomeFile } = createFileHelpers(board);
  const name = "faster";
  await board.call("mission.add", { name, prompt: "Make it fast" });
  const writeDocument = (file, text, previousText) =>
    board.call("mission.write", { name, path: file, text, was: previousText });
  symlinkSync(resolvePath("projects"), resolvePath("missions/faster/docs/out"));
  await writeDocument("docs/plan.md", "One\n\nTwo\n");
  for (const file of ["../mission.md", "/etc/a.md", ".hidden", "out/shop.md", "out/new.md", "plan.md/a.md"])
    await expect(writeDocument(file, "x"), file).rejects.toThrow("cannot be a document");
  await expect(board.call("mission.read", { name, path: "out/shop.md" })).rejects.toThrow("leads out");
  expect(existsSync(resolvePath("projects/new.md"))).toBe(false);

  board.writeHomeFiles({ "missions/faster/docs/plan.md": "One\r\n\r\nTwo, by hand\r\n" });
  await writeDocument("plan.md", "First\n\nTwo\n", "One\n\nTwo\n");
  expect(readHomeFile("missions/faster/docs/plan.md")).toBe("First\r\n\r\nTwo, by hand\r\n");
  await expect(writeDocument("plan.md", "Uno\n\nTwo\n", "One\n\nTwo\n")).rejects.toThrow("changed elsewhere");
  expect((await board.call("mission.files", { name })).items.map((file) => file.path)).toEqual(["plan.md"]);

  const { text } = await board.call("mission.dossier", { name });
  await expect(board.call("mission.revise", { name, text: text.replace("backlog", "soon") })).rejects.toThrow(
    "Line 4",
  );
  await board.call("mission.revise", {
    name,
    text: text.replace("status:", "priority: P0\nstatus:"),
    was: text,
  });
  expect(readHomeFile(LOG_PATH)).toContain("priority: P0");

  await board.call("mission.save", { page: "directives", text: "Never touch billing" });
  board.writeHomeFiles({ "missions/CONTEXT.md": "Holidays are near" });
  await board.call("mission.operation", { name, prompt: "Add an index", status: "queued", review: "accept" });
  await board.waitForTask("T-2", "review");
  expect((await board.getTranscript("T-2", "prompt"))[0]).toMatch(/Never touch billing.*Holidays are near/s);
  await expect(board.call("mission.archive", { name })).rejects.toThrow(
    "T-2, an operation of faster, is under way",
  );

  await board.stop();
  for (const [directory, id, status] of [
    ["idle", "T-8", "backlog"],
    ["over", "T-9", "done"],
  ]) {
    board.writeHomeFiles({
      [`missions/${directory}/mission.md`]: `---\nid: ${id}\ntitle: Old\nstatus: ${status}\n---\n`,
    });
    utimesSync(resolvePath(`missions/${directory}/mission.md`), new Date(2020, 0), new Date(2020, 0));
  }
  await board.start();
  const listLintFindings = async () =>
    (await board.call("mission.lint", {})).items.map((finding) => `${finding.name} ${finding.rule}`);
  expect(await listLintFindings()).toEqual(["idle stale", "over archive"]);
  expect(await board.call("mission.list", { stage: "planned", project: ["shop"], limit: 1 })).toMatchObject({
    items: [{ name, progress: { total: 1, statuses: { review: 1 } } }],
  });
  expect((await board.call("mission.list", { stage: "completed" })).items).toMatchObject([{ name: "over" }]);
  expect((await board.call("mission.names", { project: ["other"] })).total).toBe(0);
  await board.stop();
  await board.start();
  expect(await listLintFindings()).toEqual(["idle stale", "over archive"]);

  await board.call("mission.operation", { name: "idle", prompt: "Reuse the index", needs: ["T-2"] });
  await expect(board.call("task.edit", { id: "T-1", needs: ["T-8"] })).rejects.toThrow(
    "T-1 needs T-8, which waits for its child T-10, which needs T-2, which is part of T-1",
  );
});
