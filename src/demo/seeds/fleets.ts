import type { ApiClient } from "../../contract/client.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createDeliverStep } from "../steps.ts";

const HELP_PAGES = ["Returns", "Shipping", "Privacy"];

export const FLEET_SCENES: AgentScript["scenes"] = [
  {
    when: "panel of advisors",
    steps: [
      { read: "README.md" },
      {
        say: "I follow a script, so I say this of all work: it is small, and does what the brief asks.\n\nVERDICT: ACCEPT",
      },
    ],
  },
  {
    when: "last of your child tasks",
    steps: [createDeliverStep("Every part is done and merged into this branch.")],
  },
  {
    when: "Write the shop's help pages.*You lead this work",
    steps: [
      { say: "Three pages, and none depends on another." },
      ...HELP_PAGES.map((page) => ({
        tool: "create_task",
        input: { title: `Write the ${page} page`, brief: `Draft help/${page.toLowerCase()}.md.` },
      })),
    ],
  },
  {
    when: "You lead this work|needs a decision|still in the backlog",
    steps: [{ say: "I follow a script, so I leave the work as it is handed out." }],
  },
  ...HELP_PAGES.map((page) => ({
    when: `Draft help/${page.toLowerCase()}.md`,
    steps: [
      {
        write: `help/${page.toLowerCase()}.md`,
        text: `# ${page}\n\nWrite to us, and we answer within a day.\n`,
      },
      { say: `The ${page} page is written.` },
    ],
  })),
];

export async function seedFleet(client: ApiClient): Promise<void> {
  await client.call("task.add", {
    prompt: "/multitask 2 Write the shop's help pages",
    labels: ["docs"],
    start: true,
  });
}
