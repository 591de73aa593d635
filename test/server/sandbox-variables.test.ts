import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { getSandboxSupport } from "../../src/sandbox/bubblewrap.ts";
import type { TestServer } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";
import { writeGitHook } from "./merge-helpers.ts";

const support = await getSandboxSupport();
const SERVER_VARIABLES = {
  GITHUB_TOKEN: "canary-github",
  NODE_AUTH_TOKEN: "canary-registry",
  DATABASE_URL: "canary-database",
  ANTHROPIC_API_KEY: "canary-anthropic",
  JAVA_HOME: "/canary-java",
};

/** Builds a command that writes the canaries in the environment of every visible process to `file`. */
function buildDumpCommand(file: string): string {
  return `(env; cat /proc/[0-9]*/environ) | grep -ao 'canary-[a-z]*' > ${file}`;
}

function readCanaries(file: string): string[] {
  return [...new Set(readFileSync(file, "utf8").trim().split("\n"))].sort();
}

async function startServerWithOutputDirectory(): Promise<[TestServer, (name: string) => string]> {
  const board = await startTestServer({ env: SERVER_VARIABLES });
  const outputDirectory = board.machine.directory;
  await board.call("project.edit", { name: "shop", writable: [outputDirectory] });
  return [board, (name) => join(outputDirectory, `${name}.out`)];
}

describe.skipIf(!support.bwrap)("in the sandbox", () => {
  test("an agent, set-up command, check, preview and hook inherit only the allowed variables", async () => {
    const [board, getOutputPath] = await startServerWithOutputDirectory();
    const dump = (name: string) => buildDumpCommand(getOutputPath(name));
    board.addAgent("scripted", [{ run: dump("agent") }, { write: "hello.txt", text: "Hello\n" }]);
    await board.call("environment.set", {
      name: "dev",
      setup: dump("setup"),
      variables: { OWN: "canary-task" },
    });
    await board.call("project.edit", { name: "shop", dev: dump("preview") });
    await board.runCli("project", "edit", "shop", "--variables", "DATABASE_*");
    writeGitHook(join(board.repository, ".git/hooks"), "pre-commit", dump("hook"));

    const { id } = await board.runTask({
      permission: "full",
      confirm: true,
      environment: "dev",
      checks: [dump("check")],
    });
    await board.call("preview.start", { id });
    await expect.poll(() => readCanaries(getOutputPath("preview"))).toContain("canary-task");
    await board.call("task.merge", { id, accept: true });

    for (const source of ["agent", "setup", "check", "preview", "hook"])
      expect(readCanaries(getOutputPath(source)), source).toEqual([
        "canary-database",
        "canary-java",
        "canary-task",
      ]);
  });

  test("a provider's key reaches the agent and not its checks", async () => {
    const [board, getOutputPath] = await startServerWithOutputDirectory();
    const command = JSON.stringify(["sh", "-c", buildDumpCommand(getOutputPath("agent"))]);
    board.writeHomeFiles({
      "agents/custom.md": `---\ncommand: ${command}\n---\n`,
    });
    await board.call("doctor", {});

    await board.runTask({ checks: [buildDumpCommand(getOutputPath("check"))] });
    await board.call("task.add", { prompt: "Say hello", agent: "custom", start: true });

    expect(readCanaries(getOutputPath("check"))).toEqual(["canary-java"]);
    await expect
      .poll(() => readCanaries(getOutputPath("agent")))
      .toEqual(["canary-anthropic", "canary-java"]);
  });

  test("a check that fails on a withheld variable names the setting, and passes once the project lists it", async () => {
    const board = await startTestServer({ env: SERVER_VARIABLES });
    const { id } = await board.runTask();
    await board.call("project.edit", { name: "shop", check: 'test -n "$DATABASE_URL"' });
    const verifyTask = async () => {
      await board.call("task.verify", { id });
      return (await board.waitForTask(id, "review")).results;
    };

    expect(await verifyTask()).toMatchObject([
      { passed: false, output: expect.stringMatching(/withholds DATABASE_URL\. .*project's `variables`/) },
    ]);
    await board.call("project.edit", { name: "shop", variables: ["DATABASE_URL"] });
    expect(await verifyTask()).toMatchObject([{ passed: true }]);
    await expect(board.call("project.edit", { name: "shop", variables: ["A=1"] })).rejects.toThrow(
      "Set values in an environment",
    );
  });
});

test("a project whose `variables` holds values still runs tasks, and the file's problem is reported", async () => {
  const board = await startTestServer();
  board.writeHomeFiles({
    "projects/shop.md": `---\npath: ${board.repository}\nvariables:\n  REGION: eu\n---\n`,
  });
  await board.call("doctor", {});

  expect(JSON.stringify(await board.call("problem.list", {}))).toMatch(/shop\.md.*variables/);
  expect((await board.runTask()).status).toBe("review");
});
