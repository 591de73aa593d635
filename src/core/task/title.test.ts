import * as fc from "fast-check";
import { expect, test } from "vitest";
import { deriveTitle, toSlug } from "./title.ts";

test.each([
  ["\n\n# Fix the login\n\nMore", "Fix the login"],
  ["- [ ] Buy milk", "Buy milk"],
  [`The cart shows the wrong total. ${"It happens often. ".repeat(9)}`, "The cart shows the wrong total"],
  ["word ".repeat(40), `${"word ".repeat(15).trim()}…`],
])("the title of %j", (prompt, title) => {
  expect(deriveTitle(prompt)).toBe(title);
});

test("any prompt yields a short single-line title and a slug that is valid for git and file systems", async () => {
  const property = fc.property(fc.string({ unit: "grapheme", maxLength: 200, size: "max" }), (prompt) => {
    const title = deriveTitle(prompt);
    expect(title).toMatch(/^.{0,80}$/);
    expect(title.isWellFormed()).toBe(true);
    expect(toSlug(title)).toMatch(/^[a-z0-9](?:[a-z0-9-]{0,39}[a-z0-9])?$/);
  });
  await fc.assert(property);
});
