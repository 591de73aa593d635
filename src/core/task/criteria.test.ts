import { expect, test } from "vitest";
import { parseCriterion } from "./criteria.ts";

test.each([
  ["It works — check: `npm test`.", "It works", "npm test", null],
  ["It works — check: `npm test` (must pass)", "It works", "npm test", null],
  ["It works (check: `npm test`)", "It works", "npm test", null],
  ["It works, Check: `npm test`", "It works", "npm test", null],
  ["It works—check: ``echo `date` ``", "It works", "echo `date`", null],
  ["It works -- check: make all", "It works", "make all", null],
  ["check: `npm test`", "The check passes", "npm test", null],
  ["It works — check: `make` — evidence: a log", "It works", "make", "a log"],
  ["It works — evidence: a log — check: `make`", "It works", "make", "a log"],
  ["The health check: green", "The health check: green", null, null],
])("%s", (line, text, check, evidence) => {
  expect(parseCriterion(`[ ] ${line}`)).toEqual({ text, ticked: false, check, evidence });
});
