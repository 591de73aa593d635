import * as fc from "fast-check";
import { expect, test } from "vitest";
import { validateAcyclic } from "./cycles.ts";

const MISSION_IDS = ["M1", "M2"];
const TASK_IDS = ["a", "b", "c", "d"];

class TaskGraphModel {
  tasksById = new Map(
    [...MISSION_IDS, ...TASK_IDS].map((id) => [
      id,
      { id, needs: [], parent: null, isMission: MISSION_IDS.includes(id) },
    ]),
  );

  /** Applies `changes` even if they create a cycle. Returns the cycle error message, or null. */
  setLinks(id, changes) {
    const error = validateAcyclic(id, changes, {
      findTask: (otherId) => this.tasksById.get(otherId),
      listOpenChildren: (otherId) => this.listChildren(otherId),
    });
    this.tasksById.set(id, { ...this.tasksById.get(id), ...changes });
    return error?.message ?? null;
  }

  listChildren(id) {
    return [...this.tasksById.values()].flatMap((task) => (task.parent === id ? task.id : []));
  }

  getSubtree(id) {
    const subtreeIds = new Set([id]);
    for (const parentId of subtreeIds) for (const child of this.listChildren(parentId)) subtreeIds.add(child);
    return subtreeIds;
  }

  /** Completes ready tasks until a fixed point is reached, and returns whether every task completed. */
  canAllFinish() {
    const doneIds = new Set();
    const isReady = ({ id, needs }) =>
      [...needs, ...this.listChildren(id)].every((otherId) => doneIds.has(otherId)) &&
      MISSION_IDS.filter((mission) => this.getSubtree(mission).has(id)).every((mission) =>
        this.tasksById
          .get(mission)
          .needs.every((otherId) => doneIds.has(otherId) || this.getSubtree(mission).has(otherId)),
      );
    for (const _round of this.tasksById)
      for (const task of this.tasksById.values()) if (isReady(task)) doneIds.add(task.id);
    return doneIds.size === this.tasksById.size;
  }
}

test("the error for a cycle names its tasks", () => {
  const dependencyGraph = new TaskGraphModel();
  dependencyGraph.setLinks("b", { needs: ["c"] });
  dependencyGraph.setLinks("c", { needs: ["a"] });
  expect(dependencyGraph.setLinks("a", { needs: ["b"] })).toContain("a needs b needs c needs a.");

  const missionGraph = new TaskGraphModel();
  missionGraph.setLinks("a", { parent: "M1" });
  missionGraph.setLinks("b", { parent: "M2", needs: ["a"] });
  expect(missionGraph.setLinks("M1", { needs: ["M2"] })).toContain(
    "M1 needs M2, which waits for its child b, which needs a, which is part of M1.",
  );
});

test("a link is rejected if and only if it would prevent a task from completing", async () => {
  const idArbitrary = fc.constantFrom(...MISSION_IDS, ...TASK_IDS);
  const linkArbitrary = fc.oneof(
    fc.tuple(idArbitrary, fc.record({ needs: fc.array(idArbitrary, { maxLength: 1 }) })),
    fc.tuple(
      fc.constantFrom(...TASK_IDS),
      fc.record({ parent: fc.option(fc.oneof(idArbitrary, fc.constantFrom(...MISSION_IDS))) }),
    ),
  );
  await fc.assert(
    fc.property(fc.array(linkArbitrary, { minLength: 20, maxLength: 30 }), (links) => {
      const tasks = new TaskGraphModel();
      for (const [id, changes] of links) {
        const previousTask = tasks.tasksById.get(id);
        const error = tasks.setLinks(id, changes);
        expect(error === null, `${id} ${JSON.stringify(changes)}: ${error}`).toBe(tasks.canAllFinish());
        if (error) tasks.tasksById.set(id, previousTask);
      }
    }),
    { numRuns: 100 },
  );
});
