import type { Page } from "@playwright/test";
import { createTestPdf } from "../../src/builtin-agent/test-support/pdf.ts";
import { joinBrief } from "../../src/core/task/brief.ts";
import { expect, expectAccessible, getButton, getCard, getTaskPanel, test } from "./fixtures.ts";

const getRegion = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const buildDeliverStep = (summary: string) => ({ tool: "deliver", input: { summary } });
const buildReportStep = (text: string) => ({ write: "report.md", text: `# Churn\n\n${text}\n` });

async function pressKeys(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

test("a scheduled brief runs twice, and the second run receives the learning from the first run's review", async ({
  page,
  open,
}) => {
  test.slow();
  const board = await open({
    script: {
      scenes: [
        { when: "Plan only", steps: [{ echo: "prompt" }, buildDeliverStep("1. Write report.md.")] },
        {
          when: "commented on these lines",
          steps: [
            { echo: "prompt" },
            buildReportStep("Churn was 2.1% in week 52."),
            buildDeliverStep("Named the week."),
          ],
        },
        {
          when: "approved your plan",
          steps: [buildReportStep("Churn was low."), { write: "notes.txt", text: "Notes\n" }],
        },
        { steps: [buildReportStep("Churn was 2.1%."), buildDeliverStep("The report has its figure.")] },
      ],
    },
  });
  await board.call("schedule.add", {
    name: "churn",
    cron: "0 0 29 2 *",
    title: "Weekly churn report",
    prompt: joinBrief({ goal: "Report on churn.", good: "It fits on one screen.", constraints: "" }),
    criteria: ["It gives a figure — check: `grep -q % report.md`"],
    mode: "plan",
    review: "score",
  });
  await board.call("schedule.run", { name: "churn" });
  await getButton(getCard(page, "T-1", "Needs you"), "Read the plan").click();
  await getButton(getTaskPanel(page), "Approve and run").click();
  await expect(getCard(page, "T-1", "Review")).toBeVisible();
  const checks = (await board.listEvents("T-1")).flatMap((event) =>
    event.type === "verified" ? event.results : [],
  );
  expect(checks.map(({ passed }) => passed)).toEqual([false, true]);

  await page.getByRole("navigation", { name: "Lenses" }).getByRole("link", { name: "Review" }).click();
  await expect(page).toHaveURL(/\/review\/1$/);
  await expect(getRegion(page, "Delivery")).toContainText(
    /has its figure.*It gives a figure.*Met.*What good looks likeIt fits on one screen/s,
  );
  await expect(page.getByRole("article", { name: "report.md" })).toContainText("Churn was 2.1%.");

  await pressKeys(page, "d");
  const diff = getRegion(page, "Diff");
  await expect(diff).toBeFocused();
  await expect(diff).toContainText("Churn was 2.1%.");
  await pressKeys(page, "]", "n", "ArrowDown", "ArrowDown", "Enter");
  await expect(page.getByLabel("Your comment on line 3")).toBeFocused();
  await page.keyboard.type("Name the week");
  await page.reload();
  await expect(page.getByLabel("Your comment on line 3")).toHaveValue("Name the week");
  const verdict = getRegion(page, "Verdict");
  await expect(verdict).toContainText("Return is suggested. It sends 1 line comment.");
  await expectAccessible(page, "the diff");
  await expect(getButton(verdict, "Return")).toBeEnabled();
  await pressKeys(page, "Control+Enter");
  await expect
    .poll(async () => (await board.getTranscript("T-1", "text")).join("\n"))
    .toContain("report.md:3\n> Churn was 2.1%.\nName the week");

  await expect(getRegion(page, "Delivery")).toContainText(
    /Named the week\.You returned it.*report\.md:3.*Name the week/s,
  );
  await expect(page.getByRole("article", { name: "report.md" })).toContainText("in week 52");
  await pressKeys(page, "d");
  await expect(diff).toBeFocused();
  await expect(diff).toContainText("notes.txt");
  await pressKeys(page, "u");
  await expect(diff).toContainText(/Churn was 2\.1%\..*in week 52/);
  await expect(diff).not.toContainText("notes.txt");
  await pressKeys(page, "l");
  await expect(page.getByRole("log").getByRole("list", { name: "Line comments" })).toHaveText(
    /report\.md:3.*Name the week/,
  );

  await getButton(verdict, "Accept").click();
  // Moves the pointer away, because a button that changes under a stationary pointer briefly ignores presses.
  await page.mouse.move(0, 0);
  await expect(verdict.getByRole("alert")).toContainText("at least one score");
  await pressKeys(page, "5", "4", "0", "0", "0", "2", "f");
  await page.keyboard.type("lead with the churn figure");
  const learning = "Communication scored 2 of 5 last time: lead with the churn figure";
  await expect(getRegion(page, "The next run learns")).toContainText(learning);
  await expect(verdict).toContainText("Return is suggested.");
  await expect(getButton(verdict, "Accept")).toBeEnabled();
  await pressKeys(page, "Escape", "a");
  await expect(page.getByText("Nothing to review")).toBeVisible();
  const firstTask = await board.waitForTask("T-1", "done");
  expect(firstTask.scores).toEqual({ objective: 5, draft: 4, communication: 2 });

  await board.call("schedule.run", { name: "churn" });
  await board.waitForTask("T-2", "waiting");
  expect((await board.getTranscript("T-1", "text")).join("\n")).not.toContain(learning);
  expect((await board.getTranscript("T-2", "text")).join("\n")).toContain(learning);

  await page.goto(`${board.url}/review/2`);
  await expect(getRegion(page, "Delivery")).toContainText(`Learnings given${learning}`);

  await page.getByRole("link", { name: "Live", exact: true }).click();
  const lane = getRegion(page, "scripted");
  await expect(
    lane.getByRole("link", { name: /T-2/ }).getByRole("img", { name: /^Waiting for you.*so far$/ }),
  ).toBeVisible();
  for (const phase of ["Planning", "Waiting", "Working", "Verifying"])
    await expect(
      lane.getByRole("link", { name: /T-1/ }).getByRole("img", { name: phase }).first(),
    ).toBeVisible();
  await expect(page.getByText("0 agents working")).toBeVisible();
  board.addAgent("patient", {
    model: "unhurried",
    scenes: [{ steps: [{ say: "Thinking." }, { pause: 600_000 }] }],
  });
  await board.call("task.add", { prompt: "Take your time", agent: "patient", start: true });
  await expect(page.getByText("1 agent working")).toBeVisible();
  await expect(getRegion(page, "patient")).toContainText(/unhurried.*Take your time/);
  await expect(getRegion(page, "Events")).toContainText("patient began work");
  await expectAccessible(page, "the Live lens");
});

test("documents are shown as such, and the work is tried, advised on and accepted", async ({
  page,
  open,
}) => {
  const board = await open({
    repository: {
      "serve.cjs":
        'require("http").createServer((_, out) => out.end("Served")).listen(process.env.PORT, process.env.HOST);',
    },
    script: {
      scenes: [
        { when: "You are the Sceptic", steps: [{ say: "Nothing proves the figure.\n\nVERDICT: RETURN" }] },
        { when: "^# Advice", steps: [{ say: "It reads well.\n\nVERDICT: ACCEPT" }] },
        {
          steps: [
            {
              write: "out/report.md",
              text: "| Plan |\n|---|\n| Free |\n\n![Chart](chart.svg) ![Remote](https://example.com/a.png)",
            },
            {
              write: "out/chart.svg",
              text: '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>',
            },
            { write: "out/report.pdf", text: createTestPdf("Churn on paper").toString() },
          ],
        },
      ],
    },
  });
  await board.runTask();
  await board.runTask();
  await page.goto(`${board.url}/review`);
  const document = page.getByRole("article", { name: "out/report.md" });
  await expect(document.getByRole("cell")).toHaveText("Free");
  await expect(document.getByRole("img")).toHaveJSProperty("naturalWidth", 40);
  await expect(document).toContainText("[Image: Remote]");
  await expect(page.getByRole("article", { name: "out/report.pdf" })).toContainText("Churn on paper");
  await expectAccessible(page, "the delivery");

  await pressKeys(page, "p");
  await page.getByLabel("Dev command of shop").fill("node serve.cjs");
  await pressKeys(page, "Enter");
  const address = await page.getByRole("link", { name: /^http:\/\/localhost/ }).getAttribute("href");
  expect(await (await page.request.get(address as string)).text()).toBe("Served");

  await pressKeys(page, "v");
  await getButton(page, "Ask the advisors").click();
  await expect(getRegion(page, "Advisors")).toContainText(
    /The advisors are split.*Nothing proves the figure/,
  );
  await expect(page.getByRole("navigation", { name: "Review queue" })).toContainText("Advisors reviewed");

  await getButton(getRegion(page, "Verdict"), "Accept").click();
  await expect(page).toHaveURL(/\/review\/2$/);
  await page.mouse.move(0, 0);
  await pressKeys(page, "z");
  await expect(getRegion(page, "Review of T-1")).toBeVisible();
  await expect(page.getByText(/^\d of 2$/)).toBeVisible();
  await expect(getButton(getRegion(page, "Verdict"), "Accept")).toBeEnabled();
  await pressKeys(page, "a");
  await expect(page).toHaveURL(/\/review\/2$/);
  await expect(page.getByText("1 of 1")).toBeVisible();
  expect(board.runGit("log", "--format=%s", "main")).toBe("First");

  await expect(getButton(getRegion(page, "Verdict"), "Accept and merge")).toBeEnabled();
  // Auto-repeat must not trigger a verdict: the second `keydown` of `a` is a repeat event.
  await pressKeys(page, "f");
  await page.keyboard.down("a");
  await pressKeys(page, "Escape");
  await page.keyboard.down("a");
  await page.keyboard.up("a");
  await pressKeys(page, "3", "m");
  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect(await board.call("task.show", { id: "T-2" })).toMatchObject({
    status: "done",
    merged: true,
    score: 3,
  });

  await board.runTask({ checks: ["test -f missing.txt"], onePass: true });
  await expect(getRegion(page, "Verdict")).toContainText("Return is suggested. It sends what failed.");
  await getButton(getRegion(page, "Verdict"), "Return").click();
  await expect
    .poll(async () => (await board.getTranscript("T-3", "prompt")).at(-1))
    .toContain("- The check `test -f missing.txt`");
  expect((await board.call("task.learnings", { id: "T-3" })).learned.map(({ text }) => text)).toEqual([]);
});

test("a diff of any length draws only what is in view, and shows every kind of file", async ({
  page,
  open,
}) => {
  const generateSourceLines = (count: number) =>
    Array.from({ length: count }, (_, index) => `const row${index + 1} = true;\n`).join("");
  const board = await open({
    repository: {
      "old name.txt": "Kept as it was\n",
      "gone.sql": "-- a comment\n",
      "edited.js": generateSourceLines(30),
    },
    script: [
      { run: "mv 'old name.txt' 'née.txt' && rm gone.sql && printf 'a\\0b' > logo.bin" },
      { write: "edited.js", text: generateSourceLines(30).replace("row20 = true", "row20 = \u202efalse") },
      { write: "rows.js", text: generateSourceLines(5001) },
    ],
  });
  await board.runTask({ permission: "full" });
  await page.goto(`${board.url}/board/T-1/changes`);
  const diff = getRegion(page, "Diff");
  await expect(diff).toContainText("row20 = ⟨U+202E⟩false");
  await expect(diff).toContainText(/Deleted.*-- a comment.*A binary file.*old name.txt → née.txt/);
  await getButton(diff, /^Show 16 unchanged lines/).click();
  await expect(diff).toContainText("const row1 = true");

  await getButton(getTaskPanel(page), "Show the files").click();
  await getButton(page.getByRole("navigation", { name: "Files" }), "rows.js").click();
  await getButton(diff, "Show 5,001 changed lines").click();
  await expect(getButton(diff, "Comment on line 1 of rows.js")).toBeVisible();
  await diff.evaluate((list) => list.scrollTo({ top: list.scrollHeight }));
  await expect(diff.locator("code", { hasText: "row5001" }).locator(".hljs-keyword")).toHaveText("const");
  expect(await diff.locator("code").count()).toBeLessThan(100);

  await getButton(diff, "Comment on line 5001 of rows.js").click();
  await page.getByLabel("Your comment on line 5001").fill("One too many");
  await getButton(getTaskPanel(page), "Return with 1 comment").click();
  await getButton(page.getByRole("dialog", { name: "Review T-1" }), "Return").click();
  await expect
    .poll(async () => (await board.listEvents("T-1")).find(({ type }) => type === "message"))
    .toMatchObject({ comments: [{ path: "rows.js", line: 5001, text: "One too many" }] });
});
