import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createUniqueSleep } from "../support/unique-sleep.ts";
import { createTestServer, startTestServer } from "../support/vitest-fixtures.ts";

const ASK_THEN_ECHO_SCRIPT = {
  scenes: [
    { when: "answered", steps: [{ echo: "prompt" }] },
    { steps: [{ tool: "ask", input: { question: "Which?" } }] },
  ],
};

describe.each([
  ["as the machine allows", []],
  ["with no sandbox", ["bwrap"]],
])("%s", (_, without) => {
  /**
   * Returns steps that start three `sleep` processes: one in a new session, one with a cleared environment, and one in
   * the foreground.
   */
  const buildOrphanProcessSteps = (sleep) => [
    { write: "work.txt", text: "unsaved\n" },
    {
      run: `setsid ${sleep} >/dev/null 2>&1 & env -i PATH=$PATH ${sleep} >/dev/null 2>&1 & ${sleep}`,
      unasked: true,
    },
  ];

  test("cancelling mid-command ends every process, and deleting then keeps the work", async () => {
    const sleep = createUniqueSleep();
    const board = await startTestServer({ script: buildOrphanProcessSteps(sleep.command), without });
    await board.runTask({}, "running");
    await expect.poll(sleep.count).toBe(3);
    const { branch, worktree } = await board.call("task.cancel", { id: "T-1", reason: "Not needed" });
    expect(sleep.count()).toBe(0);
    expect(await board.call("task.delete", { id: "T-1" })).toEqual({ id: "T-1", branch, keptFiles: null });
    expect(existsSync(worktree)).toBe(false);
    expect(board.runGit("show", `${branch}:work.txt`)).toBe("unsaved");
  });

  test("the end of a run ends what it left running", async () => {
    const sleep = createUniqueSleep();
    const board = await startTestServer({
      script: [{ run: `setsid ${sleep.command} >/dev/null 2>&1 &`, unasked: true }, { run: "node -e 1" }],
      without,
    });
    await board.runTask({}, "waiting");
    await expect.poll(sleep.count).toBe(1);
    await board.call("ask.answer", { id: "T-1.1", text: "allow" });
    await board.waitForTask("T-1", "review");
    expect(sleep.count()).toBe(0);
  });

  test("after a SIGKILL of the server the old processes go, the work is saved and the run resumes", async () => {
    const sleep = createUniqueSleep();
    const script = {
      scenes: [
        { when: "Go on", steps: [{ say: "Resumed." }] },
        { steps: buildOrphanProcessSteps(sleep.command) },
      ],
    };
    const board = await startTestServer({ script, without });
    await board.runTask({}, "running");
    await expect.poll(sleep.count).toBe(3);
    await board.stop("SIGKILL");
    await board.start();
    expect(await board.waitForTask("T-1", "review")).toMatchObject({
      summary: "Resumed.",
      stat: { files: 1 },
    });
    expect(sleep.count()).toBe(0);
  });
});

test("start, stop, start: the second run goes on in the same worktree", async () => {
  const script = {
    scenes: [
      { when: "Go on", steps: [{ write: "b.txt", text: "b" }] },
      { steps: [{ write: "a.txt", text: "a" }, { say: "Half" }, { pause: 1e6 }] },
    ],
  };
  const board = await startTestServer({ script });
  await board.runTask({}, "running");
  await expect.poll(() => board.getTranscript("T-1", "text")).toEqual(["Half"]);
  expect(await board.call("task.stop", { id: "T-1" })).toMatchObject({
    status: "backlog",
    run: null,
    stat: { files: 1 },
  });
  await board.call("task.start", { id: "T-1" });
  expect((await board.waitForTask("T-1", "review")).stat.files).toBe(2);
});

test("starting and stopping in quick succession leaves nothing locked", async () => {
  const board = await startTestServer({
    script: [
      { write: "a.txt", text: "a" },
      { tool: "ask", input: { question: "Well?" } },
    ],
  });
  const { id } = await board.call("task.add", { prompt: "Flicker" });
  for (let round = 0; round < 8; round++) {
    await board.call("task.start", { id });
    await Promise.allSettled([
      board.call("task.stop", { id }),
      board.call("task.start", { id }),
      board.call("task.stop", { id }),
    ]);
    await board.call("task.stop", { id }).catch(() => {});
  }
  await board.call("task.start", { id });
  expect((await board.waitForTask(id, "waiting")).asks).toMatchObject([{ kind: "question" }]);
  expect(board.runGit("branch", "--list", "mc/*").split("\n")).toHaveLength(1);
});

test.each(["SIGTERM", "SIGKILL"] as const)(
  "after %s, reviews and asks are as they were and can be answered",
  async (signal) => {
    const board = await startTestServer({ script: ASK_THEN_ECHO_SCRIPT });
    board.addAgent("runner", [{ run: "echo ran > ran.txt" }]);
    board.addAgent("quick", [{ say: "Done." }]);
    await board.runTask({}, "waiting");
    await board.runTask({ agent: "runner" }, "waiting");
    await board.runTask({ agent: "quick" });
    const asks = await board.call("ask.list", {});
    await board.stop(signal);
    await board.start();
    expect(await board.call("ask.list", {})).toEqual(asks);

    await board.call("ask.answer", { id: "T-1.1", text: "The red one" });
    expect((await board.waitForTask("T-1", "review")).summary).toContain("The person answered: The red one");
    // The requesting process has exited, so the answer is stored as a grant for the resumed process.
    await board.call("ask.answer", { id: "T-2.1", text: "allow" });
    const { worktree } = await board.waitForTask("T-2", "review");
    expect(readFileSync(join(worktree, "ran.txt"), "utf8")).toBe("ran\n");
    expect((await board.getTranscript("T-2", "prompt")).at(-1)).toContain(
      "The person allowed this, once: Run echo ran",
    );
  },
);

test("a second server on the same home points at the first and exits", async () => {
  const board = await startTestServer();
  const secondServer = await board.runCli("serve", "--no-open", "--port", "0");
  expect(secondServer).toMatchObject({ code: 0, stdout: expect.stringContaining(board.url) });
  expect(secondServer.stdout).toContain("already running");
});

test("a stale server.json does not block a start or make a command report a running server", async () => {
  const board = await startTestServer();
  await board.stop("SIGKILL");
  expect(existsSync(join(board.home, "server.json"))).toBe(true);
  expect(await board.runCli("status")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No server is running"),
  });
  await board.start();
  expect((await board.runCli("status")).code).toBe(0);
});

test("the error for a port in use names the port and suggests --port", async () => {
  const portHolder = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void portHolder.close());
  await new Promise((resolve) => portHolder.once("listening", resolve));
  const { port } = portHolder.address();
  const result = await createTestServer().runCli("--port", String(port), "--no-open");
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(new RegExp(`Port ${port} is in use.*--port`)),
  });
});

test("a home of a newer format is left alone", async () => {
  const result = await createTestServer({ files: { "config.yaml": "format: 99\n" } }).runCli("task", "list");
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Mission Control") });
});
