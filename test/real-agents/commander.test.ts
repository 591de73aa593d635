/** Tests real agent programs as fleet commanders, against the mock model. */
import { test } from "vitest";
import { createAgentFixture } from "./agent-fixture.ts";
import { AGENT_ADAPTERS } from "./agents.ts";

const COMMANDER_AGENTS = AGENT_ADAPTERS.filter(({ name }) => ["claude", "codex", "builtin"].includes(name));

test.concurrent.for(COMMANDER_AGENTS)(
  "$name splits an empty mission, sleeps, and is woken to deliver",
  async (agent, context) => {
    const { expect } = context;
    const script = {
      scenes: ["walls", "roof"].map((part) => ({
        when: `Paint the ${part}`,
        steps: [{ write: `${part}.txt`, text: "painted" }],
      })),
    };
    const fixture = await createAgentFixture(context, agent, { script });
    const { board, model } = fixture;
    model.addScene(
      "You lead this work",
      agent.buildBoardCall("create_task", { title: "Walls", brief: "Paint the walls" }),
      agent.buildBoardCall("create_task", { title: "Roof", brief: "Paint the roof", needs: ["T-2"] }),
    );
    model.addScene(
      "The last of your child tasks has closed",
      agent.buildBoardCall("deliver", { summary: "The shop is painted." }),
    );
    await board.start();
    await board.call("mission.add", { name: "repaint", prompt: "Repaint the shop" });
    const rows = [
      { agent: agent.name, operation: null, isCommander: true },
      { agent: "scripted", operation: null, isCommander: false },
    ];
    await board.call("mission.dispatch", { name: "repaint", rows });

    expect(await fixture.waitForDelivery()).toMatchObject({
      summary: "The shop is painted.",
      stat: { files: 2 },
    });
    expect((await board.call("task.children", { id: "T-1" })).items).toMatchObject([
      { title: "Walls", status: "done", agent: "scripted", mission: "repaint" },
      { title: "Roof", status: "done", needs: ["T-2"] },
    ]);
    expect((await board.call("task.runs", { id: "T-1" })).items.map(({ outcome }) => outcome)).toEqual([
      "delegated",
      "delivered",
    ]);
  },
);
