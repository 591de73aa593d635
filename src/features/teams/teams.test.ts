import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AgentRegistry } from "../../agents/registry.ts";
import { EventBus } from "../../core/async/event-bus.ts";
import { Home } from "../../storage/files/home.ts";
import { Store } from "../../storage/store.ts";
import { assertAgentInNoTeam, removeTeam, setTeam } from "./teams.ts";

/** Returns the feature's two dependencies, with no engine and no server. */
function createDependencies() {
  const directory = mkdtempDisposableSync(join(tmpdir(), "missionctl-test-"));
  const bus = new EventBus(expect.unreachable);
  const store = new Store({ home: new Home(directory.path).ensureLayout(), bus, now: () => new Date() });
  onTestFinished(() => {
    store.close();
    directory.remove();
  });
  store.agents.save("writer", { command: [process.execPath], seniority: "intern" });
  store.agents.save("architect", { command: [process.execPath], seniority: "lead" });
  return { store, agents: new AgentRegistry(store, bus, () => []) };
}

test("the most senior member leads a team that names no lead", () => {
  const team = setTeam(createDependencies(), {
    name: "docs",
    members: ["writer=haiku Changelogs", "architect"],
  });
  expect(team).toMatchObject({
    lead: "architect",
    members: [{ agent: "writer", model: "haiku", guidance: "Changelogs" }, { agent: "architect" }],
  });
});

test("an agent counts as a member until its team is removed", () => {
  const deps = createDependencies();
  setTeam(deps, { name: "docs", members: ["writer"] });
  expect(() => assertAgentInNoTeam(deps.store, "writer")).toThrow("writer is in the team docs");
  removeTeam(deps.store, "docs");
  expect(() => assertAgentInNoTeam(deps.store, "writer")).not.toThrow();
});
