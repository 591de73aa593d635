import type { Page } from "@playwright/test";
import { KNOWLEDGE_SCENES, seedKnowledge } from "../../src/demo/seeds/knowledge.ts";
import { TestServer } from "../support/test-server.ts";
import { expect, expectAccessible, getButton, getColumn, getTaskPanel, test } from "./fixtures.ts";

const getLink = (container: Pick<Page, "getByRole">, name: string | RegExp) =>
  container.getByRole("link", { name, exact: true });

async function startSeededServer(): Promise<TestServer> {
  const buildPlanCreateStep = (title: string, needs: string[]) => ({
    tool: "plan_create",
    input: { title, prompt: title, why: "The goal needs it.", needs },
  });
  const board = await new TestServer({
    script: {
      scenes: [
        { when: "You are the planner", steps: [buildPlanCreateStep("Reject negative quantities", ["T-2"])] },
        ...KNOWLEDGE_SCENES,
        {
          steps: [
            { tokens: 9000, cost: 0.4 },
            { write: "cart.js", text: "round()\n" },
            { say: "Totals are whole cents." },
          ],
        },
      ],
    },
  }).start();
  await seedKnowledge(board.client);
  await board.call("task.add", { prompt: "Round the totals", start: true });
  await Promise.all([
    board.waitForTask("T-2", "review"),
    board.runTask({ prompt: "Show the tax", checks: ["false"], onePass: true }),
    board.waitForTask("T-1", "review"),
  ]);
  return board;
}

test("the Activity, search and knowledge screens link to one another", async ({ page, open }) => {
  const board = await open(await startSeededServer());
  await page.goto(`${board.url}/activity`);
  const rows = getColumn(page, "Feed").getByRole("listitem");
  await getButton(page, /^Status:/).click();
  await page.getByRole("menuitemcheckbox", { name: "Action needed" }).click();
  await page.keyboard.press("Escape");
  await expect(rows).toHaveCount(3);
  await board.call("task.accept", {
    id: "T-1",
    scores: { objective: 4 },
    comment: "Name the order's number",
  });
  await expect(rows).toHaveCount(2);
  await page.goto(`${board.url}/activity?status=failed`);
  await getButton(rows, "1 event").click();
  await expect(page.getByRole("list", { name: "Events behind it" })).toContainText("0 of 1 check passed");
  await expectAccessible(page, "feed");
  await getLink(rows, /Show the tax/).click();
  await expect(getTaskPanel(page)).toContainText("Show the tax");

  await getLink(page, "Intelligence").click();
  await expect(getColumn(page, "Latest learnings")).toContainText("Name the order's number");
  await expect(getColumn(page, "Awareness")).toContainText("not merged");
  await getLink(page, "Operations").click();
  await expect(getLink(page, "In review 2")).toBeVisible();
  await expect(page.getByRole("figure").filter({ hasText: "Spend" })).toContainText("$0.80");
  await expect(getColumn(page, "Top-scored outputs")).toContainText("refund request");
  await expectAccessible(page, "overview");
  await getLink(page, "Operators").click();
  await expect(page.getByRole("article", { name: "scripted" })).toContainText(/Runs3Failed0Done1Score4\.0/);
  await getLink(page, "Outputs").click();
  await expect(getColumn(page, "Finished")).toContainText("refund request");
  await getLink(page, "Execution map").click();
  await board.call("planner.set", { project: "shop", goals: "Never charge the wrong amount." });
  await board.call("planner.run", { project: "shop" });
  await expect(getColumn(page, "Planner run T-4")).toContainText(/Reject negative quantities.*Needs T-2/);
  await getLink(page, "Automation").click();
  await expect(getColumn(page, "Outcomes")).toContainText("1 proposed");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("postage");
  await page.getByRole("menuitem", { name: "Show all 2 in Search" }).click();
  await page.getByRole("searchbox", { name: "Search everything" }).fill("refunded");
  const results = page.getByRole("list", { name: "Results" }).getByRole("link");
  await expect(results.locator("mark")).toHaveText(["refunded", "refunded"]);
  await expectAccessible(page, "search");
  await getLink(page, /^Knowledge ?1$/).click();
  await expect(results).toHaveCount(1);
  await results.click();

  await expect(page.getByRole("article", { name: "Refunds" })).toContainText("Add up in whole cents");
  await expect(getColumn(page, "Backlinks").getByRole("link")).toHaveCount(3);
  await expectAccessible(page, "note");
  await getLink(page, "Postage").click();
  await expect(page.getByRole("heading", { name: "Shipping" })).toBeVisible();
  await getButton(page, "All notes").click();
  await expect(getColumn(page, "Graph").getByRole("link")).toHaveCount(8);
  board.writeHomeFiles({ "knowledge/handbook/Tax.md": "It is part of [[Prices]]." });
  await getLink(getColumn(page, "Graph"), "Tax").press("Enter");
  await expect(page.getByRole("article", { name: "Tax" })).toBeVisible();

  await getButton(page, "Add a set").click();
  await page.getByLabel("Name").fill("readme");
  await page.getByLabel("Folder").fill(board.repository);
  await page.keyboard.press("Enter");
  await expect(getLink(page.getByRole("navigation", { name: "Notes" }), "README")).toBeVisible();
  await getButton(page, "Remove this set").click();
  await getButton(page, "Remove").click();
  await expect(page.getByText("There is no set readme")).toBeVisible();
});
