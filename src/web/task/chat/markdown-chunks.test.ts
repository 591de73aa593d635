import * as fc from "fast-check";
import { expect, test } from "vitest";

import { splitMarkdown } from "./markdown-chunks.ts";

const paragraphArbitrary = fc.nat(900).map((length) => `Text ${"a".repeat(length)}`);
const codeBlockArbitrary = fc
  .array(paragraphArbitrary)
  .map((parts) => `\`\`\`\`md\nBEGIN\n\n\`\`\`\n\n${parts.join("\n\n")}\nEND\n\`\`\`\``);
const listItemArbitrary = paragraphArbitrary.map((text) => `- BEGIN ${text}\n\n  END`);
const messageArbitrary = fc
  .array(fc.oneof(paragraphArbitrary, codeBlockArbitrary, listItemArbitrary), { maxLength: 30 })
  .map((blocks) => blocks.join("\n\n"));

test("chunks preserve the text, never split a code block or list item, and are stable when text is appended", () => {
  fc.assert(
    fc.property(messageArbitrary, messageArbitrary, (text, appendedText) => {
      const chunks = splitMarkdown(text);
      expect(chunks.join("")).toBe(text);
      for (const chunk of chunks) expect(chunk.split("BEGIN").length).toBe(chunk.split("END").length);
      expect(splitMarkdown(text + appendedText).slice(0, chunks.length - 1)).toEqual(chunks.slice(0, -1));
    }),
  );
});

test("splits long text unless it contains a link definition", () => {
  const prose = `${"word ".repeat(500)}\n\n`.repeat(3);
  expect(splitMarkdown(prose)).toHaveLength(3);
  expect(splitMarkdown(`${prose}[docs]: https://example.com`)).toHaveLength(1);
});
