import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DomainError } from "../../core/errors/domain-error.ts";
import { parseBacklogBody } from "./backlog-body.ts";
import { readSourceFromBytes } from "./files.ts";

const readFromText = (text: string) => readSourceFromBytes(Buffer.from(text), {}, async () => {});
const createStrings = (count: number, createItem: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => createItem(index));

test.each([
  ["```\nTitle\nCart\n```", []],
  ["Here they are:\n\n```csv\nTitle,Status\nCart,Done\n```\n\nAnything else?", ["row 8"]],
  ['Title,Notes\nCart,"Run\n```\nnpm test\n```"', []],
  ["| Title | Status |\n|:--|---|\n| Cart | Done |", []],
  ['Here:\n```json\n[{"title": "Cart"}]\n```\nMore?', []],
  [`[{"title": "Cart"}, {"title": ${"[".repeat(50_000)}${"]".repeat(50_000)}}]`, ["item 2"]],
])("text around a pasted table is not imported as a task (%#)", async (text, expectedSkipped) => {
  const source = await readFromText(text);
  expect(source.tasks.map(({ title }) => title)).toEqual(["Cart"]);
  expect(source.skipped.map(({ where }) => where)).toEqual(expectedSkipped);
});

test("only an object's own properties are imported", async () => {
  const { tasks } = await readFromText('[{"title": "One", "constructor": "Sam"}, {"title": "Two"}]');
  expect(tasks.map(({ extras }) => extras)).toEqual([[["constructor", "Sam"]], []]);
});

test("a table that would exhaust memory is rejected", async () => {
  await expect(readFromText(`Title,${createStrings(5000, (index) => `c${index}`)}\nCart`)).rejects.toThrow(
    "5000 columns",
  );
  await expect(readFromText(`[${createStrings(200_001, () => "{}")}]`)).rejects.toThrow("200,000 tasks");
});

test("any text is either parsed or rejected with a domain error", async () => {
  const fragmentArbitrary = fc.constantFrom("Title", "Needs", '"title"', "```", ...'[]{}:",;|\t\r\n\n -1a');
  const property = fc.asyncProperty(fc.array(fragmentArbitrary, { size: "medium" }), async (parts) => {
    await readFromText(parts.join("")).catch((error) => expect(error).toBeInstanceOf(DomainError));
  });
  await fc.assert(property);
});

test("criteria are parsed from a Backlog.md body regardless of trailing whitespace and length", () => {
  const body =
    "## Description\n\nAdd it.\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 Adds\n  up\n<!-- AC:END -->\n\n## Notes\n- [ ] Mine";
  const { prompt, criteria = [] } = parseBacklogBody(body.replaceAll("\n", " \n"));
  expect(prompt.replace(/\s+/g, " ").trim()).toBe("Add it. ## Notes - [ ] Mine");
  expect(criteria.map((text) => text.replace(/ +/g, " "))).toEqual(["[x] Adds up"]);
  for (const line of ["\n", "<!-- AC:BEGIN -->\n"])
    expect(parseBacklogBody(`# A${line.repeat(100_000)}B`).criteria).toEqual([]);
});
