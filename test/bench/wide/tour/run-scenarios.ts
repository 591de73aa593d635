/** Scenarios for operations that run agents, or run git on the large repository. */
import { join } from "node:path";
import { runGit, writeFiles } from "../../../support/test-machine.ts";
import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import type { TimedCall } from "../transports.ts";

export async function runControlScenario(
  call: TimedCall,
  { board, runUntilPrompted, takeTaskId }: BenchmarkEnvironment,
) {
  const { id } = await board.call("task.add", { prompt: "Wait", project: "api", agent: "patient" });
  await runUntilPrompted(() => call("task.start", { id }));
  await call("task.say", { id, text: "Take your time" });
  await call("task.pause", { id });
  await runUntilPrompted(() => call("task.resume", { id }));
  await call("task.stop", { id });

  const waitingTaskId = takeTaskId("waiting");
  await call("ask.answer", { id: `${waitingTaskId}.1`, text: "Yes" });
  await board.waitForTask(waitingTaskId, "review");
  await call("agent.test", { name: "builder" });
}

export async function runFailureScenario(call: TimedCall, { board }: BenchmarkEnvironment) {
  const { id } = await board.runTask({ project: "api", agent: "broken" }, "failed");
  await call("task.retry", { id });
  await board.waitForTask(id, "failed");
  await call("task.handover", { id, agent: "builder" });
  await board.waitForTask(id, "review");
}

export async function runReviewScenario(call: TimedCall, { board, takeTaskId }: BenchmarkEnvironment) {
  const id = takeTaskId("review");
  await call("task.return", { id, text: "Once more" });
  const { worktree } = await board.waitForTask(id, "review");
  await call("task.verify", { id });
  await board.waitForTask(id, "review");
  await call("task.open", { id });
  await call("terminal.open", { id });
  await call("terminal.ticket", { id });
  await call("terminal.close", { id });
  await call("preview.start", { id });
  await call("preview.stop", { id });
  writeFiles(worktree, { [`${id}.md`]: "By hand\n" });
  await call("task.commit", { id, message: "Add a note" });
  await board.waitForTask(id, "review");
  await call("task.advise", { id, agents: ["builder"] });
  await board.waitForTask(id, (task) => task.advice?.state !== "convening");
  await call("task.rewind", { id, to: "1", confirm: true });
  await board.waitForTask(id, "review");

  await call("task.merge", { id: takeTaskId("review"), accept: true, confirm: true });
  await call("task.update", { id });
}

export async function runStoppedMergeScenario(call: TimedCall, { board }: BenchmarkEnvironment) {
  const { id } = await board.runTask({ project: "handbook", checks: ["test ! -f slow || sleep 60"] });
  const directory = join(board.machine.directory, "handbook");
  writeFiles(directory, { slow: "" });
  runGit(board.machine, directory, "add", "slow");
  runGit(board.machine, directory, "commit", "--message=Slow the check down");
  let isFinished = false;
  const mergePromise = board
    .call("task.merge", { id, accept: true, confirm: true })
    .catch(() => {})
    .then(() => {
      isFinished = true;
    });
  while (!isFinished && !(await board.call("merge.status", { id })).step);
  await call("merge.stop", { id });
  await mergePromise;
}

export async function runConflictScenario(
  call: TimedCall,
  { board, createUniqueName }: BenchmarkEnvironment,
) {
  const file = `${createUniqueName()}.md`;
  const ids: string[] = [];
  for (const text of ["One\n", "Other\n"]) {
    board.addAgent("rival", [{ write: file, text }]);
    ids.push((await board.runTask({ project: "api", agent: "rival" })).id);
  }
  await board.call("task.merge", { id: ids[0], accept: true, confirm: true });
  await call("task.resolve", { id: ids[1] });
  await board.waitForTask(ids[1], "review");
}

export async function runComparisonScenario(call: TimedCall, { board }: BenchmarkEnvironment) {
  const input = { prompt: "Say hello", project: "api", agents: ["scripted", "builder"], start: true };
  const { id, rivals: candidates } = await call("compare.add", input);
  for (const candidate of candidates) await board.waitForTask(candidate.id, "review");
  await call("compare.show", { id });
  await call("compare.keep", { id });
}

export async function runExperimentScenario(
  call: TimedCall,
  { board, createUniqueName }: BenchmarkEnvironment,
) {
  const check = `test -f ${createUniqueName()}`;
  await board.runTask({
    project: "api",
    agent: "builder",
    permission: "balanced",
    checks: [check],
    onePass: true,
  });
  const { items } = await board.call("failure.list", { project: "api", limit: 1000 });
  const { fingerprint } = items.find(({ subject }) => subject === check);
  const evalCase = await call("eval.add", { fingerprint });
  for (const finalAction of ["promote", "drop"] as const) {
    const { name, trials } = await call("experiment.run", {
      case: evalCase.name,
      learning: createUniqueName(),
    });
    for (const { task } of trials) await board.call("task.wait", { id: task });
    await call("experiment.show", { name });
    await call(`experiment.${finalAction}`, { name });
  }
  await call("eval.remove", { name: evalCase.name });
}
