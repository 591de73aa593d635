import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

test("a task goes from one line to done: question, permission, diff, accept", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        {
          when: "answered: Blue",
          steps: [
            { write: "colour.txt", text: "blue\n" },
            { run: "echo built > built.txt" },
            { tokens: 1200, cost: 0.25 },
            { tool: "deliver", input: { summary: "Painted it blue." } },
          ],
        },
        {
          steps: [
            { think: "Which one?" },
            { tool: "progress", input: { text: "Choosing", title: "Paint the shop front" } },
            { tool: "ask", input: { question: "Which colour?", options: ["Red", "Blue"] } },
          ],
        },
      ],
    },
  });
  const taskWithQuestion = await board.runTask({ prompt: "Paint the shop" }, "waiting");
  expect(taskWithQuestion).toMatchObject({
    id: "T-1",
    column: "needs-you",
    branch: "mc/t1/paint-the-shop",
    title: "Paint the shop front",
  });
  expect((await board.call("ask.list", {})).items).toMatchObject([
    { id: "T-1.1", task: "T-1", kind: "question", text: "Which colour?" },
  ]);

  await board.call("ask.answer", { id: "T-1.1", text: "Blue" });
  const taskWithPermissionAsk = await board.waitForTask("T-1", (task) => task.asks[0]?.kind === "permission");
  expect(taskWithPermissionAsk.asks[0].action).toMatchObject({
    kind: "execute",
    command: "echo built > built.txt",
  });
  expect(existsSync(join(taskWithPermissionAsk.worktree, "built.txt"))).toBe(false);

  await board.call("ask.answer", { id: "T-1.2", text: "allow" });
  const deliveredTask = await board.call("task.wait", { id: "T-1" });
  expect(deliveredTask).toMatchObject({
    status: "review",
    summary: "Painted it blue.",
    stat: { files: 2, added: 2, removed: 0 },
    usage: { tokens: 1200, cost: 0.25 },
    run: null,
  });
  const { files } = await board.call("task.diff", { id: "T-1" });
  expect(files.map((file) => file.path)).toEqual(["built.txt", "colour.txt"]);
  expect(files[1].patch).toContain("+blue");
  expect(await board.getTranscript("T-1", "thought")).toEqual(["Which one?"]);

  await board.call("task.accept", { id: "T-1" });
  expect(readFileSync(deliveredTask.file, "utf8")).toContain("status: done");
  expect(board.runGit("show", "mc/t1/paint-the-shop:colour.txt")).toBe("blue");
  expect(board.runGit("log", "--format=%s", "main")).toBe("First");
  expect(board.runGit("status", "--porcelain")).toBe("");
  expect((await board.call("status", {})).asks).toBe(0);
});
