import { readFileSync } from "node:fs";
import {
  expect,
  expectAccessible,
  getButton,
  getCard,
  getConfirmDialog,
  selectPickerOption,
  test,
} from "./fixtures.ts";

const CSV_CONTENT = "Title,Status,Due\nFix the cart,Live,01/02/2030\n=Sum it,To do,\n,To do,\n";

test("a file is previewed, imported and exported; a token is made and revoked; the API is documented", async ({
  page,
  open,
}) => {
  const board = await open();
  const externalRequests: string[] = [];
  page.on("request", (request) => request.url().includes(board.url) || externalRequests.push(request.url()));
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Import and export" }).click();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "plan.csv", mimeType: "text/csv", buffer: Buffer.from(CSV_CONTENT) });
  await expect(page.getByRole("alert")).toContainText("ambiguous");
  await page.getByRole("radio", { name: "Day first" }).check();
  await getButton(page, "Preview").click();
  await expect(page.getByRole("list", { name: "Skipped" })).toContainText("It has no title.");
  await selectPickerOption(page, "Live becomes", "Done");
  await expect(page.getByRole("list", { name: "Tasks" })).toContainText("Done · shop");
  await expectAccessible(page, "import");
  expect((await board.call("task.list", {})).total).toBe(0);
  await getButton(page, "Import 2 tasks").click();
  await expect(page.getByText("Imported 2 tasks from Spreadsheet.")).toBeVisible();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    getButton(page, "Download CSV").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/"2030-02-01".*"'=Sum it"/s);
  await page.getByRole("link", { name: "See the board" }).click();
  await expect(getCard(page, "T-1", "Done")).toBeVisible();

  await page.goto(`${board.url}/settings/tokens`);
  await page.getByLabel("New token").fill("editor");
  await page.getByRole("switch", { name: /^Start/ }).click();
  await getButton(page, "Make token").click();
  const token = await page.getByText(/^mct_/).innerText();
  const fetchStatusWithToken = async () =>
    (await fetch(`${board.url}/api/v1/tasks`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect([await fetchStatusWithToken(), (await board.call("token.list", {})).items[0]?.scopes]).toEqual([
    200,
    ["read", "write"],
  ]);
  await expectAccessible(page, "tokens");
  await getButton(page, "Revoke editor").click();
  await getButton(getConfirmDialog(page, "Revoke editor?"), "Revoke").click();
  await expect(page.getByText(/^mct_/)).toBeHidden();
  expect(await fetchStatusWithToken()).toBe(401);

  await page.getByRole("link", { name: "API reference" }).click();
  await page.getByLabel("Filter routes").fill("task.add");
  await page.getByRole("link", { name: /Create a task/ }).click();
  await expect(page).toHaveURL(/\/docs\/task\.add$/);
  await page.reload();
  await expect(page.getByRole("region", { name: "Body" })).toContainText("What to do");
  await expect(page.getByRole("region", { name: "Answer" })).toContainText("worktree");
  await expectAccessible(page, "API");
  expect(externalRequests).toEqual([]);
});
