import { expect, test } from "vitest";
import { createTempDirectory, startTestAgent } from "./test-support/client.ts";

test.concurrent("a missing API key returns an authentication error with a hint", async () => {
  const agent = await startTestAgent("anthropic", { MISSIONCTL_AGENT_KEY: "" });
  const error = await agent.open().catch((error) => error);
  expect(error.code).toBe(-32000);
  expect(error.message).toMatch(/missionctl agent setup builtin --provider anthropic.*ANTHROPIC_API_KEY/);
});

test.concurrent("the error lists every invalid setting", async () => {
  const agent = await startTestAgent("other", {
    MISSIONCTL_AGENT_MODEL: "",
    MISSIONCTL_AGENT_CONTEXT: "lots",
  });
  await expect(agent.open()).rejects.toThrow(/_PROVIDER to one of anthropic.*_MODEL to.*_CONTEXT to/);
});

test.concurrent("reports a missing directory and an unreachable server, and exits when stdin closes", async () => {
  const agent = await startTestAgent("compatible");
  await expect(agent.open({ cwd: `${createTempDirectory()}/missing` })).rejects.toThrow("Cannot work in");
  agent.model.stopListening();
  await expect((await agent.open()).prompt("Go")).rejects.toThrow(`Cannot reach ${agent.model.url}/v1`);
  agent.child.stdin.end();
  expect(await agent.exited).toEqual([0, null]);
});
