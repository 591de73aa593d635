import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const SECRET = "s3cret-value";

test("variables and secrets reach the agent and the checks, and a secret is never shown or recorded", async () => {
  const script = {
    pace: 1,
    scenes: [
      {
        steps: [
          { run: "echo $REGION $API_KEY", unasked: true },
          { say: "It is s3cret" },
          { pause: 100 },
          { say: "-value." },
          { run: `echo ${SECRET}; node -e 1` },
        ],
      },
    ],
  };
  const board = await startTestServer({ script });
  const environment = await board.call("environment.set", {
    name: "staging",
    variables: { REGION: "eu" },
    secrets: { API_KEY: SECRET },
  });
  expect(environment).toMatchObject({ variables: { REGION: "eu" }, secrets: ["API_KEY"] });
  const { asks } = await board.runTask({ environment: "staging", checks: ["echo $API_KEY"] }, "waiting");
  await board.call("ask.answer", { id: asks[0].id, text: "allow" });
  const task = await board.waitForTask("T-1", "review");
  expect(task).toMatchObject({ summary: "It is ••••••.", results: [{ output: "••••••" }] });
  expect(JSON.stringify(await board.call("task.log", { id: "T-1" }))).toContain("eu ••••••");
  expect(await board.getTranscript("T-1", "text")).toEqual(["It is ••••••."]);

  const files = ["history", "environments", "tasks", ".cache"].flatMap((directory) =>
    readdirSync(join(board.home, directory), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    ),
  );
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(SECRET))).toEqual([]);
});

test("a key in the server's own environment stays out of the record", async () => {
  const board = await startTestServer({
    script: [{ run: "echo $SOME_API_KEY", unasked: true }],
    env: { SOME_API_KEY: SECRET },
  });
  await board.call("project.edit", { name: "shop", variables: ["SOME_API_KEY"] });
  await board.runTask();
  expect(JSON.stringify(await board.call("task.log", { id: "T-1" }))).toContain('"output":"••••••');
});

test("a task of another environment gets none of its secrets", async () => {
  const board = await startTestServer({ script: [{ run: "env > env.txt", unasked: true }] });
  await board.call("environment.set", { name: "production", secrets: { API_KEY: SECRET } });
  await board.call("environment.set", { name: "staging", variables: { REGION: "eu" } });
  await board.call("project.edit", { name: "shop", environment: "staging" });
  const agentEnvironment = readFileSync(join((await board.runTask()).worktree, "env.txt"), "utf8");
  expect(agentEnvironment).toContain("REGION=eu");
  expect(agentEnvironment).not.toContain(SECRET);
  await expect(board.call("environment.remove", { name: "staging" })).rejects.toThrow("project shop");
});

test("only the listed ignored files are copied in, and are never committed nor their secrets shown", async () => {
  const board = await startTestServer({
    script: [{ run: "rm .gitignore; cat .env.local", unasked: true }],
    repository: { ".gitignore": ".env.local\ndump.sql\n" },
  });
  writeFiles(board.repository, { ".env.local": "A=1\nSTRIPE_KEY=made-up-key", "dump.sql": "big" });
  await board.call("environment.set", { name: "dev", copy: [".env.local"] });
  const { worktree, branch } = await board.runTask({ environment: "dev" });
  expect([".env.local", "dump.sql"].map((name) => existsSync(join(worktree, name)))).toEqual([true, false]);
  expect(board.runGit("ls-tree", "-r", "--name-only", branch)).toBe("");
  expect(JSON.stringify(await board.call("task.log", { id: "T-1" }))).toContain("A=1\\nSTRIPE_KEY=••••••");
  await board.call("task.accept", { id: "T-1" });
  expect((await board.call("task.delete", { id: "T-1" })).keptFiles).toBeNull();
});

test("the set-up command runs once in a new worktree; if it fails, its output shows and a retry runs it again", async () => {
  const board = await startTestServer();
  await board.call("environment.set", { name: "dev", setup: "echo No compiler; exit 1" });
  expect((await board.runTask({ environment: "dev" }, "failed")).asks).toMatchObject([
    { detail: expect.stringContaining("No compiler") },
  ]);
  await board.call("environment.set", { name: "dev", setup: "echo ready >> setup.txt" });
  await board.call("task.retry", { id: "T-1" });
  await board.waitForTask("T-1", "review");
  await board.call("task.return", { id: "T-1", text: "Again" });
  expect(readFileSync(join((await board.waitForTask("T-1", "review")).worktree, "setup.txt"), "utf8")).toBe(
    "ready\n",
  );
});

test("Open in editor hands the worktree to the editor as one argument", async () => {
  const board = await startTestServer();
  const { worktree } = await board.runTask();
  await expect(board.call("task.open", { id: "T-1" })).rejects.toThrow("missionctl config set editor");
  const editorOutputPath = join(board.machine.directory, "opened");
  await board.call("config.set", { key: "editor", value: `printf %s > ${editorOutputPath}` });
  expect((await board.call("task.open", { id: "T-1" })).path).toBe(worktree);
  await expect.poll(() => readFileSync(editorOutputPath, "utf8")).toBe(worktree);
});
