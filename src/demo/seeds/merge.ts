/** Seeds a comparison of two agents on one brief, and two tasks with conflicting changes. */

import type { ApiClient } from "../../contract/client.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createWriteAndDeliverSteps } from "../steps.ts";

const CANDIDATE_INSTRUCTIONS = {
  swift: "Make the smallest change that works.",
  thorough: "Think of the edge cases.",
};

const SWIFT_SOURCE = `export function money(amount) {
  return "$" + amount.toFixed(2);
}
`;

const THOROUGH_SOURCE = `const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export function money(amount) {
  if (!Number.isFinite(amount)) throw new TypeError("A price must be a number.");
  return dollars.format(amount);
}
`;

const HOURS_TEXT = "We answer from Monday to Friday, 9 to 5.\n";
const ADDRESS_TEXT = "Write to help@shop.example.\n";

function buildMoneyCheckCommand(amount: number, expected: string): string {
  return `node -e 'import("./money.js").then(({ money }) => assert.equal(money(${amount}), "${expected}"))'`;
}

export const MERGING_SCENES: AgentScript["scenes"] = [
  {
    when: "These files conflict:\\s+- CONTACT.md",
    steps: createWriteAndDeliverSteps(
      "CONTACT.md",
      `# Contact\n\n${ADDRESS_TEXT}${HOURS_TEXT}`,
      "The page has both the address and the hours.",
    ),
  },
  {
    when: `^# T-\\d+: Show prices as money.*${CANDIDATE_INSTRUCTIONS.thorough}`,
    steps: createWriteAndDeliverSteps(
      "money.js",
      THOROUGH_SOURCE,
      "`money` uses `Intl`, so thousands and refunds read properly.",
    ),
  },
  {
    when: "^# T-\\d+: Show prices as money",
    steps: createWriteAndDeliverSteps("money.js", SWIFT_SOURCE, "`money` adds the sign and two decimals."),
  },
  {
    when: "^# T-\\d+: Give the opening hours",
    steps: createWriteAndDeliverSteps(
      "CONTACT.md",
      `# Contact\n\n${HOURS_TEXT}`,
      "The hours are in `CONTACT.md`.",
    ),
  },
  {
    when: "^# T-\\d+: Give an address",
    steps: createWriteAndDeliverSteps(
      "CONTACT.md",
      `# Contact\n\n${ADDRESS_TEXT}`,
      "The address is in `CONTACT.md`.",
    ),
  },
];

export async function seedMerging(client: ApiClient): Promise<void> {
  for (const [name, instructions] of Object.entries(CANDIDATE_INSTRUCTIONS)) {
    await client.call("agent.add", { name, preset: "scripted", command: [] });
    await client.call("agent.setup", { name, instructions });
  }
  await client.call("compare.add", {
    prompt: "Show prices as money",
    criteria: [
      `Cents are shown — check: \`${buildMoneyCheckCommand(4.9, "$4.90")}\``,
      `Thousands are grouped — check: \`${buildMoneyCheckCommand(1200, "$1,200.00")}\``,
    ],
    agents: Object.keys(CANDIDATE_INSTRUCTIONS),
    onePass: true,
    start: true,
  });
  for (const prompt of ["Give the opening hours", "Give an address for questions"])
    await client.call("task.add", { prompt, labels: ["docs"], start: true });
}
