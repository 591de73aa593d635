import { expect, test } from "vitest";
import type { NewTaskEvent, TaskEvent } from "../task/events.ts";
import { deriveRewindPoints } from "./rewind-points.ts";

const workspace = {
  branch: "own",
  base: "main",
  baseCommit: "base",
  checkout: null,
  inShadow: false,
  copied: [],
};
const stat = { files: 1, added: 1, removed: 0 };
const runStartedEvent: NewTaskEvent = { type: "run-started", run: "T-1/1", agent: "claude", purpose: "work" };
const createHeardEvent = (...notes: number[]): NewTaskEvent => ({ type: "heard", session: "one", notes });
const createSavedEvent = (commit: string, unseen = false): NewTaskEvent => ({
  type: "saved",
  commit,
  stat,
  unseen,
});

/** Returns the rewind points after a fixed four-event history and `events`, whose `seq` starts at 5. */
function getPointsAfter(...events: NewTaskEvent[]) {
  const history: NewTaskEvent[] = [
    { type: "created", file: "tasks/T-1.md", fields: {}, titleIsDerived: false },
    runStartedEvent,
    { type: "prepared", workspace, confined: false },
    createHeardEvent(),
    ...events,
  ];
  const storedEvents = history.map(
    (event, index): TaskEvent => ({ ...event, seq: index + 1, rev: 1, at: "", actor: { kind: "person" } }),
  );
  return deriveRewindPoints("T-1", storedEvents).map(({ turn, commit }) => `${turn} ${commit}`);
}

test("a turn without changes keeps the previous commit", () => {
  expect(getPointsAfter(createSavedEvent("a"), createHeardEvent())).toEqual(["0 base", "1 a", "2 a"]);
});

test("delivering a denial does not start a turn", () => {
  const denial: NewTaskEvent = { type: "answered", ask: "T-1.1", text: "deny", allowed: false };
  expect(getPointsAfter(denial, createHeardEvent(5), createSavedEvent("a"))).toEqual(["0 base", "1 a"]);
});

test("manual changes and changes of an unprompted run are excluded from the last turn", () => {
  expect(
    getPointsAfter(
      createSavedEvent("a"),
      createSavedEvent("mine", true),
      runStartedEvent,
      createSavedEvent("set-up"),
    ),
  ).toEqual(["0 base", "1 a"]);
});

test("a commit discarded by a rewind is listed once, unless a turn ended on it", () => {
  const createRewindEvents = (from: string, to: string): NewTaskEvent[] => [
    { type: "rewound", from, to, ref: "kept", baseCommit: "base" },
    createSavedEvent(to, true),
  ];
  const events = [
    createSavedEvent("mine", true),
    ...createRewindEvents("mine", "a"),
    ...createRewindEvents("a", "mine"),
    ...createRewindEvents("mine", "a"),
  ];
  expect(getPointsAfter(createSavedEvent("a"), ...events)).toEqual(["0 base", "1 a", "null mine"]);
});
