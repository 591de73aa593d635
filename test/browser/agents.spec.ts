import { expect, expectAccessible, getButton, getCard, getTaskPanel, getToasts, test } from "./fixtures.ts";

test("an agent is given a profile, a checklist, a connector and a team, then tried and woken", async ({
  page,
  open,
}) => {
  const board = await open({ script: [{ say: "It is a small shop." }] });
  await page.getByRole("link", { name: "Agents", exact: true }).click();
  await getButton(page, "Add team").click();
  await page.getByLabel("Name").fill("web");
  await page.getByLabel("Guidance for member 1").fill("Code");
  await getButton(page, "Add member").click();
  await page.getByLabel("Guidance for member 2").fill("Docs");
  await getButton(page, "Move member 2 up").click();
  await expectAccessible(page, "team");
  await getButton(page, "Save").click();
  await expect(page.getByRole("region", { name: "Teams" })).toContainText("Led by scripted");
  expect((await board.call("team.list", {})).items[0]?.members).toMatchObject([
    { guidance: "Docs" },
    { guidance: "Code" },
  ]);

  await page
    .getByRole("list", { name: "Agents" })
    .getByRole("link", { name: /^Scripted/ })
    .click();
  await getButton(page, "Configure").click();
  await page.getByLabel("Purpose").fill("Minds the shop");
  await page.getByRole("radio", { name: "Lead" }).check();
  await getButton(page, "May never: none (No restrictions)").click();
  await page.getByText("Push", { exact: true }).click();
  await page.keyboard.press("Escape");
  await getButton(page, "Save").click();
  await expect(page.getByRole("region", { name: "About" })).toContainText(/May neverPush.*Teamsweb/);

  await getButton(page, "Add item").click();
  await page.getByLabel("What to do").fill("Sweep the floor");
  await getButton(page, "Add").click();
  await page.getByRole("switch", { name: "Heartbeat" }).click();
  await expect(page.getByRole("list", { name: "Counts" })).toContainText("1 heartbeat");
  const heartbeat = page.getByRole("region", { name: "Heartbeat" });
  await expect(heartbeat).toContainText("Check in every 20 minutes");
  await getButton(page, "Pulse now").click();
  await expect(heartbeat.getByRole("listitem")).toContainText([/Sweep the floor.*Dispatched/]);
  await expect(page.getByRole("region", { name: "Last useful output" })).toContainText("It is a small shop.");

  await getButton(page, "Try it").click();
  await page.getByRole("dialog").getByLabel("Task", { exact: true }).press("Enter");
  await expect(getTaskPanel(page)).toContainText("It is a small shop.");
  await board.waitForTask("T-2", "review");

  await getButton(page, "Add connector").click();
  await page.getByLabel("Name", { exact: true }).fill("tracker");
  await page.getByLabel("URL or command").fill("https://example.com/mcp");
  await page.getByLabel("Secret header").fill("Authorization");
  await page.getByLabel("Its value").fill("Bearer made-up");
  await getButton(page, "Save").click();
  await expect(page.getByRole("region", { name: "Connectors" })).toContainText("Authorization ••••••");
  await expectAccessible(page, "agent");
  await board.call("connector.remove", { agent: "scripted", name: "tracker" });

  await board.call("task.add", { prompt: "Count the stock" });
  await board.call("task.post", { id: "T-3", text: "@scripted when you can" });
  await page.getByRole("link", { name: "1 mention" }).click();
  await expect(page.getByRole("region", { name: "Mentions" })).toContainText("You: @scripted when you can");
  await page.getByRole("link", { name: "Board", exact: true }).click();
  await getCard(page, "T-3").focus();
  await page.keyboard.press("m");
  await page.getByRole("menuitem", { name: "Wake owner" }).click();
  await expect(getToasts(page)).toContainText("Took up assigned work, T-3");
  await expect(getCard(page, "T-3", "Review")).toContainText("scripted: answered");
});
