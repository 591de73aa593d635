import type { ApiClient } from "../../contract/client.ts";
import type { OperationInput } from "../../contract/index.ts";
import { DAY_MS } from "../../core/time/durations.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createDeliverStep } from "../steps.ts";

const AGENTS: OperationInput<"agent.setup">[] = [
  {
    name: "architect",
    purpose: "Plans the shop's work and hands it out",
    seniority: "lead",
    icon: "compass",
    colour: "violet",
    access: "balanced",
  },
  {
    name: "reviewer",
    purpose: "Reads changes and says what could go wrong",
    icon: "shield",
    colour: "teal",
    restrictions: ["edit", "push"],
    heartbeat: true,
  },
  {
    name: "writer",
    purpose: "Keeps the docs and release notes true",
    seniority: "intern",
    icon: "pen",
    colour: "pink",
    access: "ask",
  },
];

/** A mention prompt quotes another task, so these scenes must precede the scenes of that task. */
export const MENTION_SCENES: AgentScript["scenes"] = [
  {
    when: "You were mentioned on",
    steps: [
      { read: "cart.js" },
      createDeliverStep(
        "Take gift cards off after shipping is worked out, or one can tip an order under the free-shipping line. (I follow a script, so this is my answer to every mention.)",
      ),
    ],
  },
];

/** Seeds agents with roles, a team, a heartbeat and mentions. */
export async function seedAgents(client: ApiClient): Promise<void> {
  const [project] = (await client.call("project.list", {})).items;
  if (!project) return;
  for (const agent of AGENTS) {
    await client.call("agent.add", { name: agent.name, preset: "scripted" });
    await client.call("agent.setup", agent);
  }
  await client.call("team.set", {
    name: "storefront",
    lead: "architect",
    members: ["scripted Code and its tests", "writer Docs and release notes"],
    parallel: 2,
  });
  const { id } = await client.call("task.add", {
    prompt: "Accept gift cards",
    labels: ["feature"],
    draft: true,
    due: new Date(Date.now() - 2 * DAY_MS).toISOString().slice(0, 10),
  });
  await client.call("heartbeat.pulse", { name: "reviewer" });
  await client.call("task.post", { id, text: "@reviewer what could go wrong with these?" });
  await client.call("heartbeat.pulse", { name: "reviewer" });
  await client.call("task.post", { id, text: "@writer the help page will need a word on this." });
  await client.call("checklist.add", {
    agent: "writer",
    text: "Check that the README still tells the truth",
    every: "1w",
  });
}
