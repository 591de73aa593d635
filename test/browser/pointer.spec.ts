import {
  buildTaskFiles,
  expect,
  expectCards,
  getButton,
  getCard,
  getColumn,
  getConfirmDialog,
  getTaskPanel,
  getToasts,
  test,
} from "./fixtures.ts";

test("a drag is a lifecycle command: it confirms, and a refusal says why", async ({ page, open }) => {
  const board = await open({
    files: buildTaskFiles([{}]),
    script: {
      scenes: [
        { when: "Shorter", steps: [{ say: "Shortened." }] },
        { steps: [{ write: "a.txt", text: "a" }] },
      ],
    },
  });
  const dragTo = (name: string) => getCard(page, "T-1").getByRole("heading").dragTo(getColumn(page, name));

  await dragTo("Review");
  await expect(getToasts(page)).toContainText("reaches Review when its agent delivers");
  await dragTo("Working");
  await getButton(getConfirmDialog(page, "Start T-1?"), "Cancel").click();
  await expect(getCard(page, "T-1", "Backlog")).toBeVisible();
  expect((await board.call("task.show", { id: "T-1" })).status).toBe("backlog");

  await dragTo("Working");
  await getButton(getConfirmDialog(page, "Start T-1?"), "Start").click();
  await expect(getCard(page, "T-1", "Review")).toBeVisible();

  await dragTo("Working");
  await page.getByLabel("What should change?").fill("Shorter, please");
  await getButton(getConfirmDialog(page, "Return T-1?"), "Return").click();
  await expect.poll(() => board.getTranscript("T-1", "text")).toContain("Shortened.");
  await board.waitForTask("T-1", "review");
  await expect(getCard(page, "T-1", "Review")).toBeVisible();

  await dragTo("Done");
  await getButton(getConfirmDialog(page, "Accept T-1?"), "Accept").click();
  await expect(getCard(page, "T-1", "Done")).toBeVisible();
  await dragTo("Backlog");
  await expect(getCard(page, "T-1", "Backlog")).toBeVisible();
});

test("quick actions and the card's menu", async ({ page, open }) => {
  await open({
    files: buildTaskFiles([{}, {}]),
    script: [{ tool: "progress", input: { text: "Reading the cart" } }, { pause: 600_000 }],
  });
  const clickCardAction = async (id: string, action: string | RegExp) => {
    await getCard(page, id).hover();
    await getButton(getCard(page, id), action).click();
  };
  const selectMenuItem = async (id: string, item: string) => {
    await clickCardAction(id, "More actions");
    await page.getByRole("menuitem", { name: item, exact: true }).click();
  };

  await clickCardAction("T-2", /^Cycle priority/);
  await expect(getCard(page, "T-2")).toContainText("P1");
  await expectCards(getColumn(page, "Backlog"), ["T-2", "T-1"]);

  await getButton(getCard(page, "T-1"), "Start").click();
  await expect(getCard(page, "T-1", "Working")).toContainText("Reading the cart");
  await selectMenuItem("T-1", "Backlog");
  await getButton(getConfirmDialog(page, "Stop T-1?"), "Stop").click();
  await expect(getCard(page, "T-1", "Backlog")).toBeVisible();
  await selectMenuItem("T-1", "Cancel task");
  await page.getByLabel("Reason").fill("Not needed");
  await getButton(page, "Cancel T-1").click();
  await expect(getCard(page, "T-1", "Done")).toContainText("Cancelled");
  await clickCardAction("T-1", "Delete");
  await getButton(getConfirmDialog(page, "Delete T-1?"), "Delete").click();
  await expect(getToasts(page)).toContainText("The work of T-1 is on mc/t1");
  await expectCards(page, ["T-2"]);

  await selectMenuItem("T-2", "Take it myself");
  await expect(getCard(page, "T-2", "Working")).toContainText("Me");
  await clickCardAction("T-2", "Next stage: Done");
  await getButton(getConfirmDialog(page, "Accept T-2?"), "Accept").click();
  await expect(getCard(page, "T-2", "Done")).toBeVisible();
  await selectMenuItem("T-2", "Archive");
  await expectCards(page, []);
  await getButton(page, "Filter").click();
  await page.getByRole("menuitem", { name: "Archived" }).click();
  await selectMenuItem("T-2", "Restore from archive");
  await getButton(page, "Show all tasks").click();
  await expect(getCard(page, "T-2", "Done")).toBeVisible();
  await expect(getTaskPanel(page)).toHaveCount(0);
});

test("several cards at once; those that are refused stay selected", async ({ page, open }) => {
  await open({ files: buildTaskFiles([{}, {}, { status: "review" }]) });
  const selectAllCheckbox = page.getByLabel("Select all in Backlog");
  await selectAllCheckbox.click();
  await expect(page.getByLabel("Select T-2")).toBeChecked();
  await expect(page.getByLabel("Select T-3")).not.toBeChecked();
  await selectAllCheckbox.uncheck();
  await getCard(page, "T-1").hover();
  await page.getByLabel("Select T-1").check();
  await getCard(page, "T-2")
    .getByRole("heading")
    .click({ modifiers: ["Shift"] });
  await page.getByLabel("Select T-3").check();
  const selectionBar = page.getByRole("region", { name: "Selected tasks" });

  await getButton(selectionBar, "Priority").click();
  await page.getByRole("menuitem", { name: "P0" }).click();
  await expect(page.getByRole("article")).toHaveText([/P0/, /P0/, /P0/]);
  await getButton(selectionBar, "Delete").click();
  await getButton(getConfirmDialog(page, "Delete 3 tasks?"), "Delete").click();
  await expect(getToasts(page)).toContainText("Only backlog, done and cancelled tasks can be deleted");
  await expectCards(page, ["T-3"]);
  await expect(selectionBar).toContainText("1 selected");
});

test("text typed or dropped on Backlog becomes a card, and auto-start picks it up", async ({
  page,
  open,
}) => {
  const board = await open();
  await page.getByLabel("Add a task to Backlog").fill("Typed by hand");
  await page.keyboard.press("Enter");
  await expect(getCard(page, "T-1", "Backlog")).toContainText("Typed by hand");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.setData("text/plain", "Dropped from elsewhere\n\nWith a second paragraph.");
    return transfer;
  });
  await getColumn(page, "Backlog").dispatchEvent("drop", { dataTransfer });
  await expect(getCard(page, "T-2", "Backlog").getByRole("heading")).toHaveText("Dropped from elsewhere");

  await board.call("task.edit", { id: "T-2", draft: true });
  await page.getByRole("switch", { name: "Auto-start" }).click();
  await getButton(page, "Turn on").click();
  await expect(getCard(page, "T-1", "Review")).toBeVisible();
  await expect(getCard(page, "T-2", "Backlog")).toContainText("Draft");
});

test("hidden columns come back during a drag", async ({ page, open }) => {
  const board = await open({ files: buildTaskFiles([{}]) });
  await page.goto(`${board.url}/board?hideEmpty=true`);
  await getCard(page, "T-1").getByRole("heading").hover();
  await expect(getColumn(page, "Done")).toHaveCount(0);
  await page.mouse.down();
  await page.mouse.move(300, 400, { steps: 3 });
  await getColumn(page, "Done").hover();
  await getColumn(page, "Done").hover({ position: { x: 50, y: 200 } });
  await page.mouse.up();
  await getButton(getConfirmDialog(page, "Accept T-1?"), "Accept").click();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Done 1"]);
});

test("a double click answers one ask, not the next as well", async ({ page, open }) => {
  const board = await open({
    script: [{ run: "touch first" }, { run: "touch second" }, { run: "touch third" }],
  });
  await board.runTask({}, "waiting");
  const allowButton = getButton(getCard(page, "T-1"), "Allow");
  await allowButton.click();
  await expect(getCard(page, "T-1")).toContainText("touch second");
  await expect(allowButton).toBeEnabled();
  await allowButton.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await getButton(getCard(page, "T-1"), "Deny").press("Enter");
  const listAnswers = async () =>
    (await board.listEvents("T-1")).flatMap((event) => (event.type === "answered" ? event.text : []));
  await expect.poll(listAnswers).toEqual(["allow", "deny"]);
});
