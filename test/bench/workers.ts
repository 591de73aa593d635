/** `npm run bench:workers`: measures the server's CPU, memory and latency with 500 concurrent runs on 50 workers. */
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TestServer } from "../support/test-server.ts";
import { NatsServer } from "../support/workers.ts";

const [WORKER_COUNT, SLOTS_PER_WORKER] = [50, 10];
const RUN_COUNT = WORKER_COUNT * SLOTS_PER_WORKER;
const STEADY_STATE_MS = 20_000;

const nats = await new NatsServer().start();
const board = await new TestServer({
  files: { "config.yaml": `defaults.agent: scripted\nlimits.running: 0\nworkers.nats: ${nats.url}\n` },
}).start();
const workers = spawn(
  process.execPath,
  [join(import.meta.dirname, "simulated-workers.ts"), nats.url, `${WORKER_COUNT}`, `${SLOTS_PER_WORKER}`],
  { stdio: "inherit" },
);
const { pid } = await board.call("status", {});
const firstOutputs = new Map<string, PromiseWithResolvers<number>>();
const getFirstOutput = (id: string) =>
  firstOutputs.get(id) ?? firstOutputs.set(id, Promise.withResolvers()).get(id);
let eventDelays: number[] = [];
let boardTimes: number[] = [];

function formatPercentiles(times: number[]): string {
  const getPercentile = (fraction: number) =>
    times.toSorted((a, b) => a - b)[Math.floor(times.length * fraction)].toFixed(0);
  return `median ${getPercentile(0.5)} ms, p95 ${getPercentile(0.95)} ms`;
}

function getCpuSeconds(): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

async function measurePhase(name: string, action: () => Promise<unknown>): Promise<void> {
  const [startTime, cpu] = [performance.now(), getCpuSeconds()];
  [eventDelays, boardTimes] = [[], []];
  await action();
  const seconds = (performance.now() - startTime) / 1000;
  const memory = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
  console.log(`${name}, ${seconds.toFixed(0)} s`);
  console.log(
    `  event delay: ${formatPercentiles(eventDelays)}\n  the board's data: ${formatPercentiles(boardTimes)}`,
  );
  console.log(
    `  server: ${((100 * (getCpuSeconds() - cpu)) / seconds).toFixed(0)}% of a core, ${memory.toFixed(0)} MB`,
  );
}

async function recordEventDelays(): Promise<void> {
  for await (const { change } of board.client.streamChanges(null)) {
    for (const { line } of change.type === "chat" ? change.entries : []) {
      if (line?.type !== "text") continue;
      const emittedAt = Number.parseInt(line.text, 10);
      getFirstOutput(change.id).resolve(emittedAt);
      eventDelays.push(Date.now() - emittedAt);
    }
  }
}

async function pollBoard(): Promise<void> {
  for (; ; await sleep(100)) {
    const startTime = performance.now();
    await board.call("board.show", {});
    boardTimes.push(performance.now() - startTime);
  }
}

try {
  while ((await board.call("worker.list", {})).total < WORKER_COUNT) await sleep(100);
  for (const startMonitor of [recordEventDelays, pollBoard]) startMonitor().catch(() => {});
  const dispatchDelays: number[] = [];
  await measurePhase(`Starting ${RUN_COUNT} runs, one after another`, async () => {
    for (let run = 1; run <= RUN_COUNT; run++) {
      const startTime = Date.now();
      const { id } = await board.call("task.add", { prompt: `Run ${run}`, start: true });
      dispatchDelays.push((await getFirstOutput(id).promise) - startTime);
    }
  });
  console.log(`  dispatch delay, from Start to the prompt's arrival: ${formatPercentiles(dispatchDelays)}`);
  await measurePhase(`${(await board.call("status", {})).running} runs at work`, () =>
    sleep(STEADY_STATE_MS),
  );
} finally {
  workers.kill("SIGKILL");
  await board.stop("SIGKILL");
  await Promise.all([board.close(), nats.close()]);
}
