/**
 * `run.ts SIZE [PEER...]`: seeds each product and runs every benchmark. `main.ts` starts this script inside the
 * sandbox.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { type Benchmark, COMPARISON_BENCHMARKS } from "./comparison-benchmarks.ts";
import { MISSIONCTL_BENCHMARKS } from "./missionctl-benchmarks.ts";
import { waitForCpuIdle } from "./process-metrics.ts";
import { type BenchmarkProduct, createBenchmarkTasks } from "./product.ts";
import { MissionControlProduct } from "./products/missionctl.ts";
import { printComparisonHeader, printComparisonRow, type SamplesByProduct } from "./report.ts";

const [DEFAULT_TURN_COUNT, DEFAULT_ROUND_COUNT] = [3, 33];
/** No new round starts after this time within a turn, so slow products run fewer rounds. */
const MAX_TURN_MS = 700;
/** A product with a round slower than this threshold is skipped in the remaining turns of that benchmark. */
const SLOW_ROUND_THRESHOLD_MS = 10_000;
const TIMEOUT_MS = 120_000;

const size = Number(process.argv[2]);
const peers = process.argv.slice(3);

function withTimeout<Value>(promise: Promise<Value>): Promise<Value> {
  const timeout = sleep(TIMEOUT_MS, null, { ref: false }).then(() =>
    Promise.reject(new Error(`Timed out after ${TIMEOUT_MS} ms.`)),
  );
  return Promise.race([promise, timeout]);
}

function reportFailure(description: string, error: Error): void {
  console.error(`${description}: ${error.message}`);
  process.exitCode = 1;
}

async function collectSamples<Subject>(
  benchmark: Benchmark<Subject>,
  subjects: [string, Subject][],
): Promise<SamplesByProduct> {
  const samples: SamplesByProduct = Object.fromEntries(subjects.map(([name]) => [name, []]));
  for (let turn = 0; turn < (benchmark.turns ?? DEFAULT_TURN_COUNT); turn++) {
    for (const [name, subject] of subjects.filter(([name]) =>
      samples[name]?.every((ms) => ms < SLOW_ROUND_THRESHOLD_MS),
    )) {
      await waitForCpuIdle();
      const deadline = performance.now() + MAX_TURN_MS;
      try {
        for (
          let round = 0;
          round < (benchmark.rounds ?? DEFAULT_ROUND_COUNT) && performance.now() < deadline;
          round++
        ) {
          samples[name].push(await withTimeout(benchmark.measure(subject, samples[name].length, size)));
        }
      } catch (error) {
        samples[name] = null;
        reportFailure(`${name} failed at "${benchmark.name}"`, error);
      }
    }
  }
  return samples;
}

const tasks = createBenchmarkTasks(size);
const missionControl = new MissionControlProduct();
await missionControl.seed(tasks);
const products: [string, BenchmarkProduct][] = [["missionctl", missionControl]];
for (const name of peers) {
  const peer: BenchmarkProduct = new (await import(`./products/${name}.ts`)).default();
  await withTimeout(peer.seed(tasks)).then(
    () => products.push([name, peer]),
    (error) => peer.stop().then(() => reportFailure(`${name} is left out`, error)),
  );
}

printComparisonHeader(size, peers);
for (const benchmark of COMPARISON_BENCHMARKS) {
  const supportedProducts = products.filter(([, product]) => !benchmark.needs || product[benchmark.needs]);
  printComparisonRow(benchmark, peers, await collectSamples(benchmark, supportedProducts));
}
await Promise.all(products.slice(1).map(([, peer]) => peer.stop()));
await missionControl.cancelRuns();
for (const benchmark of MISSIONCTL_BENCHMARKS) {
  printComparisonRow(
    benchmark,
    peers,
    await collectSamples(benchmark, [["missionctl", missionControl.board]]),
  );
}
await missionControl.board.close();
process.exit();
