/** Scenarios for the MCP tools of the user's assistant, and of an agent in each role. */

import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import { type TimedCall, withMcpClient } from "../transports.ts";

const parseTaskId = (text: string) => /T-\d+/.exec(text)[0];

export async function runAssistantToolScenario(_: TimedCall, environment: BenchmarkEnvironment) {
  const { board, fixtures, createUniqueName, runUntilPrompted } = environment;
  const { token } = await board.call("token.add", {
    name: createUniqueName(),
    scopes: ["read", "write", "run"],
  });
  const headers = [{ name: "authorization", value: `Bearer ${token}` }];
  await withMcpClient(environment, "assistant", { url: `${board.url}/mcp`, headers }, async (callTool) => {
    for (const resource of ["tasks", "asks", "projects", "agents", "missions"])
      await callTool(`list_${resource}`);
    for (const tool of ["get_task", "get_task_chat", "get_task_diff", "wait_for_task"])
      await callTool(tool, { id: fixtures.largest });
    await callTool("search", { query: "expired coupon" });
    await callTool("get_mission", { name: fixtures.mission });

    const taskInput = { prompt: "Wait", project: "api", agent: "patient" };
    const id = parseTaskId(await callTool("create_task", taskInput));
    await callTool("edit_task", { id, priority: "P1" });
    await runUntilPrompted(() => callTool("start_task", { id }));
    await callTool("message_task", { id, text: "Take your time" });
    await callTool("stop_task", { id });
    const name = createUniqueName();
    const mission = parseTaskId(await callTool("create_mission", { name, ...taskInput }));
    await runUntilPrompted(() => callTool("dispatch_mission", { name, fleet: 1 }));
    await board.call("task.stop", { id: mission });
  });
}

export async function runCommanderToolScenario(call: TimedCall, environment: BenchmarkEnvironment) {
  const { board, fixtures, createUniqueName, runUntilPrompted } = environment;
  const name = createUniqueName();
  const { id } = await board.call("mission.add", {
    ...{ name, prompt: "Sell gift cards", criteria: ["It sells"] },
    ...{ project: "shop", agent: "patient", knowledge: fixtures.knowledge },
  });
  const { id: firstTaskId } = await board.call("mission.operation", {
    name,
    prompt: "Store balances",
    agent: "scripted",
    review: "accept",
  });
  const { tools } = await runUntilPrompted(() => call("mission.dispatch", { name, fleet: 1 }));
  await withMcpClient(environment, "agent", tools, async (callTool) => {
    await callTool("progress", { text: "Reading the code" });
    await callTool("search", { query: "expired coupon" });
    await callTool("read_note", { note: fixtures.note });
    await callTool("add_document", { path: "findings.md", text: "Cards never expire.\n" });
    await callTool("read_document", { path: "findings.md" });
    await callTool("add_evidence", { condition: 1, text: "A receipt" });
    const secondTaskId = parseTaskId(
      await callTool("create_task", { title: "Print cards", brief: "Print them.", needs: [firstTaskId] }),
    );
    await callTool("list_tasks");
    await callTool("cancel_task", { id: secondTaskId, reason: "Out of scope" });
    await callTool("assign_task", { id: firstTaskId });
    await callTool("message_task", { id: firstTaskId, text: "Use cents" });
    await board.waitForTask(firstTaskId, "review");
    await callTool("return_task", { id: firstTaskId, text: "Once more" });
    await callTool("deliver", { summary: "Cards sell." });
    await callTool("push");
    await callTool("ask", { question: "Which currency?" });
  });
  await board.call("task.cancel", { id, reason: "Timed" });
}

export async function runPlannerToolScenario(call: TimedCall, environment: BenchmarkEnvironment) {
  const { board, runUntilPrompted } = environment;
  const project = "api";
  await call("planner.set", { project, agent: "patient", approval: "safe", goals: "A correct checkout." });
  const { result, tools } = await runUntilPrompted(() => call("planner.run", { project }));
  await withMcpClient(environment, "agent", tools, async (callTool) => {
    const reason = "It serves the goal.";
    const title = crypto.randomUUID();
    const id = parseTaskId(
      await callTool("plan_create", { title, prompt: title, why: reason, agent: "builder" }),
    );
    await callTool("plan_update", { id, why: reason, priority: "P1" });
    await callTool("plan_dispatch", { id, why: reason });
  });
  await board.call("task.cancel", { id: result.id, reason: "Timed" });
}
