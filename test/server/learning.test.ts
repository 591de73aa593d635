import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { TestServer } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const LEARNING_TEXT = "Communication scored 2 of 5 last time: lead with the churn figure";
const LOW_SCORE_REVIEW = { scores: { communication: 2 }, comment: "lead with the churn figure" };

async function getFirstPrompt(board: TestServer, id: string): Promise<string> {
  await board.waitForTask(id, "review");
  return (await board.getTranscript(id, "text")).join("\n");
}

test("a review reaches the task's repeats and nothing else, until its scope is widened", async () => {
  const board = await startTestServer({ script: [{ echo: "prompt" }] });
  await board.runTask({ prompt: "Write the churn report", criteria: ["It is short"], due: "2099-01-01" });
  await board.call("task.accept", { id: "T-1", ...LOW_SCORE_REVIEW });
  const name = "t-1-lead-with-the-churn-figure";
  expect(readFileSync(join(board.home, "learnings", `${name}.md`), "utf8")).toMatch(
    new RegExp(`scope: series\\nsource: T-1\\n.*---\\n\\n${LEARNING_TEXT}\\n$`, "s"),
  );

  const repeat = JSON.parse((await board.runCli("task", "repeat", "T-1", "--start", "--json")).stdout);
  expect(repeat).toMatchObject({ id: "T-2", repeats: "T-1", due: null, criteria: [{ ticked: false }] });
  await board.call("task.add", { prompt: "Something else", start: true });
  expect(await getFirstPrompt(board, "T-2")).toContain(LEARNING_TEXT);
  expect(await getFirstPrompt(board, "T-3")).not.toContain("Learnings");

  await board.call("task.accept", { id: "T-2", scores: { communication: 5 } });
  expect(await board.call("task.learnings", { id: "T-2" })).toMatchObject({
    given: [{ name, text: LEARNING_TEXT }],
    learned: [],
    runs: [
      { id: "T-1", score: 2, cameIn: [] },
      { id: "T-2", score: 5, cameIn: [{ name }] },
    ],
  });

  const listNextLearnings = async (id: string) =>
    (await board.call("task.learnings", { id })).next.map(({ text }) => text);
  await board.call("learning.edit", { name, scope: "project" });
  board.writeHomeFiles({
    "learnings/By hand.md": "---\r\nAgent: '@scripted'\r\npinned: yes\r\n---\r\nUse euros\r\n",
  });
  expect((await board.call("learning.list", {})).items.map((learning) => learning.scope)).toEqual([
    "agent",
    "project",
  ]);
  expect(await listNextLearnings("T-3")).toEqual(["Use euros", LEARNING_TEXT]);
  await board.call("config.set", { key: "learnings.budget", value: "70" });
  expect(await listNextLearnings("T-3")).toEqual(["Use euros"]);
  await board.call("learning.retire", { name: "By hand" });
  expect(await listNextLearnings("T-3")).toEqual([LEARNING_TEXT]);
  await expect(board.call("learning.edit", { name: "By hand", scope: "series" })).rejects.toThrow(
    "has no series",
  );
  await expect(board.call("learning.pin", { name: "../config" })).rejects.toThrow("There is no learning");

  const briefReading = await board.call("brief.read", {
    prompt: "## Goal\n\nWrite the churn report",
    maxCost: 2,
  });
  expect(briefReading).toMatchObject({
    reply: null,
    gaps: [expect.any(String), expect.stringContaining("when it is done")],
  });
  expect(briefReading.sentences[0]).toMatch(/^Scripted plans first.* stopping at \$2\.$/);
});

test("feedback survives a crash, is merged with similar feedback, and becomes an instruction when it recurs", async () => {
  const board = await startTestServer();
  const acceptWithComment = async (comment: string, id?: string) => {
    const task = await (id
      ? board.call("task.repeat", { id })
      : board.call("task.add", { prompt: "Report", agent: "scripted" }));
    await board.call("task.accept", { id: task.id, ...LOW_SCORE_REVIEW, comment });
  };
  const listLearnings = async () => (await board.call("learning.list", {})).items;
  await acceptWithComment(LOW_SCORE_REVIEW.comment);

  // Simulates two crashes: before the learning's file is written, and between writing the file and its event.
  const history = join(board.home, "history/T-1/events.jsonl");
  for (const shouldDeleteFile of [true, false]) {
    await board.stop("SIGKILL");
    board.writeHomeFiles({
      "history/T-1/events.jsonl": readFileSync(history, "utf8").replace(/.*"type":"learned".*\n/, ""),
    });
    if (shouldDeleteFile) rmSync(join(board.home, "learnings"), { recursive: true });
    await board.start();
    expect(await listLearnings()).toMatchObject([{ text: LEARNING_TEXT, sources: ["T-1"] }]);
    expect((await board.listEvents("T-1")).filter(({ type }) => type === "learned")).toHaveLength(1);
  }

  await acceptWithComment("Lead with the churn figure", "T-1");
  expect(await listLearnings()).toMatchObject([{ sources: ["T-1", "T-2"] }]);
  await acceptWithComment("always lead with churn figures", "T-2");
  const { duplicates, instructions } = await board.call("learning.suggest", {});
  const names = duplicates[0]?.map(({ name }) => name) ?? [];
  expect(instructions).toMatchObject([{ agent: "scripted", names, sources: ["T-1", "T-2", "T-3"] }]);

  const merged = await board.call("learning.merge", { names, text: "Open with churn" });
  expect(await listLearnings()).toMatchObject([{ text: "Open with churn", sources: { length: 3 } }]);
  expect((await board.call("learning.list", { retired: true })).total).toBe(1);
  await board.call("learning.adopt", { name: merged.name });
  expect(await listLearnings()).toEqual([]);
  await board.runTask();
  expect((await board.getTranscript("T-4", "prompt"))[0]).toContain(
    "## Your instructions\n\nOpen with churn",
  );

  await board.call("task.return", { id: "T-4", text: "Say it in French", scores: { objective: 1 } });
  await board.call("task.score", { id: "T-1", scores: {}, comment: "Use euros" });
  await board.waitForTask("T-4", "review");
  await board.call("task.return", { id: "T-4", text: "Keep it short" });
  expect((await listLearnings()).map(({ text }) => text).sort()).toEqual([
    "Keep it short",
    "Objective achieved scored 1 of 5 last time: Say it in French",
    "Use euros",
  ]);
});
