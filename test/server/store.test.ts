import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DomainError } from "../../src/core/errors/domain-error.ts";
import { parseTaskFile } from "../../src/storage/formats/task-file.ts";
import { TestServer } from "../support/test-server.ts";
import { createTestServer, startTestServer } from "../support/vitest-fixtures.ts";

/** Returns the API's responses for all task lists, tasks, asks and problems in the store. */
async function snapshotApiResponses(board) {
  const lists = await Promise.all([false, true].map((archived) => board.call("task.list", { archived })));
  const tasks = lists
    .flatMap((list) => list.items)
    .map(({ id }) =>
      Promise.all(["show", "timeline", "log"].map((verb) => board.call(`task.${verb}`, { id }))),
    );
  const otherResponses = ["board.show", "board.facets", "ask.list", "problem.list"].map((name) =>
    board.call(name, {}),
  );
  return { lists, tasks: await Promise.all(tasks), others: await Promise.all(otherResponses) };
}

async function restartWithCacheChange(board, modifyCache) {
  await board.stop();
  modifyCache(join(board.home, ".cache"));
  await board.start();
}

const deleteCache = (cache) => rmSync(cache, { recursive: true });

test.each([
  ["deleted", deleteCache],
  ["garbage", (cache) => writeFileSync(join(cache, "index.db"), "not a database")],
  [
    "cut short",
    (cache) =>
      writeFileSync(join(cache, "index.db"), readFileSync(join(cache, "index.db")).subarray(0, 9000)),
  ],
  [
    "damaged inside",
    (cache) =>
      writeFileSync(join(cache, "index.db"), readFileSync(join(cache, "index.db")).fill(7, 5 * 4096)),
  ],
])("an index that is %s is rebuilt from the files", async (_, modifyCache) => {
  const board = await startTestServer();
  await board.runTask({ checks: ["true"], labels: ["a"] });
  await board.call("task.add", { prompt: "Later", needs: ["T-1"] });
  const initialSnapshot = await snapshotApiResponses(board);
  await restartWithCacheChange(board, modifyCache);
  expect(await snapshotApiResponses(board)).toEqual(initialSnapshot);
});

test("a crash between the event and the file, or halfway through a line, loses nothing acknowledged", async () => {
  const board = await startTestServer();
  const { file } = await board.call("task.add", { prompt: "Crash" });
  const beforeEdit = readFileSync(file);
  await board.call("task.edit", { id: "T-1", priority: "P0" });
  await board.call("task.add", { prompt: "Its first event is not synced" });
  await board.stop("SIGKILL");
  writeFileSync(join(board.home, "history", "T-2", "events.jsonl"), Buffer.alloc(200));
  writeFileSync(file, beforeEdit);
  appendFileSync(join(board.home, "history", "T-1", "events.jsonl"), '{"seq":3,"at":"20');
  await board.start();
  expect(readFileSync(file, "utf8")).toContain("priority: P0");
  await board.call("task.edit", { id: "T-1", labels: ["after"] });
  await restartWithCacheChange(board, deleteCache);
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({ priority: "P0", labels: ["after"] });
  expect((await board.call("task.show", { id: "T-2" })).prompt).toBe("Its first event is not synced");
  expect((await board.call("problem.list", {})).items).toEqual([]);
});

test("a task with no history is taken as it stands, and its file is not touched", async () => {
  const text = "---\nid: T-3\ntitle: From elsewhere\nstatus: review\nrev: 9\n---\n";
  const board = await startTestServer({ files: { "tasks/T-3.md": text } });
  expect(await board.call("task.show", { id: "T-3" })).toMatchObject({
    status: "review",
    asks: [{ kind: "review" }],
  });
  expect(readFileSync(join(board.home, "tasks", "T-3.md"), "utf8")).toBe(text);
  expect(readdirSync(join(board.home, "history"))).toEqual([]);
  await board.call("task.accept", { id: "T-3" });
  expect((await board.listEvents("T-3")).map((event) => event.type)).toEqual(["created", "moved"]);
});

test.runIf(existsSync("/dev/full"))("a full disk is named, and changes nothing", async () => {
  const board = await createTestServer().start();
  const { file } = await board.call("task.add", { prompt: "Full" });
  const initialSnapshot = await snapshotApiResponses(board);
  // Every write to `/dev/full` fails with `ENOSPC`.
  symlinkSync("/dev/full", join(board.home, "tasks", `.${basename(file)}.tmp`));
  await expect(board.call("task.edit", { id: "T-1", priority: "P0" })).rejects.toMatchObject({
    code: "disk_full",
    message: expect.stringContaining("Free some space"),
  });
  expect(await snapshotApiResponses(board)).toEqual(initialSnapshot);
  expect((await board.call("task.edit", { id: "T-1", priority: "P0" })).priority).toBe("P0");
});

const FRONT_MATTER_LINES = [
  "status: done",
  "status: In Progress",
  "status: backlog",
  "status: review",
  "priority: high",
  "labels: a, b",
  "permission: full",
  "needs: T-1",
  "title: Edited",
  "agent: [@bob]",
  "agent: me",
];
const stepArbitrary = fc.record({
  kind: fc.constantFrom(
    "add",
    "add",
    "command",
    "command",
    "command",
    "line",
    "line",
    "line",
    "body",
    "stale",
    "drop",
    "rename",
    "copy",
    "remove",
    "offline",
  ),
  pick: fc.nat(20),
  line: fc.constantFrom(...FRONT_MATTER_LINES),
  command: fc.constantFrom(
    "start",
    "stop",
    "accept",
    "cancel",
    "reopen",
    "archive",
    "unarchive",
    "delete",
    "edit",
    "post",
    "answer",
  ),
});

function setFrontMatterLine(text, line) {
  const key = line.split(":")[0];
  return text.replace(new RegExp(`^${key}:.*\n`, "m"), "").replace(/^---\n/, `---\n${line}\n`);
}

async function performStep(board, buffers, { kind, pick, line, command }, serial) {
  const directory = join(board.home, "tasks");
  const names = readdirSync(directory).sort();
  const file = join(directory, names[pick % names.length] ?? "none");
  const id = `T-${(pick % 4) + 1}`;
  if (kind === "add") return board.call("task.add", { prompt: `Task ${serial}`, criteria: ["It works"] });
  if (kind === "drop")
    return writeFileSync(
      join(directory, `dropped-${serial}.md`),
      pick % 2 ? "# Dropped" : `---\nid: T-${50 + serial}\n${line}\n---\nText`,
    );
  if (kind === "command") {
    const extra = {
      cancel: { reason: "No" },
      edit: { priority: "P4", prompt: `Brief ${serial}` },
      post: { text: "Hi" },
      answer: { text: "allow" },
    }[command];
    return board
      .call(command === "answer" ? "ask.answer" : `task.${command}`, { id, ...extra })
      .catch((error) => {
        if (!(error instanceof DomainError) || error.code === "failed") throw error;
      });
  }
  if (!existsSync(file)) return;
  const text = readFileSync(file, "utf8");
  if (!buffers.has(file)) buffers.set(file, text);
  if (kind === "offline") await board.stop();
  if (kind === "line" || kind === "offline") writeFileSync(file, setFrontMatterLine(text, line));
  if (kind === "offline") await board.start();
  if (kind === "body") writeFileSync(file, `${text.replace("[ ]", "[x]")}\n## Note ${serial}\n`);
  if (kind === "stale") writeFileSync(file, setFrontMatterLine(buffers.get(file), line));
  if (kind === "rename") renameSync(file, join(directory, `renamed-${serial}.md`));
  if (kind === "copy") writeFileSync(join(directory, `copy-${serial}.md`), text);
  if (kind === "remove") rmSync(file);
}

test("after any commands and hand edits, files and API agree, and deleting .cache changes no answer", {
  timeout: 600_000,
}, async () => {
  const property = fc.asyncProperty(
    fc.array(stepArbitrary, { minLength: 15, maxLength: 40 }),
    async (steps) => {
      const board = await new TestServer({ files: { "config.yaml": "limits: {running: 0}\n" } }).start();
      try {
        const buffers = new Map();
        for (const [serial, nextStep] of steps.entries()) {
          await performStep(board, buffers, nextStep, serial);
          // `doctor` rescans every file, which avoids waiting for the file watcher.
          await board.call("doctor", {});
        }
        const initialSnapshot = await snapshotApiResponses(board);
        const problemFiles = (await board.call("problem.list", {})).items.map((problem) => problem.file);
        for (const [task] of initialSnapshot.tasks.filter(([{ file }]) => !problemFiles.includes(file))) {
          const { criteria, ...fields } = parseTaskFile(readFileSync(task.file, "utf8")).fields;
          expect(task).toMatchObject({ ...fields, criteria });
        }
        await restartWithCacheChange(board, deleteCache);
        expect(await snapshotApiResponses(board)).toEqual(initialSnapshot);
        expect(board.log).toBe("");
      } finally {
        await board.close();
      }
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true });
});
