import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { expandGap, getDisplayText, getGapBetween, parseHunks } from "./hunks.ts";

/** Includes lines that resemble patch syntax. */
const linesArbitrary = fc.array(
  fc.constantFrom("a", "b", "", "-- x", "++ y", "@@ -1 +1 @@", "\\ z", "diff --git"),
  {
    minLength: 1,
    maxLength: 40,
    size: "max",
  },
);

test("hunks and their surrounding gaps reconstruct both files with correct line numbers", async () => {
  const editsArbitrary = fc.array(fc.tuple(fc.nat(40), fc.nat(2), fc.subarray(["c", "d"])), { maxLength: 3 });
  await fc.assert(
    fc.property(linesArbitrary, editsArbitrary, fc.nat(3), (before, changes, context) => {
      const after = changes.reduce(
        (result, [start, deleteCount, insertedLines]) =>
          result.toSpliced(start, deleteCount, ...insertedLines),
        before,
      );
      fc.pre(after.length > 0);
      const [oldText, newText] = [`${before.join("\n")}\n`, `${after.join("\n")}\n`];
      const hunks = parseHunks(createTwoFilesPatch("a", "b", oldText, newText, "", "", { context }));
      const allLines = [...hunks, undefined].flatMap((hunk, index) => [
        ...expandGap(getGapBetween(hunks[index - 1], hunk), newText).lines,
        ...(hunk?.lines ?? []),
      ]);
      const numberLines = (texts: string[]) => texts.map((text, index) => [index + 1, text]);
      expect(allLines.filter(({ kind }) => kind !== "added").map((line) => [line.old, line.text])).toEqual(
        numberLines(before),
      );
      expect(allLines.filter(({ kind }) => kind !== "removed").map((line) => [line.new, line.text])).toEqual(
        numberLines(after),
      );
    }),
  );
});

test("displays a carriage return only if the line ending changed", () => {
  const [hunk] = parseHunks("@@ -1,3 +1,3 @@\n a\r\n-b\r\n-c\r\n+b\n+d\r\n\\ No newline at end of file\n");
  expect(hunk?.lines.map(getDisplayText)).toEqual(["a", "b\r", "c", "b", "d"]);
  expect(hunk?.lines.at(-1)?.isMissingNewline).toBe(true);
});
