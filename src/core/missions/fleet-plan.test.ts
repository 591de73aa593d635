import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  countAssignments,
  getWorkerCount,
  listFleetSizeWarnings,
  resizeFleet,
  resolveFleetSize,
  unassignClosedOperations,
  validateFleetRows,
  withCommander,
  withOperation,
} from "./fleet-plan.ts";

const SIZE_INPUT = { openOperations: 0, preset: null, maxWorkers: 8, savedDefault: 3 };
const createOperations = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: `T-${index + 2}`, agent: index % 3 ? null : "own" }));

test.each([
  [{}, 3, "default"],
  [{ openOperations: 4 }, 5, "operations"],
  [{ openOperations: 20 }, 8, "operations"],
  [{ openOperations: 4, preset: 12 }, 12, "mission"],
  [{ openOperations: 4, preset: 0 }, 5, "operations"],
  [{ openOperations: 4, preset: 12, launch: 2 }, 2, "launch"],
])("%o makes a fleet of %i", (overrides, count, from) => {
  expect(resolveFleetSize({ ...SIZE_INPUT, ...overrides })).toMatchObject({ count, from });
});

test("an explicit fleet size is kept with a warning, and a derived size is capped", async () => {
  const count = fc.integer({ min: 1, max: 40 });
  await fc.assert(
    fc.property(
      fc.nat(40),
      fc.option(count),
      fc.option(count),
      count,
      (openOperations, preset, launch, maxWorkers) => {
        const size = resolveFleetSize({ ...SIZE_INPUT, openOperations, preset, launch, maxWorkers });
        const expectedCount = launch ?? preset ?? (openOperations ? openOperations + 1 : 3);
        expect(size.count).toBe((launch ?? preset) ? expectedCount : Math.min(expectedCount, maxWorkers));
        expect(listFleetSizeWarnings(size, maxWorkers).length).toBe(Number(expectedCount > maxWorkers));
        expect(getWorkerCount(size.count, maxWorkers)).toBeLessThanOrEqual(Math.max(1, maxWorkers - 1));
      },
    ),
  );
});

test("no sequence of edits produces two commanders, a commander with an operation, or an operation in two rows", async () => {
  const editArbitrary = fc.tuple(fc.constantFrom("resize", "star", "pick", "close"), fc.nat(12), fc.nat(12));
  await fc.assert(
    fc.property(fc.nat(10), fc.array(editArbitrary, { maxLength: 30 }), (count, edits) => {
      let openOperationList = createOperations(count);
      let rows = resizeFleet([], count + 1, openOperationList, "bot");
      expect(countAssignments(rows, openOperationList)).toEqual({
        assigned: count,
        orphaned: 0,
        floaters: 0,
      });
      for (const [kind, row, operationIndex] of edits) {
        const size = kind === "resize" ? row + 1 : rows.length;
        if (kind === "resize") rows = resizeFleet(rows, size, openOperationList, "bot");
        if (kind === "star") rows = withCommander(rows, row);
        if (kind === "pick") rows = withOperation(rows, row, openOperationList[operationIndex]?.id ?? null);
        if (kind === "close") {
          const isAssigned = rows.some(
            ({ operation }) => operation && operation === openOperationList[operationIndex]?.id,
          );
          openOperationList = openOperationList.filter((_, index) => index !== operationIndex);
          const next = unassignClosedOperations(rows, openOperationList);
          expect(next.closed.length).toBe(Number(isAssigned));
          rows = next.rows;
        }
        const { assigned, orphaned, floaters } = countAssignments(rows, openOperationList);
        expect(validateFleetRows(rows)).toBeNull();
        expect([rows.length, assigned + floaters + 1, assigned + orphaned]).toEqual([
          size,
          size,
          openOperationList.length,
        ]);
      }
    }),
  );
});

test("becoming commander unassigns the row's operation, and selecting an assigned operation moves it", () => {
  const rows = resizeFleet([], 3, createOperations(2), "bot");
  expect(rows.map(({ agent }) => agent)).toEqual(["bot", "own", "bot"]);
  expect(withCommander(rows, 1).map(({ operation, isCommander }) => [operation, isCommander])).toEqual([
    [null, false],
    [null, true],
    ["T-3", false],
  ]);
  expect(withOperation(rows, 2, "T-2").map(({ operation }) => operation)).toEqual([null, null, "T-2"]);
  expect(validateFleetRows([...rows, rows[1]])).toContain("T-2 is in two rows");
});
