import { FakeGitHubServer } from "../../src/integrations/test-support/fake-github.ts";
import { FakeHttpServer } from "../../src/integrations/test-support/fake-http-server.ts";
import { addGitHubRemote, seedPullReview } from "../../src/integrations/test-support/github-fixtures.ts";
import { expect, expectAccessible, getButton, getCard, getTaskPanel, test } from "./fixtures.ts";

test("work is announced, proposed on GitHub, and returned with its comments", async ({
  page,
  context,
  open,
}) => {
  const [github, endpoint] = await Promise.all([
    new FakeGitHubServer().start(),
    new FakeHttpServer().start(),
  ]);
  await using _servers = {
    [Symbol.asyncDispose]: async () => void (await Promise.all([github.close(), endpoint.close()])),
  };
  const board = await open({ env: { GITHUB_API_URL: github.url } });
  addGitHubRemote(github, board);
  const dialog = page.getByRole("dialog");

  await context.grantPermissions(["notifications"]);
  await page.goto(`${board.url}/settings/notifications`);
  await page.getByRole("switch", { name: "Browser notifications" }).click();
  await getButton(page, "Set up Webhook").click();
  await dialog.getByLabel("Address").fill("example.com");
  await getButton(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("starts with https://");
  await dialog.getByLabel("Address").fill(`${endpoint.url}/hook`);
  await getButton(dialog, "Save").click();
  await expect(dialog).toContainText("whsec_");
  await getButton(dialog, "Done").click();

  // Simulates the user switching to another window.
  await page.waitForFunction(() => localStorage.getItem("missionctl.focused"));
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  endpoint.injectedResponses.push({ status: 404 });
  const task = await board.runTask({ permission: "balanced", checks: ["test -s hello.txt"] });
  const listNotifications = () =>
    page.evaluate(async () => {
      const notifications = await (await navigator.serviceWorker.ready).getNotifications();
      return notifications.map(({ title, data }) => [title, data]);
    });
  await expect
    .poll(listNotifications)
    .toEqual([["T-1 is ready for review: Say hello", "/inbox/T-1/changes"]]);
  await expect(page).toHaveTitle(/^\(1\)/);
  await expect(page.locator("link[rel=icon]")).toHaveAttribute("href", "/icon-asks.svg");
  await page.reload();
  const delivery = page.getByRole("region", { name: "Deliveries" }).getByRole("listitem");
  await expect(delivery).toContainText("answered 404");
  await expectAccessible(page, "notifications");
  await getButton(delivery, "Retry").click();
  await expect(delivery).toContainText("Sent");

  await page.goto(`${board.url}/board/T-1/chat`);
  await getButton(getTaskPanel(page), "Open pull request").click();
  await dialog.getByLabel("GitHub token").fill(github.token);
  await getButton(dialog, "Connect").click();
  await expect(dialog).toContainText("I wrote hello.txt.");
  await getButton(dialog, "Push and open").click();
  await expect(dialog).toContainText("GitHub reports no checks");

  seedPullReview(github, github.getBranchTip(task.branch));
  await page.reload();
  await getButton(getTaskPanel(page), "Pull request").click();
  await expect(dialog.getByRole("checkbox", { name: /^stranger/ })).not.toBeChecked();
  await expectAccessible(page, "pull request");
  await dialog.getByRole("checkbox", { name: /Keep this/ }).uncheck();
  await getButton(dialog, "Return 2 comments to the agent").click();
  await expect(getTaskPanel(page)).toContainText("reviewer: Greet by name.");
  await expect(getTaskPanel(page)).not.toContainText("Keep this");
  await expect(getCard(page, "T-1")).toContainText(/#1 open.*CI 1 of 5 failed/);
});
