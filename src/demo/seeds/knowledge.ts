/** Seeds a small knowledge set and a task whose agent reads from that set. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ApiClient } from "../../contract/client.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createDeliverStep } from "../steps.ts";

const HANDBOOK_NOTES = {
  "Start here":
    "How the shop works: [[Prices]], [[Shipping]] and [[Refunds]]. Before writing for customers, read [[Voice]].",
  "Money/Prices":
    "---\ntags: [money]\n---\nPrices are in US dollars and include tax.\n\n## Rounding\n\nAdd up in whole cents, and round once, at the end. See [[Discounts]].",
  "Money/Discounts":
    "One code to an order. It comes off before [[Shipping]] is worked out, and [[Refunds]] give back what was paid.",
  "Money/Refunds":
    "---\naliases: [Money back]\ntags: [money, policy]\n---\nWe refund within **30 days** of delivery, to the card that paid. [[Shipping#Returns|Postage]] is refunded only for [[Damaged goods]].\n\n## Partial refunds\n\nThey follow the same rule as totals:\n\n![[Prices#Rounding]]",
  "Orders/Shipping":
    "Orders of $50 or more ship free, by our [[Carriers]].\n\n## Returns\n\nThe customer pays the postage, unless the goods came damaged.",
  "Orders/Carriers": "Parcels leave on weekdays at 15:00. Mugs need a double box: see [[Damaged goods]].",
  "Orders/Damaged goods":
    "Ask for a photo, never for the pieces. Offer a new one first, and then the [[Money back|money back]].",
  Voice: "Short sentences. Say what we will do, and by when. Never blame the [[Carriers|carrier]].",
};

export const KNOWLEDGE_SCENES: AgentScript["scenes"] = [
  {
    when: "^# T-\\d+: Draft the reply to a refund request",
    steps: [
      { tool: "read_note", input: { note: "Voice" } },
      {
        write: "replies/refund.md",
        text: "We have refunded your order to the card that paid. It shows within five days.\n",
      },
      createDeliverStep("`replies/refund.md` follows the handbook's notes on refunds and voice."),
    ],
  },
];

export async function seedKnowledge(client: ApiClient): Promise<void> {
  const knowledgeSet = await client.call("knowledge.add", { name: "handbook" });
  for (const [note, text] of Object.entries(HANDBOOK_NOTES)) {
    const file = join(knowledgeSet.path, `${note}.md`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${text}\n`);
  }
  await client.call("task.add", {
    prompt: "Draft the reply to a refund request",
    knowledge: knowledgeSet.name,
    start: true,
  });
}
