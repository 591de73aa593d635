import { expect, test, vi } from "vitest";
import { runSimulation } from "./simulation.ts";

test("300 seeded simulations of crashes, lost leases, clock jumps, late results and hand edits break no invariant", {
  timeout: 240_000,
}, async () => {
  vi.stubEnv("PATH", "");
  const observedEvents = new Set<string>();
  for (let seed = 1; seed <= 300; seed++) await runSimulation(seed, observedEvents);
  const expectedEvents = [
    "lost",
    "stalled",
    "interrupted",
    "late",
    "edit-refused",
    "limited",
    "paused",
    "budget",
    "checks-failed",
    "failure",
  ];
  expect([...observedEvents]).toEqual(expect.arrayContaining(expectedEvents));
});

test.each([579, 993])("an audit waits while everything is paused (seed %i)", async (seed) => {
  vi.stubEnv("PATH", "");
  const observedEvents = new Set<string>();
  await runSimulation(seed, observedEvents);
  expect(observedEvents).toContain("paused");
});
