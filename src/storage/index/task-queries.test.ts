import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import { getBoardColumn } from "../../core/task/derived-state.ts";
import { USER_ACTOR } from "../../core/task/events.ts";
import { isArchived, type Task } from "../../core/task/task.ts";
import { getTimeThresholds, TIME_FLAG_RULES } from "../../core/task/time-thresholds.ts";
import { BOARD_COLUMNS, TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { Home } from "../files/home.ts";
import { IndexDatabase } from "./database.ts";
import { listOpenAsks } from "./inbox-queries.ts";
import { getTaskIndexSchema } from "./schema.ts";
import { TaskIndex } from "./task-index.ts";
import { dependsOnRuntimeState, toTaskRow } from "./task-projections.ts";
import { TaskQueries } from "./task-queries.ts";

const home = new Home("/nowhere");
const timeArbitrary = fc.integer({ min: 0, max: 96 }).map((hours) => new Date(Date.UTC(2027, 0, 1, hours)));
const id = fc.integer({ min: 1, max: 8 }).map((number) => `T-${number}`);
const fields = fc.record({
  status: fc.constantFrom(...TASK_STATUSES),
  project: fc.constantFrom(null, "shop", "blog"),
  due: fc.constantFrom(null, "2027-01-02", "2027-01-03"),
  labels: fc.subarray(["bug"]),
  needs: fc.subarray(["T-9"]),
});
const task = fc
  .tuple(id, fields, timeArbitrary, fc.constantFrom("tasks/a.md", "archive/tasks/a.md"))
  .map(([id, fields, at, file]) =>
    createInitialTask(id, {
      type: "created",
      seq: 1,
      rev: 1,
      at: at.toISOString(),
      actor: USER_ACTOR,
      file,
      fields,
      titleIsDerived: true,
    }),
  );
const filter = fc.record(
  {
    project: fc.subarray(["shop", "blog"]),
    status: fc.subarray([...TASK_STATUSES]),
    label: fc.subarray(["bug"]),
    archived: fc.boolean(),
  },
  { requiredKeys: [] },
);

test("cached counts and stored rows match the tasks after any sequence of writes and clock changes", async () => {
  const steps = fc.array(fc.tuple(fc.oneof(task, task, id), filter, timeArbitrary), {
    minLength: 10,
    maxLength: 30,
  });
  await fc.assert(
    fc.property(steps, (steps) => {
      const database = new IndexDatabase(":memory:", getTaskIndexSchema(home.root));
      const [index, queries, tasks] = [
        new TaskIndex(database, home),
        new TaskQueries(database),
        new Map<string, Task>(),
      ];
      for (const [change, filter, now] of steps) {
        if (typeof change === "string") {
          index.remove(change);
          tasks.delete(change);
        } else {
          index.put(change, null);
          tasks.set(change.id, change);
        }
        const matchesFilter = (allowedValues, ...values) =>
          !allowedValues?.length || values.some((value) => allowedValues.includes(value));
        const expectedTasks = [...tasks.values()]
          .filter(
            (task) =>
              isArchived(task) === (filter.archived ?? false) && matchesFilter(filter.label, ...task.labels),
          )
          .filter(
            (task) =>
              matchesFilter(filter.project, task.project) && matchesFilter(filter.status, task.status),
          )
          .sort((left, right) => left.id.localeCompare(right.id));
        const { today, staleBefore } = getTimeThresholds(now);
        const counts = BOARD_COLUMNS.toSorted().map((lane) => {
          const countMatching = (predicate) =>
            expectedTasks.filter((task) => getBoardColumn(task) === lane && predicate(task)).length;
          return {
            lane,
            total: countMatching(() => true),
            attention: countMatching(({ asks }) => asks.length > 0),
            overdue: countMatching(
              ({ status, due }) => TIME_FLAG_RULES.overdue.statuses.includes(status) && due && due < today,
            ),
            stale: countMatching(
              ({ status, updatedAt }) =>
                TIME_FLAG_RULES.stale.statuses.includes(status) && updatedAt < staleBefore,
            ),
          };
        });
        const omitEmptyColumns = (columns) =>
          columns.filter(({ total }) => total > 0).map((column) => ({ ...column }));
        expect(omitEmptyColumns(queries.getColumnCounts(filter, now))).toEqual(omitEmptyColumns(counts));
        expect(queries.countTasks(filter, now)).toBe(expectedTasks.length);
        const project = filter.project?.[0];
        const asks = [...tasks.values()]
          .filter((task) => !project || task.project === project)
          .flatMap((task) => task.asks)
          .sort((left, right) => left.at.localeCompare(right.at) || left.task.localeCompare(right.task));
        const inbox = listOpenAsks({ queries, database }, null, { project }, 2);
        expect([inbox.asks.slice(0, 2), inbox.total]).toEqual([asks.slice(0, 2), asks.length]);
        const page = { limit: 100, offset: 0 };
        expect(queries.listTasks(filter, "id", page, now)).toEqual(expectedTasks);
        const buildRow = (task) => ({
          ...toTaskRow(task, home),
          ...(dependsOnRuntimeState(task) && { activity: `${+now}` }),
        });
        const rows = Buffer.from(queries.serializeRows(filter, "id", page, now, buildRow));
        expect(JSON.parse(`[${rows}]`)).toEqual(expectedTasks.map(buildRow));
      }
      database.close();
    }),
    { numRuns: 40 },
  );
});
