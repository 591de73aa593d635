import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

/**
 * Source of an agent that sends one permission request, with the option kinds in its arguments, and prints the selected
 * option.
 */
const AGENT_SOURCE = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const sessionId = "one";
let prompt;
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, result } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1 } });
  if (method === "session/new") send({ id, result: { sessionId } });
  if (method === "session/prompt" && prompt) send({ id, result: { stopReason: "end_turn" } });
  else if (method === "session/prompt") {
    prompt = id;
    const options = process.argv.slice(2).map((kind) => ({ optionId: kind, name: kind, kind }));
    const toolCall = { toolCallId: "call", kind: "execute", rawInput: { command: "make" } };
    send({ id: "ask", method: "session/request_permission", params: { sessionId, toolCall, options } });
  }
  if (id === "ask") {
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: String(result.outcome.optionId) } };
    send({ method: "session/update", params: { sessionId, update } });
    send({ id: prompt, result: { stopReason: "end_turn" } });
  }
});
`;

test("an agent must offer to be allowed just once, and a denial takes what option there is", async () => {
  const board = await startTestServer();
  writeFiles(board.machine.directory, { "agent.cjs": AGENT_SOURCE });
  async function runWithOptionKinds(name: string, ...kinds: string[]) {
    await board.call("agent.add", {
      name,
      command: ["node", join(board.machine.directory, "agent.cjs"), ...kinds],
    });
    return board.runTask({ agent: name }, "waiting");
  }

  const { asks } = await runWithOptionKinds("greedy", "allow_always", "reject_once");
  expect(asks).toMatchObject([{ kind: "failure", text: expect.stringContaining("allow_once") }]);

  const task = await runWithOptionKinds("plain", "allow_once", "reject_always");
  await board.call("ask.answer", { id: task.asks[0].id, text: "deny" });
  await board.waitForTask(task.id, "review");
  expect(await board.getTranscript(task.id, "text")).toEqual(["reject_always"]);
});
