import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

async function listDecisions(board, id = "T-1") {
  return (await board.listEvents(id)).flatMap((event) =>
    event.type === "decided" ? `${event.action.kind} ${event.allowed}` : [],
  );
}

test("at Ask, access to worktree files is allowed and recorded, and a symlink to an outside path asks", async () => {
  const script = [
    { read: "README.md" },
    { write: "new/a.txt", text: "a" },
    { run: "ln -s ../../secrets/token key", unasked: true },
    { read: "key" },
  ];
  const board = await startTestServer({ script });
  const { asks } = await board.runTask({}, "waiting");
  expect(await listDecisions(board)).toEqual(["read true", "edit true"]);
  expect(asks).toMatchObject([
    { kind: "permission", action: { kind: "read" }, detail: expect.stringContaining("outside") },
  ]);
});

test("at Ask, read-only commands in the worktree are allowed and recorded, and a write asks", async () => {
  const script = ["ls", "git status", "grep -r x . | wc -l", "touch a"].map((run) => ({ run }));
  const board = await startTestServer({ script });
  const { asks } = await board.runTask({}, "waiting");
  expect(asks[0].text).toBe("Run touch a");
  expect(await listDecisions(board)).toEqual(["execute true", "execute true", "execute true"]);
});

test("Balanced runs readers, git on its branch and the task's own check, and asks before a push", async () => {
  const script = [
    { run: "ls | wc -l" },
    { run: "node -v" },
    { run: "git commit --allow-empty -m Work" },
    { run: "git push" },
  ];
  const board = await startTestServer({ script });
  const { asks } = await board.runTask({ permission: "balanced", checks: ["node -v"] }, "waiting");
  expect(asks[0].text).toBe("Run git push");
  expect(await listDecisions(board)).toEqual(["execute true", "execute true", "execute true"]);
});

test("an agent's ceiling narrows the task's permission, and one whose ceiling cannot be read does not run", async () => {
  const files = { "agents/claude.md": "---\naccess: balance\n---\n" };
  const board = await startTestServer({ script: [{ run: "node -e 1" }], files });
  await board.runTask({ permission: "full" });
  await board.call("agent.setup", { name: "scripted", access: "ask" });
  await board.runTask({ permission: "full" }, "waiting");

  const task = await board.runTask({ agent: "claude", permission: "full" }, "failed");
  expect(task).toMatchObject({ level: "ask", asks: [{ text: expect.stringContaining("Mend line 2") }] });
});

test("an approval covers that one action, and a wider permission holds at once for the open request", async () => {
  const board = await startTestServer({ script: Array(3).fill({ run: "echo x >> log" }) });
  const { worktree } = await board.runTask({}, "waiting");
  const readLog = () => readFileSync(join(worktree, "log"), "utf8");
  await board.call("ask.answer", { id: "T-1.1", text: "allow" });
  await board.waitForTask("T-1", (task) => task.asks[0]?.id === "T-1.2");
  expect(readLog()).toBe("x\n");

  await board.call("task.edit", { id: "T-1", permission: "balanced" });
  await board.waitForTask("T-1", "review");
  expect(readLog()).toBe("x\nx\nx\n");
});

test("always allow adds a rule to the project's file, frees others that wait for it, and can be removed", async () => {
  const board = await startTestServer({ script: [{ run: "node -e 1" }] });
  await board.runTask({}, "waiting");
  const { asks } = await board.runTask({}, "waiting");
  await board.call("ask.answer", { id: asks[0].id, text: "allow", always: true });
  await board.waitForTask("T-1", "review");
  expect(readFileSync(join(board.home, "projects", "shop.md"), "utf8")).toContain(asks[0].rule);
  await board.runTask();
  await board.call("project.edit", { name: "shop", rules: [] });
  await board.runTask({}, "waiting");
});

test("a wildcard rule allows a pending command, and the next command in the line still asks", async () => {
  const board = await startTestServer({ script: [{ run: "node -e 1" }, { run: "node -e 1; touch a" }] });
  await board.runTask({}, "waiting");
  await board.call("project.edit", { name: "shop", rules: ["run: node *"] });
  const { asks } = await board.waitForTask("T-1", (task) => task.asks[0]?.id === "T-1.2");
  expect(asks[0].text).toBe("Run node -e 1; touch a");
});

test("a new invalid rule is rejected with its cause", async () => {
  const board = await startTestServer();
  await expect(board.call("project.edit", { name: "shop", rules: ["run: pytest*"] })).rejects.toThrow(
    "not a wildcard in the program name",
  );
});

test("a stored invalid rule is reported with its line, and the project stays usable", async () => {
  const board = await startTestServer({ script: [{ run: "node -e 1" }] });
  const file = join(board.home, "projects", "shop.md");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("---\n", '---\nrules:\n  - "run: make"\n  - npm test\n'),
  );
  expect((await board.call("doctor", {})).problems).toEqual([
    { file, line: 4, message: expect.stringContaining('"npm test" is invalid: its kind is unknown') },
  ]);
  await board.call("project.edit", { name: "shop", rules: ["npm test", "run: node *"] });
  await board.runTask();
  await board.call("project.edit", { name: "shop", rules: [] });
  expect((await board.call("problem.list", {})).items).toEqual([]);
});

test("the push tool follows the level, and pushes the task's branch alone", async () => {
  const board = await startTestServer({ script: [{ write: "a.txt", text: "a" }, { tool: "push" }] });
  const remote = join(board.machine.directory, "remote.git");
  board.runGit("init", "--bare", remote);
  board.runGit("remote", "add", "origin", remote);
  const { asks, branch } = await board.runTask({ permission: "balanced" }, "waiting");
  expect(asks[0].text).toBe(`Push ${branch} to origin`);
  expect(board.runGit("-C", remote, "branch")).toBe("");
  await board.call("ask.answer", { id: asks[0].id, text: "allow" });
  await board.waitForTask("T-1", "review");
  expect(board.runGit("-C", remote, "branch")).toBe(branch);
  expect(board.runGit("-C", remote, "show", `${branch}:a.txt`)).toBe("a");
});

describe.each([
  ["as the machine allows", []],
  ["with no sandbox", ["bwrap"]],
])("plan mode, %s", (_, without) => {
  const buildScene = {
    when: "approved your plan|Plan mode is off",
    steps: [{ write: "built.txt", text: "built" }],
  };

  test("nothing is built before the plan is approved, even by an agent that writes anyway", async () => {
    const unauthorizedSteps = [
      { write: "early.txt", text: "x", unasked: true },
      { run: "echo x > README.md; git commit -am Early", unasked: true },
    ];
    const board = await startTestServer({
      script: { scenes: [buildScene, { steps: [...unauthorizedSteps, { say: "1. Build it." }] }] },
      without,
    });
    const { asks, worktree } = await board.runTask({ plan: true, permission: "full" }, "waiting");
    expect(asks).toMatchObject([{ kind: "plan", text: "1. Build it." }]);
    expect((await board.call("task.diff", { id: "T-1" })).files).toEqual([]);
    expect(existsSync(join(worktree, "early.txt"))).toBe(false);
    await board.call("ask.answer", { id: asks[0].id, text: "allow" });
    expect((await board.waitForTask("T-1", "review")).stat.files).toBe(1);
  });

  test("switching it on mid-run keeps the work so far and resumes the agent to plan", async () => {
    const scenes = [
      { when: "Plan only", steps: [{ write: "late.txt", text: "x", unasked: true }, { say: "A plan" }] },
      buildScene,
    ];
    const script = {
      scenes: [...scenes, { steps: [{ write: "before.txt", text: "x" }, { say: "Busy" }, { pause: 1e6 }] }],
    };
    const board = await startTestServer({ script, without });
    await board.runTask({}, "running");
    await expect.poll(() => board.getTranscript("T-1", "text")).toEqual(["Busy"]);
    await board.call("task.edit", { id: "T-1", mode: "plan" });
    expect((await board.waitForTask("T-1", "waiting")).asks[0]).toMatchObject({
      kind: "plan",
      text: "A plan",
    });
    await board.call("task.edit", { id: "T-1", mode: "act" });
    await board.waitForTask("T-1", "review");
    expect((await board.call("task.diff", { id: "T-1" })).files.map((file) => file.path)).toEqual([
      "before.txt",
      "built.txt",
    ]);
  });
});

test("while planning, even full access is denied an edit and a change to the outside world", async () => {
  const planScene = {
    when: "was denied",
    steps: [{ tool: "deliver", input: { summary: "The plan" } }, { say: "Bye" }],
  };
  const mergeScene = { when: "Land the pull request", steps: [{ run: "gh pr merge 3" }] };
  const board = await startTestServer({
    script: { scenes: [planScene, mergeScene, { steps: [{ write: "a.txt", text: "a" }] }] },
  });
  const runInPlanMode = (prompt) => board.runTask({ prompt, plan: true, permission: "full" }, "waiting");
  const [editTask, mergeTask] = [
    await runInPlanMode("Write it"),
    await runInPlanMode("Land the pull request"),
  ];
  expect([await listDecisions(board, editTask.id), await listDecisions(board, mergeTask.id)]).toEqual([
    ["edit false"],
    ["execute false"],
  ]);
  expect(editTask.asks[0].text, "a submitted plan beats the last message").toBe("The plan");
});
