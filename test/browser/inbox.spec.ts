import { expect, expectAccessible, getButton, selectPickerOption, test } from "./fixtures.ts";

test("the Needs-you count is equal on every surface, and the brief follows the scope", async ({
  page,
  open,
}) => {
  const board = await open({
    script: {
      scenes: [{ when: "Build", steps: [{ run: "touch built" }] }, { steps: [{ say: "Finished." }] }],
    },
  });
  board.addAgent("ada", [{ exit: 1, stderr: "Out of order" }]);
  await board.call("agent.setup", { name: "ada", purpose: "Breaks" });
  await board.call("config.set", { key: "limits.retries", value: "0" });
  await Promise.all([
    board.runTask({ prompt: "Build it" }, "waiting"),
    board.runTask({ prompt: "Finish it" }),
    board.runTask({ prompt: "Break it", agent: "ada" }, "waiting"),
  ]);
  await board.call("config.set", { key: "limits.running", value: "0" });
  for (let count = 1; count <= 7; count++)
    await board.call("task.add", { prompt: `Chore ${count}`, due: "2020-01-01", start: true });
  const tiles = page.getByRole("navigation", { name: "Sections of the inbox" });
  const getSection = (name: string) => page.getByRole("region", { name, exact: true });

  async function expectCount(count: number) {
    await expect(page.getByRole("link", { name: `Inbox ${count}` })).toBeVisible();
    await expect(page).toHaveTitle(`(${count}) Inbox · Mission Control`);
    await expect(page.getByText(`${count} waiting for you`)).toBeVisible();
    await expect(getButton(tiles, `${count} Needs you`)).toBeVisible();
    const columns = await board.call("board.show", {});
    expect([
      (await board.call("status", {})).asks,
      (await board.call("inbox.show", {})).needsYou.total,
      JSON.parse((await board.runCli("ask", "list", "--json")).stdout).total,
      columns["needs-you"].total + columns.review.total,
    ]).toEqual(Array(4).fill(count));
  }
  await page.keyboard.type("gi");
  await expectCount(3);
  await expect(page.getByRole("list", { name: "Open asks" }).getByRole("article")).toHaveCount(3);
  await expect(page.getByRole("list", { name: "Counts" })).toHaveText(/10 open.*0 heartbeats.*0 mentions/);
  await expect(getSection("Flags")).toContainText("Break it");
  await expectAccessible(page, "inbox");

  await getButton(tiles, "7 Awareness").click();
  await expect(getSection("Awareness")).toBeInViewport();
  await getButton(getSection("Awareness"), "+2 more").click();
  await expect(getSection("Awareness").getByRole("listitem")).toHaveCount(7);

  const [review] = (await board.call("ask.list", { kind: "review" })).items;
  await board.call("task.accept", { id: review?.task ?? "" });
  await expectCount(2);
  await expect(getSection("Latest decisions")).toContainText("Finish it");

  await selectPickerOption(page, "Agent", /^ada/);
  await expect(page).toHaveURL(/\/inbox\?agent=ada$/);
  await expectCount(2);
  await expect(page.getByRole("list", { name: "Open asks" }).getByRole("article")).toHaveText([/Break it/]);
  await expect(getSection("Global queue")).toContainText("0 running, 7 queued, 7 outside scope");
  await expect(getSection("Awareness").getByRole("listitem")).toHaveCount(0);

  await board.stop();
  await expect(page.getByRole("list", { name: "Counts" })).toHaveText("Counts unreachable");
  await expect(tiles.getByRole("img", { name: "Unreachable" })).toHaveCount(7);
});
