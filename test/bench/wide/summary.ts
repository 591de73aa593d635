/** Prints the benchmark results as Markdown. */
import { computeMedian, formatNumber, printTableRow } from "../report.ts";
import type { LimitResult } from "./limit-checks.ts";
import type { Stopwatch } from "./stopwatch.ts";
import { UNTIMED_OPERATIONS } from "./tour/scenario-runner.ts";

const TOP_ROW_COUNT = 8;
const MAX_BLOCKED_MS = 50;
/** Calls faster than this threshold are excluded from the ratio ranking, because noise dominates their ratios. */
const MIN_RATIO_DURATION_MS = 10;

function buildRows(small: Stopwatch, large: Stopwatch) {
  const getMedianMs = (samples = []) => computeMedian(samples.map(({ milliseconds }) => milliseconds));
  return [...large.samples].map(([label, samples]) => ({
    label,
    transport: label.split(" ")[0],
    small: getMedianMs(small.samples.get(label)),
    large: getMedianMs(samples),
    blocked: computeMedian(samples.map(({ blocked }) => blocked)),
  }));
}

type Row = ReturnType<typeof buildRows>[number];

const getRatio = ({ small, large }: Row) => large / small;
const sortDescendingBy = (rows: Row[], getValue: (row: Row) => number) =>
  rows.toSorted((a, b) => getValue(b) - getValue(a));

function printTable(caption: string, titles: string[], lines: (string | number)[][]): void {
  console.log(`\n${caption}\n`);
  printTableRow(titles);
  printTableRow(titles.map((_, index) => (index === 0 ? "---" : "--:")));
  for (const line of lines)
    printTableRow(line.map((cell) => (typeof cell === "number" ? formatNumber(cell) : cell)));
}

function printRows(caption: string, rows: Row[]): void {
  const lines = rows.map((row) => [row.label, row.small, row.large, getRatio(row), row.blocked]);
  printTable(caption, ["Call", "Small", "Large", "Ratio", "Others wait"], lines);
}

export function printTimings(small: Stopwatch, large: Stopwatch, shouldPrintAll: boolean): void {
  const rows = buildRows(small, large);
  if (rows.length === 0) return;
  const transportRows = [...Map.groupBy(rows, ({ transport }) => transport)].map(([transport, groupRows]) => [
    transport,
    groupRows.length,
    computeMedian(groupRows.map((row) => row.small)),
    computeMedian(groupRows.map((row) => row.large)),
    groupRows.filter(({ blocked }) => blocked > MAX_BLOCKED_MS).length,
  ]);
  const titles = ["Through", "Calls", "Small", "Large", `Hold up others over ${MAX_BLOCKED_MS} ms`];
  printTable("Medians in ms, on a home of 200 tasks and on one of 10,000.", titles, transportRows);
  const untimed = Object.entries(UNTIMED_OPERATIONS).map(([name, reason]) => `\`${name}\` ${reason}`);
  console.log(`\nNot timed: ${untimed.join("; ")}.`);
  if (shouldPrintAll) {
    printRows(
      "Every call:",
      sortDescendingBy(rows, (row) => row.large),
    );
    return;
  }
  // Ranks HTTP calls only, because CLI and MCP calls invoke the same operations.
  const httpRows = rows.filter(({ transport }) => transport === "HTTP");
  const significantRows = httpRows.filter((row) => row.large >= MIN_RATIO_DURATION_MS);
  printRows("The slowest:", sortDescendingBy(httpRows, (row) => row.large).slice(0, TOP_ROW_COUNT));
  printRows("The worst ratios:", sortDescendingBy(significantRows, getRatio).slice(0, TOP_ROW_COUNT));
}

export function printLimits(limits: LimitResult[]): void {
  const lines = limits.map(({ name, measured, limit }) => [
    name,
    measured,
    `${formatNumber(limit)}, ${measured <= limit ? "met" : "**missed**"}`,
  ]);
  printTable("On the large home:", ["Measure", "Found", "At most"], lines);
}
