import { execFile } from "node:child_process";
import { globSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { test } from "vitest";
import { BUNDLE_DIRECTORY, TestServer } from "../support/test-server.ts";
import { AGENT_ADAPTERS } from "./agents.ts";
import { MOCK_API_KEY, MockModel } from "./mock-model.ts";

/** The Claude Code binary, which is a dependency of its ACP adapter. */
const [CLAUDE_BINARY_PATH] = globSync(
  join(import.meta.dirname, "node_modules/@anthropic-ai/claude-agent-sdk-*/claude"),
);

test.concurrent.for(["stdio", "HTTP"])(
  "Claude Code creates and starts a task over %s",
  async (transport, { expect, onTestFinished }) => {
    const model = await new MockModel().start();
    const board = await new TestServer().start();
    onTestFinished(async () => {
      await board.close();
      await model.stop();
    });
    const agent = AGENT_ADAPTERS.find(({ name }) => name === "claude");
    const env = {
      ...board.machine.env,
      ...agent.createSetup(model.url).env,
      ...agent.withKey(MOCK_API_KEY).env,
    };
    function runClaude(...args: string[]) {
      const execution = promisify(execFile)(CLAUDE_BINARY_PATH, args, { env, cwd: board.repository });
      execution.child.stdin.end();
      return execution;
    }

    if (transport === "stdio") {
      await runClaude(
        "mcp",
        "add",
        "missionctl",
        "--",
        process.execPath,
        join(BUNDLE_DIRECTORY, "cli.js"),
        "mcp",
        "--home",
        board.home,
      );
    } else {
      const { token, mcp } = await board.call("token.add", { name: "claude" });
      await runClaude(
        "mcp",
        "add",
        "--transport",
        "http",
        "missionctl",
        mcp,
        "--header",
        `Authorization: Bearer ${token}`,
      );
    }
    const buildToolCall = (tool: string, input: object) => ({ tool: `mcp__missionctl__${tool}`, input });
    model.addScene(
      "Hand this off",
      buildToolCall("create_task", { prompt: "Say hello", permission: "balanced" }),
      buildToolCall("start_task", { id: "T-1" }),
      buildToolCall("wait_for_task", { id: "T-1" }),
      buildToolCall("message_task", { id: "T-1", text: "Accepted" }),
    );
    await runClaude("--print", "Hand this off", "--allowedTools", "mcp__missionctl");

    expect(await board.call("task.show", { id: "T-1" })).toMatchObject({ status: "review", source: "mcp" });
    expect(model.lastRequest).toContain("I wrote hello.txt.");
    expect(model.lastRequest).toContain("while it has an open ask");
  },
);
