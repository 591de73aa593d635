/** The benchmarks that are run against every product, in execution order. */
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { measureFirstPaint, measureScriptKilobytes } from "./browser.ts";
import { getProcessTreeMegabytes, waitForCpuIdle } from "./process-metrics.ts";
import { type BenchmarkProduct, getSampleWord } from "./product.ts";
import { waitForAgentSpawn } from "./stub-agent.ts";

export interface Benchmark<Subject = BenchmarkProduct> {
  name: string;
  /** Target: Mission Control is `times` times better than the best product in `rivals` (default: all peers). */
  target?: { times: number; rivals?: string[] };
  needs?: keyof BenchmarkProduct;
  /** Maximum number of rounds per turn. */
  rounds?: number;
  turns?: number;
  measure(subject: Subject, round: number, size: number): Promise<number>;
}

const TYPESCRIPT_PEERS = ["backlog", "cline", "paperclip"];
const RUST_PARITY_TARGET = { times: 1, rivals: ["vibe-kanban"] };

const EVENT_TIMEOUT_MS = 5000;
/** Node releases the memory used during startup about 8 seconds after it starts. */
const IDLE_DELAY_MS = 15_000;

const servers = new Map<BenchmarkProduct, { pid: number; since: number }>();
const loadedResources = new Map<BenchmarkProduct, string[]>();

export async function measureDuration(action: () => Promise<unknown>): Promise<number> {
  const startTime = performance.now();
  await action();
  return performance.now() - startTime;
}

/** Throws if `results` has fewer than `minCount` items, so that a fast but incomplete response is not counted. */
export async function assertMinResultCount(minCount: number, results: Promise<unknown[]>): Promise<void> {
  const { length } = await results;
  if (length < minCount) throw new Error(`Expected at least ${minCount} results, and got ${length}.`);
}

async function measurePushLatency(
  product: BenchmarkProduct,
  title: string,
  write: (title: string) => unknown,
): Promise<number> {
  const abortController = new AbortController();
  let onReceived = (_at: number) => {};
  await product.listen((message) => {
    if (message.includes(product.changeNotice ?? title)) onReceived(performance.now());
  }, abortController.signal);
  await waitForCpuIdle();
  const received = new Promise<number>((resolve) => {
    onReceived = resolve;
  });
  const startTime = performance.now();
  await write(title);
  const endTime = await Promise.race([received, sleep(EVENT_TIMEOUT_MS, null, { ref: false })]);
  abortController.abort();
  if (endTime !== null) return endTime - startTime;
  console.error(`${product.constructor.name} pushed no event for "${title}", so the round is taken again.`);
  return measurePushLatency(product, `${title} again`, write);
}

export const COMPARISON_BENCHMARKS: Benchmark[] = [
  {
    name: "Process start to first list",
    target: { times: 4, rivals: TYPESCRIPT_PEERS },
    rounds: 2,
    async measure(product) {
      await product.stop();
      await waitForCpuIdle();
      return measureDuration(async () => {
        servers.set(product, { pid: await product.start(), since: performance.now() });
        await product.loadFirstScreen();
      });
    },
  },
  {
    name: "Idle memory, MB",
    target: { times: 3, rivals: TYPESCRIPT_PEERS },
    rounds: 1,
    turns: 1,
    async measure(product) {
      const { pid, since } = servers.get(product);
      await sleep(Math.max(0, since + IDLE_DELAY_MS - performance.now()));
      return getProcessTreeMegabytes(pid);
    },
  },
  {
    name: "Data for the first screen",
    target: { times: 20 },
    measure: (product) => measureDuration(() => product.loadFirstScreen()),
  },
  {
    name: "List every task",
    target: { times: 2 },
    measure: (product, _, size) => measureDuration(() => assertMinResultCount(size, product.list())),
  },
  {
    name: "Search",
    target: { times: 20 },
    needs: "search",
    // Paperclip limits searches to 60 per minute.
    rounds: 19,
    async measure(product, round) {
      if (round === 0) await (product.prepareSearch?.() ?? product.search("cart"));
      return measureDuration(() => assertMinResultCount(1, product.search(getSampleWord(round))));
    },
  },
  {
    name: "Navigation to cards visible",
    target: { times: 4 },
    rounds: 1,
    async measure(product) {
      const { ms, resources } = await measureFirstPaint(product);
      loadedResources.set(product, resources);
      return ms;
    },
  },
  {
    name: "JavaScript to first board, kB gzipped",
    target: { times: 3 },
    rounds: 1,
    turns: 1,
    measure: (product) => measureScriptKilobytes(loadedResources.get(product)),
  },
  {
    name: "Create",
    target: RUST_PARITY_TARGET,
    measure: (product, round) => measureDuration(() => product.create(`New ${round}`)),
  },
  {
    name: "Move",
    target: RUST_PARITY_TARGET,
    measure: (product, round) => measureDuration(() => product.move(round % 2 === 0)),
  },
  {
    name: "API write to pushed event",
    target: { times: 2 },
    measure: (product, round) =>
      measurePushLatency(product, `Sent ${round}`, (title) => product.setTitle(title)),
  },
  {
    name: "File edit to pushed event",
    target: { times: 4 },
    needs: "getTaskFile",
    measure(product, round) {
      const file = product.getTaskFile();
      const text = readFileSync(file, "utf8");
      return measurePushLatency(product, `Saved ${round}`, (title) =>
        writeFileSync(file, text.replace(/title: .*/, `title: ${title}`)),
      );
    },
  },
  {
    name: "CLI list",
    target: { times: 10 },
    needs: "cliList",
    measure: (product) => measureDuration(() => product.cliList()),
  },
  {
    name: "CLI create",
    target: { times: 10 },
    needs: "cliCreate",
    measure: (product, round) => measureDuration(() => product.cliCreate(`From the shell ${round}`)),
  },
  {
    name: "Start a task to agent spawned",
    target: RUST_PARITY_TARGET,
    needs: "prepareRun",
    rounds: 3,
    async measure(product, round) {
      const run = await product.prepareRun(await product.create(`Run ${round}`));
      await waitForCpuIdle();
      const spawned = waitForAgentSpawn().then(() => performance.now());
      const startTime = performance.now();
      const [endTime] = await Promise.all([spawned, run()]);
      return endTime - startTime;
    },
  },
];
