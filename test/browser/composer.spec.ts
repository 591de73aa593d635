import {
  buildTaskFiles,
  expect,
  getButton,
  getCard,
  getConfirmDialog,
  getTaskPanel,
  selectPickerOption,
  test,
} from "./fixtures.ts";

const PNG_BYTES = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

test("every field of the composer reaches the task", async ({ page, open }) => {
  const board = await open({ files: buildTaskFiles([{ title: "Fix the login redirect" }]) });
  board.runGit("branch", "release");
  await board.call("environment.set", { name: "staging" });

  await page.keyboard.type("cFix the redirect after login");
  await expect(page.getByRole("dialog")).toContainText("May duplicateT-1 Fix the login redirect");
  await getButton(page, "More").click();
  await page.getByLabel("Title").fill("Redirect");
  await selectPickerOption(page, "Base branch", "release");
  await selectPickerOption(page, "Environment", "staging");
  await selectPickerOption(page, "Priority", "P0");
  await selectPickerOption(page, "Mode", /^Plan/);
  await selectPickerOption(page, "Permission", /^Full access/);
  await getButton(getConfirmDialog(page, "Give full access?"), "Give full access").click();
  await getButton(page, /^Labels/).click();
  for (const label of ["auth", "web"]) {
    await page.keyboard.type(label);
    await expect(page.getByRole("menuitemcheckbox", { name: `Create “${label}”` })).toHaveAttribute(
      "data-focused",
    );
    await page.keyboard.press("Enter");
  }
  await page.keyboard.press("Escape");
  await page.getByLabel("Due date").fill("2099-03-04");
  await page.getByLabel("Estimate").fill("2h");
  await getButton(page, "Create").click();

  await expect(getCard(page, "T-2", "Backlog")).toContainText("Redirect");
  expect(await board.call("task.show", { id: "T-2" })).toMatchObject({
    ...{ prompt: "Fix the redirect after login", base: "release", environment: "staging", priority: "P0" },
    ...{
      mode: "plan",
      permission: "full",
      labels: ["auth", "web"],
      due: "2099-03-04",
      estimate: "2h",
      source: "board",
    },
  });

  await getButton(page, "New task").click();
  await expect(page.getByLabel("What should be done?")).toBeEmpty();
  await expect(getButton(page, "Permission: Ask permission")).toBeVisible();
});

test("working in your own checkout is confirmed first, and declining loses nothing", async ({
  page,
  open,
}) => {
  const board = await open();
  await page.keyboard.type("cSay hello");
  await getButton(page, "More").click();
  await page.getByRole("switch", { name: "New branch" }).click();
  await getButton(page, "Start").click();
  await expect(page.getByRole("alertdialog")).toContainText("your own checkout");
  await getButton(page, "Cancel").click();
  await expect(page.getByLabel("What should be done?")).toHaveValue("Say hello");
  expect((await board.call("task.list", {})).total).toBe(0);

  await getButton(page, "Start").click();
  await getButton(page, "Go ahead").click();
  await expect(page.getByRole("group", { name: "Ready for review" })).toBeVisible();
  expect(board.runGit("status", "--porcelain")).toBe("?? hello.txt");
});

test("attachments by button, paste and drop; a refusal keeps the draft", async ({ page, open }) => {
  await open({ script: [{ echo: "attachments" }] });
  await page.keyboard.type("cMatch ");
  const prompt = page.getByLabel("What should be done?");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "notes.png", mimeType: "image/png", buffer: Buffer.from("Only text") });
  await prompt.press("Enter");
  await expect(page.getByRole("alert")).toContainText("project");
  await getButton(page, "Remove notes.png").click();

  for (const eventType of ["paste", "drop"]) {
    await prompt.evaluate(
      (field, { eventType, bytes }) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
        const init = { bubbles: true, clipboardData: transfer, dataTransfer: transfer };
        field.dispatchEvent(
          eventType === "paste" ? new ClipboardEvent(eventType, init) : new DragEvent(eventType, init),
        );
      },
      { eventType, bytes: [...PNG_BYTES] },
    );
  }
  await prompt.focus();
  await page.keyboard.type("@-2");
  await page.keyboard.press("Tab");
  await expect(prompt).toHaveValue("Match @image-2.png ");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Ready for review" })).toBeVisible();

  await getTaskPanel(page)
    .locator("input[type=file]")
    .setInputFiles({ name: "later.png", mimeType: "image/png", buffer: PNG_BYTES });
  await page.getByLabel("Message", { exact: true }).fill("And this one");
  await getButton(page, "Send").click();
  await expect(getButton(getTaskPanel(page).getByRole("log"), /^(image|image-2|later)\.png$/)).toHaveCount(3);
  await getButton(getTaskPanel(page), "later.png").click();
  await expect(page.getByRole("img", { name: "later.png" })).toHaveJSProperty("naturalWidth", 1);

  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Brief" }).click();
  await getButton(page, "Remove later.png").click();
  await getButton(getConfirmDialog(page, "Remove later.png?"), "Remove").click();
  await expect(getButton(getTaskPanel(page), /^(image|image-2|later)\.png$/)).toHaveCount(2);
});
