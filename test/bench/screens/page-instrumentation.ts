/** Timing instrumentation that runs inside the page. */
import type { BrowserContext, Page } from "@playwright/test";

/** Init script: runs before the page's scripts and defines `globalThis.watch`. */
function installInstrumentation() {
  const IDLE_THRESHOLD_MS = 150;
  let pendingRequestCount = 0;
  let longestTaskMs = 0;
  const { fetch } = globalThis;
  globalThis.fetch = async (url, request) => {
    if (String(url).endsWith("/events")) return fetch(url, request);
    pendingRequestCount++;
    try {
      const response = await fetch(url, request);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      pendingRequestCount--;
    }
  };
  new PerformanceObserver((tasks) => {
    longestTaskMs = Math.max(longestTaskMs, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });

  const waitForPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  globalThis.watch = {
    /** Resolves with the timestamp of the first frame after which nothing was loading for `IDLE_THRESHOLD_MS`. */
    async waitForIdle() {
      let idleSince = null;
      while (idleSince === null || performance.now() - idleSince < IDLE_THRESHOLD_MS) {
        await waitForPaint();
        const isBusy = pendingRequestCount > 0 || document.querySelector("[aria-label=Loading]");
        idleSince = isBusy ? null : (idleSince ?? performance.now());
      }
      return idleSince;
    },
    /** Sets `textShown` to a promise of the timestamp at which the body first contains `text`. */
    awaitText(text: string) {
      this.textShown = new Promise((resolve) => {
        const observer = new MutationObserver(
          () => document.body.textContent.includes(text) && resolve(Date.now()),
        );
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      });
    },
    takeLongestTaskMs() {
      const result = longestTaskMs;
      longestTaskMs = 0;
      return result;
    },
  };
}

export const instrumentPages = (context: BrowserContext) => context.addInitScript(installInstrumentation);

export const waitForPageIdle = (page: Page): Promise<number> =>
  page.evaluate(() => globalThis.watch.waitForIdle());

/** Navigates to `path` client-side, and resolves with the milliseconds until the screen has finished loading. */
export function measureNavigation(page: Page, path: string): Promise<number> {
  return page.evaluate(async (path) => {
    const start = performance.now();
    history.pushState(null, "", path);
    return (await globalThis.watch.waitForIdle()) - start;
  }, path);
}

/**
 * Returns the longest main-thread task during `action`, in ms. Returns 0 if no task reaches the browser's 50 ms
 * reporting threshold.
 */
export async function measureLongestTask(page: Page, action: () => Promise<unknown>): Promise<number> {
  const takeLongestTask = () => page.evaluate(() => globalThis.watch.takeLongestTaskMs());
  await takeLongestTask();
  await action();
  await page.waitForTimeout(200);
  return takeLongestTask();
}

/** Reloads the app on a route that requests no data, and waits 2 seconds for it to prefetch the other screens' code. */
export async function reloadApp(page: Page, url: string): Promise<void> {
  await page.goto(`${url}/nowhere`);
  await page.waitForTimeout(2000);
}
