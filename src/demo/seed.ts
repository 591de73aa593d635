import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ApiClient } from "../contract/client.ts";
import type { OperationInput } from "../contract/index.ts";
import { Git } from "../git/git.ts";
import { buildHistoryFiles } from "./sample-history.ts";
import { SAMPLE_REPOSITORY_FILES } from "./sample-repository.ts";
import { seedAgents } from "./seeds/agents.ts";
import { seedFleet } from "./seeds/fleets.ts";
import { seedIntegrations as seedTools } from "./seeds/integrations.ts";
import { seedKnowledge } from "./seeds/knowledge.ts";
import { seedLearning } from "./seeds/learning.ts";
import { seedLongRun } from "./seeds/long-run.ts";
import { seedMerging } from "./seeds/merge.ts";
import { seedMissions } from "./seeds/missions.ts";
import { seedPlanner } from "./seeds/planner.ts";
import { seedReview } from "./seeds/review.ts";

async function addSampleTasks(client: ApiClient): Promise<void> {
  const addTask = (task: OperationInput<"task.add">) => client.call("task.add", task);
  const roundingTask = await addTask({
    prompt: "Round totals to whole cents\n\nThree items at $0.10 show as $0.30000000000000004.",
    labels: ["bug"],
    priority: "P1",
    criteria: ["The tests pass — check: `node --test`"],
    start: true,
  });
  await addTask({ prompt: "Offer free shipping on large orders", labels: ["feature"], start: true });
  await addTask({ prompt: "Write down how to run the shop", labels: ["docs"] });
  await addTask({ prompt: "Add discount codes", labels: ["feature"], priority: "P3", estimate: "2h" });
  await addTask({
    prompt: "Show the rounded total on the receipt",
    labels: ["feature"],
    needs: [roundingTask.id],
    start: true,
  });
}

function writeFiles(directory: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
}

async function createSampleRepository(directory: string): Promise<void> {
  writeFiles(directory, SAMPLE_REPOSITORY_FILES);
  const git = new Git({ cwd: directory });
  await git.run(["init", "--quiet", "--initial-branch=main"]);
  await git.run(["add", "--all"]);
  await git.run(["commit", "--quiet", "--no-gpg-sign", "--message=Open the shop"], {
    env: await git.getFallbackIdentity(),
  });
}

/** Writes the files that must exist in `home` before the server starts. */
export function writeDemoHome(home: string): void {
  writeFiles(home, {
    "agents/scripted.md": "---\npreset: scripted\n---\n",
    ...buildHistoryFiles(Date.now()),
  });
}

/** Creates the sample repository and seeds the home through the public API. */
export async function seedDemo(client: ApiClient, repository: string): Promise<void> {
  await createSampleRepository(repository);
  await client.call("project.add", { path: repository });
  await client.call("config.set", { key: "defaults.agent", value: "scripted" });
  await client.call("config.set", { key: "limits.review", value: 12 });
  await client.call("project.edit", {
    name: "shop",
    context: "Plain JavaScript, with no packages. Money is in US dollars.",
  });
  await addSampleTasks(client);
  await seedLongRun(client);
  await client.call("schedule.add", {
    name: "nightly-notes",
    cron: "0 2 * * *",
    prompt: "Bring the shop's notes up to date",
    checks: ["node --test"],
  });
  await client.call("schedule.add", { name: "hourly-tests", every: "1h", run: "node --test" });
}

/**
 * Runs the remaining seeds. Some wait for runs to finish, so they execute in the background while the user browses the
 * demo.
 */
export async function seedDemoActivity(client: ApiClient): Promise<void> {
  await client.call("schedule.run", { name: "hourly-tests" });
  for (const seed of [
    seedTools,
    seedKnowledge,
    seedReview,
    seedMissions,
    seedMerging,
    seedFleet,
    seedLearning,
    seedAgents,
    seedPlanner,
  ])
    await seed(client);
}
