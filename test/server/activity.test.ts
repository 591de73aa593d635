import { expect, test } from "vitest";
import type { OperationInput } from "../../src/contract/index.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

test("the feed groups events, its action items are the inbox, and Operations adds them up", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "Linger", steps: [{ pause: 600_000 }] },
        { when: "Ask me", steps: [{ tool: "ask", input: { question: "Which colour?" } }] },
        {
          steps: [{ tokens: 1000, cost: 0.25 }, { write: "hello.txt", text: "Hi\n" }, { say: "I wrote it." }],
        },
      ],
    },
  });
  const getFeedItems = async (filter: OperationInput<"activity.feed">) => {
    const { items, total } = await board.call("activity.feed", filter);
    expect(total).toBe(items.length);
    return items;
  };
  const getFeedLines = async (filter: OperationInput<"activity.feed">) =>
    (await getFeedItems(filter)).map(({ category, status, summary }) => `${category} ${status}: ${summary}`);
  await board.runTask({ prompt: "Greet", checks: ["test -f hello.txt"] });
  await board.runTask({ prompt: "Ask me" }, "waiting");
  await board.runTask({ prompt: "Fall short", checks: ["false"], onePass: true });
  await board.call("task.add", { prompt: "Late", due: "2020-01-01" });

  const actionItems = await getFeedItems({ status: ["action"] });
  expect(actionItems.map(({ task, next }) => `${task} ${next}`)).toEqual([
    "T-3 Review the work, then accept or return it",
    "T-2 Answer the question",
    "T-1 Review the work, then accept or return it",
  ]);
  expect((await board.call("status", {})).asks).toBe(actionItems.length);
  expect(await getFeedLines({ flags: true })).toEqual(["evidence failed: 0 of 1 check passed"]);
  expect(await getFeedLines({ category: ["awareness"] })).toEqual([
    "awareness monitor: Was due on 2020-01-01",
  ]);
  expect(await getFeedItems({ agent: ["nobody"] })).toEqual([]);

  await board.call("task.accept", { id: "T-1", scores: { objective: 5, design: 4 } });
  await board.call("ask.answer", { id: "T-2.1", text: "Green" });
  await board.waitForTask("T-2", "review");
  expect(await getFeedLines({ task: "T-1" })).toEqual([
    expect.stringMatching(/^reviews successful: Accepted\. Scored .*objective 5/),
    "evidence successful: 1 of 1 check passed",
    "work successful: Delivered: I wrote it.",
    "work monitor: Created",
  ]);
  expect((await getFeedLines({ decisions: true }))[0]).toBe(
    "attention successful: Which colour? → Answered: Green",
  );
  const [run] = await getFeedItems({ task: "T-1", category: ["work"] });
  const eventTypes = (await board.call("activity.events", { key: run.key })).items.map(({ type }) => type);
  expect([eventTypes[0], eventTypes.includes("saved"), eventTypes.at(-1)]).toEqual([
    "run-started",
    true,
    "run-ended",
  ]);

  const overview = await board.call("activity.overview", { days: 7 });
  expect(overview).toMatchObject({ columns: { review: 2, done: 1 }, top: [{ id: "T-1" }] });
  expect(overview.total).toMatchObject({ done: 1, score: 4.5, spend: { cost: 0.75 } });
  expect((await board.call("activity.operators", {})).items).toMatchObject([
    { agent: "scripted", runs: 3, failed: 0, done: 1, score: 4.5, lastOutput: { task: "T-2" } },
  ]);
  expect((await board.call("activity.runs", { limit: 1 })).items).toMatchObject([
    { task: "T-3", outcome: "delivered", usage: { cost: 0.25 } },
  ]);

  await board.call("heartbeat.pulse", { name: "scripted", task: "T-1" });
  expect((await board.call("activity.automation", {})).items).toMatchObject([
    { source: "heartbeat", outcome: "idle" },
  ]);
  const cliResults = await Promise.all(["feed", "overview"].map((verb) => board.runCli("activity", verb)));
  expect(cliResults[0].stdout).toContain("Next: Review the work");
  expect(cliResults[1].stdout).toMatch(/In all +1 +4\.5/);

  const { id } = await board.runTask({ prompt: "Linger" }, "running");
  await board.call("task.stop", { id });
  expect(await getFeedLines({ task: id })).toEqual([
    "work monitor: The run was stopped",
    "work monitor: Created",
  ]);
});

test("a wait is shared out over the days that it lasted", async () => {
  const noonToday = new Date().setUTCHours(12, 0, 0, 0);
  const getNoonDaysAgo = (daysAgo: number) => new Date(noonToday - daysAgo * 86_400_000);
  const buildEventMetadata = (seq: number, daysAgo: number) => ({
    seq,
    at: getNoonDaysAgo(daysAgo),
    rev: 1,
    actor: { kind: "person" },
  });
  const events = [
    {
      ...buildEventMetadata(1, 5),
      type: "created",
      file: "tasks/T-1.md",
      fields: { title: "Old" },
      titleIsDerived: false,
    },
    { ...buildEventMetadata(2, 5), type: "asked", ask: { kind: "question", text: "Well?" } },
    { ...buildEventMetadata(3, 3), type: "answered", ask: "T-1.1", text: "Yes" },
  ];
  const board = await startTestServer({
    env: { TZ: "UTC" },
    files: {
      "tasks/T-1.md": "---\nid: T-1\ntitle: Old\nrev: 1\n---\n",
      "history/T-1/events.jsonl": events.map((event) => `${JSON.stringify(event)}\n`).join(""),
    },
  });
  const { days, total } = await board.call("activity.overview", {});
  expect(days.map(({ waitedMinutes }) => waitedMinutes / 60).filter(Boolean)).toEqual([12, 24, 12]);
  expect(total.waitedMinutes).toBe(48 * 60);
});
