import * as fc from "fast-check";
import { expect, test } from "vitest";
import { validateReferences } from "../../core/lifecycle/references.ts";
import { linkImportedTasks } from "./task-links.ts";

const keyArbitrary = fc.constantFrom(..."012345");
const linksArbitrary = fc.record({
  needs: fc.array(keyArbitrary, { maxLength: 2 }),
  parent: fc.option(keyArbitrary),
});

test("imported links pass reference validation for any source task graph", async () => {
  await fc.assert(
    fc.property(fc.array(linksArbitrary, { minLength: 6, maxLength: 6 }), (sourceLinks) => {
      const tasks = sourceLinks.map((sourceTask, index) => ({
        id: String(index),
        foreign: sourceTask,
        notes: [],
        needs: new Set(),
        parent: null,
      }));
      linkImportedTasks(tasks, (id) => tasks[id], { format: "a test" });
      const linkedTasks = tasks.map(({ id, needs, parent }) => ({
        id,
        needs: [...needs].map((task) => task.id),
        parent: parent?.id ?? null,
      }));
      for (const [index, { id, ...references }] of linkedTasks.entries()) {
        expect(
          validateReferences(id, references, [], {
            findTask: (otherId) => linkedTasks[otherId],
            listOpenChildren: (otherId) =>
              linkedTasks.flatMap((task) => (task.parent === otherId ? task.id : [])),
          }),
        ).toBeNull();
        const droppedLinkCount =
          new Set(sourceLinks[index].needs).size -
          references.needs.length +
          Number(sourceLinks[index].parent !== references.parent);
        expect(tasks[index].notes).toHaveLength(droppedLinkCount);
      }
    }),
  );
});
