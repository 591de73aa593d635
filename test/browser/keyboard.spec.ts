import {
  buildTaskFiles,
  expect,
  expectCards,
  getButton,
  getCard,
  getConfirmDialog,
  getTaskPanel,
  getToasts,
  test,
} from "./fixtures.ts";

test("cards are reached, lifted, moved and opened by keyboard", async ({ page, open }) => {
  await open({
    files: buildTaskFiles([{ priority: "P1" }, {}, { status: "done" }]),
    script: [{ pause: 600_000 }],
  });
  const pressKey = (key: string) => page.keyboard.press(key);
  await expect(getCard(page, "T-1")).toBeVisible();
  for (const [key, id] of [
    ["ArrowDown", "T-1"],
    ["ArrowDown", "T-2"],
    ["ArrowRight", "T-3"],
    ["ArrowLeft", "T-1"],
  ]) {
    await pressKey(key);
    await expect(getCard(page, id)).toBeFocused();
  }

  await pressKey("Enter");
  await expect(getTaskPanel(page).getByRole("log")).toBeVisible();
  await pressKey("3");
  await expect(page).toHaveURL(/\/board\/T-1\/brief$/);
  await pressKey("Escape");
  await expect(getTaskPanel(page)).toHaveCount(0);
  await expect(getCard(page, "T-1")).toBeFocused();

  await pressKey("Space");
  await pressKey("ArrowRight");
  await expect(page.getByText("T-1 is over Working.")).toBeVisible();
  await pressKey("Escape");
  await expect(page.getByText("T-1 is over")).toHaveCount(0);

  for (const key of ["Space", "ArrowRight", "ArrowRight", "Space"]) await pressKey(key);
  await expect(getToasts(page)).toContainText("it cannot be put there");
  await expect(getCard(page, "T-1", "Backlog")).toBeFocused();

  for (const key of ["Space", "ArrowRight", "Space"]) await pressKey(key);
  await expect(getConfirmDialog(page, "Start T-1?")).toBeVisible();
  await pressKey("Enter");
  await expect(getCard(page, "T-1", "Working")).toBeFocused();

  await pressKey("m");
  await expect(page.getByRole("menu")).toBeVisible();
  await page.keyboard.type("Back");
  await pressKey("Enter");
  await expect(getConfirmDialog(page, "Stop T-1?")).toBeVisible();
  await pressKey("Enter");
  await expect(getCard(page, "T-1", "Backlog")).toBeVisible();
});

test("a card's keys: priority, select, delete, start, accept and undo", async ({ page, open }) => {
  const board = await open({
    files: buildTaskFiles([{ priority: "P1" }, { priority: "P2" }, { priority: "P3" }]),
  });
  await getCard(page, "T-3").focus();
  await page.keyboard.type("pppp");
  await expect(getCard(page, "T-3")).toContainText("P4");
  // The priority cycled through P0, and a card updates before its column is re-sorted. Reloading gives a stable order.
  await page.reload();
  await getCard(page, "T-1").press("p");
  await expect(getCard(page, "T-1")).toContainText("P0");
  await expectCards(page, ["T-1", "T-2", "T-3"]);
  for (const key of ["x", "j", "x", "Delete"]) await page.keyboard.press(key);
  await expect(getConfirmDialog(page, "Delete 2 tasks?")).toContainText("T-1 Task 1T-2 Task 2");
  await expect(getButton(page, "Cancel")).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expectCards(page, ["T-3"]);
  await expect(getCard(page, "T-3")).toBeFocused();
  await page.keyboard.press("s");
  await getCard(page, "T-3", "Review").press("n");

  await expect(getConfirmDialog(page, "Accept T-3?")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(getButton(getToasts(page), "Undo")).toBeVisible();
  await page.keyboard.press("z");
  await expect
    .poll(() => board.listEvents("T-3"))
    .toContainEqual(expect.objectContaining({ from: "done", to: "review" }));
  await expect(getCard(page, "T-3", "Review")).toBeVisible();
});

test("the palette finds tasks and runs commands, and ? lists the keys", async ({ page, open }) => {
  await open({ files: buildTaskFiles([{ title: "Fix the login" }, { title: "Add coupons" }]) });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("coupons");
  await expect(page.getByRole("menuitem", { name: "Add coupons" })).toHaveAttribute("data-focused");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/board\/T-2\/chat$/);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("theme");
  await expect(page.getByRole("menuitem", { name: "System theme" })).toHaveAttribute("data-focused");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("menuitem", { name: "Dark theme" })).toHaveAttribute("data-focused");
  await page.keyboard.press("Enter");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await expect(getTaskPanel(page)).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Lift, then drop");
  await page.keyboard.press("Escape");
  await page.keyboard.type("gs");
  await expect(page.getByRole("heading", { name: "Settings" })).toBeVisible();
});

test("the inbox is cleared by keyboard", async ({ page, open }) => {
  const board = await open({
    script: {
      scenes: [
        { when: "answered|denied", steps: [{ pause: 600_000 }] },
        { when: "Pick", steps: [{ tool: "ask", input: { question: "Which?", options: ["Red", "Blue"] } }] },
        { when: "Build", steps: [{ run: "touch built" }] },
        { steps: [{ say: "Finished." }] },
      ],
    },
  });
  await board.runTask({ prompt: "Pick a colour" }, "waiting");
  await board.runTask({ prompt: "Build it" }, "waiting");
  await board.runTask({ prompt: "Finish it" });

  await page.keyboard.type("gi");
  await expectCards(page.getByRole("list", { name: "Open asks" }), ["T-1", "T-2", "T-3"]);
  await page.keyboard.press("j");
  await expect(getCard(page, "T-1")).toBeFocused();
  await expect(getButton(page, "Blue")).toBeEnabled();
  await page.keyboard.press("2");
  await expect(getCard(page, "T-2")).toBeFocused();
  await page.keyboard.type("rUse make instead");
  await page.keyboard.press("Enter");
  await expect(getCard(page, "T-3")).toBeFocused();
  await expect(getCard(page, "T-3")).toContainText("Finished.");
  await expect(getButton(page, "Accept")).toBeEnabled();
  // Presses `j` first, because a shortcut key immediately after typing is treated as more text.
  await page.keyboard.type("ja");
  await expect(page.getByText("Nothing needs you")).toBeVisible();

  expect(await board.listEvents("T-1")).toContainEqual(
    expect.objectContaining({ type: "answered", text: "Blue" }),
  );
  expect(await board.listEvents("T-2")).toContainEqual(
    expect.objectContaining({ allowed: false, note: "Use make instead" }),
  );
  await board.waitForTask("T-3", "done");
});
