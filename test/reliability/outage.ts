/**
 * `npm run outage -- [TASKS]`: runs tasks on a server and three workers, each with a separate network namespace and
 * home. Meanwhile one worker is killed, another is disconnected and reconnected, and the broker and the server restart.
 */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { TestServer } from "../support/test-server.ts";
import { NatsServer, WorkerProcess } from "../support/workers.ts";
import { VirtualNetwork } from "./virtual-network.ts";

const [count = "200", isInNamespace] = process.argv.slice(2);
const TASK_COUNT = Number(count);
const LEASE_SECONDS = 8;
const LINE_COUNT = 100;

if (!isInNamespace) {
  const flags = ["--net", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
  process.exit(
    spawnSync("unshare", [...flags, process.execPath, import.meta.filename, count, "inside"], {
      stdio: "inherit",
    }).status ?? 1,
  );
}

const WORK_STEPS = [
  { flood: LINE_COUNT / 2 },
  { run: "git branch --show-current > mine.txt", unasked: true },
  { flood: LINE_COUNT / 2 },
  { tool: "deliver", input: { summary: "Done." } },
];
const board = new TestServer({
  script: {
    scenes: [
      { when: "## So far|Go on", steps: WORK_STEPS },
      // `Linger` tasks pause indefinitely, so they are still running when their worker is killed or disconnected.
      { when: "Linger", steps: [WORK_STEPS[0], { pause: 1e7 }] },
      { steps: WORK_STEPS },
    ],
  },
});
const network = await new VirtualNetwork().start();
const nats = new NatsServer();
const workers = [new WorkerProcess(), new WorkerProcess(), new WorkerProcess()];

async function waitUntil(description: string, predicate: () => Promise<unknown>): Promise<void> {
  for (const deadline = Date.now() + 120_000 + TASK_COUNT * 3000; !(await predicate()); await sleep(100)) {
    assert(
      Date.now() < deadline,
      `Timed out waiting for ${description}: ${JSON.stringify(await board.call("worker.list", {}))}\n${board.log}`,
    );
  }
}

let addedCount = 0;
const addTask = (input = {}) =>
  board.call("task.add", { prompt: `Task ${++addedCount}`, start: true, ...input });
const countTasksInReview = async () =>
  (await board.call("task.list", { status: ["review"], limit: 0 })).total;

/**
 * Adds tasks up to `fraction` of `TASK_COUNT`, and returns once a quarter of the unfinished tasks have reached Review.
 */
async function addTaskBatch(fraction: number): Promise<void> {
  const initialReviewCount = await countTasksInReview();
  while (addedCount < Math.floor(TASK_COUNT * fraction)) await addTask();
  await waitUntil(
    "a quarter of the batch to reach Review",
    async () => (await countTasksInReview()) >= initialReviewCount + (addedCount - initialReviewCount) / 4,
  );
}

async function startLongTaskOnWorker(worker: string): Promise<void> {
  const { id } = await addTask({
    title: "Linger",
    prompt: "Linger",
    requires: [`worker:${worker}`],
    priority: "P0",
  });
  await waitUntil(`${worker} to work`, async () => (await board.getTranscript(id, "text")).length > 0);
  await board.call("task.edit", { id, requires: [] });
}

async function verifyTask(id: string): Promise<number> {
  const [task, events, chat] = await Promise.all([
    board.call("task.show", { id }),
    board.listEvents(id),
    board.call("task.log", { id, limit: 10_000 }),
  ]);
  const accepted = events.filter(
    (event) => event.type === "run-ended" && ["delivered", "verified"].includes(event.outcome),
  );
  assert.equal(accepted.length, 1, `${id} has one accepted result`);
  assert.equal(board.runGit("show", `${task.branch}:mine.txt`), task.branch);
  assert.equal(board.runGit("rev-parse", task.branch), task.commit, `${id}'s branch is its accepted result`);
  const runs = Map.groupBy(
    chat.items.filter((entry) => entry.line?.type === "text"),
    ({ run }) => run,
  );
  const halfTranscript = Array.from({ length: LINE_COUNT / 2 }, (_, index) => `line ${index + 1}\n`).join("");
  const texts = [...runs.values()].map((entries) => entries.map(({ line }) => line.text).join(""));
  assert.equal(texts.at(-1), halfTranscript + halfTranscript, `${id} has a whole transcript`);
  for (const text of texts)
    assert((halfTranscript + halfTranscript).startsWith(text), `${id} has no line twice or out of order`);
  return events.filter((event) => event.outcome === "lost").length;
}

try {
  await nats.start({ within: network.hubCommandPrefix });
  const serverHost = await network.addHost({ isOwn: false });
  const settings = [
    "defaults.agent: scripted",
    "limits.running: 0",
    "limits.retries: 100",
    "workers.allowOpen: true",
    `timeouts.lease: ${LEASE_SECONDS}`,
    `workers.nats: nats://${serverHost.hubAddress}:${nats.port}`,
  ];
  board.writeHomeFiles({ "config.yaml": settings.join("\n") });
  await board.start();
  const machines = [];
  for (const [index, worker] of workers.entries()) {
    const machine = await network.addHost();
    machines.push(machine);
    await worker
      .start(
        ["--nats", `nats://${machine.hubAddress}:${nats.port}`, "--name", `w${index}`, "--slots", "2"],
        machine.within,
      )
      .waitForLog(/Ready as/);
  }
  const startTime = performance.now();
  await addTaskBatch(0.3);
  await nats.stop();
  await nats.start({ within: network.hubCommandPrefix });
  await addTaskBatch(0.55);
  await board.stop("SIGKILL");
  await board.start();
  await Promise.all([startLongTaskOnWorker("w0"), startLongTaskOnWorker("w1")]);
  while (addedCount < TASK_COUNT) await addTask();
  machines[1].plug(false);
  await workers[0].stop();
  await workers[1].waitForLog(/lost touch/);
  await waitUntil("the leases of w0 and w1 to expire", async () =>
    (await board.call("worker.list", {})).items.slice(0, 2).every(({ tasks }) => tasks.length === 0),
  );
  machines[1].plug(true);
  await waitUntil("all tasks", async () => (await countTasksInReview()) === TASK_COUNT);
  await waitUntil("w1 to return", async () =>
    (await board.call("worker.list", {})).items.some(({ name, state }) => name === "w1" && state === "ready"),
  );

  let lostRunCount = 0;
  for (let task = 1; task <= TASK_COUNT; task++) lostRunCount += await verifyTask(`T-${task}`);
  assert(lostRunCount > 0, "Expected the outages to cause at least one lost run");
  assert.equal(board.log, "");
  console.log(
    `${TASK_COUNT} tasks reached Review in ${Math.round((performance.now() - startTime) / 1000)} s; ${lostRunCount} runs were lost and retried.`,
  );
} finally {
  await Promise.all([board.close(), nats.close(), ...workers.map((worker) => worker.close())]);
  network.close();
}
