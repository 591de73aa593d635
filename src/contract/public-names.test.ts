/** Users' scripts depend on these names. Names may be added, but never removed. */
import { expect, test } from "vitest";
import { contract, operationEntries } from "./index.ts";

const TASK_KEYS = ["id", "title", "status", "state", "labels", "file", "branch", "worktree"];
const TASK_MUTATION_VERBS = [
  "add",
  "edit",
  "start",
  "stop",
  "retry",
  "repeat",
  "merge",
  "reopen",
  "archive",
  "say",
  "return",
  "cancel",
  "accept",
];

const getSchemaKeys = (schema) => Object.keys(schema.shape);
const getItemSchema = (name) => contract[name].output.shape.items.element;
const expectKeys = (schema, keys, name) =>
  expect(getSchemaKeys(schema), name).toEqual(expect.arrayContaining(keys));

test("list operations return items, total and next", () => {
  for (const [name, { output }] of operationEntries.filter(([operationName]) =>
    /\.list$|^(search|export)$/.test(operationName),
  ))
    expectKeys(output, ["items", "total", "next"], name);
});

test("task and mission mutations return the task, and lists omit only the prompt", () => {
  const names = [
    ...TASK_MUTATION_VERBS.map((verb) => `task.${verb}`),
    "task.show",
    "task.wait",
    "ask.answer",
    "mission.add",
    "mission.dispatch",
  ];
  for (const name of names) expectKeys(contract[name].output, [...TASK_KEYS, "prompt"], name);
  for (const name of ["task.list", "mission.list"]) expectKeys(getItemSchema(name), TASK_KEYS, name);
});

test("asks, search hits and the status keep their public fields", () => {
  expectKeys(getItemSchema("ask.list"), ["id", "task", "kind", "text"], "ask.list");
  expectKeys(getItemSchema("search"), ["task"], "search");
  expectKeys(contract.status.output, ["url", "pid"], "status");
});

test("task operations keep their public routes", () => {
  expect(["task.list", "task.add", "task.show", "task.edit"].map((name) => contract[name].route)).toEqual([
    "GET /tasks",
    "POST /tasks",
    "GET /tasks/{id}",
    "PATCH /tasks/{id}",
  ]);
});
