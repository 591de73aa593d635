import { expect, test } from "vitest";
import { USER_ACTOR } from "../task/events.ts";
import { PLANNER_RUN_PROVENANCE } from "../task/task-traits.ts";
import { replayEvents } from "./evolve.ts";

/** Returns the kind of a task that is created in `file` with `fields`, after `laterEvents`. */
function getTaskKind(file, fields, ...laterEvents) {
  const events = [{ type: "created", file, fields, titleIsDerived: false }, ...laterEvents].map(
    (event, index) => ({
      ...event,
      seq: index + 1,
      rev: index + 1,
      at: "2030-01-01T00:00:00.000Z",
      actor: USER_ACTOR,
    }),
  );
  return replayEvents("T-1", events)?.kind;
}

test.each([
  ["tasks/T-1.md", {}, "task"],
  ["missions/launch/mission.md", {}, "mission"],
  ["archive/missions/launch/mission.md", {}, "mission"],
  ["missions/launch/operations/mission.md", {}, "task"],
  ["tasks/T-1.md", PLANNER_RUN_PROVENANCE, "planner-run"],
  ["tasks/T-1.md", { ...PLANNER_RUN_PROVENANCE, source: "import" }, "task"],
  ["tasks/T-1.md", { source: "planner", origin: "planner:T-2:1" }, "task"],
  ["tasks/T-1.md", { source: "experiment" }, "trial"],
  ["missions/launch/operations/T-1.md", { source: "heartbeat" }, "heartbeat"],
])("a task created in %s with %j has the kind %s", (file, fields, expectedKind) => {
  expect(getTaskKind(file, fields)).toBe(expectedKind);
});

test("moving the task file updates the kind", () => {
  expect(getTaskKind("tasks/T-1.md", {}, { type: "filed", file: "missions/launch/mission.md" })).toBe(
    "mission",
  );
  expect(getTaskKind("missions/launch/mission.md", {}, { type: "filed", file: "tasks/T-1.md" })).toBe("task");
});

test("editing the origin updates the kind", () => {
  const edit = { type: "edited", changes: { origin: null } };
  expect(getTaskKind("tasks/T-1.md", PLANNER_RUN_PROVENANCE, edit)).toBe("task");
});
