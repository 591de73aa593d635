import type { ApiClient } from "../../contract/client.ts";
import type { AgentScript } from "../scripted-agent/script.ts";

const MISSION_NAME = "gift-cards";

const OPERATIONS = [
  { title: "Store gift card balances", file: "balances", needs: [] },
  { title: "Generate gift card codes", file: "codes", needs: [] },
  { title: "Pay with a gift card", file: "payment", needs: [0, 1] },
  { title: "Show the balance on the receipt", file: "receipt", needs: [2] },
  { title: "Explain gift cards to shoppers", file: "help", needs: [1] },
];

export const MISSION_SCENES: AgentScript["scenes"] = OPERATIONS.map(({ title, file }) => ({
  when: `Describe it in gift-cards/${file}.md`,
  steps: [
    {
      write: `gift-cards/${file}.md`,
      text: `# ${title}\n\nA scripted agent wrote this in place of the real work.\n`,
    },
    { say: `I wrote gift-cards/${file}.md.` },
  ],
}));

async function seedGiftCards(client: ApiClient): Promise<string> {
  const mission = await client.call("mission.add", {
    name: MISSION_NAME,
    priority: "P1",
    prompt:
      "Let shoppers buy and spend gift cards\n\nA card has a code and a balance, and can pay for part of an order.\n\n## Out of scope\n\nPrinted cards, and other currencies.",
    criteria: [
      "[x] The rules for expiry are agreed — evidence: docs/decisions.md",
      "A card can pay for part of an order — evidence: a receipt that shows the rest",
      "The tests pass — check: `node --test`",
    ],
  });
  const ids: string[] = [];
  for (const { title, file, needs } of OPERATIONS) {
    const prompt = `${title}. Describe it in gift-cards/${file}.md.`;
    const operation = await client.call("mission.operation", {
      name: MISSION_NAME,
      title,
      prompt,
      needs: needs.flatMap((index) => ids[index] ?? []),
    });
    ids.push(operation.id);
  }
  const text =
    "# Decisions\n\n- Cards never expire.\n- A balance is kept in whole cents.\n- A code has 16 characters, with no `0` or `O`.\n";
  await client.call("mission.write", { name: MISSION_NAME, path: "decisions.md", text });
  return mission.id;
}

export async function seedMissions(client: ApiClient): Promise<void> {
  await client.call("mission.save", {
    page: "directives",
    text: "- Add a test with each change.\n- Keep money in whole cents.\n- Add no dependency without asking.\n",
  });
  await client.call("mission.save", {
    page: "context",
    text: "The shop is small and run by one person. Until the holidays, selling matters more than tidiness.\n",
  });
  const giftCardsMissionId = await seedGiftCards(client);
  await client.call("mission.add", {
    name: "holiday-launch",
    prompt: "Open the holiday shop, with gift cards on the front page",
    needs: [giftCardsMissionId],
  });

  await client.call("mission.add", {
    name: "product-photos",
    prompt: "Give every product a photo",
    criteria: ["[x] The ten best sellers have one", "All the others have one"],
  });
  for (const [prompt, status] of [
    ["Photograph the best sellers", "done"],
    ["Photograph the rest", "active"],
  ] as const) {
    await client.call("mission.operation", { name: "product-photos", prompt, status });
  }
  await client.call("mission.move", { name: "product-photos", to: "active" });

  await client.call("mission.add", {
    name: "first-order",
    prompt: "Take the shop's first order",
    criteria: ["[x] An order was paid for"],
  });
  await client.call("mission.move", { name: "first-order", to: "completed" });
}
