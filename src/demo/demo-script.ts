import { renderCartSource, renderCartTest } from "./sample-repository.ts";
import type { AgentScript, ScriptStep } from "./scripted-agent/script.ts";
import { MENTION_SCENES } from "./seeds/agents.ts";
import { FLEET_SCENES } from "./seeds/fleets.ts";
import { KNOWLEDGE_SCENES } from "./seeds/knowledge.ts";
import { LEARNING_SCENES } from "./seeds/learning.ts";
import { LONG_RUN_SCENES } from "./seeds/long-run.ts";
import { MERGING_SCENES } from "./seeds/merge.ts";
import { MISSION_SCENES } from "./seeds/missions.ts";
import { PLANNER_SCENES } from "./seeds/planner.ts";
import { REVIEW_SCENES } from "./seeds/review.ts";
import { createDeliverStep } from "./steps.ts";

const ROUNDING_TEST_SOURCE = `
test("rounds to whole cents", () => {
  assert.equal(subtotal([{ price: 0.1, quantity: 3 }]), 0.3);
});
`;

function createFreeShippingSteps(threshold: number): ScriptStep[] {
  return [
    { say: `Free shipping from $${threshold} it is.` },
    { write: "cart.js", text: renderCartSource({ freeShippingFrom: threshold }) },
    { say: "I would like to run the tests before I hand this in." },
    { run: "node --test" },
    createDeliverStep(`Orders of **$${threshold}** or more now ship for free. The tests pass.`),
  ];
}

/**
 * Scenes are matched in order. Scenes for follow-up prompts come first, because a follow-up prompt may quote the task's
 * brief.
 */
const SCENES: AgentScript["scenes"] = [
  ...LONG_RUN_SCENES,
  ...PLANNER_SCENES,
  ...MENTION_SCENES,
  ...FLEET_SCENES,
  ...MISSION_SCENES,
  ...LEARNING_SCENES,
  ...KNOWLEDGE_SCENES,
  ...MERGING_SCENES,
  ...REVIEW_SCENES,
  {
    when: "Plan only",
    steps: [
      { read: "README.md" },
      {
        say: "1. Read the project.\n2. Write `NOTES.md`.\n3. Run the tests.\n\nI follow a script, so this plan is the same for every task.",
      },
    ],
  },
  {
    when: "person denied",
    steps: [
      { say: "Understood, I will not run it." },
      createDeliverStep("The change is made, but its command was not run, as you asked."),
    ],
  },
  {
    when: "allowed this, once",
    steps: [{ run: "node --test" }, createDeliverStep("The change is made, and the tests pass.")],
  },
  { when: "answered: .*100", steps: createFreeShippingSteps(100) },
  { when: "answered: .*50", steps: createFreeShippingSteps(50) },
  {
    when: "answered: ",
    steps: [
      { say: "My script knows only $50 and $100, so I will take $50." },
      ...createFreeShippingSteps(50),
    ],
  },
  {
    when: "^# T-\\d+: Offer free shipping",
    steps: [
      { think: "The brief names no threshold, and that is the shop's decision." },
      { read: "cart.js" },
      { say: "Shipping is a flat $4.90 today. I need one decision from you first." },
      {
        tool: "ask",
        input: { question: "From what order value should shipping be free?", options: ["$50", "$100"] },
      },
    ],
  },
  {
    when: "^# T-\\d+: Round totals",
    steps: [
      { read: "cart.js" },
      {
        say: "`subtotal` adds floats, so 3 × $0.10 comes to 0.30000000000000004. I will round once, at the end.",
      },
      { write: "cart.js", text: renderCartSource({ rounds: true }) },
      { write: "cart.test.js", text: renderCartTest(ROUNDING_TEST_SOURCE) },
      createDeliverStep("`subtotal` now rounds to whole cents, with a test for the case that went wrong."),
    ],
  },
  {
    when: "^# T-|approved your plan",
    steps: [
      {
        say: "I follow a script and have no model, so I do the same for any brief: read, write a note, and ask to run the tests.",
      },
      { read: "README.md" },
      {
        write: "NOTES.md",
        text: "# Notes\n\nWritten by the scripted agent. A real agent would have done what you asked.\n",
      },
      { run: "node --test" },
      createDeliverStep(
        "I added `NOTES.md`, and the tests pass. Add a real agent to have your brief carried out.",
      ),
    ],
  },
  {
    steps: [
      {
        say: "I got your message. Being scripted, I cannot act on it; a real agent would go on from here.",
      },
    ],
  },
];

/**
 * Returns a step that reports simulated usage proportional to the size of `steps`, so that the spend and budget views
 * have data.
 */
function createUsageStep(steps: unknown[]): ScriptStep {
  const tokens = Math.min(JSON.stringify(steps).length * 23, 40_000);
  return { tokens, cost: Math.ceil(tokens / 1000) / 100 };
}

export const DEMO_SCRIPT: AgentScript = {
  pace: 30,
  scenes: SCENES.map(({ when, steps }) => ({ when, steps: [createUsageStep(steps), ...steps] })),
};
