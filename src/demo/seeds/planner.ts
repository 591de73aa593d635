import type { ApiClient } from "../../contract/client.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createDeliverStep } from "../steps.ts";

/** The planner prompt quotes other tasks, so these scenes must precede the scenes of those tasks. */
export const PLANNER_SCENES: AgentScript["scenes"] = [
  {
    when: "You are the planner of",
    steps: [
      { read: "README.md" },
      {
        tool: "plan_create",
        input: {
          title: "Reject negative quantities",
          prompt: "A quantity below one lowers the total. Refuse it with a clear error, and test that.",
          why: "The goal is a checkout that never charges the wrong amount, and no task covers this.",
          priority: "P1",
        },
      },
      createDeliverStep(
        "The board covers rounding and shipping, but nothing guards against bad quantities. I follow a script, so I propose the same task every time; a duplicate is refused.",
      ),
    ],
  },
];

export async function seedPlanner(client: ApiClient): Promise<void> {
  const [project] = (await client.call("project.list", {})).items;
  if (!project) return;
  await client.call("planner.set", {
    project: project.name,
    goals: "A checkout that never charges the wrong amount.",
  });
  await client.call("planner.run", { project: project.name });
}
