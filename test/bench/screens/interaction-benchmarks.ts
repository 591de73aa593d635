/** UI responsiveness benchmarks on the large home. Each benchmark returns milliseconds. */
import { expect, type Page } from "@playwright/test";
import type { TestServer } from "../../support/test-server.ts";
import type { HomeFixtures } from "../wide/home/populate-home.ts";
import { measureLongestTask, measureNavigation, reloadApp, waitForPageIdle } from "./page-instrumentation.ts";

interface BenchmarkContext {
  page: Page;
  board: TestServer;
  fixtures: HomeFixtures;
}

const SAMPLE_SENTENCE = "Round the cart's total to whole cents before the tax is added";
const TEN_SECOND_OUTPUT_STEPS = Array.from({ length: 100 }, () => [{ flood: 100 }, { pause: 100 }]).flat();

const getColumn = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const typeText = (page: Page, text: string) => page.keyboard.type(text, { delay: 40 });

async function typeIntoOverlay(page: Page, key: string, text: string): Promise<void> {
  await page.keyboard.press(key);
  await typeText(page, text);
  await waitForPageIdle(page);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Escape");
}

async function dragCard(page: Page): Promise<void> {
  await getColumn(page, "Backlog").getByRole("article").first().hover();
  await page.mouse.down();
  await page.mouse.move(1500, 500, { steps: 30 });
  await page.mouse.move(300, 500, { steps: 30 });
  await page.mouse.up();
}

async function cycleFilters(page: Page): Promise<void> {
  for (const name of ["Active", "Needs attention", "History", "All"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await waitForPageIdle(page);
  }
}

async function scrollDoneColumn(page: Page): Promise<void> {
  await getColumn(page, "Done").hover();
  for (let step = 0; step < 30; step++) await page.mouse.wheel(0, 400);
}

function createBoardBenchmark(action: (page: Page) => Promise<void>) {
  return async ({ page }: BenchmarkContext) => {
    await measureNavigation(page, "/board");
    return measureLongestTask(page, () => action(page));
  };
}

async function measureChatOpen({ page, board }: BenchmarkContext, id: string): Promise<number> {
  await reloadApp(page, board.url);
  await measureNavigation(page, "/board");
  return measureNavigation(page, `/board/${id}/chat`);
}

/** Measures the longest main-thread task while 10 agents stream output and a message is typed into one agent's chat. */
async function measureTypingUnderLoad({ page, board }: BenchmarkContext): Promise<number> {
  board.addAgent("scripted", [...TEN_SECOND_OUTPUT_STEPS, { pause: 600_000 }]);
  const addTask = () =>
    board.call("task.add", { prompt: "Print", project: "api", agent: "scripted", start: true });
  const ids = (await Promise.all(Array.from({ length: 10 }, addTask))).map(({ id }) => id);
  await measureNavigation(page, `/board/${ids[0]}/chat`);
  await page.getByRole("log").getByText("line 1").first().waitFor();
  await page.getByLabel("Message", { exact: true }).focus();
  const longestTaskMs = await measureLongestTask(page, () => typeText(page, SAMPLE_SENTENCE.repeat(2)));
  await Promise.all(ids.map((id) => board.call("task.cancel", { id, reason: "Timed" })));
  return longestTaskMs;
}

async function measureTabPropagation({ page, board, fixtures }: BenchmarkContext): Promise<number> {
  const [id] = fixtures.tasks.backlog;
  const tabs = await Promise.all(Array.from({ length: 8 }, () => page.context().newPage()));
  for (const tab of tabs) {
    await tab.goto(`${board.url}/board/${id}/brief`);
    await expect(tab.getByRole("status", { name: "Connection" })).toHaveText("Live");
    await waitForPageIdle(tab);
  }
  const title = `Seen in every tab at ${Date.now()}`;
  for (const tab of tabs) await tab.evaluate((title) => globalThis.watch.awaitText(title), title);
  const start = Date.now();
  await board.call("task.edit", { id, title });
  const times = await Promise.all(tabs.map((tab) => tab.evaluate(() => globalThis.watch.textShown)));
  await Promise.all(tabs.map((tab) => tab.close()));
  return Math.max(...times) - start;
}

export const INTERACTION_BENCHMARKS: Record<string, (context: BenchmarkContext) => Promise<number>> = {
  "Longest task: typing a new task": createBoardBenchmark((page) =>
    typeIntoOverlay(page, "c", SAMPLE_SENTENCE),
  ),
  "Longest task: typing in the palette": createBoardBenchmark((page) =>
    typeIntoOverlay(page, "Control+k", "cart total"),
  ),
  "Longest task: searching the board": createBoardBenchmark((page) => typeIntoOverlay(page, "/", "cart")),
  "Longest task: changing the filter": createBoardBenchmark(cycleFilters),
  "Longest task: dragging": createBoardBenchmark(dragCard),
  "Longest task: scrolling": createBoardBenchmark(scrollDoneColumn),
  "Opening a short chat": (context) => measureChatOpen(context, context.fixtures.tasks.review[0]),
  "Opening a chat of 100,000 lines": (context) => measureChatOpen(context, context.fixtures.largest),
  "Longest task: ten agents each print 1,000 updates a second": measureTypingUnderLoad,
  "An edit reaches eight tabs": measureTabPropagation,
};
