/** Fixture with a task in every board column, produced by real runs of the scripted agent. */

import type { OperationInput } from "../../src/contract/index.ts";
import { DAY_MS } from "../../src/core/time/durations.ts";
import {
  renderCartSource,
  renderCartTest,
  SAMPLE_REPOSITORY_FILES,
} from "../../src/demo/sample-repository.ts";
import { createRepository } from "../support/test-machine.ts";
import { type ScriptSteps, TestServer } from "../support/test-server.ts";

const buildDeliverStep = (summary: string) => ({ tool: "deliver", input: { summary } });
const buildLongRunningSteps = (text: string): ScriptSteps => [
  { tool: "progress", input: { text } },
  { pause: 600_000 },
];

type TaskInput = Partial<OperationInput<"task.add">> & { title: string };

const STARTED_TASKS: [TaskInput, string, ScriptSteps][] = [
  [
    {
      title: "Round totals to whole cents",
      prompt: "Three items at $0.10 show as `$0.30000000000000004` in the cart.",
      labels: ["bug"],
      priority: "P1",
      criteria: ["The tests pass — check: `node --test`", "Totals never show more than two decimals"],
    },
    "review",
    [
      { think: "Rounding each line would pile up errors, so round once." },
      { read: "cart.js" },
      { say: "`subtotal` adds floats. I will round once, at the end, and add a test." },
      { write: "cart.js", text: renderCartSource({ rounds: true }) },
      { write: "rounding.test.js", text: renderCartTest() },
      { tokens: 18_400, cost: 0.41 },
      buildDeliverStep("`subtotal` now rounds to **whole cents**, and its tests pass."),
    ],
  ],
  [
    { title: "Offer free shipping on large orders", labels: ["feature"] },
    "waiting",
    [
      { read: "cart.js" },
      {
        tool: "ask",
        input: { question: "From what order value should shipping be free?", options: ["$50", "$100"] },
      },
    ],
  ],
  [
    { title: "Upgrade the payment SDK", project: "api", priority: "P0" },
    "waiting",
    [{ say: "The new version needs to be installed first." }, { run: "npm install payments@5" }],
  ],
  [
    { title: "Paginate the orders endpoint", project: "api", labels: ["performance"] },
    "running",
    buildLongRunningSteps("Adding a cursor to the query"),
  ],
  [
    {
      title: "Return people to the page they asked for after sign-in",
      priority: "P1",
      labels: ["auth", "bug"],
    },
    "running",
    buildLongRunningSteps("Writing a test for outside URLs"),
  ],
  [
    { title: "Retry failed webhooks with back-off", project: "api" },
    "review",
    [
      { write: "retry.js", text: "export const delays = [1, 5, 25];\n" },
      { tokens: 9100, cost: 0.18 },
      buildDeliverStep("Webhooks are now retried three times."),
    ],
  ],
  [
    { title: "Describe how to run the shop", labels: ["docs"] },
    "done",
    [
      { write: "RUNNING.md", text: "# Running\n\nRun `node --test`.\n" },
      { tokens: 4000, cost: 0.07 },
    ],
  ],
  [
    { title: "Add a health check", project: "api" },
    "done",
    [
      { write: "health.js", text: "export const health = () => 'ok';\n" },
      { tokens: 5200, cost: 0.09 },
    ],
  ],
];

const BACKLOG_TASKS: TaskInput[] = [
  { title: "Add discount codes", labels: ["feature"], estimate: "2h" },
  {
    title: "Rate-limit the sign-in endpoint",
    project: "api",
    priority: "P1",
    labels: ["auth"],
    due: new Date(Date.now() + 5 * DAY_MS).toISOString().slice(0, 10),
  },
  { title: "Show stock levels on the product page", priority: "P3", needs: ["T-4"] },
  { title: "Move order emails to a queue", project: "api", priority: "P3", draft: true },
  { title: "Remove the old checkout", priority: "P4", labels: ["chore"] },
];

export async function startBusyBoard(): Promise<TestServer> {
  const scenes = STARTED_TASKS.map(([{ title }, , steps]) => ({ when: title, steps }));
  const board = await new TestServer({ repository: SAMPLE_REPOSITORY_FILES, script: { scenes } }).start();
  await board.call("project.add", { path: createRepository(board.machine, "api") });
  const addTask = (task: TaskInput, start: boolean) =>
    board.call("task.add", { prompt: task.title, project: "shop", start, ...task });
  for (const [task] of STARTED_TASKS) await addTask(task, true);
  for (const task of BACKLOG_TASKS) await addTask(task, false);
  for (const [index, [, state]] of STARTED_TASKS.entries()) {
    const id = `T-${index + 1}`;
    await board.waitForTask(id, state === "done" ? "review" : state);
    if (state === "running") await board.waitForTask(id, (task) => task.activity);
    if (state === "done") await board.call("task.accept", { id, scores: { objective: 5, technical: 4 } });
  }
  return board;
}
