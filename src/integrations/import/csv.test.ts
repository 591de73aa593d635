import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { escapeCell, unescapeCell } from "./cell-escaping.ts";
import { readCsv } from "./csv.ts";
import { parseRowKeys } from "./row-keys.ts";
import { inferDateOrder, parseImportedDate } from "./value-parsers.ts";

const cellArbitrary = fc.string({ unit: fc.constantFrom(..."'=+-@ \t\n\",;|1.aé") });

test("an escaped cell is not a formula, and unescapes to the original text", async () => {
  await fc.assert(
    fc.property(cellArbitrary, (text) => {
      expect(escapeCell(text)).not.toMatch(/^\s*[=+\-@]/);
      expect(unescapeCell(escapeCell(text))).toBe(text);
    }),
  );
});

test("a table parses identically with any delimiter, line ending and surrounding lines", async () => {
  const formatArbitrary = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n"),
  });
  const surroundingTextArbitrary = fc.constantFrom(
    ["", ""],
    ["Our tasks\n\n", "\n"],
    ["sep=;\n", ""],
    ["Name\n", ""],
    ["Here:\n```csv\n", "```\n"],
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(cellArbitrary, cellArbitrary), { minLength: 1 }),
      formatArbitrary,
      surroundingTextArbitrary,
      async (rows, options, [before, after]) => {
        const table = await readCsv(
          before + stringify([["Title", "Status"], ...rows], { ...options, quoted_match: /\n/ }) + after,
          {},
          async () => {},
        );
        const trimCells = (tableRows: string[][]) =>
          tableRows.map((cells) => cells.map((text) => text.trim()));
        expect(trimCells(table.rows.map(({ cells }) => cells))).toEqual(
          trimCells(rows).filter((cells) => cells.some(Boolean)),
        );
      },
    ),
  );
});

test("one unambiguous date determines the date order, and conflicting dates leave it undefined", () => {
  expect(parseImportedDate("1/2/30", inferDateOrder(["1/2/30", "13/2/30"]))).toBe("2030-02-01");
  expect(parseImportedDate("1/2/2030 9:00 AM", inferDateOrder(["2/13/2030"]))).toBe("2030-01-02");
  expect(parseImportedDate("47567", undefined)).toBe("2030-03-25");
  expect(inferDateOrder(["13/2/30", "2/13/30"])).toBeUndefined();
});

test("a link list references rows by id or by title, even if the title contains separators", () => {
  const titles = new Set(["PHASE 1 SETUP", "DESIGN, THEN BUILD", "V1 2"]);
  expect(parseRowKeys("Design, then build, Phase 1 setup; v1 2", titles)).toEqual([
    "DESIGN, THEN BUILD",
    "PHASE 1 SETUP",
    "V1 2",
  ]);
  expect(parseRowKeys("eng-1 ENG-2,, #3;4.0,", titles)).toEqual(["ENG-1", "ENG-2", "3", "4"]);
});
