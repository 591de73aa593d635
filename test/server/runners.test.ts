/** Conformance tests for every runner. Each test runs locally, and again on a worker through a real broker. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TestServer } from "../support/test-server.ts";
import { createUniqueSleep } from "../support/unique-sleep.ts";
import { NatsServer, WorkerProcess } from "../support/workers.ts";

const PNG_BASE64 =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

describe.for([
  { runner: "local", worker: null },
  { runner: "remote", worker: "attic" },
])("the $runner runner", ({ worker }) => {
  const board = new TestServer({ repository: { "README.md": "# Shop\n", ".gitignore": ".env\nbuilt\n" } });
  const childProcesses = [];
  let agentCount = 0;
  const runScript = (script, input = {}, status = "review") => {
    const agent = `agent-${++agentCount}`;
    board.addAgent(agent, script);
    return board.runTask({ agent, ...input }, status);
  };
  const readBranchFile = (task, file) => board.runGit("show", `${task.branch}:${file}`);

  beforeAll(async () => {
    await board.start();
    if (!worker) return;
    const [nats, workerProcess] = [await new NatsServer().start(), new WorkerProcess()];
    childProcesses.push(workerProcess, nats);
    await board.call("config.set", { key: "limits.running", value: 0 });
    await board.call("config.set", { key: "workers.nats", value: nats.url });
    await workerProcess.start(["--nats", nats.url, "--name", worker]).waitForLog(/Ready as/);
  });
  afterAll(async () => {
    await board.close();
    for (const childProcess of childProcesses) await childProcess.close();
    expect(board.log).toBe("");
  });

  test("sets up, takes attachments and secrets, streams, uses tools, checks and commits", async () => {
    writeFileSync(join(board.repository, ".env"), "COLOUR=blue\n");
    await board.call("environment.set", {
      name: "dev",
      secrets: { API_KEY: "hunter2hunter2" },
      setup: "touch built",
      copy: [".env"],
    });
    const task = await runScript(
      [
        { echo: "attachments" },
        { run: "cat .env > seen.txt; echo $API_KEY; printf '\\0\\377' > bytes.bin", unasked: true },
        { tokens: 40, cost: 0.25 },
        { tool: "deliver", input: { summary: "Looked around." } },
      ],
      { environment: "dev", checks: ["test -e built"], attachments: [{ name: "a.png", data: PNG_BASE64 }] },
    );
    expect(task).toMatchObject({
      worker,
      summary: "Looked around.",
      verdict: "verified",
      usage: { tokens: 40, cost: 0.25 },
      stat: { files: 2 },
    });
    expect(readBranchFile(task, "seen.txt")).toBe("COLOUR=blue");
    expect(await board.getTranscript(task.id, "text")).toEqual(["Attachments: image/png"]);
    const log = JSON.stringify(await board.call("task.log", { id: task.id }));
    expect([log.includes("••••••"), log.includes("hunter2")]).toEqual([true, false]);
    expect((await board.call("task.diff", { id: task.id })).files.map(({ path }) => path)).toEqual([
      "bytes.bin",
      "seen.txt",
    ]);
    await board.call("task.accept", { id: task.id });
    expect((await board.runCli("task", "merge", task.id, "--yes")).code).toBe(0);
    expect(readFileSync(join(board.repository, "seen.txt"), "utf8")).toBe("COLOUR=blue\n");
  });

  test("judges paths on its own disk, asks, and saves the work of each turn", async () => {
    const script = {
      scenes: [
        { when: "answered: Blue", steps: [{ write: "colour.txt", text: "blue" }] },
        { when: "denied", steps: [{ tool: "ask", input: { question: "Which colour?" } }] },
        {
          steps: [
            { write: "inside.txt", text: "free" },
            { run: "ln -s /etc way-out", unasked: true },
            { write: "way-out/shop.conf", text: "x" },
          ],
        },
      ],
    };
    const { id, asks } = await runScript(script, {}, "waiting");
    expect(asks).toMatchObject([{ kind: "permission", detail: expect.stringContaining("/etc/shop.conf") }]);
    await board.call("ask.answer", { id, text: "deny" });
    const waitingTask = await board.waitForTask(
      id,
      (task) => task.asks[0]?.kind === "question" && task.commit,
    );
    expect(readBranchFile(waitingTask, "inside.txt")).toBe("free");
    await board.call("ask.answer", { id, text: "Blue" });
    expect(readBranchFile(await board.waitForTask(id, "review"), "colour.txt")).toBe("blue");
  });

  test("is notified of a failed check and of the person's edits, and goes on in the same conversation", async () => {
    const script = {
      scenes: [
        { when: "checks failed", steps: [{ write: "fix.txt", text: "fixed" }] },
        { when: "Once more", steps: [{ run: "cat mine.txt >> fix.txt", unasked: true }] },
        { steps: [{ write: "first.txt", text: "first" }] },
      ],
    };
    const task = await runScript(script, { checks: ["test -e fix.txt"] });
    const { folder: directory } = await board.call("terminal.open", { id: task.id });
    writeFileSync(join(directory, "mine.txt"), " by hand");
    await board.call("task.return", { id: task.id, text: "Once more" });
    expect(readBranchFile(await board.waitForTask(task.id, "review"), "fix.txt")).toBe("fixed by hand");
    expect(readFileSync(join(directory, "fix.txt"), "utf8")).toBe("fixed by hand");
    const prompts = await board.getTranscript(task.id, "prompt");
    expect(prompts.map((prompt) => prompt.includes("## How this works"))).toEqual([true, false, false]);
    expect(prompts[2]).toContain("+ by hand");
  });

  test("repeats a set-up that failed, and tells and checks what the person changed while it waited", async () => {
    await board.call("environment.set", { name: "flawed", setup: "false" });
    const script = {
      scenes: [
        { when: "[+]mine", steps: [{ run: "cp mine.txt copy.txt", unasked: true }] },
        { when: "answered", steps: [] },
        {
          when: "Once more",
          steps: [
            { tool: "ask", input: { question: "Ready?" } },
            { write: "b", text: "" },
          ],
        },
        { steps: [{ write: "a", text: "" }] },
      ],
    };
    const { id } = await runScript(script, { environment: "flawed", checks: ["test -e built"] }, "failed");
    await board.call("environment.set", { name: "flawed", setup: "touch built" });
    await board.call("task.retry", { id });
    expect((await board.waitForTask(id, "review")).verdict).toBe("verified");

    const { folder: directory } = await board.call("terminal.open", { id });
    await board.call("terminal.close", { id });
    await board.call("task.return", { id, text: "Once more" });
    await board.waitForTask(id, (task) => task.status === "waiting" && task.stat.files === 2);
    writeFileSync(join(directory, "mine.txt"), "mine");
    await board.call("ask.answer", { id, text: "Yes" });
    const task = await board.waitForTask(id, "review");
    expect([readBranchFile(task, "copy.txt"), task.verdict, task.retry]).toEqual(["mine", "verified", null]);
  });

  test("a stop ends every process and keeps the work", async () => {
    const sleep = createUniqueSleep();
    const { id } = await runScript(
      [
        { write: "half.txt", text: "half" },
        { run: sleep.command, unasked: true },
      ],
      {},
      "running",
    );
    await expect.poll(() => sleep.count()).toBe(1);
    const stoppedTask = await board.call("task.stop", { id });
    expect([sleep.count(), readBranchFile(stoppedTask, "half.txt")]).toEqual([0, "half"]);
  });

  test("an agent that dies is retried, and then fails with its stderr", async () => {
    await board.call("config.set", { key: "limits.retries", value: 1 });
    const task = await runScript(
      [
        { write: "tried.txt", text: "x" },
        { exit: 3, stderr: "Out of ink" },
      ],
      {},
      "failed",
    );
    expect(task).toMatchObject({
      retry: { count: 1 },
      stat: { files: 1 },
      asks: [{ kind: "failure", detail: expect.stringContaining("Out of ink") }],
    });
  });

  test("planning changes nothing, and large prompts, floods and files arrive whole", async () => {
    const script = {
      scenes: [
        {
          when: "approved your plan",
          steps: [{ flood: 3000 }, { run: "head -c 3000000 /dev/urandom > noise.bin", unasked: true }],
        },
        { steps: [{ write: "early.txt", text: "x", unasked: true }, { say: "My plan." }] },
      ],
    };
    const prompt = `Plan it\n\n${"é".repeat(450_000)}`;
    const { id, stat } = await runScript(script, { plan: true, prompt }, "waiting");
    expect(stat.files).toBe(0);
    await board.call("ask.answer", { id, text: "allow" });
    const task = await board.waitForTask(id, "review");
    expect(board.runGit("cat-file", "-s", `${task.branch}:noise.bin`)).toBe("3000000");
    expect((await board.getTranscript(id, "text")).at(-1)).toBe(
      Array.from({ length: 3000 }, (_, index) => `line ${index + 1}\n`).join(""),
    );
    expect(existsSync(join(board.home, "worktrees", id))).toBe(!worker);
  });
});
