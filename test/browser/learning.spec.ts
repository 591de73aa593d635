import {
  expect,
  expectAccessible,
  getButton,
  getCard,
  getTaskPanel,
  selectPickerOption,
  test,
} from "./fixtures.ts";

const LEARNING_TEXT = "Communication scored 2 of 5 last time: lead with the churn figure";

test("a full brief is read back as it is typed, and reaches the task whole", async ({ page, open }) => {
  const board = await open({
    script: {
      scenes: [{ when: "Read this brief back.*No SQL", steps: [{ say: "You want **churn** on one page." }] }],
    },
    files: {
      "knowledge/handbook/Churn.md": "Lost customers.",
      "teams/crew.md": "---\nlead: scripted\nmembers: [scripted]\n---\n",
    },
  });
  await page.keyboard.type("cWrite the churn report");
  await getButton(page, "Full brief").click();
  const briefSummary = page.getByRole("region", { name: "My read of this brief" });
  await expect(briefSummary).toContainText("plans first");
  await expect(briefSummary).toContainText("Nothing says when it is done");
  await page.getByLabel("What good looks like").fill("One page");
  await page.getByLabel("Constraints").fill("No SQL");
  await page.getByLabel("New criterion").fill("It is plain");
  await page.keyboard.press("Enter");
  await expect(briefSummary).toContainText("No criterion can be checked by a command");
  await page.getByLabel("New criterion").fill("It exists");
  await page.getByLabel("Its check command").fill("test -s report.md");
  await page.getByLabel("Cost cap").fill("2");
  await page.keyboard.press("Enter");
  await expect(briefSummary).toContainText(/works up to 5 turns on a branch from \w+, stopping at \$2\./);
  await expect(briefSummary).toContainText("One of your two criteria can be checked by a command");
  await page.getByRole("switch", { name: "Work to completion" }).click();
  await expect(briefSummary).toContainText("makes one pass");

  await getButton(page, "Ask for the agent's own reading").click();
  await expect(briefSummary).toContainText("You want churn on one page.");
  await expectAccessible(page, "the full brief");
  await selectPickerOption(page, "Agent", /^crew/);
  await getButton(page, "More").click();
  await selectPickerOption(page, "Knowledge", "handbook");
  await page.getByLabel("Model").fill("small");
  await getButton(page, "Save as draft").click();

  await expect(getCard(page, "T-1", "Backlog")).toContainText("Draft");
  await expect(getCard(page, "T-1").locator("[aria-current=step]")).toHaveText("Brief");
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    title: "Write the churn report",
    prompt:
      "## Goal\n\nWrite the churn report\n\n## What good looks like\n\nOne page\n\n## Constraints\n\nNo SQL",
    criteria: [{ text: "It is plain" }, { text: "It exists", check: "test -s report.md" }],
    knowledge: "handbook",
    model: "small",
    ...{ mode: "plan", review: "score", onePass: true, maxCost: 2, team: "crew", draft: true },
  });
  await getButton(page, "New task").click();
  await expect(page.getByLabel("What should be done?")).toBeEmpty();
  await expect(getButton(page, "Mode: Act")).toBeVisible();
});

test("a scheduled brief carries its feedback to the next firing, and plots it", async ({ page, open }) => {
  const chart = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>';
  const board = await open({ script: [{ write: "chart.svg", text: chart }] });
  await page.keyboard.type("cChurn report");
  await getButton(page, "Full brief").click();
  await page.getByRole("switch", { name: "Plan review" }).click();
  await page.getByRole("radio", { name: "Scheduled" }).check();
  await page.getByLabel("Cron expression").fill("0 9 29 2 *");
  await page.keyboard.press("Control+Enter");
  await expect(page).toHaveURL(/schedules\/churn-report$/);

  const reviews = [
    { scores: { communication: 2 }, comment: "lead with the churn figure" },
    { scores: { communication: 5 } },
  ];
  for (const [index, review] of reviews.entries()) {
    await board.call("schedule.run", { name: "churn-report" });
    const { id } = await board.waitForTask(`T-${index + 1}`, "review");
    await board.call("task.accept", { id, ...review });
  }
  await expect(page.getByRole("table", { name: "Scores" }).getByRole("cell")).toHaveText(["2.0", "5.0"]);
  await expect(page.getByRole("figure")).toContainText(`T-2: ${LEARNING_TEXT}`);

  await page.getByRole("link", { name: "Board" }).first().click();
  await expect(getCard(page, "T-1", "Done")).toContainText(/Score2\.0.*Accepted/);
  await getCard(page, "T-1").getByRole("heading").click();
  await getTaskPanel(page).getByRole("link", { name: "Learnings" }).click();
  await expect(getTaskPanel(page).getByRole("region", { name: "Evidence" })).toContainText(
    /Communication 2.*chart\.svg/,
  );
  await expect(getTaskPanel(page).getByRole("img", { name: /chart/ })).toHaveJSProperty("naturalWidth", 40);
  await getButton(getTaskPanel(page), "Edit").click();
  await getTaskPanel(page).getByRole("textbox", { name: "Learning" }).fill("Open with churn");
  await getButton(getTaskPanel(page), "Save").click();
  await expect(getButton(getTaskPanel(page), "Save")).toHaveCount(0);
  await expectAccessible(page, "a task's learnings");
  await getButton(getTaskPanel(page), "Repeat").click();
  await expect(page).toHaveURL(/T-3\/learnings$/);
  await expect(getTaskPanel(page).getByRole("region", { name: "It will be given" })).toContainText(
    "Open with churn",
  );
});

test("a learning is tried on a recurring failure, promoted, merged and retired", async ({ page, open }) => {
  const board = await open({
    script: {
      scenes: [
        {
          when: "Name the currency",
          steps: [
            { write: "EUR", text: "5" },
            { tokens: 9, cost: 0.25 },
          ],
        },
      ],
    },
  });
  const brief = { prompt: "Write the price", checks: ["test -s EUR"], onePass: true };
  await Promise.all([board.runTask(brief), board.runTask(brief)]);
  await page.goto(`${board.url}/activity/harness`);
  await expect(page.getByRole("region", { name: "Failures" })).toContainText("2 tasks in shop");
  await getButton(page, "Try a learning").click();
  await page.getByLabel("The learning to try").fill("Name the currency");
  await getButton(page, "Run experiment").click();
  const experiments = page.getByRole("region", { name: "Experiments" });
  await expect(experiments).toContainText(/It may help.*Failed.*Passed.*\$0\.25 in all/);
  await expectAccessible(page, "the harness");
  await getButton(page, "Promote").click();
  await page.getByRole("menuitem", { name: "For the project" }).click();
  await expect(experiments).toContainText("Promoted");

  await page.goto(`${board.url}/activity/learnings`);
  await getButton(page, "New learning").click();
  await page.getByLabel("What should runs in this project do?").fill("Always name the currency");
  await getButton(page, "Add").click();
  await getButton(page, "Merge into one").click();
  await expectAccessible(page, "learnings");
  await getButton(page, "Merge").click();
  const learnings = page.getByRole("region", { name: "Learnings", exact: true });
  await expect(learnings.getByRole("group")).toHaveText([/^Always name the currency/]);
  await getButton(learnings, "Pin").click();
  await expect(learnings).toContainText("Pinned");
  await getButton(learnings, "Retire").click();
  await expect(learnings).toContainText("No learnings yet");
  await expect(getButton(page, "2 retired")).toBeVisible();
});
