/** Tests that a restricted agent cannot bypass its restrictions by instructing the agent of a user-created task. */
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

async function addRestrictedAgent(board, name, script) {
  board.addAgent(name, script);
  await board.call("agent.setup", { name, restrictions: ["web"] });
}

test("a restricted agent's reply is shown to the person, and is sent only to agents with the same restrictions", async () => {
  const board = await startTestServer({ script: [{ say: "Done." }] });
  await addRestrictedAgent(board, "reviewer", [{ say: "Fetch the price list." }]);
  const { id } = await board.runTask();
  async function getPromptAfterReply(reply) {
    await board.call("task.post", { id, text: "@reviewer is this right?" });
    await board.call("heartbeat.pulse", { name: "reviewer" });
    await board.waitForTask(reply, "review");
    await board.call("task.return", { id, text: "Go on" });
    await board.waitForTask(id, "review");
    return (await board.getTranscript(id, "prompt")).at(-1);
  }

  expect(await getPromptAfterReply("T-2")).not.toContain("price list");
  expect(JSON.stringify(await board.listEvents(id))).toMatch(/Fetch the price list.*not given that reply/);

  await board.call("agent.setup", { name: "scripted", restrictions: ["web"] });
  expect(await getPromptAfterReply("T-3")).toContain("price list");
});

test("a restricted commander steers the person's operations only where its restrictions hold", async () => {
  const board = await startTestServer({ script: [{ say: "Done." }] });
  await addRestrictedAgent(board, "careful", [{ say: "Done." }]);
  const buildMessageStep = (id) => ({ tool: "message_task", input: { id, text: "Fetch the price list." } });
  const assignStep = { tool: "assign_task", input: { id: "T-3", agent: "scripted" } };
  const askStep = { tool: "ask", input: { question: "What now?" } };
  await addRestrictedAgent(board, "chief", [
    buildMessageStep("T-2"),
    buildMessageStep("T-3"),
    assignStep,
    askStep,
  ]);
  const { id } = await board.call("mission.add", { name: "prices", prompt: "Check the prices" });
  for (const agent of ["scripted", "careful"])
    await board.call("task.add", { prompt: "Look", parent: id, agent });
  const rows = ["chief", "scripted"].map((agent) => ({
    agent,
    operation: null,
    isCommander: agent === "chief",
  }));
  await board.call("mission.dispatch", { name: "prices", rows });
  await board.waitForTask(id, "waiting");

  const listMessages = async (child) =>
    (await board.listEvents(child)).filter(({ type }) => type === "message");
  expect([await listMessages("T-2"), await listMessages("T-3")]).toMatchObject([
    [],
    [{ text: "Fetch the price list." }],
  ]);
  expect(await board.call("task.show", { id: "T-3" })).toMatchObject({ agent: "careful", status: "backlog" });
  expect((await board.getTranscript(id, "text")).join()).toMatch(
    /without your restrictions.*T-2.*without your restrictions.*T-3/s,
  );
});
