import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { TestServer, type TestServerOptions } from "../support/test-server.ts";

export { expect };

/** The browser logs every 4xx or 5xx response and every failed connection. Tests cause both deliberately. */
const IGNORED_NETWORK_ERROR_PATTERN =
  /\/api\/.* Failed to load resource|net::ERR_(CONNECTION|CONTENT_LENGTH_MISMATCH|EMPTY_RESPONSE|INCOMPLETE_CHUNKED_ENCODING)/;

interface Fixtures {
  /** Substring of a console error that the page is expected to catch and log. Matching errors do not fail the test. */
  expectedConsoleError: string | null;
  /** Starts a server and signs the page in. The test fails if the server or the page logs an error. */
  open(options?: TestServerOptions | TestServer): Promise<TestServer>;
}

export const test = base.extend<Fixtures>({
  expectedConsoleError: [null, { option: true }],
  open: async ({ page, context, expectedConsoleError }, use) => {
    const boards: TestServer[] = [];
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(String(error.error().stack)));
    context.on("console", (message) => {
      const line = `${message.location().url} ${message.text()}`;
      if (expectedConsoleError && line.includes(expectedConsoleError)) return;
      if (message.type() === "error" && !IGNORED_NETWORK_ERROR_PATTERN.test(line)) errors.push(line);
    });
    await use(async (options) => {
      const board = options instanceof TestServer ? options : await new TestServer(options).start();
      boards.push(board);
      await page.goto(await board.createSignInLink());
      await expect(getConnectionStatus(page)).toHaveText("Live");
      await expect(page).toHaveURL(/\/(board|welcome)$/);
      return board;
    });
    const loggedErrors = [...errors];
    await Promise.all(boards.map((board) => board.close()));
    expect(loggedErrors).toEqual([]);
    expect(boards.map((board) => board.log).join("")).not.toContain("Error");
  },
});

export const getConnectionStatus = (page: Page) => page.getByRole("status", { name: "Connection" });
export const getColumn = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const getTaskPanel = (page: Page) => page.getByRole("region", { name: /^Task T-/ });
export const getToasts = (page: Page) => page.getByRole("region", { name: /notification/ });
export const getConfirmDialog = (page: Page, name: string) =>
  page.getByRole("alertdialog", { name, exact: true });

export function getButton(container: Pick<Page, "getByRole">, name: string | RegExp) {
  return container.getByRole("button", { name, exact: true });
}

export function getCard(page: Page, id: string, columnName?: string) {
  return (columnName ? getColumn(page, columnName) : page).getByRole("article", {
    name: new RegExp(`^${id} `),
  });
}

export async function expectCards(container: Pick<Page, "getByRole">, ids: string[]): Promise<void> {
  await expect(container.getByRole("article")).toHaveText(ids.map((id) => new RegExp(`^${id}(?!\\d)`)));
}

/** Opens the picker named `label` and selects `option`. */
export async function selectPickerOption(page: Page, label: string, option: string | RegExp): Promise<void> {
  await page
    .getByRole("button", { name: `${label}:` })
    .last()
    .click();
  await page.getByRole("menuitemradio", { name: option }).click();
}

/** Returns minimal task files, keyed by path, with ids T-1, T-2 and so on. */
export function buildTaskFiles(tasks: Record<string, string>[]): Record<string, string> {
  const files = tasks.map((fields, index) => {
    const id = `T-${index + 1}`;
    const lines = Object.entries({ id, title: `Task ${index + 1}`, project: "shop", ...fields }).map(
      (field) => field.join(": "),
    );
    return [`tasks/${id}.md`, `---\n${lines.join("\n")}\n---\n\nDo it.\n`];
  });
  return Object.fromEntries(files);
}

export async function expectAccessible(page: Page, screen: string): Promise<void> {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  const [isDark, hasAxe] = await page.evaluate(() => [
    matchMedia("(prefers-color-scheme: dark)").matches,
    "axe" in globalThis,
  ]);
  // Skips injecting axe if it is already loaded, since injection takes as long as the analysis.
  const { violations } = await new AxeBuilder({ page, axeSource: hasAxe ? "undefined" : undefined })
    .setLegacyMode()
    // React Aria keeps an announcement for several seconds, which can outlast the button that the announcement
    // references.
    .exclude("[data-live-announcer]")
    .options({
      resultTypes: ["violations"],
      // The dark theme differs from the light theme only in colour, so only the colour rules run.
      ...(isDark && { runOnly: ["color-contrast", "link-in-text-block"] }),
    })
    .analyze();
  const violationMessages = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
  );
  expect.soft(violationMessages, screen).toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth), `${screen} fits`)
    .toBe(page.viewportSize()?.width);
}
