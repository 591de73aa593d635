/** Tests that no ask is answered accidentally and that no text typed by the user is lost. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  buildTaskFiles,
  expect,
  getButton,
  getCard,
  getConfirmDialog,
  getTaskPanel,
  getToasts,
  selectPickerOption,
  test,
} from "./fixtures.ts";

test("key chords, rapid typing and automatic focus changes do not answer an ask", async ({ page, open }) => {
  const board = await open({ script: [{ run: "touch built" }, { pause: 600_000 }] });
  for (let count = 0; count < 3; count++) await board.runTask({}, "waiting");
  await board.call("task.add", { prompt: "Later" });
  await getCard(page, "T-4").focus();
  await page.keyboard.type("gs");
  await expect(page).toHaveURL(/\/settings$/);

  async function enterInbox() {
    await page.keyboard.type("gi");
    await expect(getButton(getCard(page, "T-3"), "Allow once")).toBeEnabled();
    await page.keyboard.press("j");
    await expect(getCard(page, "T-1")).toBeFocused();
  }
  await enterInbox();
  await page.keyboard.type("ga");
  await expect(page).toHaveURL(/\/agents$/);

  await enterInbox();
  await getCard(page, "T-1").evaluate((row) => {
    for (const key of "bad") row.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await board.call("ask.answer", { id: "T-1.1", text: "allow" });
  await expect(getCard(page, "T-1")).toHaveCount(0);
  await expect(page.locator("[data-row]:focus")).toHaveCount(0);
  expect((await board.call("task.show", { id: "T-4" })).status).toBe("backlog");
});

test("a click on an answer that has just appeared, or slid under the pointer, is not taken", async ({
  page,
  open,
}) => {
  const board = await open({ script: [{ run: "touch built" }, { pause: 600_000 }] });
  /** Clicks Allow from inside the page as soon as the button has `aria-disabled`, so that no delay intervenes. */
  const clickAllowWhenDisabled = (id: string) =>
    page.evaluate((id) => {
      const observer = new MutationObserver(() => {
        const allowButton = document.querySelector<HTMLElement>(
          `[data-row=${id}] button[aria-disabled=true]`,
        );
        if (!allowButton) return;
        observer.disconnect();
        allowButton.click();
        document.body.dataset.clicked = `${id} ${allowButton.textContent}`;
      });
      observer.observe(document.body, { childList: true, attributes: true, subtree: true });
    }, id);
  const getAllowButton = (id: string) => getButton(getCard(page, id), "Allow");

  await clickAllowWhenDisabled("T-1");
  await board.runTask({}, "waiting");
  await board.runTask({ priority: "P3" }, "waiting");
  await expect(page.locator("body")).toHaveAttribute("data-clicked", "T-1 Allow");
  await expect(getAllowButton("T-2")).toBeEnabled();
  await getAllowButton("T-1").hover();
  await clickAllowWhenDisabled("T-2");
  await board.call("task.edit", { id: "T-2", priority: "P0" });
  await expect(page.locator("body")).toHaveAttribute("data-clicked", "T-2 Allow");

  for (const id of ["T-1", "T-2"]) {
    await expect(getButton(getCard(page, id), "Deny")).toBeEnabled();
    await getButton(getCard(page, id), "Deny").press("Enter");
    await expect
      .poll(async () => (await board.listEvents(id)).filter((event) => event.type === "answered"))
      .toMatchObject([{ allowed: false }]);
  }
});

test("a command is shown whole and as it is, and a card answers only what it shows", async ({
  page,
  open,
}) => {
  const longQuestion = `${"The old table is large. ".repeat(6)}There is no backup. Drop it?`;
  const board = await open({
    script: {
      scenes: [
        { when: "Drop", steps: [{ tool: "ask", input: { question: longQuestion, options: ["Yes", "No"] } }] },
        { steps: [{ run: `ls${"\n".repeat(30)}touch \u202ebuilt` }] },
      ],
    },
  });
  await board.runTask({}, "waiting");
  await board.runTask({ prompt: "Drop it" }, "waiting");
  await expect(getCard(page, "T-1")).toContainText("ls ↵ touch ⟨U+202E⟩built");
  await expect(getButton(getCard(page, "T-2"), "Answer")).toBeVisible();
  await expect(getButton(page, /^(Allow|Yes)$/)).toHaveCount(0);
  await getButton(page, "Inspect").click();
  const permission = page.getByRole("group", { name: "Permission" });
  await expect(permission).toContainText("31 lines");
  expect(await permission.locator("pre").evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
});

test("a brief keeps both a hand edit and what was typed, through a reload", async ({ page, open }) => {
  const board = await open({ files: buildTaskFiles([{}]) });
  await board.call("task.edit", { id: "T-1", prompt: "First\n\nSecond\n\nThird" });
  const editByHand = async (from: string, to: string) => {
    board.writeHomeFiles({
      "tasks/T-1.md": readFileSync(join(board.home, "tasks/T-1.md"), "utf8").replace(from, to),
    });
    await board.waitForTask("T-1", (task) => task.prompt.includes(to));
  };
  await page.goto(`${board.url}/board/T-1/brief`);
  const brief = page.getByRole("textbox", { name: "Brief" });
  await brief.fill("Typed\n\nSecond\n\nThird");
  await editByHand("Third", "By hand");
  await brief.blur();
  await expect(brief).toHaveValue("Typed\n\nSecond\n\nBy hand");

  await brief.fill("Mine: __init__.py");
  await editByHand("Typed", "Theirs");
  await page.reload();
  await expect(brief).toHaveValue("Mine: __init__.py");
  await expect(getTaskPanel(page)).toContainText(/Not saved.*Theirs/);
  await getButton(page, "Replace it with mine").click();
  await page.getByRole("link", { name: "Chat" }).click();
  await expect(getTaskPanel(page).getByRole("log")).toContainText("Mine: __init__.py");
});

test("a return comment, a draft message and the composer's choices are kept", async ({ page, open }) => {
  const board = await open();
  await board.runTask();
  await page.keyboard.type("cLater");
  await selectPickerOption(page, "Mode", /^Plan/);
  await page.goto(`${board.url}/board/T-1/chat`);
  await getButton(page, "New task").click();
  await expect(getButton(page.getByRole("dialog"), "Mode: Plan")).toBeVisible();
  await page.keyboard.press("Escape");

  const message = page.getByLabel("Message", { exact: true });
  await page.route("**/T-1/post", async (route) => {
    await message.pressSequentially("second");
    await route.continue();
  });
  await message.fill("first");
  await message.press("Alt+Enter");
  await expect(message).toHaveValue("second");

  await getButton(page, "Return").click();
  await page.getByLabel("What should change?").fill("Shorter, please");
  await board.stop();
  await getButton(getConfirmDialog(page, "Return T-1?"), "Return").click();
  await expect(getToasts(page)).toContainText("cannot be reached");
  await getButton(getTaskPanel(page), "Return").click();
  await expect(page.getByLabel("What should change?")).toHaveValue("Shorter, please");
});

test.describe(() => {
  test.use({ expectedConsoleError: "Maximum call stack size exceeded" });

  test("a message that cannot be set as Markdown is shown as it is", async ({ page, open }) => {
    const board = await open({
      script: [
        { say: '[ref]: x "unseen words"' },
        { tool: "deliver", input: { summary: `${">".repeat(6000)} deep` } },
      ],
    });
    await board.runTask();
    await getCard(page, "T-1").getByRole("heading").click();
    await expect(page.getByRole("group", { name: "Ready for review" })).toContainText("deep");
    await expect(getTaskPanel(page)).toContainText("unseen words");
  });
});
