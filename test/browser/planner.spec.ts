import { expect, expectAccessible, getButton, getCard, getToasts, test } from "./fixtures.ts";

test("the planner is given a goal and run, and its proposal is approved in the inbox", async ({
  page,
  open,
}) => {
  const input = { title: "Add gift cards", prompt: "Sell them at the till.", why: "People ask for them." };
  const board = await open({
    script: {
      scenes: [
        { when: "You are the planner", steps: [{ tool: "plan_create", input }, { say: "One gap." }] },
        { steps: [{ say: "Done." }] },
      ],
    },
  });
  await page.goto(`${board.url}/activity/operations/planner`);
  await page.getByLabel("Goals", { exact: true }).fill("Sell more");
  await page.getByRole("switch", { name: "Scheduled runs" }).click();
  await page.getByLabel("Interval").fill("2");
  await page.getByLabel("Interval").press("Enter");
  await expect(getToasts(page)).toContainText("5 minutes at least");
  await expect
    .poll(async () => (await board.call("planner.list", {})).items)
    .toMatchObject([{ goals: "Sell more", scheduled: true, interval: 60 }]);
  await getButton(page, "Run now").click();
  await expect(page.getByRole("listitem", { name: "Run T-1" })).toContainText(
    /Done.*One gap.*Proposed.*Add gift cards/,
  );
  await expectAccessible(page, "planner");

  await page.getByRole("link", { name: "Inbox 1" }).click();
  await expect(getCard(page, "T-2")).toContainText("People ask for them.");
  await getButton(getCard(page, "T-2"), "Approve").click();
  expect((await board.waitForTask("T-2", "review")).source).toBe("planner");
});
