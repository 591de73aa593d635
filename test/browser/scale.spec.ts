import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BUNDLE_DIRECTORY } from "../support/test-server.ts";
import {
  buildTaskFiles,
  expect,
  expectCards,
  getButton,
  getCard,
  getColumn,
  getTaskPanel,
  test,
} from "./fixtures.ts";

test("with 10,000 tasks the counts are right and the last card is reachable", async ({ page, open }) => {
  const kinds = [
    ...Array(4).fill({}),
    { status: "active", agent: "me" },
    { status: "review" },
    ...Array(4).fill({ status: "done" }),
  ];
  const board = await open({
    files: buildTaskFiles(Array.from({ length: 10_000 }, (_, index) => kinds[index % 10])),
  });
  const headings = page.getByRole("heading", { level: 2 });
  await expect(headings).toHaveText([
    "Backlog 4,000",
    "Working 1,000",
    "Needs you 0",
    "Review 1,000",
    "Done 4,000",
  ]);
  const getTaskIdAt = async (name: "backlog" | "done", offset: number) =>
    (await board.call("board.cards", { column: name, sort: "urgency", offset, limit: 1 })).items[0].id;

  const lastDone = getCard(page, await getTaskIdAt("done", 3999));
  await getColumn(page, "Done").hover();
  await expect(async () => {
    await page.mouse.wheel(0, 1_000_000);
    await expect(lastDone).toBeInViewport({ timeout: 1000 });
  }).toPass();

  const lastBacklogId = await getTaskIdAt("backlog", 3999);
  await getColumn(page, "Backlog").getByRole("article").first().press("End");
  await expect(getCard(page, lastBacklogId)).toBeFocused();
  await expect(getCard(page, lastBacklogId)).toBeInViewport();
  expect(await page.getByRole("article").count()).toBeLessThan(100);

  await board.call("task.cancel", { id: lastBacklogId, reason: "Too many" });
  await expect(headings).toHaveText([
    "Backlog 3,999",
    "Working 1,000",
    "Needs you 0",
    "Review 1,000",
    "Done 4,001",
  ]);
  await expect(getCard(page, await getTaskIdAt("backlog", 3998))).toBeFocused();

  await page.keyboard.press("Control+a");
  await expect(page.getByRole("region", { name: "Selected tasks" })).toContainText("3,999 selected");

  const distantTaskId = await getTaskIdAt("done", 2500);
  await page.goto(`${board.url}/board/${distantTaskId}/brief`);
  await expect(getCard(page, distantTaskId, "Done")).toBeInViewport();
  await expect(getTaskPanel(page)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(getCard(page, distantTaskId)).toBeFocused();

  await page.keyboard.type("/Task 9876");
  await expectCards(page, ["T-9876"]);
});

test("a transcript of 100,000 lines opens at its end", async ({ page, open }) => {
  const board = await open({
    script: [{ flood: 100_000 }, { tool: "deliver", input: { summary: "All said." } }],
  });
  await board.runTask();
  await getCard(page, "T-1").getByRole("heading").click();
  const chat = getTaskPanel(page).getByRole("log");
  await expect(chat.getByText("All said.")).toBeInViewport();
  await expect(chat).toContainText("line 100000");
  await expect(chat).not.toContainText("line 99000");
  await getButton(chat, "Show more of this message").click();
  await expect(chat).toContainText("line 99000");
});

test("a long chat keeps its scroll position while earlier parts load on scroll, and later ones come in", async ({
  page,
  open,
}) => {
  const steps = Array.from({ length: 120 }, (_, index) => [{ think: "Hm." }, { say: `Step ${index + 1}.` }]);
  const board = await open({ script: [...steps.flat(), { tool: "deliver", input: { summary: "Done." } }] });
  await board.runTask();
  await getCard(page, "T-1").getByRole("heading").click();
  const chat = getTaskPanel(page).getByRole("log");
  const firstStepText = await chat.getByText(/^Step/).first().innerText();
  await chat.getByText("Say hello").scrollIntoViewIfNeeded();
  await expect(chat.getByText(/^Step/).first()).not.toHaveText(firstStepText);
  await expect(chat.getByText(firstStepText)).toBeInViewport();

  await board.call("task.post", { id: "T-1", text: "A long update\n\n".repeat(80) });
  await expect(chat).toContainText("A long update");
  await expect(chat.getByText(firstStepText)).toBeInViewport();
});

test("the first board takes under 230 kB of gzipped JavaScript", () => {
  const readWebAsset = (path: string) => readFileSync(join(BUNDLE_DIRECTORY, "web", path));
  const scripts = String(readWebAsset("index.html")).match(/assets\/[^"]+\.js/g) ?? [];
  expect(scripts.length).toBeGreaterThan(1);
  // The entry script, which fetches the first screen's data, must load without React.
  expect(readWebAsset(scripts[0]).length).toBeLessThan(40_000);
  expect(scripts.reduce((sum, script) => sum + gzipSync(readWebAsset(script)).length, 0)).toBeLessThan(
    230_000,
  );
});
