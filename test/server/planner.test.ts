import { expect, test } from "vitest";
import type { OperationInput } from "../../src/contract/index.ts";
import type { ScriptSteps, TestServer } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const buildCreateStep = (title: string, overrides = {}) => ({
  tool: "plan_create",
  input: { title, prompt: `${title}, with care.`, why: "A goal needs it.", ...overrides },
});
const buildUpdateStep = (id: string, changes: object) => ({
  tool: "plan_update",
  input: { id, why: "It matters.", ...changes },
});
const buildDispatchStep = (id: string) => ({ tool: "plan_dispatch", input: { id, why: "It is next." } });

/** Runs the planner with `steps`, and waits until its task is archived. */
async function runPlanner(
  board: TestServer,
  steps: ScriptSteps,
  profile: Omit<OperationInput<"agent.setup">, "name"> = {},
) {
  board.addAgent("boss", {
    scenes: [{ when: "This was denied", steps: [{ say: "Very well." }] }, { steps }],
  });
  await board.call("agent.setup", { name: "boss", seniority: "lead", access: "full", ...profile });
  const { id } = await board.call("planner.run", { project: "shop" });
  await board.waitForTask(id, (task) => task.archived);
  const [run] = (await board.call("planner.runs", { project: "shop" })).items;
  return {
    id,
    output: (await board.getTranscript(id, "text")).join("\n"),
    actions: run?.actions.map(({ kind, task, proposed }) => `${proposed ? "proposed " : ""}${kind} ${task}`),
  };
}

test("in Manual each step waits in the inbox, four at most and none twice", async () => {
  const board = await startTestServer();
  await board.call("project.edit", { name: "shop", check: "false" });
  await board.call("task.add", { prompt: "Speed up the checkout page" });
  expect((await board.call("planner.list", {})).items).toMatchObject([
    { scheduled: false, autoDispatch: false, approval: "manual" },
  ]);
  await expect(board.call("planner.run", { project: "shop" })).rejects.toThrow("no goal");
  await expect(board.call("planner.set", { project: "shop", interval: 4 })).rejects.toThrow("5 minutes");
  await board.call("planner.set", {
    project: "shop",
    autoDispatch: true,
    goals: "Sell more.\n\n## Done when\n\n- [ ] Rich — check: `false`",
  });

  const firstRun = await runPlanner(board, [
    buildCreateStep("Speed up checkout pages"),
    buildCreateStep("Add gift cards"),
    buildCreateStep("Translate the receipt"),
    buildCreateStep("Retire the old banner"),
    buildUpdateStep("T-1", { priority: "P0" }),
    buildCreateStep("A fifth thing"),
  ]);
  expect(firstRun.actions).toEqual([
    "proposed created T-3",
    "proposed created T-4",
    "proposed created T-5",
    "proposed updated T-1",
  ]);
  expect(firstRun.output).toMatch(/T-1.*looks the same[\s\S]*4 tasks at most/);
  expect((await board.getTranscript(firstRun.id, "prompt"))[0]).toMatch(
    /Sell more[\s\S]*T-1 \(backlog, P2\): Speed up/,
  );
  expect(await board.call("status", {})).toMatchObject({ asks: 4, running: 0, queued: 0, open: 4 });
  expect((await board.call("task.show", { id: "T-1" })).priority).toBe("P2");

  await board.call("project.edit", { name: "shop", check: null });
  await board.call("ask.answer", { id: "T-1", text: "allow" });
  await board.call("ask.answer", { id: "T-3", text: "allow" });
  await board.call("ask.answer", { id: "T-4", text: "deny" });

  await board.call("task.start", { id: "T-5" });
  expect((await board.call("task.show", { id: "T-1" })).priority).toBe("P0");
  expect(await board.waitForTask("T-3", "review")).toMatchObject({ source: "planner", permission: "ask" });
  await board.waitForTask("T-4", "cancelled");
  expect((await board.waitForTask("T-5", "review")).asks).toMatchObject([{ kind: "review" }]);

  await board.call("planner.set", { project: "shop", goals: "" });
  await board.call("mission.save", { page: "directives", text: "Never touch billing" });
  await board.call("mission.add", { name: "faster", prompt: "Make it fast", criteria: ["Under a second"] });
  await board.call("mission.move", { name: "faster", to: "active" });
  await board.call("mission.add", { name: "later", prompt: "Open a blog", criteria: ["Ten posts"] });
  const secondRun = await runPlanner(board, [
    { tool: "progress", input: { text: "@scripted do it for me" } },
    buildCreateStep("Translate receipts"),
  ]);
  const [prompt] = await board.getTranscript(secondRun.id, "prompt");
  expect(prompt).toMatch(/## The goals.*Make it fast.*Under a second.*Never touch billing.*## Open tasks/s);
  expect(prompt).not.toContain("Ten posts");
  expect(await board.listEvents(secondRun.id)).toContainEqual(expect.objectContaining({ type: "progress" }));
  expect((await board.call("task.show", { id: secondRun.id })).mentions).toEqual([]);
  expect((await board.call("agent.show", { name: "boss" })).done).toBe(0);
  expect(secondRun.actions).toEqual([]);
  expect(secondRun.output).toContain("was cancelled lately");
  expect((await board.runCli("planner", "runs")).stdout).toMatch(/created \(proposed\) +T-3 +Add gift cards/);
});

test("a planner that acts alone is held to its approval and its agent's ceiling, and does no work itself", async () => {
  const board = await startTestServer({ script: [{ say: "Done." }] });
  await board.call("task.add", { prompt: "Rotate the keys", permission: "full" });
  await board.call("task.add", { prompt: "Mend the footer" });
  await board.call("task.add", { prompt: "Rethink pricing", draft: true });
  await board.call("planner.set", {
    project: "shop",
    approval: "safe",
    autoDispatch: true,
    goals: "Sell more.",
  });

  const safeRun = await runPlanner(board, [
    buildCreateStep("Add gift cards", { permission: "full" }),
    buildDispatchStep("T-1"),
    buildUpdateStep("T-2", { priority: "P1" }),
    buildDispatchStep("T-2"),
    buildDispatchStep("T-3"),
    { write: "plan.txt", text: "Mine" },
  ]);
  expect(safeRun.actions).toEqual([
    "created T-5",
    "dispatched T-5",
    "proposed dispatched T-1",
    "updated T-2",
    "dispatched T-2",
  ]);
  expect(safeRun.output).toContain("Only the person starts T-3");
  expect((await board.waitForTask("T-5", "review")).level).toBe("balanced");
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    status: "backlog",
    asks: [{ isProposal: true }],
  });
  expect(await board.listEvents(safeRun.id)).toContainEqual(
    expect.objectContaining({ type: "decided", allowed: false }),
  );

  await board.call("planner.set", { project: "shop", approval: "founder" });
  board.addAgent("writer", {
    scenes: [
      { when: "This was denied", steps: [{ say: "Very well." }] },
      { steps: [{ write: "receipt.txt", text: "Reçu" }, { say: "Done." }] },
    ],
  });
  await runPlanner(board, [buildCreateStep("Translate the receipt", { agent: "writer" })], {
    access: "balanced",
    restrictions: ["edit"],
  });
  expect((await board.waitForTask("T-7", "review")).permission).toBe("balanced");
  expect(await board.listEvents("T-7")).toContainEqual(
    expect.objectContaining({ allowed: false, reason: expect.stringContaining("may not change files") }),
  );

  await board.call("planner.set", { project: "shop", autoDispatch: false });
  await runPlanner(board, [buildCreateStep("Retire the old banner")]);
  expect(await board.call("task.show", { id: "T-9" })).toMatchObject({
    status: "backlog",
    permission: "full",
    asks: [],
  });

  await board.call("config.set", { key: "worktrees.closedHours", value: "0" });
  await board.stop();
  await board.start();
  const listBranches = () => board.runGit("branch", "--list", "mc/*", "--format=%(refname:short)");
  await expect.poll(listBranches).not.toContain("plan-shop");
  expect(listBranches()).toContain("add-gift-cards");
  expect((await board.call("task.diff", { id: safeRun.id })).stat.files).toBe(0);
});
