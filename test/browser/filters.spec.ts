import { utimesSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../src/core/time/durations.ts";
import { createRepository } from "../support/test-machine.ts";
import { TestServer } from "../support/test-server.ts";
import {
  buildTaskFiles,
  expect,
  expectCards,
  getButton,
  getCard,
  getColumn,
  selectPickerOption,
  test,
} from "./fixtures.ts";

/** The files of T-4 and T-6 have a modification time of one year ago. */
async function startFilterTestServer(): Promise<TestServer> {
  const board = new TestServer({
    files: buildTaskFiles([
      { title: "Fix the login", labels: "[auth, R&D]", priority: "P1", estimate: "2h" },
      { title: "Add coupons", project: "api", priority: "P3", due: "2020-01-02", base: "main" },
      { title: "Weekly report", source: "schedule", agent: "me", priority: "P4" },
      { title: "Rotate keys", status: "review", labels: "[auth]" },
      { title: "Ship it", status: "done" },
      { title: "Old news", status: "done" },
    ]),
  });
  board.writeHomeFiles({ "projects/api.md": `---\npath: ${createRepository(board.machine, "api")}\n---\n` });
  const oneYearAgo = new Date(Date.now() - 365 * DAY_MS);
  for (const id of ["T-4", "T-6"]) utimesSync(join(board.home, `tasks/${id}.md`), oneYearAgo, oneYearAgo);
  return board.start();
}

test("filters combine, live in the URL and survive a reload", async ({ page, open }) => {
  await open(await startFilterTestServer());
  const applyFilter = async (name: string, value: string) => {
    await getButton(page, "Filter").click();
    await page.getByRole("menuitem", { name }).click();
    await page.getByRole("menu", { name }).getByText(value, { exact: true }).click();
    await page.mouse.click(5, 500);
    await expect(page.getByRole("menu")).toHaveCount(0);
  };
  const clearFilters = () => getButton(page, "Clear filters").click();

  await applyFilter("Label", "auth");
  await expectCards(page, ["T-1", "T-4"]);
  await applyFilter("Priority", "P1 High");
  await expect(page).toHaveURL(/\/board\?label=auth&priority=P1$/);
  await page.reload();
  await expectCards(page, ["T-1"]);
  await getButton(page, "Remove the Priority filter").click();
  await expectCards(page, ["T-1", "T-4"]);
  await clearFilters();

  for (const [name, value, ids] of [
    ["Label", "R&D", ["T-1"]],
    ["Agent", "me", ["T-3"]],
    ["Base branch", "main", ["T-2"]],
    ["Source", "Schedule", ["T-3"]],
    ["Status", "Review", ["T-4"]],
  ] as const) {
    await applyFilter(name, value);
    await expectCards(page, [...ids]);
    await clearFilters();
  }

  await applyFilter("Done within", "7 days");
  await expectCards(getColumn(page, "Done"), ["T-5"]);
  await expectCards(getColumn(page, "Review"), ["T-4"]);
  await selectPickerOption(page, "Show project", "api");
  await expectCards(page, ["T-2"]);
  await page.goBack();
  await expect(getCard(page, "T-1")).toBeVisible();
});

test("what is overdue, stale or over the limit; search, presets, sorting and hidden columns", async ({
  page,
  open,
}) => {
  const board = await open(await startFilterTestServer());
  for (const name of ["Backlog", "Done"]) await expect(getColumn(page, name)).toBeInViewport({ ratio: 1 });
  await expect(getColumn(page, "Backlog")).toContainText("1 overdue");
  await expect(getCard(page, "T-2")).toContainText("Overdue Jan 2, 2020");
  await expect(getCard(page, "T-1")).toContainText("2h");
  await expect(getColumn(page, "Review")).toContainText("1 stale");
  await expect(getCard(page, "T-4")).toContainText("Stale");
  await expect(getColumn(page, "Review")).not.toContainText("Over limit");
  await board.call("config.set", { key: "limits.review", value: 0 });
  await expect(getColumn(page, "Review")).toContainText("Over limit 0");

  await page.keyboard.type("/auth");
  await expectCards(page, ["T-1", "T-4"]);
  await page.keyboard.type(" nothing");
  await expect(page.getByText("No task matches")).toBeVisible();
  await page.keyboard.press("Escape");

  for (const [name, ids] of [
    ["Needs attention", ["T-2", "T-4"]],
    ["History", ["T-5", "T-6"]],
  ] as const) {
    await page.getByRole("link", { name }).click();
    await expectCards(page, [...ids]);
  }
  await page.getByRole("link", { name: "Active" }).click();
  await expect(page.getByRole("article")).toHaveCount(4);
  await expect(getColumn(page, "Done")).toHaveCount(0);

  for (const [name, expectedFirstCard] of [
    ["Due date", /^T-2/],
    ["Priority", /^T-1/],
  ] as const) {
    await getButton(page, "Display").click();
    await page.getByRole("menuitemradio", { name }).click();
    await expect(page.getByRole("article").first()).toHaveText(expectedFirstCard);
  }
  await getButton(page, "Display").click();
  await page.getByRole("menuitemcheckbox", { name: "Hide empty columns" }).click();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Backlog 3", "Review 1"]);

  await page.goto(`${board.url}/board?priority=P9&sort=sideways&doneWithin=-1`);
  await expect(page.getByRole("article")).toHaveCount(6);
  await page.goto(`${board.url}/board?project=gone`);
  await expect(page.getByRole("heading", { name: "No project named gone" })).toBeVisible();
});
