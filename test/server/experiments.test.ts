import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const CHECK_COMMAND = `grep -q EUR price.txt || { echo "Error: no currency in $PWD/price.txt"; exit 1; }`;
const USAGE_STEP = { tokens: 1000, cost: 0.25 };
const SCRIPT = {
  scenes: [
    { when: "Name the currency", steps: [{ write: "price.txt", text: "5 EUR" }, USAGE_STEP] },
    { steps: [{ write: "price.txt", text: "5" }, USAGE_STEP] },
  ],
};

// Seven runs and three server starts are slow on a loaded machine.
test("an experiment tells a learning that helps from one that does not", { timeout: 150_000 }, async () => {
  const board = await startTestServer({ script: SCRIPT });
  const brief = {
    prompt: "Write the price",
    checks: [CHECK_COMMAND],
    onePass: true,
    permission: "balanced" as const,
  };
  const base = board.runGit("rev-parse", "HEAD");
  await board.runTask(brief);
  expect((await board.call("eval.list", {})).total).toBe(0);
  await board.runTask(brief);
  const name = "write-the-price";
  expect((await board.call("failure.list", {})).items).toMatchObject([{ tasks: ["T-2", "T-1"], case: name }]);
  expect((await board.call("eval.list", {})).items).toMatchObject([
    { name, base, checks: [CHECK_COMMAND], source: "T-2" },
  ]);

  // Neither a newer base commit nor a wider permission in the case file may affect the trials.
  writeFiles(board.repository, { "later.txt": "Later" });
  board.runGit("add", ".");
  board.runGit("commit", "-m", "Move on");
  const file = `evals/${name}.md`;
  board.writeHomeFiles({ [file]: readFileSync(join(board.home, file), "utf8").replace("balanced", "full") });

  await board.call("config.set", { key: "limits.running", value: "0" });
  const helpful = await board.call("experiment.run", { case: name, learning: "Name the currency" });
  const useless = await board.call("experiment.run", { case: name, learning: "Be polite" });
  const dropped = await board.call("experiment.run", { case: name });
  expect((await board.call("status", {})).queued).toBe(6);
  await expect(board.call("experiment.promote", { name: helpful.name })).rejects.toThrow("still running");
  expect(await board.call("experiment.drop", { name: dropped.name })).toMatchObject({
    finding: "inconclusive",
  });

  await board.stop("SIGKILL");
  await board.start();
  await board.call("config.set", { key: "limits.running", value: "4" });
  for (const id of ["T-3", "T-4", "T-5", "T-6"]) {
    const trial = await board.waitForTask(id, ({ archived }) => archived);
    expect(trial).toMatchObject({ source: "experiment", permission: "balanced" });
    expect(board.runGit("rev-parse", `${trial.branch}~1`)).toBe(base);
  }
  expect((await board.call("task.list", {})).total).toBe(2);
  expect((await board.call("failure.list", {})).items).toMatchObject([{ tasks: ["T-2", "T-1"] }]);

  await board.call("task.delete", { id: "T-4" });
  await board.stop();
  rmSync(join(board.home, ".cache"), { recursive: true });
  await board.start();
  expect(await board.call("experiment.show", { name: helpful.name })).toMatchObject({
    finding: "may-help",
    usage: { tokens: 2000, cost: 0.5 },
    trials: [
      { arm: "without", task: "T-3", outcome: "failed", detail: expect.stringContaining("no currency") },
      { arm: "with", task: "T-4", outcome: "passed" },
    ],
  });
  expect((await board.runCli("experiment", "show", useless.name)).stdout).toContain("No difference");

  await board.call("experiment.drop", { name: useless.name });
  await board.call("eval.remove", { name });
  await board.call("experiment.promote", { name: helpful.name });
  expect((await board.call("learning.list", {})).items).toMatchObject([
    { text: "Name the currency", scope: "project" },
  ]);
  expect(await board.runTask(brief)).toMatchObject({ verdict: "verified" });

  await board.call("environment.set", { name: "broken", setup: "false" });
  const { id } = await board.runTask({ environment: "broken" }, "failed");
  expect((await board.call("failure.list", {})).items.find(({ tasks }) => tasks.includes(id))).toMatchObject({
    kind: "run",
    gist: expect.stringContaining("set-up command failed"),
  });
});
