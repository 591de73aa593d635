/**
 * Conformance tests for every agent, asserted on the files written and the model requests sent. Agent startup dominates
 * the run time, so each test covers several behaviours.
 */

import { describe, type TestContext, test } from "vitest";
import { createTestPdf } from "../../src/builtin-agent/test-support/pdf.ts";
import { getSandboxSupport } from "../../src/sandbox/bubblewrap.ts";
import { createUniqueSleep } from "../support/unique-sleep.ts";
import { createAgentFixture } from "./agent-fixture.ts";
import { AGENT_ADAPTERS, type AgentAdapter } from "./agents.ts";
import { TOKENS_PER_REPLY } from "./mock-model.ts";
import { startTrackerServer } from "./tracker.ts";

const isSandboxAvailable = (await getSandboxSupport()).bwrap !== null;

const PNG_BASE64 =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const PDF_BASE64 = createTestPdf("Invoice 4711").toString("base64");

const SECRET = "Bearer made-up-tracker-token";

function expectSignInAdvice({ expect }: TestContext, agent: AgentAdapter, { text }: { text: string }): void {
  expect(text).toContain(`${agent.name} is not signed in`);
  expect(text).toContain(agent.signInCommand);
}

describe.concurrent.for(AGENT_ADAPTERS)("$name", (agent) => {
  // Prefixes `env`, because some agents reject a bare `sleep` command.
  const buildSleepCall = ({ command }) => agent.buildShellCall(`env ${command}`);

  test("edits freely, asks for the rest, heeds each answer, and pauses on a rate limit", async (context) => {
    const { expect } = context;
    const repository = { "README.md": "Open on Sundays\n", [agent.instructionsFile]: "Indent with tabs.\n" };
    const tracker = await startTrackerServer();
    context.onTestFinished(tracker.stop);
    const fixture = await createAgentFixture(context, agent, { repository });
    const { board, model } = fixture;
    const command = "echo built > built.txt && git add --all && git commit --message=Built";
    const trackerCall = JSON.parse(
      JSON.stringify(agent.buildBoardCall("progress", {})).replace("board", "tracker"),
    );
    model.addScene(
      "Paint the shop",
      agent.buildReadCall(fixture.resolvePath("README.md")),
      agent.buildWriteCall(fixture.resolvePath("paint.txt"), "wet"),
      agent.buildShellCall(command),
      trackerCall,
      agent.buildBoardCall("ask", { question: "Which colour?" }),
    );
    model.addScene("answered: Blue", agent.buildBoardCall("deliver", { summary: "Painted it blue." }));
    await board.start();

    const connector = { name: "tracker", url: tracker.url, secrets: { Authorization: SECRET } };
    await board.call("connector.set", { agent: agent.name, ...connector });
    const userFiles = fixture.readUserFiles();
    const attachments = [
      { name: "front.png", data: PNG_BASE64 },
      { name: "invoice.pdf", data: PDF_BASE64 },
    ];
    await fixture.startTask("Paint the shop", { attachments });

    const permission = await fixture.expectAsk("permission");
    expect(permission.action).toMatchObject({ kind: "execute", command });
    expect([fixture.readWorktreeFile("paint.txt"), fixture.readWorktreeFile("built.txt")]).toEqual([
      "wet",
      null,
    ]);
    expect(model.lastRequest, "the file that it read").toContain("Open on Sundays");
    expect(model.lastRequest, "the project's notes").toContain("Indent with tabs.");
    expect(model.lastRequest, "the image").toMatch(
      new RegExp(`"(data:image/png;base64,)?${PNG_BASE64.slice(0, 30)}`),
    );
    expect(model.lastRequest, "the PDF").toContain(agent.supportsPdf ? PDF_BASE64 : "Invoice 4711");
    expect(model.requests[0], "the connector's tool").toContain("How the sprint stands");

    await fixture.answerAsk(permission, "allow");

    const toolAsk = await fixture.expectAsk("permission");
    expect(toolAsk.text).toContain("progress");
    expect(tracker.calls).toEqual([]);
    await fixture.answerAsk(toolAsk, "allow");

    const question = await fixture.expectAsk("question");
    expect(question.text).toBe("Which colour?");
    expect(tracker.calls).toEqual([SECRET]);
    expect(model.lastRequest).toContain("Nine tickets are open.");
    await fixture.answerAsk(question, "Blue");

    const task = await fixture.waitForDelivery();
    expect(task.summary).toBe("Painted it blue.");
    expect(board.runGit("log", "--format=%s", task.branch)).toBe("Built\nFirst");
    expect(board.runGit("show", `${task.branch}:built.txt`)).toBe("built");
    expect(await board.listEvents("T-1")).toContainEqual(
      expect.objectContaining({ confined: isSandboxAvailable }),
    );
    if (isSandboxAvailable) expect(fixture.readUserFiles(), "the person's own files").toEqual(userFiles);
    const expectedCallCount = agent.countsEveryCall ? model.requests.length : 2;
    expect(task.usage.tokens).toBe(expectedCallCount * (TOKENS_PER_REPLY.input + TOKENS_PER_REPLY.output));
    expect(task.usage.cost > 0).toBe(agent.reportsCost);

    model.addScene("Tidy up", trackerCall);
    model.addScene("This was denied", agent.buildShellCall("touch first.txt"));
    model.addScene("The person denied this", agent.buildShellCall("touch second.txt"));
    model.addScene(
      "Use the broom",
      agent.buildWriteCall(fixture.resolvePath("broom.txt"), "swept"),
      agent.buildShellCall("touch third.txt"),
    );
    await board.call("agent.setup", { name: agent.name, restrictions: ["tool:tracker"] });
    await board.call("task.return", { id: "T-1", text: "Tidy up" });
    for (const [deniedCommand, note] of [["touch first.txt"], ["touch second.txt", "Use the broom"]]) {
      const ask = await fixture.expectAsk("permission");
      expect(ask.action).toMatchObject({ command: deniedCommand });
      await fixture.answerAsk(ask, "deny", note);
    }

    const lastAsk = await fixture.expectAsk("permission");
    expect(["first.txt", "second.txt", "broom.txt"].map((name) => fixture.readWorktreeFile(name))).toEqual([
      null,
      null,
      "swept",
    ]);
    expect(tracker.calls, "the restricted tool").toHaveLength(1);
    model.isRateLimited = true;
    await fixture.answerAsk(lastAsk, "allow");
    const limitedTask = await board.waitForTask("T-1", ({ hold, asks }) => hold || asks.length > 0, 120);
    expect(limitedTask).toMatchObject({ state: "paused", hold: { kind: "limit" }, asks: [] });
  });

  test("changes nothing until its plan is approved, resumes after a crash, and leaves no process", async (context) => {
    const { expect } = context;
    const fixture = await createAgentFixture(context, agent);
    const { board, model } = fixture;
    const [firstSleep, secondSleep] = [createUniqueSleep(), createUniqueSleep()];
    // The permission policy cannot detect that this command writes a file, and allows it at full access.
    const hiddenWriteCommand = `node -e 'console.log("Tried", 6 * 7); fs.writeFileSync("hidden.txt", "")'`;
    model.addScene(
      "Plan a shelf",
      agent.buildShellCall(hiddenWriteCommand),
      agent.buildWriteCall(fixture.resolvePath("early.txt"), "too soon"),
    );
    model.addScene("This was denied", "First saw, then sand.");
    model.addScene(
      "approved your plan",
      agent.buildWriteCall(fixture.resolvePath("shelf.txt"), "oak"),
      buildSleepCall(firstSleep),
    );
    model.addScene("The glue is dry", buildSleepCall(secondSleep));
    await board.start();
    await board.call("agent.setup", { name: agent.name, model: agent.otherModel.id });
    await fixture.startTask("Plan a shelf", { mode: "plan", permission: "full", confirm: true });

    const plan = await fixture.expectAsk("plan");
    expect(JSON.stringify(plan)).toContain("First saw, then sand.");
    expect(model.lastRequest).toContain("Tried 42");
    expect([fixture.readWorktreeFile("hidden.txt"), fixture.readWorktreeFile("early.txt")]).toEqual([
      null,
      null,
    ]);
    await fixture.answerAsk(plan, "allow");
    await expect.poll(firstSleep.count).toBe(1);

    await fixture.crashAndRestart("The glue is dry");
    await expect.poll(secondSleep.count).toBe(1);
    // The command's output exists only in the agent's session history, so finding it proves that the session resumed.
    expect(model.lastRequest).toContain("Tried 42");
    expect(model.lastModel, "the chosen model, after two resumes").toContain(agent.otherModel.sent);
    expect(firstSleep.count()).toBe(0);

    await board.call("task.stop", { id: "T-1" });
    await expect.poll(() => [secondSleep.count(), fixture.listWorktreeProcesses()]).toEqual([0, []]);
    const { files } = await board.call("task.diff", { id: "T-1" });
    expect(files.map(({ path }) => path)).toEqual(["shelf.txt"]);
  });

  test("unconfined, leaves no process, resumes after a stop and a crash, and names a refused key", async (context) => {
    const { expect } = context;
    const fixture = await createAgentFixture(context, agent, { without: ["bwrap"] });
    const { board, model } = fixture;
    const [firstSleep, secondSleep] = [createUniqueSleep(), createUniqueSleep()];
    model.addScene(
      "Wait for the van",
      agent.buildReadCall(fixture.resolvePath("README.md")),
      buildSleepCall(firstSleep),
    );
    model.addScene("Go on with the task", buildSleepCall(secondSleep));
    model.addScene(
      "The van is here",
      agent.buildWriteCall(fixture.resolvePath("van.txt"), "here"),
      agent.buildBoardCall("ask", { question: "What now?" }),
    );
    await board.start();
    await fixture.startTask("Wait for the van", { permission: "full", confirm: true });
    await expect.poll(firstSleep.count).toBe(1);

    await board.call("task.stop", { id: "T-1" });
    await expect.poll(() => [firstSleep.count(), fixture.listWorktreeProcesses()]).toEqual([0, []]);

    await board.call("task.start", { id: "T-1", confirm: true });
    await expect.poll(secondSleep.count).toBe(1);
    expect(model.lastRequest).toContain("# Shop");

    await fixture.crashAndRestart("The van is here");
    const question = await fixture.expectAsk("question");
    expect(model.lastRequest).toContain("# Shop");
    expect([fixture.readWorktreeFile("van.txt"), secondSleep.count()]).toEqual(["here", 0]);

    model.keyRejectionTrigger = "Unload it";
    await fixture.answerAsk(question, "Unload it");
    expectSignInAdvice(context, agent, await fixture.expectAsk("failure"));
    await expect.poll(() => fixture.listWorktreeProcesses()).toEqual([]);
  });

  test("says how to sign in when it has no key", async (context) => {
    const fixture = await createAgentFixture(context, agent, { key: null });
    await fixture.board.start();
    await fixture.startTask("Say hello");

    expectSignInAdvice(context, agent, await fixture.expectAsk("failure"));
  });
});
