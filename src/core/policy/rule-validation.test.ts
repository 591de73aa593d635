import { expect, test } from "vitest";
import { validateRule } from "./rule-validation.ts";

test.each([
  "run: npm test",
  " run: pytest * ",
  "run in packages/api: npm run *",
  "run: cd api && pytest *",
  "run: node {worktree}/seed.js *",
  "run: rm build/*.o",
  "run: cp * dist",
  "run: echo '*'",
  "read: ~/docs/",
  "edit: /srv/a b.md",
  "fetch: http://localhost:3000",
  "push: origin",
])("accepts %s", (rule) => {
  expect(validateRule(rule)).toBeNull();
});

test.each([
  ["npm test", "kind is unknown"],
  ["exec: make", "kind is unknown"],
  ["run:", 'after "run:" is empty'],
  ["read:  ", 'after "read:" is empty'],
  ["run:make", "exactly one space"],
  ["push:  origin", "exactly one space"],
  ["run: make\nmake test", "line break"],
  ["run: npm run test:*", 'a space and "*"'],
  ["run: *", "program name"],
  ["run: pytest*", "program name"],
  ["run in packages/*: make", "in the directory"],
  ["run in ../api: make", "outside the worktree"],
  ["run: CI=1 pytest *", "one command with literal words"],
  ["run: make && pytest *", "one command with literal words"],
  ["run: pytest; *", "one command with literal words"],
  ["run: pytest > *", "one command with literal words"],
  ["run: pytest # *", "one command with literal words"],
  ["run: source *", "shell state"],
  ["run: cd *", "shell state"],
  ["read: ~/docs/*", 'end a path with "/"'],
  ["fetch: https://*.example.com", "only as the last word"],
  ["push: *", "only as the last word"],
  ["fetch: example.com", "origin"],
  ["fetch: https://example.org/docs", '"https://example.org"'],
])("names the cause for %j", (rule, cause) => {
  expect(validateRule(rule)).toContain(cause);
});
