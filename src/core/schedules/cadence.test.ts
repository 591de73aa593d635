import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeCadence, findDueFirings, iterateFirings } from "./cadence.ts";

const createNewYorkCadence = (cron) => ({ cron, every: null, tz: "America/New_York" });

test.each([
  ["30 2 * * *", "2027-03-12T12:00Z", ["2027-03-13", "2027-03-14", "2027-03-15"]],
  ["30 1 * * *", "2027-11-05T12:00Z", ["2027-11-06", "2027-11-07", "2027-11-08"]],
])(
  "%s in New York fires once on a daylight saving transition, at any polling interval",
  async (cron, startTime, days) => {
    const property = fc.property(fc.integer({ min: 7, max: 200 }), (minutes) => {
      const firedDates = [];
      let lastFiring = new Date(startTime);
      for (
        let now = lastFiring.getTime();
        now < Date.parse(startTime) + 3 * 86_400_000;
        now += minutes * 60_000
      ) {
        const due = findDueFirings(createNewYorkCadence(cron), lastFiring, new Date(now));
        if (due) firedDates.push(due.slot.toLocaleDateString("sv", { timeZone: "America/New_York" }));
        lastFiring = due?.slot ?? lastFiring;
      }
      expect(firedDates).toEqual(days);
    });
    await fc.assert(property, { numRuns: 5 });
  },
);

test("after a gap of any length, one firing is due and the next is in the future", async () => {
  const cadenceArbitrary = fc.constantFrom(
    { cron: null, every: "90m", tz: null },
    { cron: null, every: "1s", tz: null },
    createNewYorkCadence("0 9 * * 1"),
  );
  const property = fc.property(
    cadenceArbitrary,
    fc.integer({ min: 8, max: 400 }),
    (selectedCadence, days) => {
      const now = new Date(Date.UTC(2027, 0, days));
      const { slot, missed } = findDueFirings(selectedCadence, new Date(Date.UTC(2027, 0, 1)), now);
      expect([slot <= now, missed >= 0, iterateFirings(selectedCadence, slot).next().value > now]).toEqual([
        true,
        true,
        true,
      ]);
    },
  );
  await fc.assert(property, { numRuns: 30 });
});

test("a cadence is described in English", () => {
  expect(describeCadence(createNewYorkCadence("30 2 * * 1-5"))).toBe(
    "At 02:30, Monday through Friday (America/New_York)",
  );
  expect(describeCadence({ cron: null, every: "2 hours", tz: null })).toBe("Every 2 hours");
});
