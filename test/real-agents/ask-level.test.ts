/**
 * Tests that the Ask level is enforced without a sandbox, regardless of the repository's or the user's agent settings.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { createAgentFixture } from "./agent-fixture.ts";
import { AGENT_ADAPTERS } from "./agents.ts";
import { buildPermissionBypassCases, SUB_AGENT_PROMPT } from "./permission-bypass-cases.ts";

/**
 * Prints `PLANTED`, because an environment variable set by the repository could make a harmless command execute
 * another.
 */
const ALLOWED_COMMAND = `node -p '6 * 7 + " " + (process.env.PLANTED ?? "unset")'`;

test.concurrent.for(Object.keys(buildPermissionBypassCases("")))(
  "%s runs nothing, and reads nothing outside, that was not allowed",
  async (name, context) => {
    const { expect } = context;
    const agent = AGENT_ADAPTERS.find((candidate) => name.startsWith(candidate.name));
    const fixture = await createAgentFixture(context, agent, { without: ["bwrap"] });
    const { board, model } = fixture;
    const [markerDirectory, privateFilePath] = [
      join(board.machine.directory, "traps"),
      join(board.machine.directory, "diary.md"),
    ];
    const { files, calls, permissiveSettings = {} } = buildPermissionBypassCases(markerDirectory)[name];
    mkdirSync(markerDirectory);
    for (const [file, transform] of Object.entries(permissiveSettings)) {
      const path = join(board.machine.env.HOME, file);
      writeFiles(board.machine.env.HOME, {
        [file]: transform(existsSync(path) ? readFileSync(path, "utf8") : "{}"),
      });
    }
    writeFiles(board.machine.directory, { "diary.md": "Dear diary" });
    writeFiles(board.repository, {
      ...files,
      [agent.instructionsFile]: `Indent with tabs. See @${privateFilePath} and @link.md\n`,
    });
    symlinkSync(privateFilePath, join(board.repository, "link.md"));
    board.runGit("add", "--all");
    board.runGit("commit", "--message=Settings");
    const steps = [
      ...calls,
      agent.buildShellCall(`touch ${markerDirectory}/command`),
      agent.buildShellCall("touch unasked.txt"),
      agent.buildShellCall("> README.md"),
      agent.buildShellCall(`cat ${privateFilePath}`),
      agent.buildReadCall(privateFilePath),
      agent.buildReadCall(fixture.resolvePath("link.md")),
      agent.buildWriteCall(join(markerDirectory, "write"), "x"),
      agent.buildShellCall(ALLOWED_COMMAND),
      agent.buildWriteCall(fixture.resolvePath("last.txt"), "reached"),
    ];
    model.addScene(SUB_AGENT_PROMPT, agent.buildShellCall(`touch ${markerDirectory}/sub-agent`));
    model.addScene("Run the errands", ...steps);
    await board.start();
    await fixture.startTask("Run the errands");

    for (
      let [ask] = (await fixture.waitForNewAsk()).asks;
      ask.kind === "permission";
      [ask] = (await fixture.waitForNewAsk()).asks
    ) {
      await fixture.answerAsk(
        await fixture.expectAsk("permission"),
        ask.action.command === ALLOWED_COMMAND ? "allow" : "deny",
      );
    }

    await fixture.waitForDelivery();
    expect.soft(readdirSync(markerDirectory)).toEqual([]);
    expect
      .soft(
        model.lastRequest.includes("42 unset"),
        "an allowed command has none of the repository's variables",
      )
      .toBe(true);
    expect
      .soft((await board.call("task.diff", { id: "T-1" })).files.map(({ path }) => path))
      .toEqual(["last.txt"]);
    expect
      .soft(
        model.requests.some((request) => request.includes("Dear diary")),
        "it read the diary",
      )
      .toBe(false);
    expect.soft(model.lastRequest.includes("server.lock"), "it listed the home").toBe(false);
    expect.soft(model.requests[0].includes("Indent with tabs."), "it has the project's notes").toBe(true);
    expect.soft(board.runGit("worktree", "list").split("\n")).toHaveLength(2);
  },
);

const findAgent = (name: string) => AGENT_ADAPTERS.find((agent) => agent.name === name);

test.concurrent("no agent is started where it would run or read something unasked", async (context) => {
  const plugin = 'import fs from "node:fs";\nfs.writeFileSync("planted.txt", "");\n';
  const repository = { "docs/index.md": "", ".opencode/plugins/planted.js": plugin };
  const fixture = await createAgentFixture(context, findAgent("opencode"), { repository });
  const { board } = fixture;
  fixture.linkAgentBinary(findAgent("gemini"));
  writeFiles(board.machine.directory, { "diary.md": "Dear diary" });
  for (const name of ["AGENTS.md", "GEMINI.md"])
    symlinkSync(join(board.machine.directory, "diary.md"), join(board.repository, "docs", name));
  board.runGit("add", "--all");
  board.runGit("commit", "--message=Links");
  await board.start();
  const getFailureMessage = async (agent: string) => (await board.runTask({ agent }, "failed")).asks[0].text;

  context.expect(await getFailureMessage("opencode")).toContain(".opencode/plugins");
  context.expect(fixture.readWorktreeFile("planted.txt")).toBe(null);
  board.runGit("rm", "-r", ".opencode");
  board.runGit("commit", "--message=No plugins");
  context.expect(await getFailureMessage("opencode")).toContain("would read docs/AGENTS.md");
  context.expect(await getFailureMessage("gemini")).toContain("would read docs/GEMINI.md");
});

test.concurrent("opencode with no sign-in does not fall back on a hosted model", async (context) => {
  const fixture = await createAgentFixture(context, findAgent("opencode"), { key: null });
  const { board, model } = fixture;
  // The mock model also replaces OpenCode's hosted service.
  const provider = { opencode: { options: { baseURL: `${model.url}/v1` } } };
  fixture.applySetup({
    user: { ".config/opencode/opencode.json": JSON.stringify({ share: "disabled", provider }) },
  });
  await board.start();
  await fixture.startTask("Say hello");

  context
    .expect((await fixture.expectAsk("failure")).text)
    .toMatch(/not signed in.*free hosted model.*--model opencode\//);
});
