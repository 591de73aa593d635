import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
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

const getMessageInput = (page: Page) => page.getByLabel("Message", { exact: true });
const getChatLog = (page: Page) => getTaskPanel(page).getByRole("log");
const openTaskPanel = (page: Page, id: string) => getCard(page, id).getByRole("heading").click();

test("a message waits for the turn to end, unless it is sent now", async ({ page, open }) => {
  const board = await open({
    script: {
      scenes: [
        { when: "Drop everything", steps: [{ say: "Dropped." }] },
        { steps: [{ say: "Busy." }, { pause: 600_000 }] },
      ],
    },
    without: ["bwrap"],
  });
  await board.runTask({}, "running");
  await openTaskPanel(page, "T-1");
  await expect(getChatLog(page)).toContainText("Busy.");
  await expect(getTaskPanel(page)).toContainText("not confined");

  await getMessageInput(page).fill("Only a note");
  await getMessageInput(page).press("Alt+Enter");
  await expect(getMessageInput(page)).toBeEmpty();
  await getMessageInput(page).fill("When you can");
  await getMessageInput(page).press("Enter");
  await expect(getChatLog(page)).toContainText("QueuedWhen you can");
  await selectPickerOption(page, "Permission", /^Balanced/);
  await board.waitForTask("T-1", (task) => task.permission === "balanced");
  await expect(getCard(page, "T-1")).toContainText("Balanced");

  await getMessageInput(page).fill("Drop everything");
  await getButton(page, "Send now").click();
  await expect(getChatLog(page)).toContainText("Dropped.");
  await expect(getChatLog(page)).not.toContainText("Queued");
  await expect(getCard(page, "T-1", "Review")).toContainText("not confined");
  expect(await board.listEvents("T-1")).toContainEqual(
    expect.objectContaining({ text: "Only a note", wakes: false }),
  );
});

test("each task keeps its draft and its scroll position in the chat", async ({ page, open }) => {
  const board = await open({ script: [{ flood: 150 }] });
  await board.runTask();
  await board.runTask();
  await openTaskPanel(page, "T-1");
  await expect(page.getByRole("group", { name: "Ready for review" })).toBeInViewport();
  await getMessageInput(page).fill("Half a thought");
  await getChatLog(page).getByText("Say hello").scrollIntoViewIfNeeded();

  await openTaskPanel(page, "T-2");
  await expect(
    page.getByRole("region", { name: "Task T-2" }).getByRole("group", { name: "Ready for review" }),
  ).toBeInViewport();
  await expect(getMessageInput(page)).toBeEmpty();

  await openTaskPanel(page, "T-1");
  await expect(getMessageInput(page)).toHaveValue("Half a thought");
  await expect(getChatLog(page).getByText("Say hello")).toBeInViewport();
  await getButton(page, "Latest").click();
  await expect(page.getByRole("group", { name: "Ready for review" })).toBeInViewport();
});

test("the brief is edited in place; once started, project and branch are fixed", async ({ page, open }) => {
  const board = await open({ files: buildTaskFiles([{}]) });
  const editorOutputPath = join(board.machine.directory, "opened.txt");
  await board.call("config.set", { key: "editor", value: `echo >${editorOutputPath}` });
  await page.goto(`${board.url}/board/T-1/brief`);
  await page.getByLabel("Title").fill("A better title");
  await page.getByRole("textbox", { name: "Brief" }).fill("A better brief");
  await page.getByLabel("New criterion").fill("It greets");
  await page.getByLabel("Its check command").fill("test -f hello.txt");
  await page.keyboard.press("Enter");
  await expect(getTaskPanel(page)).toContainText("Met when test -f hello.txt passes");
  await expect(getCard(page, "T-1")).toContainText("A better title");

  await getButton(getTaskPanel(page), "Start").click();
  await expect(getCard(page, "T-1", "Review")).toContainText("1/1 checks");
  expect((await board.getTranscript("T-1", "prompt"))[0]).toContain("A better brief");
  await expect(getButton(getTaskPanel(page), /^Project/)).toBeDisabled();
  await expect(getButton(getTaskPanel(page), /^Base branch/)).toBeDisabled();
  await expect(getButton(getTaskPanel(page), /^Labels/)).toBeEnabled();
  await getButton(getTaskPanel(page), "Open in editor").click();
  await expect(getToasts(page)).toContainText("Opened");
  expect(readFileSync(editorOutputPath, "utf8")).toContain("worktrees/T-1");

  await page.goto(`${board.url}/board/T-99/chat`);
  await expect(getTaskPanel(page)).toContainText("This cannot be shown");
});

test("a plan is sent back and approved, and always-allow adds a rule that can be removed", async ({
  page,
  open,
}) => {
  const board = await open({
    script: {
      scenes: [
        { when: "approved your plan", steps: [{ run: "touch built" }] },
        { when: "Two steps", steps: [{ say: "The second plan" }] },
        { steps: [{ say: "The first plan" }] },
      ],
    },
  });
  await board.runTask({ plan: true }, "waiting");
  await getButton(getCard(page, "T-1"), "Read the plan").click();
  const plan = page.getByRole("group", { name: "Plan to approve" });
  await expect(plan).toContainText("The first plan");
  await expect(getChatLog(page).getByText("The first plan")).toHaveCount(1);
  await plan.getByRole("textbox").fill("Two steps at most");
  await getButton(plan, "Request changes").click();
  await expect(plan).toContainText("The second plan");
  await getButton(plan, "Approve and run").click();
  await getButton(page, "Always allow in this project").click();
  await board.waitForTask("T-1", "review");

  await page.goto(`${board.url}/settings/projects/shop`);
  await getButton(page, /^Remove .*touch/).click();
  await expect.poll(async () => (await board.call("project.list", {})).items[0].rules).toEqual([]);
});

test("a failure shows its stderr and is retried", async ({ page, open }) => {
  const board = await open({ script: [{ exit: 3, stderr: "The disk is on fire" }] });
  await board.runTask({}, "failed");
  await openTaskPanel(page, "T-1");
  await expect(page.getByRole("group", { name: "Failure" })).toContainText("The disk is on fire");
  board.addAgent("scripted", [{ say: "Better now." }]);
  await getButton(getTaskPanel(page), "Retry").click();
  await expect(getCard(page, "T-1", "Review")).toBeVisible();
});

test("the gate says what is unmet; scores are kept and forcing is recorded", async ({ page, open }) => {
  const board = await open({
    files: { "config.yaml": "defaults:\n  agent: scripted\nlimits:\n  turns: 0\n" },
  });
  await board.runTask({ review: "score", checks: ["echo No luck; false"] });
  await openTaskPanel(page, "T-1");
  await expect(page.getByRole("list", { name: "Criteria" })).toContainText("No luck");
  await getButton(getTaskPanel(page), "Accept").click();
  const dialog = page.getByRole("dialog", { name: "Review T-1" });
  await expect(dialog).toContainText("at least one score");
  await dialog.getByRole("radiogroup", { name: "Objective achieved" }).getByLabel("4").check();
  await dialog.getByLabel("Comment").fill("Run the check first");
  await getButton(dialog, "Accept").click();
  await expect(dialog.getByRole("alert")).toContainText("fails");
  await Promise.all([page.waitForResponse(/\/accept$/), getButton(dialog, "Accept by force").click()]);
  await expect(getCard(page, "T-1", "Done")).toContainText("4.0");
  expect(await board.listEvents("T-1")).toContainEqual(expect.objectContaining({ cause: "forced" }));
});

test("HTML, images and script links from users and agents are rendered as plain text", async ({
  page,
  open,
}) => {
  const markup =
    "<b>bold</b> <img src=/a.png> ![chart](/b.png) [run](javascript:void(0)) [docs](https://example.com)";
  const board = await open({ script: [{ say: markup }, { think: "Hm." }, { say: "*_".repeat(20_000) }] });
  await board.runTask({ prompt: markup, title: "<i>Title</i>" });
  await openTaskPanel(page, "T-1");
  await expect(getCard(page, "T-1")).toContainText("<i>Title</i>");
  // Parsing this text as Markdown would block the main thread for many seconds.
  await expect(getChatLog(page).locator("pre").first()).toContainText("*_*_*_");
  await expect(getChatLog(page)).toContainText("<b>bold</b> <img src=/a.png> [Image: chart] run docs");
  await expect(
    getChatLog(page).locator("b, img, a:not([href^='https://'], [href^='/board'], [href^='/review'])"),
  ).toHaveCount(0);
});
