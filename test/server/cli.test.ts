import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/contract/client.ts";
import { operationRoutes } from "../../src/contract/index.ts";
import { createPng } from "../support/sample-files.ts";
import { createRepository, writeFiles } from "../support/test-machine.ts";
import { BUNDLE_DIRECTORY } from "../support/test-server.ts";
import { createTestServer, startTestServer } from "../support/vitest-fixtures.ts";

function spawnCli(board, ...args) {
  const child = spawn(process.execPath, [join(BUNDLE_DIRECTORY, "cli.js"), ...args], {
    env: board.machine.env,
  });
  onTestFinished(() => void child.kill());
  return child;
}

test("the main job from the command line, beginning with no server", async () => {
  const board = createTestServer({ repository: null, files: { "config.yaml": "port: 0\n" } });
  const runCliJson = async (...args) => JSON.parse((await board.runCli("--json", ...args)).stdout);
  createRepository(board.machine, "shop");
  const steps = [
    { write: "a.txt", text: "a\n" },
    { run: "echo built; node -e 1" },
    { say: "Done \u001b[2J." },
  ];
  writeFiles(board.machine.directory, {
    "script.json": JSON.stringify({ scenes: [{ steps }] }),
    "shot.png": createPng(),
  });
  expect((await board.runCli("status")).code).toBe(1);
  expect((await board.runCli("stop")).code).toBe(0);

  const added = await board.runCli("project", "add", "shop", "--json");
  expect(added.stderr).toContain("Started the server in the background");
  expect(JSON.parse(added.stdout).path).toBe(join(board.machine.directory, "shop"));
  const listAgentChecks = async () =>
    (await runCliJson("doctor")).checks
      .filter(({ name }) => name.startsWith("agent"))
      .map(({ name, result }) => `${result} ${name}`);
  expect(await listAgentChecks()).toEqual(["warning agents"]);
  await board.runCli(
    "agent",
    "add",
    "mine",
    "--access",
    "balanced",
    "--",
    "node",
    join(BUNDLE_DIRECTORY, "scripted-agent.js"),
    "script.json",
  );
  expect(await listAgentChecks()).toEqual(["ok agent mine"]);
  const flags = [
    "--agent",
    "mine",
    "--label",
    "a",
    "--label",
    "b",
    "--criterion",
    "Reads well",
    "--check",
    "test -e a.txt",
    "--review",
    "score",
  ];
  const task = await runCliJson("task", "add", "Write a", ...flags, "--attach", "shot.png", "--start");
  expect(task).toMatchObject({
    id: "T-1",
    labels: ["a", "b"],
    source: "cli",
    criteria: [{ check: null }, { check: "test -e a.txt" }],
  });
  expect((await runCliJson("task", "wait", "T-1")).status).toBe("waiting");
  expect((await board.runCli("ask", "list")).stdout).toContain("Run echo built");
  await board.runCli("ask", "answer", (await runCliJson("ask", "list")).items[0].id, "allow");

  const log = await board.runCli("task", "log", "T-1", "--follow");
  expect(log.stdout).toMatch(/\$ echo built.* {2}built.*Done.*Ready for review/s);
  expect(log.stdout).not.toContain("\u001b");
  expect((await board.runCli("task", "wait", "T-1")).stdout).toMatch(
    /1 file, \+1 -0; Verified.*task merge T-1 --accept --score/s,
  );
  expect((await board.runCli("task", "diff", "T-1")).stdout).toContain("+++ b/a.txt");
  expect(await board.runCli("task", "accept", "T-1")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("at least one score"),
  });
  expect(await runCliJson("task", "accept", "T-1", "--score", "objective=4")).toMatchObject({
    status: "done",
    score: 4,
  });
  expect(await runCliJson("task", "list", "--status", "done")).toMatchObject({ total: 1, next: null });

  const { url, pid } = await runCliJson("status");
  const headers = { authorization: `Bearer ${(await board.runCli("token")).stdout.trim()}` };
  expect((await fetch(`${url}/api/v1/tasks/T-1`, { headers })).status).toBe(200);
  expect(await runCliJson("stop")).toEqual({ pid });
  expect((await board.runCli("status")).code).toBe(1);
});

test("commands that start a server at the same moment end up with one", async () => {
  const board = createTestServer({ files: { "config.yaml": "port: 0\n" } });
  const results = await Promise.all([1, 2, 3, 4].map(() => board.runCli("task", "add", "Race", "--json")));
  expect(results.map(({ stdout }) => JSON.parse(stdout).id).sort()).toEqual(["T-1", "T-2", "T-3", "T-4"]);
  await board.runCli("stop");
  const listProcesses = () => execFileSync("ps", ["-Aww", "-o", "command="], { encoding: "utf8" });
  await expect
    .poll(() =>
      listProcesses()
        .split("\n")
        .filter((line) => line.includes(board.home)),
    )
    .toEqual([]);
});

test("exit codes tell bad usage from a refusal, and a confirmation needs a terminal or --yes", async () => {
  const board = await startTestServer();
  const getExitCode = async (...args) => (await board.runCli(...args)).code;
  expect([
    await getExitCode("task", "add"),
    await getExitCode("tusk"),
    await getExitCode("task", "add", "x", "--permission", "most"),
  ]).toEqual([2, 2, 2]);
  expect([
    await getExitCode("task", "show", "T-9"),
    await getExitCode("config", "set", "limits.runing", "1"),
    await getExitCode("--version"),
  ]).toEqual([1, 1, 0]);
  expect(await board.runCli("task", "add", "x", "--permission", "full")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--yes"),
  });
  expect(await getExitCode("task", "add", "x", "--no-new-branch", "--start")).toBe(1);
  expect(
    await getExitCode("task", "add", "-", "--permission", "full", "--due", "2030-01-01", "--yes", {
      input: "From a pipe\n",
    }),
  ).toBe(0);
  expect(await getExitCode("task", "edit", "T-1", "--due", "", "--priority", "p1")).toBe(0);
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    prompt: "From a pipe",
    permission: "full",
    due: null,
    priority: "P1",
  });
  expect([
    await getExitCode("task", "delete", "T-1"),
    await getExitCode("task", "delete", "T-1", "--yes"),
  ]).toEqual([1, 0]);
});

test("task wait gives up after its timeout", async () => {
  const board = await startTestServer({ script: [{ pause: 1e6 }] });
  await board.runTask({}, "running");
  expect(await board.runCli("task", "wait", "T-1", "--timeout", "0.1")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("still active"),
  });
});

test("run streams a task, takes its answers, and says by its exit code how it ended", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "^# T-.*Paint", steps: [{ tool: "ask", input: { question: "Which colour?" } }] },
        { when: "^# T-.*Crash", steps: [{ exit: 1 }] },
        { when: "^# T-.*Idle", steps: [{ say: "Thinking.\n" }, { pause: 1e6 }] },
        { when: "Blue", steps: [{ run: "touch blue.txt" }, { say: "It is blue." }] },
        { steps: [{ say: "Done." }] },
      ],
    },
  });
  await board.call("config.set", { key: "limits.retries", value: 0 });
  const idle = spawnCli(board, "run", "Idle");
  await once(idle.stdout, "data");
  idle.kill("SIGINT");
  expect((await once(idle, "exit"))[0]).toBe(130);
  expect((await board.call("task.show", { id: "T-1" })).status).toBe("backlog");

  const [answered, unanswered, failing, crashed] = await Promise.all([
    board.runCli("run", "Paint it", "--check", "test -e blue.txt", { input: "Blue\nyes\n" }),
    board.runCli("run", "--json", { input: "Paint it from a pipe" }),
    board.runCli("run", "Try", "--check", "false", "--one-pass"),
    board.runCli("run", "Crash"),
  ]);
  expect([answered.code, unanswered.code, failing.code, crashed.code]).toEqual([0, 3, 1, 1]);
  expect(answered.stdout).toMatch(/Which colour\?.*touch blue.txt.*It is blue\..*review.*Verified/s);
  expect(failing.stdout).toContain("It cannot be accepted yet: the check `false` fails.");
  expect((await board.runCli("task", "list")).stdout).toMatch(/Try {2}\(Failed audit\)/);
  expect(JSON.parse(unanswered.stdout)).toMatchObject({ prompt: "Paint it from a pipe", status: "waiting" });
  expect(unanswered.stderr).toContain("Which colour?");
});

test("commands know the folder's project, take JSON, suggest, and complete in bash", async () => {
  const board = await startTestServer();
  const blog = createRepository(board.machine, "blog", { "posts/a.md": "A" });
  await board.call("project.add", { path: blog });
  writeFiles(board.machine.env.PATH, {
    missionctl: `#!/bin/sh\nexec node ${join(BUNDLE_DIRECTORY, "cli.js")} "$@"\n`,
  });
  chmodSync(join(board.machine.env.PATH, "missionctl"), 0o755);
  const runShell = (script) =>
    execFileSync("bash", ["-c", script], {
      env: board.machine.env,
      cwd: join(blog, "posts"),
      encoding: "utf8",
    });

  await board.runTask({ project: "shop" });
  expect(
    runShell("echo '修复 it' | missionctl task add >/dev/null; missionctl task list --project ."),
  ).toMatch(/^ID .*\nT-2 +backlog +P2 +blog +修复 it\n$/);
  const comment = { path: "hello.txt", line: 1, text: "Louder" };
  await board.runCli("task", "return", "T-1", "--comment", JSON.stringify(comment));
  expect((await board.listEvents("T-1")).find(({ type }) => type === "message").comments).toMatchObject([
    comment,
  ]);

  const typos = [
    ["task", "lsit"],
    ["accept", "T-1"],
    ["task", "list", "--status", "reveiw"],
    ["token", "revok"],
  ];
  const hints = await Promise.all(
    typos.map(async (args) => /Did you mean (.*)\?/.exec((await board.runCli(...args)).stderr)[1]),
  );
  expect(hints).toEqual(["list", "task accept", "review", "revoke"]);

  const lines = ["tas", "task add x --perm", "task add x --permission b", "task show T-2", "run --project b"];
  const completionCommands = lines.map(
    (line) =>
      `COMP_WORDS=(missionctl ${line}); COMP_CWORD=${line.split(" ").length}; _missionctl; echo $COMPREPLY`,
  );
  expect(
    runShell(`eval "$(missionctl completion bash)"; ${completionCommands.join("; ")}`).split("\n"),
  ).toEqual(["task", "--permission", "balanced", "T-2", "blog", ""]);
});

test("task chat shows the conversation, and takes answers and messages", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "^# T-", steps: [{ run: "echo built; node -e 1" }] },
        { steps: [{ say: "Heard you." }] },
      ],
    },
  });
  await board.runTask({}, "waiting");
  const chat = spawnCli(board, "task", "chat", "T-1");
  let output = "";
  chat.stdout.on("data", (text) => {
    output += text;
  });
  await expect.poll(() => output).toContain("T-1.1 (permission)");
  chat.stdin.write("allow\n");
  await expect.poll(() => output).toContain("T-1.2 (review)");
  chat.stdin.write("One more thing\n");
  await expect.poll(() => output).toMatch(/> One more thing.*Heard you\./s);
  chat.stdin.end();
  expect((await once(chat, "exit"))[0]).toBe(0);
});

test("the demo runs its whole flow in a home of its own, and throws that away", async () => {
  const board = createTestServer({ repository: null });
  const demo = spawnCli(board, "demo", "--no-open", "--json");
  const { url, link } = JSON.parse((await once(createInterface(demo.stdout), "line"))[0]);
  let token = null;
  board.client = createClient({ url, routes: operationRoutes, source: "api", getToken: () => token });
  ({ token } = await board.call("session.trade", { code: link.split("#code=")[1] }));
  const { home, demo: isDemo } = await board.call("status", {});
  const { items } = await board.call("task.list", { limit: 100 });
  const findTaskId = (start) => items.find(({ title }) => title.startsWith(start)).id;
  const [rounding, shipping] = [findTaskId("Round totals"), findTaskId("Offer free shipping")];
  expect(await board.waitForTask(rounding, "review")).toMatchObject({
    scripted: true,
    checks: { passed: 1 },
  });
  await board.waitForTask(shipping, "waiting");
  await board.call("ask.answer", { id: `${shipping}.1`, text: "$100" });
  await board.waitForTask(shipping, (task) => task.asks[0]?.kind === "permission");
  await board.call("ask.answer", { id: `${shipping}.2`, text: "allow" });
  expect((await board.waitForTask(shipping, "review")).summary).toContain("$100");
  expect((await board.call("problem.list", {})).items).toEqual([]);
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    archived: true,
    status: "done",
    score: 3,
  });
  expect((await board.call("spend", {})).total).toBeGreaterThan(7);
  demo.kill("SIGINT");
  await once(demo, "exit");
  expect([isDemo, existsSync(home), existsSync(join(board.home, "tasks"))]).toEqual([true, false, false]);
});

test("a command starts without the schemas, which would double its time", async () => {
  const board = await startTestServer();
  const preloadPath = join(board.machine.directory, "spy.cjs");
  writeFiles(board.machine.directory, {
    "spy.cjs": 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));',
  });
  board.machine.env.NODE_OPTIONS = `--require ${preloadPath}`;
  const loadedModules = (await board.runCli("task", "list")).stderr.trim().split("\n");
  expect(loadedModules.filter((file) => file.startsWith(BUNDLE_DIRECTORY)).length).toBeGreaterThan(1);
  expect(loadedModules.filter((file) => readFileSync(file, "utf8").includes("$ZodType"))).toEqual([]);
});
