import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildFtsQuery,
  buildHighlightPattern,
  buildIndexText,
  createSnippet,
  parseSearchQuery,
  splitSnippet,
  tokenizeText,
} from "./search-text.ts";

const database = new DatabaseSync(":memory:");
database.exec("CREATE VIRTUAL TABLE words USING fts5 (body, tokenize = 'ascii')");

function matchesQuery(query: string, text: string): boolean {
  database.prepare("REPLACE INTO words (rowid, body) VALUES (1, ?)").run(buildIndexText(text));
  return (
    database
      .prepare("SELECT 1 FROM words WHERE words MATCH ?")
      .all(buildFtsQuery(parseSearchQuery(query), "AND")).length > 0
  );
}

const syntaxTokenArbitrary = fc.constantFrom(
  ...'"“”*():^-+{}\\\0\ud800 aé\u0301ßİ登한ｶﾞ🚀',
  " OR ",
  " NOT ",
  "NEAR(",
  "body:",
);
const textArbitrary = fc.oneof(
  fc.string({ unit: syntaxTokenArbitrary, maxLength: 20 }),
  fc.string({ unit: "binary", maxLength: 20 }),
  fc.string({ unit: "grapheme", maxLength: 10 }),
);

test.each([
  ["resume", "Mon résumé", "résumé"],
  ["RÉSUMÉ", "my resume", "resume"],
  ["cafe", "cafe\u0301 noir", "café"],
  ["lodz", "Straße in Łódź", "Łódź"],
  ["istanbul", "İSTANBUL", "İSTANBUL"],
  ["οδος", "ΟΔΌΣ", "ΟΔΌΣ"],
  ["录", "修复登录页面", "录"],
  ["api", "修复ＡＰＩ错误", "ＡＰＩ"],
  ["ガイド", "ｶﾞｲﾄﾞを読む", "ガイド"],
  ["로그", "로그인을 고치기", "로그"],
  ["ระบบ", "เข้าสู่ระบบใหม่", "ระบบ"],
  ["foo-bar", "a foo_bar b", "foo_bar"],
  ["total", "subtotal, roundTotal()", "Total"],
  ["🚀", "ship🚀now", "🚀"],
])("%s is found in %s", (query, text, expectedHighlight) => {
  expect(matchesQuery(query, text)).toBe(true);
  const { snippet, marks } = createSnippet(
    `${"ß… ".repeat(90)}${text}`,
    buildHighlightPattern(parseSearchQuery(query)),
  );
  expect(marks.map((mark) => snippet.slice(...mark))).toEqual([expectedHighlight]);
});

test("a long run of one character does not slow down snippet creation", () => {
  const { marks } = createSnippet(
    `${"哈".repeat(500)} 好`,
    buildHighlightPattern(parseSearchQuery(`${"哈".repeat(39)}好`)),
  );
  expect(marks).toHaveLength(1);
});

test("any text with at least one word matches itself as a query", async () => {
  await fc.assert(
    fc.property(textArbitrary, (text) => tokenizeText(text).length === 0 || matchesQuery(text, text)),
    { numRuns: 2000 },
  );
});

test("a snippet is well-formed and equals its concatenated segments", async () => {
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, (query, text) => {
      const { snippet, marks } = createSnippet(
        `${text} ${query}`.repeat(12),
        buildHighlightPattern(parseSearchQuery(query)),
      );
      expect(snippet.isWellFormed()).toBe(true);
      const segments = splitSnippet(snippet, marks).map((segment) => segment.text);
      expect(segments.join("")).toBe(snippet);
    }),
    { numRuns: 1000 },
  );
});
