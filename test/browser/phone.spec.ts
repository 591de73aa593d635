import config from "../../playwright.config.ts";
import {
  expect,
  expectAccessible,
  getButton,
  getCard,
  getConfirmDialog,
  getConnectionStatus,
  test,
} from "./fixtures.ts";

// A host name other than `localhost` makes the page an insecure context, as on a private network.
const args = ["--host-resolver-rules=MAP board.test 127.0.0.2", "--no-proxy-server"];
test.use({ viewport: { width: 390, height: 844 }, launchOptions: { ...config.use?.launchOptions, args } });

test("a phone signs in by the code's link, and its tabs stay live over plain HTTP", async ({
  page,
  context,
  open,
}) => {
  const board = await open();
  const devtools = await context.newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  await getButton(page.getByRole("navigation", { name: "Main" }), "More screens").click();
  await page.getByRole("menuitem", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Connections" }).click();
  await expect(page.getByRole("region", { name: "Slack" })).toBeVisible();
  await expectAccessible(page, "connections");
  await page.getByRole("link", { name: "Phone" }).click();
  await page.getByLabel("Allowed hosts").fill("board.test");
  await page.keyboard.press("Enter");
  await expect(getButton(page, "Show QR code")).toBeVisible();
  await page.getByLabel("Listen on").fill("127.0.0.2");
  await page.keyboard.press("Enter");
  await getButton(getConfirmDialog(page, "Listen on 127.0.0.2?"), "Listen").click();
  await expect.poll(async () => (await board.call("phone.show", {})).bind).toBe("127.0.0.2");
  await board.call("phone.show", {});
  await getButton(page, "Show QR code").click();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await expectAccessible(page, "sign-in code");
  const link = await page.getByRole("dialog").getByRole("code").innerText();

  const { origin } = new URL(link);
  await page.goto(`${origin}/board`);
  await page.getByLabel("Sign-in link").fill(link);
  await expect(getConnectionStatus(page)).toHaveText("Live");
  expect(await page.evaluate(() => isSecureContext)).toBe(false);

  // Opens 7 tabs, one more than the browser's limit of 6 connections per host.
  const tabs = [page];
  while (tabs.length < 7) {
    const tab = await context.newPage();
    await tab.goto(`${origin}/board`);
    await expect(getConnectionStatus(tab)).toHaveText("Live");
    tabs.push(tab);
  }
  await tabs.pop()?.goto("about:blank");
  await board.call("task.add", { prompt: "Seen everywhere" });
  for (const tab of tabs) await expect(getCard(tab, "T-1")).toBeAttached();

  await page.goto(`${board.url}/settings/phone`);
  await getButton(page.getByRole("article", { name: /at board.test/ }), "Sign out").click();
  await getButton(page.getByRole("alertdialog"), "Sign out").click();
  await expect(tabs[1].getByLabel("Sign-in link")).toBeVisible();
  await expect(page.getByRole("article")).toHaveText([/This browser/]);
});
