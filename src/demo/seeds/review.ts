/** Seeds a delivered task with code, a document and an image, to demonstrate previews, comments and advisors. */

import type { ApiClient } from "../../contract/client.ts";
import { joinBrief } from "../../core/task/brief.ts";
import type { AgentScript } from "../scripted-agent/script.ts";
import { createDeliverStep } from "../steps.ts";

const TASK_TITLE = "Give the shop a front page";

/**
 * An inline HTTP server, because the sample repository has no dev server. Serves `index.html` if present, otherwise
 * `README.md`.
 */
const DEV_COMMAND = `node -e 'http.createServer((_, out) => out.end(fs.readFileSync(fs.existsSync("index.html") ? "index.html" : "README.md"))).listen(process.env.PORT, process.env.HOST, () => console.log("Serving the shop"))'`;

const PAGE_HTML = `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <title>The shop</title>
  <style>
    body { max-width: 32rem; margin: 4rem auto; font-family: system-ui; }
    li { display: flex; justify-content: space-between; padding: 0.5rem 0; }
  </style>
  <h1>The shop</h1>
  <ul>
    <li>Small mug <b>$9</b></li>
    <li>Large mug <b>$12</b></li>
  </ul>
  <p>Shipping is $4.90.</p>
</html>
`;

const SKETCH_SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="130" font-family="sans-serif" font-size="13">
  <text x="20" y="34" font-size="20" font-weight="bold">The shop</text>
  <path d="M20 48h280M20 78h280M20 108h280" stroke="#ccc" />
  <text x="20" y="68">Small mug</text><text x="300" y="68" text-anchor="end">$9</text>
  <text x="20" y="98">Large mug</text><text x="300" y="98" text-anchor="end">$12</text>
</svg>
`;

const NOTES_MARKDOWN = `# The front page

One column, with each price at the right edge.

![A sketch of the page](front-page.svg)

| Choice | Why |
|---|---|
| No script | It loads at once |
| The system's typeface | Nothing to download |
`;

export const REVIEW_SCENES: AgentScript["scenes"] = [
  {
    when: `^# T-\\d+: ${TASK_TITLE}`,
    steps: [
      { write: "index.html", text: PAGE_HTML },
      { write: "docs/front-page.svg", text: SKETCH_SVG },
      { write: "docs/front-page.md", text: NOTES_MARKDOWN },
      createDeliverStep("`index.html` lists both mugs with their prices. **Run preview** shows it."),
    ],
  },
  {
    when: "commented on these lines",
    steps: [
      { write: "REPLY.md", text: "# Reply\n\nA real agent would have dealt with each of your comments.\n" },
      createDeliverStep(
        "I follow a script, so I only added `REPLY.md`. **Since my last review** in Changes shows just that.",
      ),
    ],
  },
];

export async function seedReview(client: ApiClient): Promise<void> {
  const { project } = await client.call("task.add", {
    title: TASK_TITLE,
    prompt: joinBrief({
      goal: "Visitors should see what we sell, and for how much.",
      good: "Every price is in view without scrolling.",
      constraints: "One file, with no script.",
    }),
    criteria: [
      "It names both mugs — check: `grep -q Small index.html && grep -q Large index.html`",
      "It reads well on a phone",
    ],
    labels: ["feature"],
    mode: "act",
    review: "score",
    start: true,
  });
  if (project) await client.call("project.edit", { name: project, dev: DEV_COMMAND });
}
