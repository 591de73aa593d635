/**
 * `npm run bench:wide -- [--all] [PART...]`: times every operation, command and tool on a small and a large home.
 * `--all` prints every call. `PART` is a name in `SCENARIO_NAMES`, `load` or `idle`. See docs/performance.md.
 */
import { parseArgs } from "node:util";
import { BenchmarkEnvironment } from "./benchmark-environment.ts";
import { type LimitResult, measureIdle, measureLongChatRatio, measureUnderLoad } from "./limit-checks.ts";
import { printLimits, printTimings } from "./summary.ts";
import { runScenarios, SCENARIO_NAMES } from "./tour/scenario-runner.ts";

const PART_NAMES = [...SCENARIO_NAMES, "load", "idle"];

const { values, positionals: parts } = parseArgs({
  options: { all: { type: "boolean" } },
  allowPositionals: true,
});
const isRequested = (part: string) => parts.length === 0 || parts.includes(part);
const unknownPart = parts.find((part) => !PART_NAMES.includes(part));
if (unknownPart) {
  console.error(`"${unknownPart}" is no part of the benchmark. Choose among: ${PART_NAMES.join(", ")}.`);
  process.exit(2);
}

const [small, large] = [new BenchmarkEnvironment(), new BenchmarkEnvironment()];
const closeEnvironments = () => Promise.all([small.close(), large.close()]);
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => closeEnvironments().then(() => process.exit(1)));

const logProgress = (step: string) => console.error(`${Math.round(performance.now() / 1000)} s: ${step}`);

try {
  logProgress("writing both homes and their indexes");
  await Promise.all([small.open("small"), large.open("large")]);
  logProgress("timing the large home");
  const largeErrors = await runScenarios(large, parts);
  const limits: LimitResult[] = isRequested("load") ? await measureUnderLoad(large) : [];
  logProgress("timing the small home");
  // Measures the large server's idle CPU usage while the scenarios run on the small server.
  const [idleLimits, smallErrors] = await Promise.all([
    isRequested("idle") ? measureIdle(large) : [],
    runScenarios(small, parts),
  ]);
  limits.push(...idleLimits, ...(await measureLongChatRatio(small, large)));

  logProgress("done");
  printTimings(small.stopwatch, large.stopwatch, values.all);
  printLimits(limits);
  const problems = new Set(
    [...largeErrors, ...smallErrors, large.board.log, small.board.log].filter(Boolean),
  );
  for (const problem of problems) console.error(`\nFailed: ${problem}`);
  process.exitCode = problems.size > 0 ? 1 : 0;
} finally {
  await closeEnvironments();
}
