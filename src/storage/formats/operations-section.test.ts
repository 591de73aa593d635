import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseCriterion } from "../../core/task/criteria.ts";
import { TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { renderOperationsSection } from "./operations-section.ts";
import { parseTaskBody, patchTaskBody, withOperationsSection } from "./task-body.ts";

const textArbitrary = fc.stringMatching(/^[A-Za-z][a-z ]{0,12}[a-z]$/);
const operationsArbitrary = fc
  .array(
    fc.record({
      title: fc.oneof(textArbitrary, fc.constantFrom("<!-- operations:end -->", "Done when", "```")),
      status: fc.constantFrom(...TASK_STATUSES),
    }),
    { maxLength: 4 },
  )
  .map((list) =>
    list.map((operation, index) => ({
      ...operation,
      id: `T-${index + 2}`,
      agent: null,
      needs: [],
      file: `a/op (${index}).md`,
    })),
  );
const sectionArbitrary = operationsArbitrary.map(renderOperationsSection);
const briefArbitrary = fc.array(
  fc.oneof(textArbitrary, fc.constantFrom("", "## Scope", "- a point", "```\ncode\n```", "## Operations")),
  { maxLength: 6 },
);
const bodyArbitrary = fc
  .tuple(briefArbitrary, fc.array(textArbitrary, { maxLength: 3 }), fc.boolean())
  .map(([lines, criteria, hasNotes]) => {
    const list =
      criteria.length > 0 ? ["", "## Done when", "", ...criteria.map((text) => `- [ ] ${text}`)] : [];
    return ["", "Sell more", ...lines, ...list, ...(hasNotes ? ["", "## Notes", "Some"] : []), ""].join("\n");
  });

test("rendering and re-rendering the section never changes the brief or the criteria", async () => {
  await fc.assert(
    fc.property(bodyArbitrary, sectionArbitrary, sectionArbitrary, (text, first, second) => {
      const renderedOnce = withOperationsSection(text, first);
      const renderedTwice = withOperationsSection(renderedOnce, second);
      expect(renderedOnce).toContain(first);
      expect(renderedTwice).toBe(renderedOnce.replace(first, () => second));
      expect(parseTaskBody(renderedTwice)).toEqual(parseTaskBody(text));
    }),
    { numRuns: 300 },
  );
});

test("text inserted between the markers is moved below them and is part of the brief", async () => {
  await fc.assert(
    fc.property(
      bodyArbitrary,
      sectionArbitrary,
      sectionArbitrary,
      fc.nat(),
      fc.boolean(),
      (text, first, second, seed, isOwnLine) => {
        const lines = first.split("\n");
        const lineIndex = seed % (lines.length - 1);
        const edited = lines
          .with(lineIndex, `${lines[lineIndex]}${isOwnLine ? "\n" : " "}MY NOTE`)
          .join("\n");
        const saved = withOperationsSection(text, first).replace(first, () => edited);
        const rendered = withOperationsSection(saved, second);
        expect(rendered.split(second).map((part) => part.includes("MY NOTE"))).toEqual([false, true]);
        expect(parseTaskBody(rendered)).toEqual(parseTaskBody(saved));
        expect(parseTaskBody(rendered).prompt).toContain("MY NOTE");
        expect(parseTaskBody(rendered).criteria).toEqual(parseTaskBody(text).criteria);
      },
    ),
    { numRuns: 300 },
  );
});

test("patching the brief and criteria preserves the section", async () => {
  await fc.assert(
    fc.property(bodyArbitrary, bodyArbitrary, sectionArbitrary, (oldBody, newBody, rendered) => {
      const patched = patchTaskBody(withOperationsSection(oldBody, rendered), parseTaskBody(newBody));
      expect(parseTaskBody(patched)).toEqual(parseTaskBody(newBody));
      expect(patched).toContain(rendered);
    }),
    { numRuns: 300 },
  );
});

test("a missing end marker loses no text, and markers in fenced code are ignored", () => {
  const rendered = renderOperationsSection([]);
  const broken = `Sell more\n\n${rendered.replace("<!-- operations:end -->", "")}\nLater\n\n## Done when\n- [ ] Sold\n`;
  expect(parseTaskBody(broken)).toEqual({ prompt: "Sell more\n\nLater", criteria: [parseCriterion("Sold")] });
  expect(withOperationsSection(broken, rendered)).toContain(`${rendered}\n\nLater`);
  const quoted = `\`\`\`\n${rendered}\n\`\`\``;
  expect(parseTaskBody(quoted).prompt).toBe(quoted);
});

test("generated lines are still recognized after a formatter changes them", () => {
  const rendered = renderOperationsSection([
    { id: "T-2", title: "Café", status: "done", agent: null, needs: [], file: "a.md" },
  ]);
  const formatted = rendered
    .normalize("NFD")
    .replace("\n- [", "\n* [")
    .replace(/^_(.*)_$/m, "*$1*  ")
    .replace("from the", "from\u00a0the");
  expect(parseTaskBody(`Sell more\n\n${formatted}\n`).prompt).toBe("Sell more");
});

test("a brief with many markers is parsed without one pass per marker, and keeps its text", () => {
  expect(parseTaskBody(`${"<!-- operations:begin -->\n".repeat(30_000)}Sell more`).prompt).toMatch(
    /Sell more$/,
  );
});
