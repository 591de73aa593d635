/** Prints results as a Markdown table. */
import type { Benchmark } from "./comparison-benchmarks.ts";
import { PEER_PRODUCTS } from "./peers.ts";

/** Samples by product name. Null means that the benchmark failed for that product. */
export type SamplesByProduct = Record<string, number[] | null>;

const sortSamples = (samples: number[]) => samples.toSorted((a, b) => a - b);
export const computeP95 = (samples: number[]) => sortSamples(samples)[Math.ceil(samples.length * 0.95) - 1];

export function computeMedian(samples: number[]): number {
  const middle = (samples.length - 1) / 2;
  return (sortSamples(samples)[Math.floor(middle)] + sortSamples(samples)[Math.ceil(middle)]) / 2;
}

export const formatNumber = (value: number) =>
  value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });

function formatSamples(samples: SamplesByProduct[string] | undefined): string {
  if (samples === null) return "failed";
  if (!samples) return "-";
  return samples.length > 1
    ? `${formatNumber(computeMedian(samples))} (${formatNumber(computeP95(samples))})`
    : formatNumber(samples[0]);
}

function formatTargetCells({ target }: Pick<Benchmark, "target">, samples: SamplesByProduct): string[] {
  const comparedPeers = (target?.rivals ?? Object.keys(PEER_PRODUCTS)).filter((name) => samples[name]);
  if (!target || !samples.missionctl || comparedPeers.length === 0) return ["-", "-"];
  const ratio =
    Math.min(...comparedPeers.map((name) => computeMedian(samples[name]))) /
    computeMedian(samples.missionctl);
  return [ratio.toFixed(2), `${target.times}, ${ratio >= target.times ? "met" : "**missed**"}`];
}

export const printTableRow = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

export function printComparisonHeader(size: number, peers: string[]): void {
  console.log(
    `\n${formatNumber(size)} tasks. Median (p95), in ms unless named. Ratio: the best rival over us.\n`,
  );
  const titles = ["Mission Control", ...peers.map((peer) => PEER_PRODUCTS[peer].title), "Ratio", "Target"];
  printTableRow(["Measure", ...titles]);
  printTableRow(["---", ...titles.map(() => "--:")]);
}

export function printComparisonRow(
  benchmark: Pick<Benchmark, "name" | "target">,
  peers: string[],
  samples: SamplesByProduct,
): void {
  const cells = ["missionctl", ...peers].map((name) => formatSamples(samples[name]));
  printTableRow([benchmark.name, ...cells, ...formatTargetCells(benchmark, samples)]);
}
