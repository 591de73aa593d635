/** Fixture with the results of unattended work: audits, budgets, dependencies and schedules, produced by real runs. */
import type { OperationInput } from "../../src/contract/index.ts";
import { TestServer } from "../support/test-server.ts";

const WRITE_FILE_STEPS = [{ write: "hello.txt", text: "Hello\n" }];
const LONG_PAUSE_STEP = { pause: 600_000 };

export const YEARLY_CADENCE = { cron: "0 0 1 1 *", tz: "UTC" };

export async function startUnattendedBoard(): Promise<TestServer> {
  const board = new TestServer({
    files: { "config.yaml": "defaults: {agent: scripted}\nlimits: {turns: 0}\n" },
    script: {
      scenes: [
        { when: "Go on with the task", steps: [{ say: "Finished." }] },
        { when: "Translate", steps: [{ tokens: 410_000, cost: 2.5 }, LONG_PAUSE_STEP] },
        {
          when: "Index",
          steps: [{ tool: "progress", input: { text: "Timing the slow query" } }, LONG_PAUSE_STEP],
        },
        { steps: [...WRITE_FILE_STEPS, { tokens: 12_000, cost: 0.3 }] },
      ],
    },
  });
  board.addAgent("critic", [{ tokens: 900 }, { say: "1. PASS: it says Hello\n2. FAIL: there is no please" }]);
  board.addAgent("metered", [{ say: "You've hit your usage limit. Try again in 2 hours." }]);
  await board.start();
  await board.call("project.edit", { name: "shop", check: "cat hello.txt" });

  const tasks: [OperationInput<"task.add">, string][] = [
    [{ prompt: "Greet new customers" }, "review"],
    [
      { prompt: "Make the greeting polite", criteria: ["It greets", "It is polite"], auditor: "critic" },
      "review",
    ],
    [{ prompt: "Translate the catalogue", maxCost: 2 }, "waiting"],
    [{ prompt: "Publish the catalogue", needs: ["T-1", "T-3"], after: "verified" }, "blocked"],
    [{ prompt: "Index the orders table" }, "running"],
    [{ prompt: "Rename the old settings", agent: "metered" }, "paused"],
    [{ prompt: "Run the slow suite", checks: ["sleep 600"] }, "verifying"],
    [{ prompt: "Drop the old checkout", start: false }, "backlog"],
    [{ prompt: "Remove the checkout's styles", needs: ["T-8"] }, "waiting"],
    [{ prompt: "Add discount codes", start: false }, "backlog"],
  ];
  for (const [task] of tasks) await board.call("task.add", { start: true, ...task });
  await board.call("task.cancel", { id: "T-8", reason: "Still in use" });
  for (const [index, [, state]] of tasks.entries()) {
    if (state !== "backlog") await board.waitForTask(`T-${index + 1}`, state);
  }

  await board.call("schedule.add", {
    name: "update-dependencies",
    prompt: "Update the dependencies, and mend what breaks",
    checks: ["npm test"],
    ...YEARLY_CADENCE,
  });
  await board.call("schedule.add", { name: "backup", run: "echo The disk is full; false", every: "6h" });
  await board.call("schedule.run", { name: "backup" });
  return board;
}
