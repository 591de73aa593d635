/** Performance limits that the server must meet under load and when idle. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { computeMedian, computeP95, formatNumber } from "../report.ts";
import type { BenchmarkEnvironment } from "./benchmark-environment.ts";
import { measureElapsedMs } from "./stopwatch.ts";

export interface LimitResult {
  name: string;
  measured: number;
  limit: number;
}

const AGENT_COUNT = 10;
const WARM_UP_MS = 3000;
const LOAD_DURATION_MS = 10_000;
/**
 * After a load, the server continues to index the new data and to release memory. `IDLE_DURATION_MS` exceeds the
 * interval between full scans of a large home.
 */
const COOLDOWN_MS = 20_000;
const IDLE_DURATION_MS = 60_000;

const getResidentMegabytes = (pid: number) =>
  Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;

/** Reads `/proc` if available, because `ps` on Linux reports whole seconds only. */
function getCpuSeconds(pid: number): number {
  if (!existsSync(`/proc/${pid}/stat`)) {
    const [minutes, seconds] = execFileSync("ps", ["-o", "time=", "-p", String(pid)], {
      encoding: "utf8",
    }).split(":");
    return Number(minutes) * 60 + Number(seconds);
  }
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

async function collectDurations(count: number, action: () => Promise<unknown>): Promise<number[]> {
  const durations = [];
  while (durations.length < count) durations.push(await measureElapsedMs(action));
  return durations;
}

/** `minLineCount` is a lower bound on the lines that the agent of task `id` had printed when it was stopped. */
function countLostLines({ board }: BenchmarkEnvironment, id: string, minLineCount: number): number {
  const transcript = readFileSync(join(board.home, "history", id, "run-1.jsonl"), "utf8");
  const numbers = new Set([...transcript.matchAll(/line (\d+)/g)].map(([, number]) => Number(number)));
  return Math.max(minLineCount, ...numbers) - numbers.size;
}

/**
 * Runs `AGENT_COUNT` agents that each print 1,000 updates per second, while a client reads the event stream and sends
 * requests.
 */
export async function measureUnderLoad(environment: BenchmarkEnvironment): Promise<LimitResult[]> {
  const { board, pid } = environment;
  const abortController = new AbortController();
  const consumeChanges = async () => {
    for await (const _ of board.client.streamChanges(null, abortController.signal));
  };
  consumeChanges().catch(() => {});
  const runs: { id: string; since: number }[] = [];
  while (runs.length < AGENT_COUNT) {
    const input = { prompt: "Print without pause", project: "api", agent: "patient", start: true };
    const { result } = await environment.runUntilPrompted(() => board.call("task.add", input));
    runs.push({ id: result.id, since: performance.now() });
  }
  await sleep(WARM_UP_MS);

  const [{ id }, editedTaskId] = [runs[0], environment.takeTaskId("backlog")];
  const durations: number[] = [];
  const requests = [
    () => board.call("board.show", {}),
    () => board.call("task.show", { id }),
    () => board.call("task.log", { id }),
    () => board.call("ask.list", {}),
    () => board.call("task.edit", { id: editedTaskId, title: `Edit ${durations.length}` }),
  ];
  const baseline = getResidentMegabytes(pid);
  for (const end = performance.now() + LOAD_DURATION_MS; performance.now() < end; await sleep(40))
    durations.push(await measureElapsedMs(requests[durations.length % requests.length]));
  const growth = getResidentMegabytes(pid) - baseline;

  const stopDurations = [];
  let lostLineCount = 0;
  for (const run of runs) {
    // Excludes the last 100 ms: the agent prints in bursts, and output still in the pipe at the stop never reached the
    // server.
    const minLineCount = Math.floor(performance.now() - run.since - 100);
    stopDurations.push(await measureElapsedMs(() => board.call("task.stop", { id: run.id })));
    lostLineCount += countLostLines(environment, run.id, minLineCount);
  }
  abortController.abort();
  return [
    { name: "Ten agents printing: the API's p95, ms", measured: computeP95(durations), limit: 25 },
    { name: "Ten agents printing: the slowest Stop, ms", measured: Math.max(...stopDurations), limit: 1000 },
    {
      name: `Ten agents printing: growth from ${formatNumber(baseline)} MB in 10 s`,
      measured: growth,
      limit: 20,
    },
    { name: "Ten agents printing: lines lost", measured: lostLineCount, limit: 0 },
  ];
}

/** Both chats are at least one page long, so both requests return a full page. */
export async function measureLongChatRatio(
  small: BenchmarkEnvironment,
  large: BenchmarkEnvironment,
): Promise<LimitResult[]> {
  const measureChatOpen = async ({ board, fixtures }: BenchmarkEnvironment) =>
    computeMedian(await collectDurations(30, () => board.call("task.log", { id: fixtures.largest })));
  const name = "Opening 100,000 lines of chat, over opening 200";
  return [{ name, measured: (await measureChatOpen(large)) / (await measureChatOpen(small)), limit: 1.5 }];
}

export async function measureIdle({ board, pid }: BenchmarkEnvironment): Promise<LimitResult[]> {
  await sleep(COOLDOWN_MS);
  const baseline = getCpuSeconds(pid);
  await sleep(IDLE_DURATION_MS);
  const percent = ((getCpuSeconds(pid) - baseline) / (IDLE_DURATION_MS / 1000)) * 100;
  const search = await measureElapsedMs(() => board.call("search", { query: "hidden voucher" }));
  return [
    { name: "An idle minute, % of a core", measured: percent, limit: 1 },
    { name: "The first search after it, ms", measured: search, limit: 50 },
  ];
}
