import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  buildTaskFiles,
  expect,
  expectCards,
  getButton,
  getCard,
  getColumn,
  getConnectionStatus,
  getToasts,
  test,
} from "./fixtures.ts";

test("hand edits reach an open board, and a broken file is reported with its line", async ({
  page,
  open,
}) => {
  const board = await open({ files: buildTaskFiles([{}, {}]) });
  // A task without history is imported as is, with no confirmation of edits, so add an event first.
  await board.call("task.post", { id: "T-1", text: "Seen" });
  const editTaskFile = (from: string, to: string) =>
    board.writeHomeFiles({
      "tasks/T-1.md": readFileSync(join(board.home, "tasks/T-1.md"), "utf8").replace(from, to),
    });

  editTaskFile("Task 1", "Renamed in an editor");
  await expect(getCard(page, "T-1")).toContainText("Renamed in an editor");
  editTaskFile("project: shop", "project: shop\npermission: full");
  await expect(getCard(page, "T-1", "Needs you")).toContainText("Edit to confirm");
  await getButton(getCard(page, "T-1"), "Deny").click();
  await expect(getCard(page, "T-1", "Backlog")).toBeVisible();

  board.writeHomeFiles({ "tasks/idea.md": "# Dropped in\n" });
  await expect(getCard(page, "T-3", "Backlog")).toContainText("Dropped in");
  rmSync(join(board.home, "tasks/T-2.md"));
  await expect(getCard(page, "T-2")).toHaveCount(0);
  await expect(getColumn(page, "Backlog").getByRole("heading", { level: 2 })).toHaveText("Backlog 2");

  board.writeHomeFiles({ "tasks/broken.md": "---\ntitle: Fine\npriority: whenever\n---\n" });
  const problems = page.getByRole("region", { name: "Problems in your files" });
  await expect(problems).toContainText("broken.md:3");
  rmSync(join(board.home, "tasks/broken.md"));
  await expect(problems).toHaveCount(0);
});

test("eight tabs stay live, also when the one that reads the stream closes", async ({
  page,
  context,
  open,
}) => {
  const board = await open();
  const tabs = [];
  for (let count = 0; count < 6; count++) {
    const tab = await context.newPage();
    await tab.goto(`${board.url}/board`);
    await expect(getConnectionStatus(tab)).toHaveText("Live");
    tabs.push(tab);
  }

  // The last tab fetches the board before its app script loads, and therefore before it subscribes to changes.
  const delayedTab = await context.newPage();
  const appScriptReleased = Promise.withResolvers<void>();
  await delayedTab.route("**/assets/app-*.js", (route) =>
    appScriptReleased.promise.then(() => route.continue()),
  );
  await Promise.all([
    delayedTab.waitForResponse(/\/api\/v1\/board\?/),
    delayedTab.goto(`${board.url}/board`, { waitUntil: "commit" }),
  ]);
  tabs.push(delayedTab);

  await board.call("task.add", { prompt: "First" });
  await expectCards(page, ["T-1"]);
  appScriptReleased.resolve();
  for (const tab of tabs) await expectCards(tab, ["T-1"]);
  await page.close();
  await board.call("task.add", { prompt: "Second" });
  for (const tab of tabs) await expect(getCard(tab, "T-2")).toBeVisible();
});

test("while the server is down the page shows Offline and no zero counts, and then reconnects automatically", async ({
  page,
  open,
}) => {
  const board = await open({ files: buildTaskFiles([{}]) });
  await expect(getCard(page, "T-1")).toBeVisible();

  await board.stop();
  await expect(getConnectionStatus(page)).toHaveText("Offline");
  await expect(page.getByRole("region", { name: "Offline" })).toContainText("may be out of date");
  await expect(page.getByRole("banner")).not.toContainText("running");
  await expect(getColumn(page, "Needs you").getByRole("heading")).toHaveText("Needs you –");

  const field = page.getByLabel("Add a task to Backlog");
  await field.fill("Typed while offline");
  await field.press("Enter");
  await expect(getToasts(page)).toContainText("cannot be reached");
  await expect(field).toHaveValue("Typed while offline");
  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByRole("heading", { name: "No connection" })).toBeVisible();

  board.writeHomeFiles({ "tasks/T-2.md": "---\nid: T-2\ntitle: Finished meanwhile\nstatus: done\n---\n" });
  await board.start();
  await expect(getConnectionStatus(page)).toHaveText("Live");
  await expectCards(page, ["T-2"]);
});

test("a browser with no token, a used link or a refused token is told how to sign in", async ({
  page,
  open,
}) => {
  const board = await open();
  const link = await board.createSignInLink();
  await board.call("session.trade", { code: link.split("code=")[1] });
  const signedOutHeading = page.getByRole("heading", { name: "This browser is not signed in" });

  await page.evaluate(() => localStorage.setItem("missionctl.token", "out-of-date"));
  await page.reload();
  await expect(signedOutHeading).toBeVisible();
  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("missionctl open");

  await page.goto(await board.createSignInLink());
  await expect(getConnectionStatus(page)).toHaveText("Live");
  await expect(page).toHaveURL(`${board.url}/board`);
});
