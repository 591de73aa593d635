import type { Page } from "@playwright/test";
import { createRepository } from "../support/test-machine.ts";
import {
  buildTaskFiles,
  expect,
  getButton,
  getCard,
  getColumn,
  getConnectionStatus,
  getTaskPanel,
  selectPickerOption,
  test,
} from "./fixtures.ts";
import { startUnattendedBoard } from "./unattended-board.ts";

const getStatusRow = (page: Page, section: string, name: string) =>
  getColumn(page, section).getByRole("link", { name: new RegExp(`^${name} `) });
const getSectionTiles = (page: Page) => page.getByRole("navigation", { name: "Sections" });
const openStatus = (page: Page) => page.getByRole("link", { name: "Status", exact: true }).click();

test("Status shows the state of each task after unattended runs, and asks can be answered there", async ({
  page,
  open,
}) => {
  const board = await open(await startUnattendedBoard());
  await expect(getCard(page, "T-2", "Review")).toContainText(/Failed audit.*Needs review/);
  await expect(getCard(page, "T-6", "Working")).toContainText(/metered is at a usage limit, until .*\d:\d\d/);
  await expect(page.getByRole("region", { name: "Usage limit of metered" })).toContainText("Try again in 2");

  await openStatus(page);
  await expect(getSectionTiles(page).getByRole("button")).toHaveText([
    ...["4 Needs attention", "1 Active now", "1 Verifying"],
    ...["2 Scheduled", "3 Completed", "1 Idle"],
  ]);
  await expect(getStatusRow(page, "Needs attention", "T-4")).toContainText(/Held up by T-3.*Blocked by 1/);
  await expect(getStatusRow(page, "Needs attention", "backup")).toContainText("Failed last time");
  await expect(getStatusRow(page, "Active now", "T-5")).toContainText(/Timing the slow query.*Running.*API/);
  await expect(getStatusRow(page, "Completed", "T-1")).toContainText("Verified");
  await expect(page.locator("a:has([data-live])")).toHaveText([/^T-5/, /^T-7/]);
  await getButton(getSectionTiles(page), "1 Idle").click();
  await expect(getStatusRow(page, "Idle", "T-10")).toBeFocused();
  await expect(getStatusRow(page, "Idle", "T-10")).toBeInViewport();

  await getStatusRow(page, "Completed", "T-2").click();
  await expect(page).toHaveURL(/\/status\/T-2\/chat$/);
  const review = page.getByRole("group", { name: "Ready for review" });
  await expect(review.getByRole("listitem")).toHaveText([
    /It greets.*it says Hello.*Met/,
    /It is polite.*there is no please.*Not met/,
    /The project's check.*Passed.*cat hello.txt/,
  ]);
  const { verified } = await board.call("task.show", { id: "T-2" });
  await expect(review).toContainText(`commit ${verified.commit.slice(0, 7)}`);
  await page.getByRole("link", { name: "Timeline" }).click();
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("listitem")).toHaveText([
    /scripted.*\$0\.30/,
    /critic.*900 tokens, cost unknown/,
  ]);

  await getStatusRow(page, "Needs attention", "T-9").click();
  const dependencyAsk = page.getByRole("group", { name: "A dependency is gone" });
  await expect(page.getByRole("list", { name: "Dependencies" })).toContainText(/T-8.*Void/);
  await expect(dependencyAsk.getByRole("textbox")).toHaveCount(0);
  await getButton(dependencyAsk, "Cancel this task").click();
  await expect(getStatusRow(page, "Completed", "T-9")).toContainText("Cancelled");

  await getStatusRow(page, "Needs attention", "T-4").click();
  await expect(page.getByRole("list", { name: "Dependencies" }).getByRole("listitem")).toHaveText([
    /T-1.*Satisfied/,
    /T-3.*Blocking/,
  ]);
  await getStatusRow(page, "Needs attention", "T-3").click();
  await getButton(getTaskPanel(page), "Allow more").click();
  await expect(getStatusRow(page, "Completed", "T-3")).toBeVisible();
});

test("Status shows an empty state, paginates, filters by project, and polls without the stream", async ({
  page,
  open,
}) => {
  const board = await open({ files: buildTaskFiles(Array(25).fill({})) });
  await board.call("project.add", { path: createRepository(board.machine, "api") });
  await openStatus(page);
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Idle 25"]);
  await expect(getButton(getSectionTiles(page), "0 Needs attention")).toBeDisabled();
  await expect(getColumn(page, "Idle").getByRole("link")).toHaveCount(20);
  await getButton(page, "Next page").click();
  await expect(getColumn(page, "Idle").getByRole("link")).toHaveCount(5);

  await selectPickerOption(page, "Show project", "api");
  await expect(page).toHaveURL(/\/status\?project=api$/);
  await expect(page.getByRole("heading", { name: "Nothing in api yet" })).toBeVisible();

  await page.route("**/api/v1/events", (route) => route.abort("connectionrefused"));
  await page.reload();
  await expect(getConnectionStatus(page)).toHaveText("Offline");
  await expect(page.getByRole("heading", { name: "Nothing in api yet" })).toBeVisible();
  await board.call("task.add", { prompt: "Polled", project: "api" });
  await expect(getStatusRow(page, "Idle", "T-26")).toBeVisible();

  await page.unrouteAll();
  await getButton(page, "Refresh").click();
  await expect(getConnectionStatus(page)).toHaveText("Live");
});
