/** Scenarios for write operations that start no agent. Each scenario can be repeated on the same home. */

import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import type { TimedCall } from "../transports.ts";

export async function runTaskScenario(call: TimedCall, { takeTaskId }: BenchmarkEnvironment) {
  const { id } = await call("task.add", { prompt: "Round the totals", project: "shop" });
  await call("task.edit", { id, priority: "P1" });
  await call("task.post", { id, text: "@reviewer what could go wrong?" });
  await call("mention.dismiss", { id, agent: "reviewer" });
  await call("task.move", { id, status: "done" });
  await call("task.reopen", { id });
  await call("task.cancel", { id, reason: "Timed" });
  await call("task.archive", { id });
  await call("task.unarchive", { id });
  await call("task.delete", { id });
  const reviewTaskId = takeTaskId("review");
  await call("task.accept", { id: reviewTaskId, scores: { objective: 2 }, comment: "Name the currency" });
  await call("task.score", { id: reviewTaskId, scores: { technical: 4 } });
  await call("task.repeat", { id: reviewTaskId });
}

export async function runSettingsScenario(
  call: TimedCall,
  { createUniqueName, board }: BenchmarkEnvironment,
) {
  const name = createUniqueName();
  await call("config.set", { key: "limits.review", value: "5" });
  await call("pause", {});
  await call("resume", {});
  await call("project.add", { path: board.machine.env.PATH, name });
  await call("project.edit", { name, context: "Prices are in cents." });
  await call("project.remove", { name });
  await call("environment.set", { name, variables: { MODE: "test" } });
  await call("environment.remove", { name });
  await call("knowledge.add", { name });
  await call("knowledge.remove", { name });
  await call("token.add", { name });
  await call("token.revoke", { name });
}

export async function runAgentScenario(call: TimedCall, { createUniqueName }: BenchmarkEnvironment) {
  const name = createUniqueName();
  await call("agent.add", { name, preset: "scripted" });
  await call("agent.setup", { name, purpose: "Keeps the docs true" });
  await call("heartbeat.pulse", { name });
  await call("connector.set", { agent: name, name, command: ["true"] });
  await call("connector.remove", { agent: name, name });
  await call("checklist.add", { agent: name, text: "Read the README", project: "shop" });
  await call("checklist.remove", { agent: name, number: 1 });
  await call("team.set", { name, lead: "builder", members: [name] });
  await call("team.remove", { name });
  await call("agent.remove", { name });
}

export async function runScheduleScenario(call: TimedCall, { createUniqueName }: BenchmarkEnvironment) {
  const name = createUniqueName();
  await call("schedule.add", { name, run: "true", every: "30d", project: "api" });
  await call("schedule.edit", { name, every: "40d" });
  await call("schedule.run", { name });
  await call("schedule.disable", { name });
  await call("schedule.enable", { name });
  await call("schedule.remove", { name });
}

export async function runLearningScenario(call: TimedCall, { createUniqueName }: BenchmarkEnvironment) {
  const { name } = await call("learning.add", { text: `Name the ${createUniqueName()}`, agent: "writer" });
  const secondLearning = await call("learning.add", {
    text: `Keep dates in UTC, ${createUniqueName()}`,
    agent: "writer",
  });
  await call("learning.edit", { name, text: "Name the currency beside every price" });
  for (const change of ["pin", "unpin", "retire", "restore", "decline"] as const)
    await call(`learning.${change}`, { name });
  const merged = await call("learning.merge", { names: [name, secondLearning.name] });
  await call("learning.adopt", { name: merged.name });
}

export async function runMissionScenario(call: TimedCall, { createUniqueName }: BenchmarkEnvironment) {
  const [originalName, name] = [createUniqueName(), createUniqueName()];
  await call("mission.add", {
    name: originalName,
    prompt: "Sell gift cards",
    project: "api",
    criteria: ["It sells"],
  });
  await call("mission.rename", { name: originalName, to: name });
  await call("mission.operation", { name, prompt: "Store balances" });
  await call("mission.write", { name, path: "notes.md", text: "Cards never expire.\n" });
  await call("mission.tick", { name, condition: "1" });
  await call("mission.save", { page: "directives", text: `Add a test with each change, as in ${name}.\n` });
  await call("mission.move", { name, to: "cancelled", reason: "Timed" });
  await call("mission.archive", { name });
  await call("mission.unarchive", { name });
  await call("mission.delete", { name });
}
