import { expect, getButton, getCard, getColumn, getConfirmDialog, getTaskPanel, test } from "./fixtures.ts";
import { YEARLY_CADENCE } from "./unattended-board.ts";

test("a schedule is previewed, made, run, edited, disabled and removed", async ({ page, open }) => {
  const board = await open();
  await page.getByRole("link", { name: "Schedules" }).click();
  await expect(page.getByRole("heading", { name: "No schedules yet" })).toBeVisible();
  await getButton(page, "New schedule").click();
  await page.getByLabel("Name", { exact: true }).fill("new year");
  const preview = page.getByRole("status", { name: "Preview" });
  await page.getByLabel("Cron expression").fill("61 * * * *");
  await expect(preview).toContainText("not a usable cron expression");
  await page.getByLabel("Cron expression").fill(YEARLY_CADENCE.cron);
  await getButton(page, /^Time zone/).click();
  await page.getByLabel("Search time zone").fill("Berlin");
  await page.getByRole("menuitemradio", { name: "Europe/Berlin" }).click();
  await expect(preview).toContainText(/January.*Europe\/Berlin/);
  await expect(preview.getByRole("listitem")).toHaveCount(5);
  await page.getByLabel("Brief").fill("Say hello");
  await page.getByLabel("Task title").fill("New year greeting");
  await getButton(page, "Criteria, caps and more").click();
  await page.getByLabel("New criterion").fill("It greets");
  await page.getByLabel("Its check command").fill("test -f hello.txt");
  await page.keyboard.press("Enter");
  await page.getByLabel("Cost cap").fill("1.50");
  await getButton(page, "Create").click();

  await expect(page).toHaveURL(/\/schedules\/new-year$/);
  await getButton(page, "Run now").click();
  const history = getColumn(page, "History");
  await expect(history.getByRole("listitem").first()).toContainText(/Started.*T-1.*Review/);
  await history.getByRole("link", { name: "T-1" }).click();
  await expect(getTaskPanel(page)).toContainText("Verified");
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    title: "New year greeting",
    maxCost: 1.5,
    checks: { total: 1 },
  });

  await page.goBack();
  await getButton(page, "Edit").click();
  await page.getByRole("radio", { name: "Interval" }).check();
  await page.getByLabel("Repeat every").fill("2d");
  await page.getByRole("radio", { name: "Command" }).check();
  await page.getByLabel("Shell command").fill("echo All is well");
  await getButton(page, "Save").click();
  await expect(getColumn(page, "Runs a command")).toContainText("Every 2 days");
  await getButton(page, "Run now").click();
  await getButton(history, "Output").click();
  await expect(history).toContainText(/Succeeded.*All is well/);

  await page.getByRole("switch", { name: "Enable new-year" }).click();
  await expect(getColumn(page, "Runs a command")).toContainText("Disabled");
  await getButton(page, "Remove").click();
  await getButton(getConfirmDialog(page, "Remove new-year?"), "Remove").click();
  await expect(page.getByRole("heading", { name: "No schedules yet" })).toBeVisible();
});

test("a schedule that failures disabled shows its errors, and its ask enables it again", async ({
  page,
  open,
}) => {
  const board = await open();
  const name = "backup";
  await board.call("schedule.add", { name, run: "echo The disk is full; false", ...YEARLY_CADENCE });
  for (const failures of [1, 2, 3]) {
    await board.call("schedule.run", { name });
    await expect.poll(() => board.call("schedule.show", { name })).toMatchObject({ failures });
  }
  await getCard(page, "T-1", "Needs you").getByRole("heading").click();
  await page.getByRole("link", { name: "Open the schedule" }).click();
  await expect(getColumn(page, "Runs a command")).toContainText(/Disabled.*Failed 3 times in a row/);
  await expect(getColumn(page, "History").getByText("The disk is full")).toHaveCount(3);
  await page.goBack();
  await getButton(getTaskPanel(page), "Enable again").click();
  await expect.poll(() => board.call("schedule.show", { name })).toMatchObject({ enabled: true });
});
