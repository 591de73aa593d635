import { NatsServer, WorkerProcess } from "../support/workers.ts";
import { expect, expectAccessible, getButton, selectPickerOption, test } from "./fixtures.ts";

const SCRIPT = {
  scenes: [
    { when: "You lead|last of your child", steps: [{ say: "Each operation has its worker." }] },
    {
      when: "Design the card",
      steps: [{ run: "touch design.svg" }, { say: "It is drawn." }, { pause: 600_000 }],
    },
    { when: "Keep their changes", steps: [{ say: "I see your note, and keep it." }] },
    {
      steps: [
        { read: "README.md" },
        { write: "draft.md", text: "A draft\n" },
        { say: "The draft is there. Now for the details." },
        { pause: 600_000 },
      ],
    },
  ],
};

test("a fleet is planned, launched, paused, taken over and handed back", async ({ page, open }) => {
  const board = await open({ script: SCRIPT });
  board.addAgent("chief", SCRIPT);
  const { id } = await board.call("mission.add", { name: "gift-cards", prompt: "Sell gift cards" });
  for (const prompt of ["Design the card", "Take the payment", "Send the email"])
    await board.call("task.add", { prompt, parent: id });
  await board.call("config.set", { key: "missions.maxWorkers", value: 3 });
  await page.goto(`${board.url}/missions/gift-cards`);
  await getButton(page, "Dispatch").click();

  const dialog = page.getByRole("dialog", { name: "Dispatch gift-cards" });
  const assignmentSummary = dialog.getByRole("status");
  await expect(dialog).toContainText("It would have been 4 terminals");
  await expect(assignmentSummary).toContainText("2 assigned, 1 orphaned, 0 floaters");
  await dialog.getByRole("spinbutton", { name: "Terminals" }).fill("5");
  await expect(dialog.getByRole("switch", { name: "Match operations" })).not.toBeChecked();
  await expect(dialog).toContainText("the extra runs queue");
  await expect(assignmentSummary).toContainText("3 assigned, 0 orphaned, 1 floater");
  await expectAccessible(page, "the plan");
  await getButton(dialog, "Use 3").click();
  await getButton(dialog, "Terminal 2 commands").click();
  await expect(assignmentSummary).toContainText("1 assigned, 2 orphaned, 1 floater");
  await selectPickerOption(page, "Agent of terminal 2", /chief/i);
  await selectPickerOption(page, "Operation of terminal 1", /T-3/);
  await selectPickerOption(page, "Operation of terminal 3", /T-4/);
  await board.call("task.cancel", { id: "T-4", reason: "No email" });
  await expect(dialog).toContainText("T-4 is no longer open, so its row is a floater");
  await selectPickerOption(page, "Operation of terminal 3", /T-2/);
  await getButton(dialog, "Launch fleet").click();

  const pane = page.getByRole("region", { name: "Worker T-3" });
  await expect(pane).toContainText("Now for the details");
  await expect(page.getByRole("region", { name: "Commander T-1" })).toContainText("holding no slot");
  expect((await board.listEvents(id)).find(({ type }) => type === "launched").rows).toEqual([
    { agent: "scripted", operation: "T-3", isCommander: false },
    { agent: "chief", operation: null, isCommander: true },
    { agent: "scripted", operation: "T-2", isCommander: false },
  ]);

  await getButton(pane, "Take over").click();
  await expect(pane.locator("[data-ready]")).toBeVisible();
  await page.keyboard.type("echo $((6 * 7)) | cat > note.txt; cat note.txt\n");
  await expect(pane).toContainText("42");
  await page.reload();
  await expect(pane).toContainText("42");
  await expect(pane).toContainText("Its agent is paused");
  await expectAccessible(page, "the terminals");
  await getButton(pane, "Hand back").click();
  await board.waitForTask("T-3", "done");
  expect((await board.getTranscript("T-3", "prompt")).at(-1)).toContain("+42");

  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("region", { name: "T-2 needs you" })).toContainText("touch design.svg");
  await getButton(page, "Open fleet").click();
  await getButton(page.getByRole("region", { name: "Worker T-2" }), "Allow once").click();
  await expect(page.getByRole("region", { name: "Worker T-2" })).toContainText("It is drawn.");

  await getButton(page, "Pause fleet").click();
  await expect(page.getByRole("region", { name: "Worker T-2" })).toContainText("T-1 is paused");
  await expect(getButton(page, "Resume fleet")).toBeVisible();
});

test("Devices connects a broker, shows a worker with its tasks, and drains it", async ({ page, open }) => {
  const [nats, worker] = [await new NatsServer().start(), new WorkerProcess()];
  try {
    const board = await open({ script: SCRIPT });
    await page.goto(`${board.url}/agents`);
    await getButton(page, "Devices").click();
    await page.getByLabel("Broker").fill(nats.url);
    await getButton(page, "Connect").click();
    await expect(page.getByText("Connected", { exact: true })).toBeVisible();
    worker.start(["--nats", nats.url, "--name", "attic", "--label", "gpu"]);
    await board.call("task.add", { prompt: "Train the model", requires: ["gpu"], start: true });
    const row = page.getByRole("article", { name: "attic" });
    await expect(row).toContainText(/Ready.*1 of 4 slots.*gpu.*T-1/);
    await expectAccessible(page, "Devices");
    await getButton(row, "Drain").click();
    await expect(row).toContainText("Draining");
    await page.goto(`${board.url}/board`);
    await expect(page.getByRole("article", { name: /^T-1 / })).toContainText("attic");
    await board.call("task.stop", { id: "T-1" });
  } finally {
    await Promise.all([worker.close(), nats.close()]);
  }
});
