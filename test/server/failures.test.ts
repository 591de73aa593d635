import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

describe("an agent that goes wrong gives a failure ask with its stderr", () => {
  test.each([
    [
      "exits at once",
      "console.error('No licence found'); process.exit(3)",
      /exited with code 3 as it started/,
      "No licence found",
    ],
    [
      "hangs at start",
      "console.error('Warming up'); setInterval(() => {}, 1000)",
      /did not start within 2 s/,
      "Warming up",
    ],
    ["prints prose", "console.log('Usage: tool [flags]')", /exited with code 0/, "Usage: tool"],
    [
      "does not speak the protocol",
      "console.error('Echoing'); process.stdin.pipe(process.stdout)",
      /does not speak/,
      "Echoing",
    ],
  ])("one that %s", async (_, source, text, detail) => {
    const board = await startTestServer();
    writeFiles(board.machine.directory, { "agent.cjs": source });
    await board.call("config.set", {
      key: "timeouts.agentStart",
      value: text.source.includes("within") ? 2 : 30,
    });
    await board.call("config.set", { key: "limits.retries", value: 1 });
    await board.call("agent.add", {
      name: "bad",
      command: ["node", join(board.machine.directory, "agent.cjs")],
    });
    const { asks, run } = await board.runTask({ agent: "bad" }, "failed");
    expect({ asks, run }).toMatchObject({
      run: null,
      asks: [{ kind: "failure", text: expect.stringMatching(text), detail: expect.stringContaining(detail) }],
    });
  });

  test("one whose command does not exist, or that is not installed", async () => {
    const board = await startTestServer();
    expect((await board.call("agent.add", { name: "ghost", command: ["no-such-program"] })).health).toBe(
      "missing",
    );
    expect((await board.runTask({ agent: "ghost" }, "failed")).asks[0].text).toContain(
      "no-such-program was not found",
    );
    expect((await board.runTask({ agent: "claude" }, "failed")).asks[0].text).toContain(
      "missionctl agent install claude",
    );
  });

  test("one that dies mid-run keeps its work, and Retry resumes it", async () => {
    const crashSteps = [
      { write: "a.txt", text: "a" },
      { exit: 9, stderr: "Out of memory" },
    ];
    const board = await startTestServer({
      script: { scenes: [{ when: "Go on", steps: [{ say: "Back." }] }, { steps: crashSteps }] },
    });
    await board.call("config.set", { key: "limits.retries", value: 0 });
    const failedTask = await board.runTask({}, "failed");
    expect(failedTask).toMatchObject({
      stat: { files: 1 },
      asks: [{ text: expect.stringContaining("code 9"), detail: "Out of memory" }],
    });
    await board.call("task.retry", { id: "T-1" });
    expect((await board.waitForTask("T-1", "review")).summary).toBe("Back.");
  });
});
