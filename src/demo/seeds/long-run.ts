/** Seeds a 15-minute run, so that the user has a live run to watch, message and stop. */
import type { ApiClient } from "../../contract/client.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createWriteAndDeliverSteps } from "../steps.ts";

const TASK_TITLE = "Describe every product";
const PRODUCTS = ["red", "blue", "green", "yellow", "black", "white"].flatMap((colour) =>
  ["mug", "poster", "cap", "apron", "notebook", "bottle", "bag", "pin", "towel", "coaster"].map(
    (productType) => `${colour} ${productType}`,
  ),
);

export const LONG_RUN_SCENES: AgentScript["scenes"] = [
  {
    when: `^# T-\\d+: ${TASK_TITLE}`,
    steps: [
      {
        say: "My script has me take my time over this, so that you can watch a run, interrupt it or stop it.",
      },
      ...PRODUCTS.flatMap((product, index) => [
        { write: `products/${product.replace(" ", "-")}.md`, text: `# A ${product}\n\nMade to last.\n` },
        { tool: "progress", input: { text: `The ${product}, ${index + 1} of ${PRODUCTS.length}` } },
        { pause: 15_000 },
      ]),
      ...createWriteAndDeliverSteps(
        "products/README.md",
        "One file for each product.\n",
        "Each product has a page in `products/`.",
      ),
    ],
  },
];

export async function seedLongRun(client: ApiClient): Promise<void> {
  await client.call("task.add", { prompt: TASK_TITLE, labels: ["docs"], start: true });
}
