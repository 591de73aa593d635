import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extractNoteSection, parseNoteLinks, replaceNoteLinks, stripNoteComments } from "./note-links.ts";

test.each([
  ["[[Dog]]", "Dog", "", "Dog"],
  ["[[Pets/Dog.md | my dog ]]", "Pets/Dog.md", "", "my dog"],
  ["| [[Dog\\|Rex]] |", "Dog", "", "Rex"],
  ["[[Dog#Food#Dry]]", "Dog", "Dry", "Dog > Food > Dry"],
  ["![[Dog#^bark]]", "Dog", "^bark", "Dog > ^bark"],
  ["[[#Food]]", "", "Food", "Food"],
  ["[him](My%20dog%20(old).md#Food)", "My dog (old).md", "Food", "him"],
  ["[him](<My dog.md>)", "My dog.md", "", "him"],
])("%s is a link", (text, target, anchor, label) => {
  expect(parseNoteLinks(text)).toMatchObject([{ target, anchor, label }]);
});

test.each([
  "`[[a]]`",
  "```sh\nif [[ -f a ]]\n```",
  "~~~\n[[a]]",
  "%% [[a]] %%",
  "\\[[a]]",
  "[a](https://example.com)",
])("%s is not a link", (text) => expect(parseNoteLinks(text)).toEqual([]));

test("an embed extracts a section or a block, and comments are stripped outside code", () => {
  const text = "# A\none\n## B: c\ntwo ^id\n```\n# no heading\n```\n# D\n\n| x |\n\n^table";
  expect(extractNoteSection(text, "b c")).toBe("## B: c\ntwo ^id\n```\n# no heading\n```");
  expect(extractNoteSection("one\n\ntwo ^id", "^id")).toBe("two");
  expect([extractNoteSection(text, "^table"), extractNoteSection(text, "E")]).toEqual(["| x |", null]);
  expect(stripNoteComments("a %%b%% `%%c%%`")).toBe("a  `%%c%%`");
});

test("replacing each link with its source text is the identity", async () => {
  const unit = fc.constantFrom("[[", "]]", "](", ..."[]()!|#%`\\\n a🚀");
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      expect(replaceNoteLinks(text, ({ start, end }) => text.slice(start, end))).toBe(text);
    }),
    { numRuns: 500 },
  );
});

test("a megabyte of any repeated markup token is parsed quickly", () => {
  for (const markup of ["~", "`", "[", "[a](", "> ", "%%"])
    expect(parseNoteLinks(`${markup.repeat(1_000_000 / markup.length)} [[end]]`).at(-1)?.target).toBe("end");
});
