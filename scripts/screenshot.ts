/** Captures `docs/board.png` from a real server running the scripted agent. Run `npm run bundle` first. */
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config.ts";
import { startBusyBoard } from "../test/browser/busy-board.ts";

const board = await startBusyBoard();
try {
  await using browser = await chromium.launch(config.use?.launchOptions);
  const page = await browser.newPage({ viewport: { width: 1440, height: 760 }, deviceScaleFactor: 1.5 });
  await page.goto(await board.createSignInLink());
  await page.getByText("Live", { exact: true }).waitFor();
  await page.getByRole("article").first().waitFor();
  await page.screenshot({ path: join(import.meta.dirname, "../docs/board.png"), animations: "disabled" });
} finally {
  await board.close();
}
