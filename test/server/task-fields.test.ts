/** Tests every entry of `TASK_FIELD_TABLE` against a server. A new entry is tested without a change to this file. */
import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { FrontmatterValueTypes } from "../../src/core/task/field-definition.ts";
import { TASK_FIELD_TABLE } from "../../src/core/task/field-table.ts";
import { parseTaskFile } from "../../src/storage/formats/task-file.ts";
import { TestServer } from "../support/test-server.ts";

/** A project, agent, environment, team, knowledge set and branch named `sample` exist, and so does the task T-1. */
const SAMPLE_VALUES: FrontmatterValueTypes = {
  string: "sample",
  line: "sample",
  name: "sample",
  assignee: "sample",
  taskId: "T-1",
  date: "2030-01-31",
  boolean: true,
  count: 3,
  amount: 500,
  stringList: ["first", "second"],
  taskIdList: ["T-1"],
};

/** Returns a valid value of the field that differs from the field's default. */
function getSampleValue({ file, default: defaultValue }) {
  if (file.type === "enum") return file.options.findLast((option) => option !== defaultValue);
  return file.type === "boolean" ? !defaultValue : SAMPLE_VALUES[file.type];
}

const FRONTMATTER_FIELDS = Object.entries(TASK_FIELD_TABLE)
  .filter(([, { file }]) => file !== "body")
  .map(([name, definition]) => ({ name, ...definition, value: getSampleValue(definition) }));

const server = new TestServer({
  files: {
    "environments/sample.md": "---\n---\n",
    "teams/sample.md": "---\nlead: scripted\nmembers: [sample]\n---\n",
    "knowledge/sample/Note.md": "A note.\n",
  },
});

beforeAll(async () => {
  server.addAgent("sample", []);
  server.runGit("branch", "sample");
  server.writeHomeFiles({ "projects/sample.md": `---\npath: ${server.repository}\n---\n` });
  await server.start();
  await addTask();
});
afterAll(() => server.close());

function addTask(input = {}) {
  return server.call("task.add", { prompt: "Say hello", project: "shop", ...input });
}

async function expectStoredValue(id: string, name: string, value: unknown) {
  const task = await server.call("task.show", { id });
  expect(task[name]).toEqual(value);
  expect(parseTaskFile(readFileSync(task.file, "utf8")).fields[name]).toEqual(value);
}

describe.each(FRONTMATTER_FIELDS.filter(({ input }) => input))(
  "the input $name",
  ({ name, value, input }) => {
    test("has a description", () => {
      expect(input.description).toBeTruthy();
    });

    test("of task.add reaches the event, the file and the view", async () => {
      const { id } = await addTask({ [name]: value });
      await expectStoredValue(id, name, value);
      expect((await server.listEvents(id))[0]).toMatchObject({ type: "created", fields: { [name]: value } });
    });

    test("of task.edit reaches the event, the file and the view", async () => {
      const { id } = await addTask();
      await server.call("task.edit", { id, [name]: value });
      await expectStoredValue(id, name, value);
      expect((await server.listEvents(id))[1]).toMatchObject({ type: "edited", changes: { [name]: value } });
    });
  },
);

test.each(FRONTMATTER_FIELDS)(
  "an external edit of the key $name reaches the view",
  async ({ name, value }) => {
    const { id, file } = await addTask();
    const textWithoutKey = readFileSync(file, "utf8").replace(new RegExp(`^${name}:.*\n`, "m"), "");
    writeFileSync(file, textWithoutKey.replace("---\n", `---\n${name}: ${JSON.stringify(value)}\n`));
    // An edit that widens access opens an ask, and is applied once the user confirms the edit.
    const [confirmation] = (await server.call("task.show", { id })).asks;
    if (confirmation) await server.call("ask.answer", { id: confirmation.id, text: "allow" });
    await expectStoredValue(id, name, value);
  },
);

test("the fields of the Markdown body reach the file and the view", async () => {
  const { id, file } = await addTask({ prompt: "Say goodbye", criteria: ["It is polite"] });
  const expectedFields = { prompt: "Say goodbye", criteria: [{ text: "It is polite" }] };
  expect(Object.keys(expectedFields)).toEqual(
    Object.keys(TASK_FIELD_TABLE).filter((name) => TASK_FIELD_TABLE[name].file === "body"),
  );
  expect(parseTaskFile(readFileSync(file, "utf8")).fields).toMatchObject(expectedFields);
  expect(await server.call("task.show", { id })).toMatchObject(expectedFields);
});

test("a card has the card fields and no detail field", async () => {
  const { items } = await server.call("board.cards", {});
  for (const [name, { view }] of Object.entries(TASK_FIELD_TABLE))
    expect(name in items[0], name).toBe(view === "card");
});
