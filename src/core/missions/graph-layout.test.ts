import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeGraphLayout } from "./graph-layout.ts";

const dependencyListsArbitrary = fc.array(fc.array(fc.nat(12), { maxLength: 3 }), { maxLength: 10 });
const createNodes = (lists) =>
  lists.map((needs, index) => ({
    id: `T-${index}`,
    needs: needs.map((dependencyIndex) => `T-${dependencyIndex}`),
  }));

test("every operation has a unique position, even with cycles and external dependencies", async () => {
  await fc.assert(
    fc.property(dependencyListsArbitrary, (lists) => {
      const positions = [...computeGraphLayout(createNodes(lists)).values()].map(
        ({ column, row }) => `${column} ${row}`,
      );
      expect(new Set(positions).size).toBe(lists.length);
    }),
  );
});

test("an operation is positioned to the right of its dependencies", async () => {
  await fc.assert(
    fc.property(dependencyListsArbitrary, (lists) => {
      const layout = computeGraphLayout(
        createNodes(
          lists.map((needs, index) => needs.filter((dependencyIndex) => dependencyIndex < index)),
        ).reverse(),
      );
      for (const { node, column } of layout.values())
        for (const id of node.needs) expect(layout.get(id).column).toBeLessThan(column);
    }),
  );
});
