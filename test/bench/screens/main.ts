/**
 * Measures the load time of every screen on a small and a large home, then runs `INTERACTION_BENCHMARKS` on the large
 * home.
 */
import { TestServer } from "../../support/test-server.ts";
import { launchBrowser, VIEWPORT } from "../browser.ts";
import { computeMedian, formatNumber, printTableRow } from "../report.ts";
import { populateHome } from "../wide/home/populate-home.ts";
import { INTERACTION_BENCHMARKS } from "./interaction-benchmarks.ts";
import { instrumentPages, waitForPageIdle } from "./page-instrumentation.ts";
import { measureAllScreens, type ScreenTimings } from "./screen-timings.ts";

const ROUND_COUNT = Number(process.argv[2] ?? 3);

const browser = await launchBrowser();
const screenTimings: Record<string, ScreenTimings> = {};
const interactionSamples: Record<string, number[]> = {};

for (const size of ["small", "large"] as const) {
  const board = new TestServer();
  try {
    const fixtures = populateHome(board, size);
    await board.start();
    while ((await board.call("search", { query: "cart", wait: 60 })).catchingUp);
    const context = await browser.newContext({ viewport: VIEWPORT });
    await instrumentPages(context);
    const page = await context.newPage();
    await page.goto(await board.createSignInLink());
    await waitForPageIdle(page);
    screenTimings[size] = await measureAllScreens(page, board.url, fixtures, ROUND_COUNT);
    for (const [name, measure] of size === "large" ? Object.entries(INTERACTION_BENCHMARKS) : []) {
      interactionSamples[name] = [];
      while (interactionSamples[name].length < ROUND_COUNT)
        interactionSamples[name].push(await measure({ page, board, fixtures }));
    }
    await context.close();
  } finally {
    await board.close();
  }
}
await browser.close();

const formatSamples = (samples: number[]) =>
  computeMedian(samples) === 0 ? "under 50" : formatNumber(computeMedian(samples));

console.log(`Medians of ${ROUND_COUNT} rounds, in ms.\n`);
printTableRow(["Screen", "200 tasks", "10,000 tasks", "Its longest task"]);
printTableRow(["---", "--:", "--:", "--:"]);
for (const [screen, { ms, longestTaskMs }] of Object.entries(screenTimings.large))
  printTableRow([
    `\`${screen}\``,
    formatSamples(screenTimings.small[screen].ms),
    formatSamples(ms),
    formatSamples(longestTaskMs),
  ]);

console.log();
printTableRow(["At 10,000 tasks", "ms"]);
printTableRow(["---", "--:"]);
for (const [name, samples] of Object.entries(interactionSamples))
  printTableRow([name, formatSamples(samples)]);
