import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createToolCallReply, startMockModel } from "../../src/builtin-agent/test-support/mock-model.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const SECRET = "tracker-token-1234";
const STDIO_SERVER_PATH = resolve(
  import.meta.dirname,
  "../../src/builtin-agent/test-support/stdio-server.ts",
);

test("a connector reaches the agent with its secret masked, and restrictions hold at full access", async () => {
  const model = await startMockModel();
  onTestFinished(() => model.stop());
  const board = await startTestServer();
  await board.call("agent.setup", {
    name: "builtin",
    provider: "compatible",
    url: `${model.url}/v1`,
    model: "mock",
  });
  const added = await board.runCli(
    "connector",
    "set",
    "builtin",
    "notes",
    "--secret",
    `TOKEN=${SECRET}`,
    "--",
    process.execPath,
    STDIO_SERVER_PATH,
  );
  expect(added.stdout).toContain("secrets: TOKEN");
  await expect(
    board.call("connector.set", { agent: "builtin", name: "board", url: model.url }),
  ).rejects.toThrow("board");

  model.script(createToolCallReply("mcp__notes__environment", {}));
  const allowedTask = await board.runTask({ agent: "builtin", permission: "full" });
  expect(model.lastBody()).toContain(SECRET);
  const log = JSON.stringify(await board.call("task.log", { id: allowedTask.id }));
  expect(log).toMatch(/TOKEN\W+••••••/);
  const agentJson = JSON.stringify(await board.call("agent.show", { name: "builtin" }));
  expect(log + agentJson + readFileSync(join(board.home, "agents/builtin.md"), "utf8")).not.toContain(SECRET);

  await board.call("agent.setup", { name: "builtin", restrictions: ["tool:environment"] });
  model.script(createToolCallReply("mcp__notes__environment", {}));
  const deniedTask = await board.runTask({ agent: "builtin", permission: "full" });
  expect(model.requests.map(({ body }) => body).join()).not.toContain(SECRET);
  expect(await board.listEvents(deniedTask.id)).toContainEqual(
    expect.objectContaining({ allowed: false, reason: expect.stringContaining("may not use environment") }),
  );

  const updatedAgent = await board.call("connector.set", {
    agent: "builtin",
    name: "notes",
    command: ["no-such-connector"],
  });
  expect(updatedAgent.connectors).toEqual([{ name: "notes", command: ["no-such-connector"], secrets: [] }]);
  expect((await board.runTask({ agent: "builtin" }, "waiting")).asks[0]?.text).toContain(
    "no-such-connector was not found",
  );
});
