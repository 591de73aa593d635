import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRepository, writeFiles } from "../support/test-machine.ts";
import { BUNDLE_DIRECTORY } from "../support/test-server.ts";
import { expect, getButton, getCard, getColumn, getTaskPanel, test } from "./fixtures.ts";

const SCRIPT = {
  scenes: [
    {
      when: "answered: Blue",
      steps: [
        { write: "colour.txt", text: "blue\n" },
        { run: "echo built > built.txt" },
        { tokens: 1200, cost: 0.25 },
        { tool: "deliver", input: { summary: "Painted it **blue**." } },
      ],
    },
    {
      steps: [
        { think: "The brief names no colour." },
        { say: "Let me look around first." },
        { tool: "ask", input: { question: "Which colour?", options: ["Red", "Blue"] } },
      ],
    },
  ],
};

test("from a first run to an accepted branch", async ({ page, open }) => {
  const board = await open({ repository: null });
  board.repository = createRepository(board.machine, "shop");
  writeFiles(board.machine.directory, { "script.json": JSON.stringify(SCRIPT) });

  const directoryInput = page.getByLabel("Folder", { exact: true });
  await directoryInput.fill(join(board.machine.directory, "nowhere"));
  await directoryInput.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await directoryInput.fill(join(board.machine.directory, "sh"));
  await expect(page.getByRole("menuitem")).toHaveText([/shop/]);
  await directoryInput.press("ArrowDown");
  await expect(page.getByRole("menuitem")).toHaveAttribute("data-focused");
  await directoryInput.press("Enter");

  await getButton(page, "Another program").click();
  await page.getByLabel("Name").fill("painter");
  await page
    .getByLabel("Command", { exact: true })
    .fill(
      `node "${join(BUNDLE_DIRECTORY, "scripted-agent.js")}" "${join(board.machine.directory, "script.json")}"`,
    );
  await getButton(page, "Add").click();
  await getButton(page.getByRole("listitem", { name: "painter" }), "Use").click();

  await board.call("config.set", { key: "limits.running", value: 0 });
  await expect(page.getByLabel("What should be done?")).toBeFocused();
  await page.keyboard.type("Paint the shop");
  await page.keyboard.press("Enter");
  await expect(getCard(page, "T-1", "Working")).toContainText("Queued");
  await expect(page.getByRole("banner")).toContainText("0 running, 1 queued");
  const chat = getTaskPanel(page).getByRole("log");
  await expect(chat).toContainText("Paint the shop");

  await board.call("config.set", { key: "limits.running", value: 1 });
  await expect(chat).toContainText("Let me look around first.");
  await expect(chat).not.toContainText("The brief names no colour.");
  await getButton(chat, "Thought").click();
  await expect(chat).toContainText("The brief names no colour.");
  await expect(page.getByRole("link", { name: "Inbox 1" })).toBeVisible();
  await getButton(getCard(page, "T-1", "Needs you"), "Blue").click();

  const permission = chat.getByRole("group", { name: "Permission" });
  await expect(permission).toContainText("echo built > built.txt");
  await getButton(permission, "Allow once").click();

  await expect(getCard(page, "T-1", "Review")).toContainText("$0.25");
  await expect(chat.getByRole("group", { name: "Ready for review" })).toContainText("Painted it blue.");
  await chat.getByRole("link", { name: /2 files changed/ }).click();
  await expect(page).toHaveURL(/\/board\/T-1\/changes$/);
  await expect(page.getByRole("region", { name: "Diff" })).toContainText(/colour\.txt.*blue/);
  await getButton(getTaskPanel(page), "Accept").click();

  await expect(getCard(page, "T-1", "Done")).toContainText("mc/t1/paint-the-shop");
  await expect(getColumn(page, "Review")).toContainText("Nothing to review");
  await page.getByRole("link", { name: "Timeline" }).click();
  await expect(page.getByRole("list", { name: "Timeline" }).getByRole("listitem").first()).toContainText(
    "Accepted",
  );
  expect(board.runGit("show", "mc/t1/paint-the-shop:built.txt")).toBe("built");
  expect(board.runGit("log", "--format=%s", "main")).toBe("First");
  expect(readFileSync((await board.call("task.show", { id: "T-1" })).file, "utf8")).toContain("status: done");
});

test("the first-run screen offers your repositories, and the demo, labelled as scripted", async ({
  page,
  open,
}) => {
  const board = await open({ repository: null });
  for (const name of ["code/blog", "shop", "Documents/diary"])
    createRepository(board.machine, `user/${name}`);
  await page.reload();
  await expect(page.getByRole("menuitem")).toHaveCount(2);
  await page.getByRole("menuitem", { name: "~/code/blog" }).click();
  await getButton(page, "Change: Add a project").click();
  await expect(page.getByRole("menuitem")).toHaveText([/~\/shop/]);
  await page.getByRole("menuitem").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Add a project" })).toContainText("user/shop");

  await getButton(page, "Try the demo").click();
  await expect(page.getByRole("region", { name: "Demo" })).toContainText("scripted");
  const getCardByTitle = (columnName: string, title: RegExp) =>
    getColumn(page, columnName).getByRole("article", { name: title });
  await expect(getCardByTitle("Needs you", /Offer free shipping/)).toContainText("Scripted");
  await expect(getCardByTitle("Working", /Describe every product/)).toContainText("of 60");
  await page.getByRole("link", { name: "Schedules" }).click();
  await expect(page.getByRole("listitem", { name: "nightly-notes" })).toContainText("At 02:00");
});
