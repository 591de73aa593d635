import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createCheckCriterion, parseCriterion } from "../../core/task/criteria.ts";
import { DEFAULT_TASK_FIELDS } from "../../core/task/task-fields.ts";
import { PERMISSION_LEVELS, TASK_PRIORITIES, TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { FileError } from "../files/disk.ts";
import { normaliseTaskBody } from "./task-body.ts";
import { parseTaskFile, patchTaskFile, renderTaskFile } from "./task-file.ts";

function applyPatch(text, changes) {
  const file = parseTaskFile(text);
  return patchTaskFile(text, file, { ...file.fields, id: file.id ?? "T-1", rev: 2, ...changes });
}

const buildTaskFile = (frontmatter, body = "Do it.\n") =>
  `---\nid: T-1\ntitle: A task\n${frontmatter}\n---\n\n${body}`;

function getParseError(text) {
  try {
    parseTaskFile(text);
  } catch (error) {
    if (error instanceof FileError) return `${error.line}: ${error.message}`;
    throw error;
  }
}

test("a new file omits default values", () => {
  const criteria = [
    parseCriterion("It opens — check: `npm test -- redirect`"),
    parseCriterion("No open redirect — evidence: a test"),
  ];
  const task = {
    ...DEFAULT_TASK_FIELDS,
    id: "T-12",
    rev: 1,
    title: "Fix it",
    prompt: "People land on `/`.",
    labels: ["auth"],
    criteria,
  };
  expect(renderTaskFile(task)).toBe(
    "---\nid: T-12\ntitle: Fix it\nstatus: backlog\nlabels: [auth]\nrev: 1\n---\n\nPeople land on `/`.\n\n## Done when\n\n- [ ] It opens — check: `npm test -- redirect`\n- [ ] No open redirect — evidence: a test\n",
  );
});

describe("parsing manually written values", () => {
  test.each([
    ["Status: In Progress", { status: "active" }],
    ["status: TO-DO", { status: "backlog" }],
    ["labels: a, b", { labels: ["a", "b"] }],
    ["Tags:\n- a\n- 2", { labels: ["a", "2"] }],
    ["priority: high", { priority: "P1" }],
    ["priority: p0  # now", { priority: "P0" }],
    ["assignee: '@bob'", { agent: "bob" }],
    ["depends_on: t-2, T3", { needs: ["T-2", "T-3"] }],
    ["new-branch: No", { newBranch: false }],
    ["estimate: 1.50", { estimate: "1.50" }],
    ["agent:\nlabels: []", { agent: null, labels: [] }],
    ["due: 2027/3/4", { due: "2027-03-04" }],
    ["due: 25.03.2027", { due: "2027-03-25" }],
    ["due: 3/25/2027", { due: "2027-03-25" }],
    ["Due date: March 4th, 2027", { due: "2027-03-04" }],
    ["due: 2027-03-04T23:00:00Z", { due: "2027-03-04" }],
  ])("%j", (frontmatter, fields) => {
    expect(parseTaskFile(buildTaskFile(frontmatter)).fields).toMatchObject(fields);
  });

  test("criteria in any list style, wrapped or not", () => {
    const body =
      "Do it.\n\n### done when:\n- [X] One\n* [ ] Two -- check: make\n1. Three, which\n   wraps\n\n## Notes\n\n- Not one\n";
    expect(parseTaskFile(buildTaskFile("", body)).fields).toMatchObject({
      prompt: "Do it.\n\n## Notes\n\n- Not one",
      criteria: [
        { text: "One", ticked: true },
        { text: "Two", check: "make" },
        { text: "Three, which wraps" },
      ],
    });
  });

  test("a number after a hash is part of the title, and a comment is not", () => {
    const text = "---\nid: T-1\ntitle: Fix issue #12 now\n---\n";
    expect(parseTaskFile(text).fields.title).toBe("Fix issue #12 now");
    expect(parseTaskFile(applyPatch(text, { title: "New" })).fields.title).toBe("New");
    expect(parseTaskFile(text.replace("#12", "# for")).fields.title).toBe("Fix issue");
  });

  test("a list inside fenced code is not parsed as criteria", () => {
    expect(parseTaskFile(buildTaskFile("", "```\n## Done when\n- [ ] x\n```\n")).fields.criteria).toEqual([]);
  });

  test.each([
    ["due: 03/04/2027", '4: Cannot read `due`: "03/04/2027" is ambiguous'],
    ["due: 2027-02-30", "is not a date"],
    ["agent: [@bob]", "4: This is not valid YAML"],
    ["priority: soon", '4: Cannot read `priority`: "soon" is not one of P0'],
    ["status: done\nStatus: backlog", "5: Cannot read `Status`: it means the same as `status`"],
  ])("%j is reported with its line", (frontmatter, message) => {
    expect(getParseError(buildTaskFile(frontmatter))).toContain(message);
  });
});

describe("a patch changes only the affected lines", () => {
  test("with CRLF, a BOM, a comment, an unknown key, a custom heading and dashes in the title", () => {
    const lines = [
      "\uFEFF---",
      "# mine",
      "id: T-1",
      'title:   "Before --- after"',
      "Priority: high  # for now",
      "owner_team:  {a: 1}",
      "---",
      "Text",
      "",
      "## My notes",
      "---",
      "x",
    ];
    const text = lines.join("\r\n");
    expect(applyPatch(text, { priority: "P0" })).toBe(
      text.replace("high", "P0").replace("1}\r\n", "1}\r\nrev: 2\r\n"),
    );
  });

  test("a block list keeps its style and its comments", () => {
    const text = buildTaskFile("labels:\n  - a # first\n  - b\nrev: 1");
    expect(applyPatch(text, { labels: ["a", "c"] })).toBe(
      buildTaskFile("labels:\n  - a # first\n  - c\nrev: 2"),
    );
  });

  test("ticking a criterion changes only its checkbox", () => {
    const text = buildTaskFile("rev: 2", "## Done when\n* [ ] One  -- check: make\n* Two\n\n## Notes\n");
    const criteria = parseTaskFile(text).fields.criteria.map((criterion) => ({ ...criterion, ticked: true }));
    expect(applyPatch(text, { criteria })).toBe(
      text.replace("[ ] One", "[x] One").replace("* Two", "* [x] Two"),
    );
  });

  test("changing the brief preserves the position of the criteria", () => {
    const text = buildTaskFile("rev: 2", "Old.\n\n## Done when\n\n* [ ] One\n\n## Notes\n\nMine.\n");
    expect(applyPatch(text, { prompt: "New.\n\n## Notes\n\nMine." })).toBe(text.replace("Old.", "New."));
  });
});

const EDGE_CASE_FRAGMENTS = [
  "---",
  "...",
  "## Done when",
  "# Heading",
  "- [ ] item",
  "- [x] done — check: `a`",
  "```",
  "~~~",
  "  indented",
  "",
  " ",
  "a: b",
  "#",
  "'",
  '"',
  "`",
  "\\",
  "null",
  "\t",
  "\u2028",
  "修复",
];
const fragmentArbitrary = fc.oneof(
  fc.constantFrom(...EDGE_CASE_FRAGMENTS),
  fc.string({ unit: "binary", maxLength: 12 }),
  fc.string({ maxLength: 12 }),
);
const textArbitrary = fc
  .array(fc.tuple(fragmentArbitrary, fc.constantFrom("\n", "\n", "\r\n", "\n\n", " ", "")))
  .map((parts) => parts.flat().join(""));
const singleLineArbitrary = textArbitrary
  .map((text) =>
    text
      .toWellFormed()
      .replace(/[\r\n\u2028\u2029\0]/g, " ")
      .trim(),
  )
  .filter(Boolean);
const criterion = fc
  .oneof(singleLineArbitrary.map(parseCriterion), singleLineArbitrary.map(createCheckCriterion))
  .filter(({ text }) => text);
const fields = fc
  .record(
    {
      title: singleLineArbitrary,
      prompt: textArbitrary,
      criteria: fc.array(criterion, { maxLength: 3 }),
      status: fc.constantFrom(...TASK_STATUSES),
      priority: fc.constantFrom(...TASK_PRIORITIES),
      permission: fc.constantFrom(...PERMISSION_LEVELS),
      labels: fc.uniqueArray(singleLineArbitrary, { maxLength: 3 }),
      base: fc.option(singleLineArbitrary),
      draft: fc.boolean(),
    },
    { requiredKeys: [] },
  )
  .map((generatedFields) =>
    generatedFields.prompt === undefined
      ? generatedFields
      : { ...generatedFields, prompt: normaliseTaskBody(generatedFields.prompt).prompt },
  );

test("any task round-trips through its file after any edit", async () => {
  const property = fc.property(fields, fields, (first, second) => {
    const task = { ...DEFAULT_TASK_FIELDS, title: "A task", ...first };
    const text = renderTaskFile({ ...task, id: "T-1", rev: 1 });
    expect(parseTaskFile(text).fields).toEqual(task);
    expect(parseTaskFile(applyPatch(text, second)).fields).toEqual({ ...task, ...second });
  });
  await fc.assert(property, { numRuns: 500 });
});

test("an edit preserves all unrelated lines", async () => {
  const unknownLines = [
    "# a comment",
    "",
    "team:   blue # why",
    "nested:\n  a: [1,   2]\n  b: |\n    text",
    "'quoted key': \"x\"",
  ];
  const knownLines = [
    "id: T-1",
    "Title: 'A task'",
    "Status: In Progress # soon",
    "labels:\n- a\n- b",
    "priority:",
    "draft: no",
  ];
  const frontmatter = fc.shuffledSubarray([...unknownLines, ...knownLines], {
    minLength: unknownLines.length + knownLines.length,
  });
  const property = fc.property(
    frontmatter,
    textArbitrary,
    fields,
    fc.constantFrom("\n", "\r\n"),
    (lines, body, changes, ending) => {
      const normalizedBody = body.toWellFormed().replaceAll("\0", "").replace(/\r\n?/g, "\n");
      const text = `---\n${lines.join("\n")}\n---\n${normalizedBody}`.replaceAll("\n", ending);
      const result = applyPatch(text, changes);
      expect(parseTaskFile(result).fields).toEqual({ ...parseTaskFile(text).fields, ...changes });
      for (const unknownLine of unknownLines)
        expect(result).toContain(`${unknownLine}\n`.replaceAll("\n", ending));
      expect(result).toContain(`# soon${ending}`);
      if (!("prompt" in changes || "criteria" in changes))
        expect(result.endsWith(`---\n${normalizedBody}`.replaceAll("\n", ending))).toBe(true);
    },
  );
  await fc.assert(property, { numRuns: 500 });
});

test("parsing any text returns a task or throws an error with a line number", async () => {
  const property = fc.property(textArbitrary, textArbitrary, (frontmatter, body) => {
    expect(getParseError(`---\n${frontmatter}\n---\n${body}`) ?? "1: none").toMatch(/^\d+: /);
  });
  await fc.assert(property, { numRuns: 1000 });
});

test.each([
  ["no fields", "{}"],
  ["an alias of the changed value", "labels: &same [gpu]\nrequires: *same"],
  ["a key on a line of its own", "? labels\n: [gpu]"],
  ["a comment that would become part of a block scalar", "title: |\n  Two\n  lines\nlabels: [gpu]\n  # Mine"],
  ["indented fields", "  title: Fix issue #12\n  labels: [gpu]"],
])("changing one field affects no other field in YAML with %s", (_, yaml) => {
  const text = `---\n${yaml}\n---\nDo it\n`;
  const file = parseTaskFile(text);
  for (const labels of [[], ["new"]]) {
    const fields = { ...file.fields, labels };
    expect(parseTaskFile(patchTaskFile(text, file, { ...fields, id: "T-1", rev: 2 })).fields).toEqual(fields);
  }
});

test("nested aliases and oversized numbers are rejected", () => {
  const levels = Array.from(
    { length: 9 },
    (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
  );
  const createParseCall = (yaml: string) => () => parseTaskFile(`---\n${yaml}\n---\nDo it\n`);
  expect(createParseCall(["a0: &a0 x", ...levels].join("\n"))).toThrow("alias");
  expect(createParseCall(`maxCost: ${"9".repeat(400)}`)).toThrow("not an amount");
  expect(createParseCall(`rev: ${"9".repeat(400)}`)).toThrow("not a whole number");
});
