import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { seedMissions } from "../../src/demo/seeds/missions.ts";
import {
  expect,
  expectAccessible,
  getButton,
  getColumn,
  getConfirmDialog,
  getTaskPanel,
  selectPickerOption,
  test,
} from "./fixtures.ts";

const getMissionCard = (page: Page, name: string, columnName: string) =>
  getColumn(page, columnName).getByRole("article", { name });
const getLink = (page: Page, name: string) => page.getByRole("link", { name, exact: true });

test("a mission is planned, and dragged through every column into the closed archive", async ({
  page,
  open,
}) => {
  const board = await open();
  await getLink(page, "Missions").click();
  await getButton(page, "Plan a mission").click();
  await page.getByLabel("Name").fill("Faster Checkout");
  await page.getByLabel("Description").fill("Make checkout fast");
  await selectPickerOption(page, "Priority", /P1/);
  await getButton(page, "Create mission").click();
  await expect(page).toHaveURL(/\/missions\/faster-checkout$/);
  const name = "faster-checkout";

  await page.getByLabel("New criterion").fill("Under a second");
  await page.getByLabel("Its evidence").fill("a trace");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Evidence: a trace")).toBeVisible();
  await getButton(page, "New operation").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Add an index");
  await getButton(page, "Add operation").click();
  await expect(page.getByRole("list", { name: "Dependency graph" })).toContainText("Add an index");

  await page.getByRole("navigation", { name: "Missions" }).getByRole("link", { name: "Board" }).click();
  await expect(getMissionCard(page, name, "Planned")).toContainText(/P1.*0\/1 met/);
  await getButton(page, /0\/1 done/).click();
  await expect(getMissionCard(page, name, "Planned")).toContainText("Add an index");
  const dragMission = (from: string, to: string) =>
    getMissionCard(page, name, from).dragTo(getColumn(page, to), { sourcePosition: { x: 20, y: 38 } });

  await dragMission("Planned", "Active");
  await getButton(page, /^Fleet 2 terminals, 1 operation/).click();
  await getButton(page.getByRole("dialog", { name: `Dispatch ${name}` }), "Cancel").click();
  await dragMission("Planned", "Active");
  await getButton(page, /^Manual/).click();
  await dragMission("Active", "Completed");
  await expect(page.getByRole("list", { name: "Unmet" }).getByRole("listitem")).toHaveText([
    /Under a second/,
    /T-2.*Add an index/,
  ]);
  await getButton(page, "Force completion").click();

  await getMissionCard(page, name, "Completed").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Planned" }).click();
  await getButton(getConfirmDialog(page, `Move ${name} to Planned?`), "Move").click();
  await dragMission("Planned", "Cancelled");
  await page.getByLabel("Reason").fill("Fast enough");
  await getButton(page, "Cancel mission").click();
  await dragMission("Cancelled", "Archive");
  await getButton(getConfirmDialog(page, `Archive ${name}?`), "Archive").click();
  await getButton(page, "Archive 1").click();
  await expect(getMissionCard(page, name, "Archive")).toContainText("Cancelled");

  expect((await board.call("task.runs", { id: "T-1" })).items).toEqual([]);

  await getLink(page, name).click();
  await getLink(page, "Timeline").click();
  await expect(page.getByRole("list", { name: /^Timeline/ })).toContainText(
    /Archived.*Cancelled: Fast enough.*Completed by force/,
  );
  await expect(getButton(page, "New operation")).toHaveCount(0);
});

test("a mission is steered from its page, and its files are edited in place", async ({ page, open }) => {
  const board = await open();
  await seedMissions(board.client);
  const readMissionFile = (file: string) => readFileSync(join(board.home, "missions", file), "utf8");
  const getRow = (name: string) => page.getByRole("row", { name, exact: true });
  await getLink(page, "Missions").click();
  await expect(getMissionCard(page, "holiday-launch", "Planned")).toContainText("Blocked");
  await expectAccessible(page, "missions board");
  await page.goto(`${board.url}/missions?project=other`);
  await expect(page.getByText("No missions in other")).toBeVisible();
  await selectPickerOption(page, "Show project", "shop");
  await expect(page).toHaveURL(/\/missions\?project=shop$/);
  await getRow("holiday-launch").click();
  await getLink(page, "gift-cards: Blocking").click();
  await expect(page).toHaveURL(/\/gift-cards\?project=shop$/);

  await page.getByRole("checkbox", { name: "A card can pay for part of an order" }).click();
  await expect(page.getByText("2/3 met")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "The tests pass" })).toBeDisabled();
  await selectPickerOption(page, "Fleet", "Fleet of 2");
  await expect(page.getByRole("list", { name: "Lint" })).toContainText("1 worker for 5 open operations");
  await expectAccessible(page, "mission");
  await page.getByLabel("Mission name").fill("vouchers");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/missions\/vouchers\?project=shop$/);

  await getRow("decisions.md").click();
  await getButton(page, "Edit").click();
  const editor = page.getByLabel("Text of decisions.md");
  await editor.fill(readMissionFile("vouchers/docs/decisions.md").replace("never", "seldom"));
  board.writeHomeFiles({
    "missions/vouchers/docs/decisions.md": `${readMissionFile("vouchers/docs/decisions.md")}- Added by hand.\n`,
  });
  await getButton(page, "Done").click();
  await expect(page.getByRole("region", { name: "decisions.md" })).toContainText(
    /seldom expire.*Added by hand/s,
  );

  const buffer = readMissionFile("LOG.md");
  await selectPickerOption(page, "Priority", /P0/);
  await expect(getButton(page, "Priority: P0 Urgent")).toBeVisible();
  board.writeHomeFiles({ "missions/LOG.md": buffer.replace("priority: P1", "priority: P4") });
  await getButton(page, "Keep the log").click();
  await expect(getButton(page, "Priority: P4 Someday")).toBeVisible();

  await getRow("Pay with a gift card").click();
  await expect(getTaskPanel(page)).toContainText("Pay with a gift card");
  await getLink(page, "Directives").click();
  await getButton(page, "Edit").click();
  await page.getByLabel("Text of Directives").fill("Ship small changes.");
  await getButton(page, "Done").click();
  await expect.poll(() => readMissionFile("DIRECTIVES.md")).toBe("Ship small changes.");

  await getButton(page, /^Show:/).click();
  await page.getByRole("menuitemcheckbox", { name: "Completed" }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("row")).toHaveText(["first-order"]);
  await getRow("first-order").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await getButton(getConfirmDialog(page, "Delete first-order?"), "Delete").click();
  await expect(page.getByText("No mission matches")).toBeVisible();

  const buildDossierEntry = (number: number) => [
    `missions/later-${number}/mission.md`,
    `---\nid: T-${100 + number}\ntitle: Later\nstatus: done\n---\n`,
  ];
  board.writeHomeFiles(
    Object.fromEntries(Array.from({ length: 40 }, (_, number) => buildDossierEntry(number))),
  );
  await page.goto(`${board.url}/missions`);
  const completed = getColumn(page, "Completed");
  await expect(completed.getByRole("heading", { level: 2 })).toHaveText("Completed 40");
  await completed.getByRole("link").first().press("End");
  await expect(completed.locator('[aria-posinset="40"]')).toBeInViewport();
  expect(await completed.getByRole("article").count()).toBeLessThan(25);

  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${board.url}/missions/vouchers`);
  await expect(page.getByText("2/3 met")).toBeVisible();
  await expectAccessible(page, "mission on a phone");
});
