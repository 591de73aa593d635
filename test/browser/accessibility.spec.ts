import type { Page } from "@playwright/test";
import { createRepository } from "../support/test-machine.ts";
import { startBusyBoard } from "./busy-board.ts";
import { expect, expectAccessible, getButton, getCard, getConnectionStatus, test } from "./fixtures.ts";
import { startUnattendedBoard } from "./unattended-board.ts";

/** Maps the path of each view to a text that is visible once the view has loaded. */
const BUSY_BOARD_VIEWS = {
  "/board": "Add a health check",
  "/board/T-1/chat": "Yours to judge",
  "/board/T-3/chat": "Allow once",
  "/board/T-1/changes": "rounding.test.js",
  "/board/T-1/brief": "Done when",
  "/board/T-1/timeline": "The run delivered",
  "/inbox": "Allow once",
  "/agents": "Claude Code",
  "/settings/general": "Runs at once",
  "/settings/advanced": "Largest fleet",
  "/settings/phone": "Sign out",
  "/devices": "Add a machine",
  "/settings/projects/shop": "Writable paths",
  "/settings/environments/staging": "Set-up command",
};

const UNATTENDED_VIEWS = {
  "/status": "Held up by T-3",
  "/status/T-2/chat": "Evidence is for commit",
  "/status/T-3/chat": "Keep the cap",
  "/status/T-4/brief": "Satisfied",
  "/settings/budgets": "Tokens a day",
  "/schedules/backup": "It exited with code 1",
  "/schedules": "update-dependencies",
};

/** Runs axe in the light theme, and at desktop width also in the dark theme. The phone layout uses the same colours. */
async function checkAccessibility(page: Page, name: string): Promise<void> {
  await expectAccessible(page, name);
  if (page.viewportSize().width < 1280) return;
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page, `${name}, dark`);
  await page.emulateMedia({ colorScheme: "light" });
}

async function checkViews(page: Page, views: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(views)) {
    await page.evaluate((path) => history.pushState(null, "", path), path);
    await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();
    await checkAccessibility(page, path);
  }
}

async function checkOverlay(page: Page, name: string): Promise<void> {
  await expect(page.getByRole("dialog").or(page.getByRole("alertdialog")).first()).toBeVisible();
  // On a touch screen, a dialog with an input stays transparent until the virtual keyboard has had time to open.
  await expect(page.locator("[data-rac][style*='opacity: 0;']")).toHaveCount(0);
  await checkAccessibility(page, name);
  await page.keyboard.press("Escape");
}

const DISPLAY_VARIANTS = [
  ["light and dark", {}],
  ["at 390 px", { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true }],
] as const;

for (const [variantName, options] of DISPLAY_VARIANTS) {
  test.describe(variantName, () => {
    test.use(options);

    test("every screen passes axe", async ({ page, open }) => {
      test.slow();
      const board = await open(await startBusyBoard());
      await board.call("environment.set", { name: "staging", variables: { REGION: "eu" } });

      await getButton(page, "New task").click();
      await getButton(page.getByRole("dialog"), "More").click();
      await checkOverlay(page, "composer");
      await getButton(page, "Search or command").click();
      await checkOverlay(page, "palette");
      await getButton(page, "Filter").click();
      await page.getByRole("menuitem", { name: "Status" }).click();
      await expect(page.getByRole("menu", { name: "Status" })).toBeInViewport({ ratio: 1 });
      await checkOverlay(page, "filters");
      await expect(page.getByRole("menu", { name: "Status" })).toHaveCount(0);
      await page.keyboard.press("?");
      await checkOverlay(page, "keys");
      await getCard(page, "T-9").press("x");
      await getCard(page, "T-9").press("m");
      await checkOverlay(page, "card menu");
      await getCard(page, "T-9").press("Delete");
      await checkOverlay(page, "confirmation");

      await checkViews(page, BUSY_BOARD_VIEWS);
      await page.goto(`${board.url}/board/T-1/changes`);
      await getButton(page, "Score").click();
      await checkOverlay(page, "scores");
    });

    test("the status, budget and schedule screens pass axe", async ({ page, open }) => {
      const board = await open(await startUnattendedBoard());
      await checkViews(page, UNATTENDED_VIEWS);
      await getButton(page, "New schedule").click();
      await expect(page.getByRole("list", { name: "Next firings" })).toBeVisible();
      await checkOverlay(page, "new schedule");
      await board.call("pause", {});
      await expect(getButton(page, "Resume")).toBeVisible();
      await getButton(page, /^Spent today/).click();
      await checkOverlay(page, "spend, while paused");
    });

    test("the first-run screens and the board's error states pass axe", async ({ page, open }) => {
      const board = await open({ repository: null });
      await expect(page.getByLabel("Folder", { exact: true })).toBeVisible();
      await checkAccessibility(page, "project step");
      await board.call("project.add", { path: createRepository(board.machine, "shop") });
      await expect(getButton(page, "Set up")).toBeVisible();
      await checkAccessibility(page, "agent step");
      await getButton(page, "Set up").click();
      await checkOverlay(page, "built-in agent");

      await board.call("agent.add", { name: "quitter", command: ["false"] });
      await board.runTask({ agent: "quitter", due: "2020-01-01" }, "failed");
      await board.call("task.add", { prompt: "Another" });
      board.writeHomeFiles({ "tasks/broken.md": "---\npriority: whenever\n---\n" });
      await page.getByRole("link", { name: "Board" }).click();
      await expect(page.getByRole("region", { name: "Problems in your files" })).toBeVisible();
      await expect(getCard(page, "T-2")).toBeVisible();

      await board.stop();
      await expect(getConnectionStatus(page)).toHaveText("Offline");
      await getCard(page, "T-2").press("s");
      await expect(page.getByRole("alert")).toBeVisible();
      await checkAccessibility(page, "failing board");
    });
  });
}
