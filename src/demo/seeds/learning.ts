/**
 * Seeds a repeated report that improves with each review, an experiment on a failing task, and a plan awaiting
 * approval.
 */

import type { ApiClient } from "../../contract/client.ts";
import { joinBrief } from "../../core/task/brief.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createWriteAndDeliverSteps } from "../steps.ts";

const REVENUE_FEEDBACK = "lead with the revenue figure";
const COMPARISON_FEEDBACK = "compare with the week before";
const CURRENCY_LEARNING = "Name the currency beside every price.";
const PRICE_CHECK_COMMAND = 'grep -q USD prices.md || { echo "Error: prices.md names no currency"; exit 1; }';

function createReportScene(promptPattern: string, text: string) {
  const steps = createWriteAndDeliverSteps("report.md", `# Weekly sales\n\n${text}\n`, text);
  return { when: `^# T-\\d+: Weekly sales report${promptPattern}`, steps };
}

export const LEARNING_SCENES: AgentScript["scenes"] = [
  createReportScene(
    `.*${COMPARISON_FEEDBACK}`,
    "Revenue was **$4,120**, up 8% on the week before, from 212 orders.",
  ),
  createReportScene(`.*${REVENUE_FEEDBACK}`, "Revenue was **$4,120**, from 212 orders."),
  createReportScene("", "We had 212 orders, mostly on Friday. Mugs sold well. Revenue was $4,120."),
  {
    when: `^# T-\\d+: List the prices.*${CURRENCY_LEARNING}`,
    steps: createWriteAndDeliverSteps(
      "prices.md",
      "- Small: 9 USD\n- Large: 12 USD\n",
      "`prices.md` lists the prices in USD.",
    ),
  },
  {
    when: "^# T-\\d+: List the prices",
    steps: createWriteAndDeliverSteps(
      "prices.md",
      "- Small: 9\n- Large: 12\n",
      "`prices.md` lists the prices.",
    ),
  },
  {
    when: "^# T-\\d+: Write a returns policy",
    steps: [
      {
        say: "## My read of the brief\n\nYou want one plain page on returns. I assume that 30 days counts from delivery.\n\n## Plan\n\n1. Read the README.\n2. Write the policy in `NOTES.md`.\n3. Run the tests.",
      },
    ],
  },
];

async function seedSeries(client: ApiClient): Promise<void> {
  let { id } = await client.call("task.add", {
    title: "Weekly sales report",
    prompt: joinBrief({
      goal: "Sum up the week's sales in report.md.",
      good: "The owner knows how the week went after one sentence.",
      constraints: "One paragraph.",
    }),
    checks: ["test -s report.md"],
    mode: "act",
    start: true,
  });
  const reviews = [
    { scores: { objective: 4, communication: 2 }, comment: REVENUE_FEEDBACK },
    { scores: { objective: 3, communication: 5 }, comment: COMPARISON_FEEDBACK },
    { scores: { objective: 5, communication: 5 } },
  ];
  for (const [index, review] of reviews.entries()) {
    if (index > 0) ({ id } = await client.call("task.repeat", { id, start: true }));
    await client.call("task.wait", { id });
    await client.call("task.accept", { id, ...review });
  }
}

async function seedExperiment(client: ApiClient): Promise<void> {
  await Promise.all(
    ["mugs", "posters"].map(async (product) => {
      const prompt = `List the prices of ${product}`;
      const { id } = await client.call("task.add", {
        prompt,
        checks: [PRICE_CHECK_COMMAND],
        onePass: true,
        start: true,
      });
      await client.call("task.wait", { id });
      await client.call("task.cancel", { id, reason: "It names no currency" });
    }),
  );
  const { items } = await client.call("eval.list", {});
  const evalCase = items.find(({ checks }) => checks.includes(PRICE_CHECK_COMMAND));
  if (evalCase) await client.call("experiment.run", { case: evalCase.name, learning: CURRENCY_LEARNING });
}

export async function seedLearning(client: ApiClient): Promise<void> {
  await client.call("task.add", {
    title: "Write a returns policy",
    prompt: joinBrief({
      goal: "Tell customers how to return an order within 30 days.",
      good: "One page that needs no lawyer to read.",
      constraints: "",
    }),
    checks: ["node --test"],
    start: true,
  });
  await Promise.all([seedSeries(client), seedExperiment(client)]);
}
