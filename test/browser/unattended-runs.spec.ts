import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createPdf } from "../support/sample-files.ts";
import {
  buildTaskFiles,
  expect,
  getButton,
  getCard,
  getTaskPanel,
  getToasts,
  selectPickerOption,
  test,
} from "./fixtures.ts";

test("spend is never shown as less than it is, and budgets and Pause all hold the work", async ({
  page,
  open,
}) => {
  const board = await open({ script: [{ tokens: 500_000 }] });
  const spendButton = getButton(page, /^Spent today/);
  await board.runTask();
  await expect(spendButton).toHaveText("500K tokens today");
  await spendButton.click();
  await expect(page.getByRole("row", { name: /^scripted/ })).toHaveText(/500,000Unknown/);
  await page.getByRole("link", { name: "Budgets and prices" }).click();

  await page.getByLabel("Model or agent").fill("scripted");
  await page.getByLabel("Dollars for a million tokens").fill("3");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Price of scripted")).toHaveValue("3");
  await board.runTask();
  await expect(spendButton).toHaveText("about $1.50+ today");

  const holdBanner = page.getByRole("region", { name: "Work is held" });
  const setCap = async (label: string, text: string) => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press("Enter");
  };
  await setCap("Tokens a day", "900,000");
  await expect(holdBanner).toContainText(/budget of 900,000 tokens is spent.*00:00/);
  await setCap("Tokens a day", "off");
  await expect(holdBanner).toHaveCount(0);

  await page.getByRole("link", { name: "Board" }).click();
  await getButton(page, "Pause all").click();
  await expect(holdBanner).toContainText("Everything is paused");
  await board.runTask({}, "paused");
  await expect(getCard(page, "T-3")).toContainText(/Everything is paused.*Paused/);
  await getButton(page, "Search or command").click();
  await page.getByRole("menuitem", { name: "Resume all" }).click();
  await expect(getCard(page, "T-3", "Review")).toContainText("about $1.50");
});

test("dependencies and caps are set in the composer and in the brief", async ({ page, open }) => {
  const board = await open({
    files: buildTaskFiles([{ title: "Add the table" }, { title: "Write the query" }]),
  });
  const addDependency = async (title: string) => {
    await getButton(page, /^Needs:/).click();
    await page.getByLabel("Search tasks").fill(title);
    await page.getByRole("menuitemcheckbox", { name: title }).click();
  };
  await page.keyboard.type("cShow the report");
  await getButton(page, "More").click();
  await addDependency("Add the table");
  await selectPickerOption(page, "Start after", /^Verified/);
  await page.getByLabel("Token cap").fill("50,000");
  await getButton(page.getByRole("dialog"), "Start").click();
  await expect(getCard(page, "T-3", "Working")).toContainText(/Needs T-1 to be verified.*Blocked by 1/);

  await page.getByRole("link", { name: "Brief" }).click();
  await addDependency("Write the query");
  await expect(getCard(page, "T-3")).toContainText("Blocked by 2");
  await page.getByLabel("Cost cap").fill("2,50");
  await page.keyboard.press("Enter");
  await expect(getToasts(page)).toContainText("not a cost cap");
  await board.call("task.start", { id: "T-1" });
  await expect(page.getByRole("list", { name: "Dependencies" }).getByRole("listitem")).toHaveText([
    /T-1.*Satisfied/,
    /T-2.*Blocking/,
  ]);
  await expect(getCard(page, "T-3")).toContainText(/Needs 1 more of T-1, T-2 to be verified.*Blocked by 1/);
  expect(await board.call("task.show", { id: "T-3" })).toMatchObject({ maxTokens: 50_000, maxCost: null });
});

test("work changed by hand shows in the diff, is verified again, and is then ready to merge", async ({
  page,
  context,
  open,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const board = await open();
  await page.goto(`${board.url}/settings/projects/shop`);
  await page.getByLabel("Check", { exact: true }).fill("test -f hello.txt");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await board.call("project.list", {})).items[0].check).toBeTruthy();
  const { worktree, branch } = await board.runTask();
  await page.goto(`${board.url}/board/T-1/changes`);
  await expect(getTaskPanel(page)).toContainText("hello.txt");

  writeFileSync(join(worktree, "mine.txt"), "By hand\n");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(getTaskPanel(page)).toContainText("mine.txt");
  await getButton(getTaskPanel(page), "Accept").click();
  await expect(getToasts(page)).toContainText("has not run on this work");
  await expect(getCard(page, "T-1")).not.toContainText("Verified");
  await getButton(getToasts(page), "Verify again").click();
  await expect(getCard(page, "T-1", "Review")).toContainText("Verified");

  await board.call("task.accept", { id: "T-1" });
  await page.getByRole("link", { name: "Chat" }).click();
  await getButton(page, "Copy the branch name").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(branch);
});

test("a fallback agent is chosen, and shown as the one at work", async ({ page, open }) => {
  const board = await open({ script: [{ say: "Usage limit reached." }] });
  board.addAgent("spare", [{ pause: 600_000 }]);
  await page.getByRole("link", { name: "Agents" }).click();
  await getButton(page, /^Configure [Ss]cripted/)
    .first()
    .click();
  await selectPickerOption(page, "Fallback", /^spare/);
  await getButton(page, "Save").click();
  await expect(page.getByText("Fallback: spare")).toBeVisible();
  await board.call("task.add", { prompt: "Say hello", start: true });
  await page.getByRole("link", { name: "Board" }).click();
  await expect(getCard(page, "T-1", "Working")).toContainText("spare · For scripted");
});

test("a task whose agent died says which retry it is on", async ({ page, open }) => {
  const board = await open({
    script: {
      scenes: [{ when: "Go on", steps: [{ pause: 600_000 }] }, { steps: [{ say: "Busy" }, { exit: 1 }] }],
    },
  });
  await board.call("task.add", { prompt: "Say hello", start: true });
  await expect(getCard(page, "T-1", "Working")).toContainText(/Retry 1\/3.*Running/);
});

test("whoever reviews in the inbox sees the access that the work had, and can download its PDF", async ({
  page,
  open,
}) => {
  const board = await open({ without: ["bwrap"] });
  await board.call("agent.setup", { name: "scripted", access: "ask" });
  await board.runTask({
    permission: "balanced",
    attachments: [{ name: "spec.pdf", data: createPdf().toString("base64") }],
  });
  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(getCard(page, "T-1")).toContainText(/Ask \(agent's ceiling\).*not confined.*Ready for review/);

  await getCard(page, "T-1").getByRole("link", { name: "Say hello" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    getButton(getTaskPanel(page), "spec.pdf").click(),
  ]);
  expect([download.suggestedFilename(), readFileSync(await download.path())]).toEqual([
    "spec.pdf",
    createPdf(),
  ]);
});
