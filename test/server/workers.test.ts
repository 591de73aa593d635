import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { Kvm } from "@nats-io/kv";
import { connect, credsAuthenticator } from "@nats-io/transport-node";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { createUniqueSleep } from "../support/unique-sleep.ts";
import {
  createTestServer,
  startNatsServer,
  startTestServer,
  startWorkerProcess,
} from "../support/vitest-fixtures.ts";
import { NatsServer } from "../support/workers.ts";
import { createOperatorModeConfig } from "./nats-credentials.ts";

const buildWaitForFileStep = (file) => ({
  run: `while ! test -e ${file}; do sleep 0.05; done`,
  unasked: true,
});
const buildConfigFiles = (brokerUrl, extraYaml = "") => ({
  "config.yaml": `defaults:\n  agent: scripted\nworkers:\n  nats: ${brokerUrl}\n${extraYaml}`,
});
const NO_LOCAL_SLOTS_YAML = "limits:\n  running: 0\n";
const findWorkerWorktree = (worker, id) => globSync(join(worker.home, "worker/worktrees", `*-${id}`))[0];
const listWorkers = async (board) => (await board.call("worker.list", {})).items;

async function connectNats(options) {
  const client = await connect(options);
  onTestFinished(() => client.close());
  return client;
}

async function typeInShell(board, id, input) {
  await board.call("terminal.open", { id });
  const socket = new WebSocket(
    board.url.replace("http", "ws") + (await board.call("terminal.ticket", { id })).path,
  );
  await once(socket, "open");
  socket.on("error", () => {}).send(JSON.stringify({ input }));
}

test("labels choose the machine for a run, its shell and the checks of its merge, and a worker drains", async () => {
  const nats = await startNatsServer();
  const board = await startTestServer({
    files: buildConfigFiles(nats.url),
    script: {
      scenes: [
        { when: "Keep their changes", steps: [{ say: "Seen." }] },
        { when: "Ask first", steps: [{ tool: "ask", input: { question: "Go on?" } }] },
        { when: "Slowly", steps: [buildWaitForFileStep("go")] },
        { steps: [{ write: "a.txt", text: "a" }] },
      ],
    },
  });
  const { id } = await board.call("task.add", {
    prompt: "Slowly train",
    requires: ["gpu"],
    checks: ["pwd | grep worker/worktrees && ! test -e broken"],
    start: true,
  });
  expect((await board.waitForTask(id, "paused")).hold).toMatchObject({
    kind: "worker",
    reason: "No worker has gpu",
  });
  const [, gpu] = await Promise.all([
    startWorkerProcess(nats.url, "plain"),
    startWorkerProcess(nats.url, "gpu", "--label", "gpu", "--slots", "2"),
  ]);
  await board.waitForTask(id, (task) => task.worker === "gpu" && task.activity?.startsWith("Running"));
  expect((await board.runTask()).worker).toBeNull();
  expect((await board.runCli("worker", "list")).stdout).toMatch(/gpu +ready +1\/2 +gpu .*T-1/);
  await expect(startWorkerProcess(nats.url, "gpu")).rejects.toThrow("Another worker is named gpu");

  await typeInShell(board, id, "echo $HOME > where.txt; exit\n");
  const { branch } = await board.waitForTask(id, "review");
  expect(board.runGit("show", `${branch}:where.txt`)).toBe(gpu.machine.env.HOME);

  await board.call("task.accept", { id });
  writeFileSync(join(board.repository, "broken"), "");
  board.runGit("add", "broken");
  board.runGit("commit", "-m", "Break it");
  await expect(board.call("task.merge", { id })).rejects.toThrow("test -e broken");
  board.runGit("mv", "broken", "mended");
  board.runGit("commit", "-m", "Mend it");
  await board.call("task.merge", { id });
  expect(board.runGit("ls-tree", "--name-only", "main")).toBe("README.md\nmended\nwhere.txt");

  await board.call("agent.setup", { name: "scripted", requires: ["gpu"] });
  // Two tasks waiting for the user must not occupy both slots indefinitely.
  await Promise.all([1, 2].map(() => board.runTask({ prompt: "Ask first" }, "waiting")));
  const slowTask = await board.call("task.add", { prompt: "Slowly again", start: true });
  await board.waitForTask(slowTask.id, (task) => task.activity?.startsWith("Running"));
  await board.call("worker.drain", { name: "gpu" });
  const heldTask = await board.runTask({}, "paused");
  await board.call("worker.resume", { name: "gpu" });
  expect((await board.waitForTask(heldTask.id, "review")).worker).toBe("gpu");

  const workerExit = gpu.stop("SIGTERM");
  await expect
    .poll(async () => (await listWorkers(board))[0])
    .toMatchObject({ name: "gpu", state: "draining", tasks: [slowTask.id] });
  writeFileSync(join(findWorkerWorktree(gpu, slowTask.id), "go"), "");
  expect([await workerExit, (await board.waitForTask(slowTask.id, "review")).retry]).toEqual([0, null]);
  await expect.poll(async () => (await listWorkers(board)).map(({ name }) => name)).toEqual(["plain"]);
}, 120_000);

test("one run goes on through a killed server, a stopped one and a killed broker, and leaves nothing behind", async () => {
  const nats = await startNatsServer();
  const steps = [1, 2, 3].flatMap((part) => [
    { say: `Part ${part}. ` },
    { tokens: 10, cost: 0.5 },
    buildWaitForFileStep(`go-${part}`),
    { flood: 200 },
  ]);
  const board = await startTestServer({
    files: buildConfigFiles(nats.url, NO_LOCAL_SLOTS_YAML),
    script: {
      scenes: [
        {
          when: "allowed this",
          steps: [{ run: "touch asked.txt" }, { tool: "deliver", input: { summary: "Whole." } }],
        },
        { steps: [...steps, { run: "touch asked.txt" }] },
      ],
    },
  });
  await board.call("environment.set", { name: "dev", secrets: { API_KEY: "hunter2hunter2" } });
  const worker = await startWorkerProcess(nats.url, "attic");
  const { id } = await board.call("task.add", {
    prompt: "A confidential brief",
    environment: "dev",
    start: true,
  });
  const readAgentOutput = async () => (await board.getTranscript(id, "text")).join("");
  for (const [part, program, signal] of [
    [1, board, "SIGKILL"],
    [2, board, "SIGTERM"],
    [3, nats, "SIGKILL"],
  ]) {
    await expect.poll(readAgentOutput, { timeout: 40_000 }).toContain(`Part ${part}.`);
    await program.stop(signal);
    writeFileSync(join(findWorkerWorktree(worker, id), `go-${part}`), "");
    await program.start();
  }
  await board.waitForTask(id, "waiting");
  const brokerStorage = globSync(join(nats.directory, "**"))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"))
    .join();
  expect([
    brokerStorage.includes("missionctl.up."),
    ...["hunter2", "confidential", "Part 1", board.token].map((text) => brokerStorage.includes(text)),
  ]).toEqual([true, false, false, false, false]);
  await board.stop("SIGKILL");
  await board.start();
  await board.call("ask.answer", { id, text: "allow" });

  expect(await board.waitForTask(id, "review")).toMatchObject({
    summary: "Whole.",
    usage: { tokens: 30, cost: 1.5 },
    stat: { files: 4 },
  });
  const flood = Array.from({ length: 200 }, (_, index) => `line ${index + 1}\n`).join("");
  expect(await readAgentOutput()).toBe([1, 2, 3].map((part) => `Part ${part}. ${flood}`).join(""));
  expect((await board.call("task.runs", { id })).total).toBe(1);
  const { streams } = await jetstreamManager(await connectNats({ servers: nats.url }));
  const countStreamMessages = () =>
    Promise.all(
      ["MISSIONCTL_RUNS", "MISSIONCTL_JOBS"].map(async (name) => (await streams.info(name)).state.messages),
    );
  await expect.poll(countStreamMessages).toEqual([0, 0]);
  expect(readdirSync(join(board.home, "secrets/runs"))).toEqual([]);
}, 120_000);

test("a push that a killed server cut off is not made again, and a shell's edits are synced to the server", async () => {
  const nats = await startNatsServer();
  const board = await startTestServer({
    files: buildConfigFiles(nats.url, NO_LOCAL_SLOTS_YAML),
    script: {
      scenes: [
        { when: "Keep their changes", steps: [{ say: "Seen." }] },
        { when: "Push", steps: [{ write: "a.txt", text: "a" }, { tool: "push" }] },
        { steps: [{ say: "Busy" }, { pause: 1e6 }] },
      ],
    },
  });
  const [remote, pushes] = ["remote.git", "pushes"].map((name) => join(board.machine.directory, name));
  board.runGit("init", "--bare", remote);
  board.runGit("remote", "add", "origin", remote);
  mkdirSync(join(remote, "hooks"), { recursive: true });
  const hook = `#!/bin/sh\necho push >> ${pushes}\nwhile test -e ${pushes}; do sleep 0.1; done\n`;
  writeFileSync(join(remote, "hooks/pre-receive"), hook, { mode: 0o755 });
  const worker = await startWorkerProcess(nats.url, "attic", "--slots", "3");
  await board.call("task.add", { prompt: "Push it", permission: "full", start: true });
  await board.call("task.add", { prompt: "Dawdle", start: true });
  await expect.poll(() => board.getTranscript("T-2", "text")).toEqual(["Busy"]);
  await typeInShell(board, "T-2", "echo mine > mine.txt\n");
  const typedFilePath = join(findWorkerWorktree(worker, "T-2"), "mine.txt");
  await expect
    .poll(() => [typedFilePath, pushes].map((file) => readFileSync(file, "utf8")))
    .toEqual(["mine\n", "push\n"]);
  await board.stop("SIGKILL");
  await board.start();

  await board.waitForTask("T-1", "review");
  expect([await board.getTranscript("T-1", "text"), readFileSync(pushes, "utf8")]).toEqual([
    [expect.stringContaining("may or may not have been carried out")],
    "push\n",
  ]);
  expect(board.runGit("show", `${(await board.waitForTask("T-2", "review")).branch}:mine.txt`)).toBe("mine");
}, 120_000);

test("with credentials files: agents stop while the server is silent, and a silent worker's task goes elsewhere", async () => {
  const { config, credentials } = createOperatorModeConfig();
  const nats = await startNatsServer({ config });
  const file = join(nats.directory, "user.creds");
  writeFileSync(file, credentials);
  const sleep = createUniqueSleep();
  const buildWriteAndSleepSteps = (name) => [
    { say: "Busy" },
    { run: `touch ${name}; ${sleep.command}`, unasked: true },
  ];
  const board = await startTestServer({
    files: buildConfigFiles(
      nats.url,
      `  credentials: ${file}\n${NO_LOCAL_SLOTS_YAML}timeouts:\n  renew: 1\n`,
    ),
    script: {
      scenes: [
        { when: "## So far", steps: [{ write: "second.txt", text: "2" }] },
        { when: "Go on", steps: buildWriteAndSleepSteps("late.txt") },
        { steps: buildWriteAndSleepSteps("first.txt") },
      ],
    },
  });
  const setLease = (value) => board.call("config.set", { key: "timeouts.lease", value });
  await expect(startWorkerProcess(nats.url, "stranger")).rejects.toThrow("Authorization Violation");
  const frozenWorker = await startWorkerProcess(nats.url, "frozen", "--creds", file);
  const { id } = await board.call("task.add", { prompt: "Work", start: true });
  await expect.poll(() => sleep.count()).toBe(1);

  // The lease is short only while the server or the worker is suspended, so that a slow machine causes no spurious
  // expiry.
  const { pid } = await board.call("status", {});
  const authenticator = credsAuthenticator(Buffer.from(credentials));
  const orders = await new Kvm(await connectNats({ servers: nats.url, authenticator })).open(
    "missionctl-orders",
  );
  const originalOrders = (await orders.get("orders")).json<object>();
  process.kill(pid, "SIGSTOP");
  try {
    await orders.put("orders", JSON.stringify({ ...originalOrders, leaseSeconds: 1 }));
    await frozenWorker.waitForLog(/lost touch/);
    await expect.poll(() => sleep.count()).toBe(0);
    await orders.put("orders", JSON.stringify(originalOrders));
  } finally {
    process.kill(pid, "SIGCONT");
  }
  await expect
    .poll(() => existsSync(join(findWorkerWorktree(frozenWorker, id), "late.txt")) && sleep.count())
    .toBe(1);

  frozenWorker.child.kill("SIGSTOP");
  await board.call("worker.drain", { name: "frozen" });
  await setLease(2);
  await board.waitForTask(id, ({ retry }) => retry);
  expect((await listWorkers(board))[0]).toMatchObject({ name: "frozen", state: "lost" });
  await setLease(180);
  await startWorkerProcess(nats.url, "spare", "--creds", file);
  const task = await board.waitForTask(id, "review");
  expect(
    (await board.listEvents(id)).flatMap((event) =>
      event.type === "stalled" ? event.type : (event.outcome ?? []),
    ),
  ).toEqual(["interrupted", "stalled", "lost", "delivered"]);

  frozenWorker.child.kill("SIGCONT");
  await expect.poll(() => sleep.count()).toBe(0);
  expect([task.worker, board.runGit("ls-tree", "--name-only", task.branch)]).toEqual([
    "spare",
    "README.md\nfirst.txt\nsecond.txt",
  ]);
}, 120_000);

test("the documented configuration works over TLS, and limits a worker to its permitted subjects", async () => {
  const nats = new NatsServer();
  onTestFinished(() => nats.close());
  const [certificate, key] = ["cert.pem", "key.pem"].map((name) => join(nats.directory, name));
  execFileSync(
    "openssl",
    [
      "req",
      "-x509",
      "-newkey",
      "ec",
      "-pkeyopt",
      "ec_paramgen_curve:prime256v1",
      "-nodes",
      "-subj",
      "/CN=localhost",
      "-addext",
      "subjectAltName=DNS:localhost,IP:127.0.0.1",
      "-out",
      certificate,
      "-keyout",
      key,
    ],
    { stdio: "ignore" },
  );
  const documentedConfig = /```conf\n(.*?)```/s.exec(
    readFileSync(join(import.meta.dirname, "../../docs/workers.md"), "utf8"),
  )[1];
  await nats.start({
    config: documentedConfig.replaceAll("/etc/nats", nats.directory).replace(/store_dir.*"/, ""),
  });
  const buildBrokerUrl = (user, password = `${user}-password`) =>
    `tls://${user}:${password}@127.0.0.1:${nats.port}`;
  const board = await createTestServer({
    files: {
      "config.yaml": `defaults:\n  agent: scripted\n${NO_LOCAL_SLOTS_YAML}workers:\n  ca: ${certificate}\n`,
    },
  }).start();
  await board.call("config.set", { key: "workers.nats", value: "nats://broker.invalid:4222" });
  await expect.poll(async () => (await board.call("worker.list", {})).problem).toContain("With no password");
  await board.call("config.set", { key: "workers.nats", value: buildBrokerUrl("server", "wrong") });
  await expect
    .poll(async () => (await board.call("worker.list", {})).problem)
    .toContain("Authorization Violation");
  await board.call("config.set", { key: "workers.nats", value: buildBrokerUrl("server") });
  expect(readFileSync(join(board.home, "config.yaml"), "utf8")).not.toContain("password");

  await expect(startWorkerProcess(buildBrokerUrl("worker"), "untrusting")).rejects.toThrow("certificate");
  const worker = await startWorkerProcess(buildBrokerUrl("worker"), "attic", "--ca", certificate);
  expect(await board.runTask()).toMatchObject({ worker: "attic", stat: { files: 1 } });
  expect(worker.log).not.toContain("worker-password");

  const connectAs = (user) =>
    connectNats({
      servers: `127.0.0.1:${nats.port}`,
      user,
      pass: `${user}-password`,
      tls: { caFile: certificate },
    });
  const client = await connectAs("worker");
  for (const subject of [
    "missionctl.job.any",
    "missionctl.down.any",
    "$KV.missionctl-orders.orders",
    "$JS.API.STREAM.PURGE.MISSIONCTL_RUNS",
  ]) {
    await expect(client.request(subject, "")).rejects.toThrow("Permissions Violation");
  }
  expect(String(await client.subscribe("missionctl.claim").closed)).toContain("Permissions Violation");

  const orders = await new Kvm(await connectAs("server")).open("missionctl-orders");
  await orders.put("orders", JSON.stringify({ release: "9.0.0 (protocol 9)" }));
  expect([(await worker.exited)[0], worker.log]).toEqual([
    1,
    expect.stringContaining("the server is 9.0.0 (protocol 9). Install the same version"),
  ]);
}, 120_000);
