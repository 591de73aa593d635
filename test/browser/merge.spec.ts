import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { buildCommandScript, readTextFile, SAMPLE_FILE_TEXT, writeGitHook } from "../server/merge-helpers.ts";
import { TestServer } from "../support/test-server.ts";
import {
  expect,
  expectAccessible,
  getButton,
  getCard,
  getConfirmDialog,
  getTaskPanel,
  getToasts,
  test,
} from "./fixtures.ts";

// Each test runs many git commands, which are several times slower on a loaded machine.
test.slow();

/** Uses the keyboard, because a verdict button ignores clicks just after it moves under the pointer. */
async function pressEnterOn(target: Locator): Promise<void> {
  await expect(target).toBeEnabled();
  await target.press("Enter");
}

test("work is accepted and merged in one action; a conflict and a hook's refusal each offer a fix", async ({
  page,
  open,
}) => {
  const script = buildCommandScript(
    { first: "sed -i s/one/ONE/ lines.txt", other: "sed -i s/one/eins/ lines.txt" },
    [{ when: "These files conflict", steps: [{ write: "lines.txt", text: "both\n", unasked: true }] }],
  );
  const board = await open({ script, repository: { "lines.txt": SAMPLE_FILE_TEXT } });
  await board.runTask({ prompt: "[first]" });
  await board.runTask({ prompt: "[other]" });
  await expect(getCard(page, "T-1")).toContainText("Conflicts with T-2");

  await page.goto(`${board.url}/board/T-1/chat`);
  const mergeSection = getTaskPanel(page).getByRole("group", { name: "Merge" });
  await expect(mergeSection).toContainText("It would conflict with T-2");
  await pressEnterOn(getButton(getTaskPanel(page), "Accept and merge"));
  await expect(getCard(page, "T-1", "Done")).toContainText("Merged");
  expect(readTextFile(board.repository, "lines.txt")).toContain("ONE");

  await page.goto(`${board.url}/review/2`);
  await expect(page.getByRole("list", { name: "What stops a merge" })).toContainText(
    "It conflicts with main",
  );

  await board.call("task.accept", { id: "T-2" });
  await page.goto(`${board.url}/board/T-2/chat`);
  await expect(getCard(page, "T-2", "Done")).toContainText("Not merged");
  await expect(mergeSection).toContainText("It conflicts with main in lines.txt");
  await expect(getButton(mergeSection, "Merge into main")).toBeDisabled();
  await expectAccessible(page, "a conflict");
  await pressEnterOn(getButton(mergeSection, "Have the agent resolve it"));
  await expect(getCard(page, "T-2", "Review")).toBeVisible();

  await expect(mergeSection).toHaveText(/^Not mergedmc\S+$/);

  const hooks = join(board.repository, ".git/hooks");
  writeGitHook(hooks, "commit-msg", "echo 'Name a ticket'; exit 1");
  await pressEnterOn(getButton(mergeSection, "Branch actions"));
  await page.getByRole("menuitemradio", { name: /A squash/ }).press("Enter");
  await expect(page.getByRole("menu")).toHaveCount(0);
  await pressEnterOn(getButton(getTaskPanel(page), "Accept and squash"));
  await expect(getToasts(page)).toContainText("T-2 was not merged. Your commit-msg hook rejected");
  await expect(mergeSection).toContainText("Name a ticket");
  await expect(getCard(page, "T-2", "Review")).not.toContainText("Merged");

  writeGitHook(hooks, "commit-msg", "true");
  await pressEnterOn(getButton(getTaskPanel(page), "Accept and squash"));
  await expect(mergeSection).toContainText("into main, squashed");
  expect(board.runGit("log", "-1", "--format=%s")).toBe("[other]");
});

test("agents are compared and one is kept; its work is rewound and handed over", async ({ page, open }) => {
  const board = new TestServer();
  board.addAgent("careful", [
    { write: "hello.txt", text: "Good morning\n" },
    { tokens: 900, cost: 0.25 },
  ]);
  await open(await board.start());
  await page.keyboard.press("c");
  await page.getByRole("textbox", { name: "What should be done?" }).fill("Greet the visitor");
  await getButton(page, "More").click();
  await getButton(page, /^Compare agents/).click();
  await page.getByRole("menuitemcheckbox", { name: /^careful/i }).click();
  await page.getByRole("menuitemcheckbox", { name: /^scripted/i }).click();
  await page.keyboard.press("Escape");
  await getButton(page.getByRole("dialog", { name: "New task" }), "Start").click();

  await expect(page).toHaveURL(/\/compare\/1$/);
  const getCandidate = (name: string) => page.getByRole("article", { name });
  await expect(getCandidate("by careful")).toContainText(/Review.*\$0\.25.*Good morning/s);
  await expect(getCandidate("by scripted")).toContainText(/Review.*Hello/s);
  await expectAccessible(page, "a comparison");
  await getButton(getCandidate("by careful"), "Keep this one").click();
  await getButton(getConfirmDialog(page, "Keep the work of careful?"), "Keep it").click();
  await expect(getCandidate("by careful")).toContainText("Kept");
  await expect(getCandidate("by scripted")).toContainText("Cancelled");

  await getCandidate("by careful").getByRole("link", { name: "T-1", exact: true }).click();
  async function runSubmenuAction(submenu: string, item: RegExp, action: string) {
    await getButton(getTaskPanel(page), "More actions").click();
    await page.getByRole("menuitem", { name: submenu }).press("ArrowRight");
    await page.getByRole("menu").last().getByText(item).click();
    await getButton(page.getByRole("alertdialog"), action).click();
  }
  await runSubmenuAction("Rewind to", /^The start/, "Rewind");
  await expect(getCandidate("by careful")).toContainText("No changes");
  await runSubmenuAction("Hand over to", /^scripted/i, "Hand over");
  await expect(getCandidate("T-1 by scripted")).toContainText(/Review.*Hello/s);
});
