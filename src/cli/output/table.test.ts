import { expect, test } from "vitest";
import { renderColourMarkers } from "./colour.ts";
import { sanitizeTerminalText } from "./invocation.ts";
import { formatTable } from "./table.ts";

const text = sanitizeTerminalText(
  formatTable([
    ["NAME", "STATE", "NOTE"],
    ["修复", "done", "\u001b[2J"],
    ["abc", "queued", "b"],
  ]),
);

test("aligns columns with wide characters, and omits colour for a pipe", () => {
  expect(renderColourMarkers({ isTTY: false }, text)).toBe(
    "NAME  STATE   NOTE\n修复  done    \uFFFD[2J\nabc   queued  b",
  );
});

test("emits colour codes for a terminal, and replaces control codes in the input", () => {
  const rendered = renderColourMarkers({ isTTY: true, hasColors: () => true }, text);
  expect(rendered).toContain("\u001b[32mdone\u001b[0m    \uFFFD[2J");
  expect(renderColourMarkers({ isTTY: true, hasColors: () => false }, text)).not.toContain("\u001b");
});
