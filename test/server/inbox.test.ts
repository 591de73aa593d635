import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

test("the inbox brief, mentions, teams and the agent page reflect the state of the tasks", async () => {
  const board = await startTestServer({
    script: [
      { write: "hello.txt", text: "Hello\n" },
      { tokens: 100, cost: 0.85 },
      { say: "I wrote hello.txt." },
    ],
    files: { "projects/blog.md": "---\npath: /nowhere\n---\n" },
  });
  board.addAgent("ada", [{ read: "hello.txt" }, { say: "It reads well." }]);
  await board.call("agent.setup", { name: "ada", seniority: "lead" });
  await board.call("config.set", { key: "budget.dayCost", value: "2" });

  await board.call("task.add", { prompt: "Greet", project: "shop", agent: "scripted" });
  await board.call("task.post", { id: "T-1", text: "@scripted keep it short, and tell bob@ada nothing" });
  expect(await board.call("heartbeat.pulse", { name: "scripted", task: "T-1" })).toMatchObject({
    outcome: "dispatched",
    task: "T-1",
  });
  expect((await board.waitForTask("T-1", "review")).mentions).toMatchObject([
    { agent: "scripted", state: "answered", by: null },
  ]);

  await board.call("task.post", { id: "T-1", text: "@Ada does it read well?" });
  expect((await board.call("mention.list", {})).items).toMatchObject([
    { task: "T-1", agent: "ada", author: "You" },
  ]);
  expect(await board.call("status", {})).toMatchObject({ mentions: 1, heartbeats: 0, open: 1 });
  expect((await board.runCli("heartbeat", "pulse", "ada")).stdout).toMatch(
    /dispatched +T-2 +Took up a mention on T-1/,
  );
  expect(await board.waitForTask("T-2", "review")).toMatchObject({
    source: "heartbeat",
    base: (await board.call("task.show", { id: "T-1" })).branch,
  });
  expect(await board.listEvents("T-1")).toContainEqual(
    expect.objectContaining({
      type: "message",
      text: "It reads well.",
      actor: expect.objectContaining({ name: "ada" }),
    }),
  );

  expect((await board.call("activity.feed", { agent: "ada" })).items).toContainEqual(
    expect.objectContaining({ task: "T-1", summary: "Update: It reads well." }),
  );

  await board.call("task.accept", { id: "T-1", scores: { objective: 4 } });
  await board.runTask({ project: "shop", maxCost: 1 });
  await board.call("pause", {});
  await board.call("task.return", { id: "T-3", text: "Again" });
  await board.call("task.add", {
    prompt: "Post",
    project: "blog",
    agent: "ada",
    due: "2020-01-01",
    start: true,
  });

  const brief = await board.call("inbox.show", { project: "shop" });
  expect(brief.queue).toMatchObject({
    running: 0,
    queued: 2,
    outside: 1,
    items: [
      { id: "T-3", outsideScope: false },
      { id: "T-4", outsideScope: true },
    ],
  });
  expect(brief.since.statuses).toEqual({ done: 1, review: 1 });
  expect(brief.upcoming.items).toMatchObject([{ id: "T-3" }]);
  expect((await board.call("inbox.show", { since: "2100-01-01" })).since.total).toBe(0);
  expect(
    (await board.call("awareness.list", {})).items.map(({ task, summary }) => `${task}: ${summary}`),
  ).toEqual([
    "null: 85% of $2.00 is spent",
    "T-3: 85% of $1.00 is spent",
    "T-4: Was due on 2020-01-01",
    "T-1: Accepted, but not merged into main",
  ]);
  expect((await board.runCli("inbox", "show", "--agent", "scripted")).stdout).toMatch(
    /Needs you: 1, 1 outside scope[\s\S]*\(outside scope\) Post/,
  );
  expect(await board.call("agent.show", { name: "scripted" })).toMatchObject({
    done: 1,
    score: 4,
    today: { cost: 1.7 },
    waiting: { items: [{ id: "T-3" }] },
    lastOutput: { task: "T-1", summary: "I wrote hello.txt." },
  });

  const team = await board.call("team.set", {
    name: "web",
    members: ["scripted=small:8b Code, and tests", "ada"],
  });
  expect(team).toMatchObject({
    lead: "ada",
    members: [{ agent: "scripted", model: "small:8b", guidance: "Code, and tests" }, { agent: "ada" }],
  });
  await expect(board.call("team.set", { name: "web", members: ["nobody"] })).rejects.toThrow(
    'no agent named "nobody"',
  );
  await board.call("task.add", { prompt: "Together", team: "web" });
  await expect(board.call("team.remove", { name: "web" })).rejects.toThrow("1 open task");
  await board.call("task.delete", { id: "T-5" });
  await board.call("team.remove", { name: "web" });
  expect((await board.call("team.list", {})).total).toBe(0);
});
