import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import which from "which";
import { waitForCpuIdle } from "./process-metrics.ts";
import { type BenchmarkProduct, TITLE_PREFIX } from "./product.ts";

export const VIEWPORT = { width: 1600, height: 900 };

export const launchBrowser = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? which.sync("chromium") });

/** Init script: calls `cardsPainted` after the first painted frame whose body contains `text`. */
function watchForCards({ storage, text }) {
  for (const [key, value] of Object.entries(storage)) localStorage.setItem(key, value as string);
  const reportPaint = () =>
    globalThis.cardsPainted({
      ms: performance.now(),
      resources: performance.getEntriesByType("resource").map(({ name }) => name),
    });
  const pollForCards = () =>
    document.body?.textContent.includes(text) ? setTimeout(reportPaint) : requestAnimationFrame(pollForCards);
  pollForCards();
}

/**
 * Opens the board of `product` in a new browser with an empty cache. Returns the time until cards are painted and the
 * loaded URLs.
 */
export async function measureFirstPaint(
  product: BenchmarkProduct,
): Promise<{ ms: number; resources: string[] }> {
  const browser = await launchBrowser();
  try {
    const { url, storage = {} } = await product.getBoardPage();
    const page = await browser.newPage({ viewport: VIEWPORT });
    const painted = Promise.withResolvers<{ ms: number; resources: string[] }>();
    await page.exposeFunction("cardsPainted", painted.resolve);
    await page.addInitScript(watchForCards, { storage, text: TITLE_PREFIX });
    await waitForCpuIdle();
    await page.goto(url, { waitUntil: "commit" });
    return await painted.promise;
  } finally {
    await browser.close();
  }
}

export async function measureScriptKilobytes(resources: string[]): Promise<number> {
  let bytes = 0;
  for (const url of new Set(
    resources.filter((name) => /^http:\/\/(127\.0\.0\.1|localhost).*\.m?js$/.test(name)),
  )) {
    bytes += gzipSync(await (await fetch(url)).bytes()).length;
  }
  return bytes / 1000;
}
