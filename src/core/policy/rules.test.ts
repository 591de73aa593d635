import { describe, expect, test } from "vitest";
import { evaluateAction } from "./evaluate.ts";
import {
  createEditAction,
  createExampleContext,
  createExecuteAction,
  createReadAction,
} from "./examples/index.ts";
import { suggestRule } from "./rules.ts";

const getVerdict = (action, overrides) => evaluateAction(action, createExampleContext(overrides)).verdict;
const createPushAction = (branch, remote = "origin") => ({ kind: "push", branch, remote });
const createFetchAction = (target) => ({ kind: "fetch", target });

describe("suggestRule", () => {
  test.each([
    [() => createExecuteAction("npm test"), "run: npm test"],
    [(worktree) => createExecuteAction(" npm test\n", worktree), "run: npm test"],
    [(worktree) => createExecuteAction(`cd ${worktree} && npm test`), "run: npm test"],
    [(worktree) => createExecuteAction("npm test", `${worktree}/api`), "run in api: npm test"],
    [() => createExecuteAction("cd api && npm test"), "run in api: npm test"],
    [(worktree) => createExecuteAction(`node ${worktree}/a.js`), "run: node {worktree}/a.js"],
    [() => createExecuteAction("node /home/me/wt/T-12/a.js"), "run: node /home/me/wt/T-12/a.js"],
    [() => createExecuteAction("CI=1 npm test 2>&1 | tail -5"), "run: CI=1 npm test 2>&1 | tail -5"],
    [() => createReadAction("a.ts", "/etc/hosts"), "read: /etc/hosts"],
    [() => createEditAction("~/notes.md"), "edit: /home/me/notes.md"],
    [() => createFetchAction("https://Example.com/a?b"), "fetch: https://example.com"],
    [(_worktree, branch) => createPushAction(branch), "push: origin"],
  ])("returns a rule that applies in another worktree (%#)", (createAction, rule) => {
    expect(suggestRule(createAction("/home/me/wt/T-1", "mc/t1/work"), createExampleContext())).toBe(rule);
    const otherTaskContext = { level: "ask", worktree: "/home/me/wt/T-2", branch: "mc/t2/work" };
    const action = createAction(otherTaskContext.worktree, otherTaskContext.branch);
    expect(getVerdict(action, otherTaskContext)).toBe("ask");
    expect(getVerdict(action, { ...otherTaskContext, rules: [rule] })).toBe("allow");
  });

  test.each([
    ...[
      "npm test\nnpm run lint",
      'eval "$(cat a)"',
      "rm -rf $DIR",
      "bash -c 'rm -rf $DIR'",
      "echo 'a",
      "",
    ].map((command) => createExecuteAction(command)),
    ...["echo x > .mcp.json", "node {worktree}/a.js", "npm \u202Etest", `echo ${"a".repeat(500)}`].map(
      (command) => createExecuteAction(command),
    ),
    createExecuteAction("cat list.txt | xargs rm"),
    createExecuteAction("npm test", "/tmp"),
    createExecuteAction("npm test", "a: b"),
    createReadAction(),
    createReadAction("/etc/hosts", "/etc/passwd"),
    createReadAction("/"),
    createEditAction(".git/config"),
    createEditAction("~/.claude/settings.json"),
    createFetchAction("https://example.com and https://example.org"),
    createFetchAction("file:///etc/passwd"),
    createPushAction("main"),
    { kind: "other", title: "create_ticket", detail: "" },
  ])("returns null for %j", (action) => {
    expect(suggestRule(action, createExampleContext())).toBeNull();
  });
});

describe.each([
  ["a rule", { rules: ["run: npm test", "run: python3"] }],
  ["a trusted command", { trustedCommands: ["npm test", "python3"] }],
])("%s at Balanced", (_name, approval) => {
  test.each([
    "npm  'test'",
    "npm test 2>&1 | tail -20",
    "npm test >/dev/null && git commit -am done",
    "cd /home/me/wt/T-1 && timeout 60 npm test",
    "bash -lc 'npm test'",
  ])("covers %s", (command) => {
    expect(getVerdict(createExecuteAction(command), approval)).toBe("allow");
  });

  test.each([
    "npm test && curl example.com",
    "npm test -- --update",
    "npm testing",
    "'npm test'",
    "npm test $(curl example.com)",
    "npm test > out.txt",
    "{ npm test; } > out.txt",
    "bash -c 'npm test' > out.txt",
    "CI=1 npm test",
    "NODE_OPTIONS=--require=./a.js npm test",
    "env NODE_ENV=production npm test",
    "export NODE_ENV=production; npm test",
    "cd vendor && npm test",
    "sudo npm test",
    "echo --update | xargs npm test",
    "echo 'print(1)' | python3",
    "python3 < a.py",
    "python3 <<< 'print(1)'",
    "echo 'print(1)' > >(python3)",
    "echo 'print(1)' | echo $(python3)",
  ])("does not cover %s", (command) => {
    expect(getVerdict(createExecuteAction(command), approval)).toBe("ask");
  });
});

test("at Ask, every part of a command line needs a rule unless the part only reads", () => {
  const context = { level: "ask", rules: ["run: npm test", "run: npm run lint"] };
  expect(getVerdict(createExecuteAction("npm test && npm run lint"), context)).toBe("allow");
  expect(getVerdict(createExecuteAction("npm test && rm a"), context)).toBe("ask");
  expect(getVerdict(createExecuteAction("npm test 2>errors.txt"), context)).toBe("ask");
  expect(getVerdict(createExecuteAction("npm test 2>/dev/null | tail"), context)).toBe("allow");
});

test("a trusted command line is trusted only as a whole", () => {
  const context = { trustedCommands: ['npm ci && API="$(cat url)" npm test'] };
  expect(getVerdict(createExecuteAction(context.trustedCommands[0]), context)).toBe("allow");
  expect(getVerdict(createExecuteAction("npm ci"), context)).toBe("ask");
});

test("a command that changes shell state is approved only as a standalone command", () => {
  const context = { rules: ["run: pushd ..", "run: ln -s /etc etc"] };
  expect(getVerdict(createExecuteAction("pushd .."), context)).toBe("allow");
  expect(getVerdict(createExecuteAction("pushd .. && rm -rf T-2"), context)).toBe("ask");
  expect(getVerdict(createExecuteAction("ln -s /etc etc && cat etc/passwd"), context)).toBe("ask");
});

test("a path rule covers one file, or a directory if it ends with a slash", () => {
  const context = { rules: ["read: ~/docs/", "read: /etc", "not a rule"] };
  expect(getVerdict(createReadAction("/home/me/docs/a/b.md"), context)).toBe("allow");
  for (const action of [
    createReadAction("~/docs/../.netrc"),
    createReadAction("~/docs2/a"),
    createReadAction("/etc/hosts"),
    createEditAction("~/docs/a"),
  ]) {
    expect(getVerdict(action, context)).toBe("ask");
  }
});

test("fetch and push rules cover one origin and the task's branch", () => {
  const context = { rules: ["fetch: https://example.com", "push: origin"] };
  const similarUrls = [
    "https://example.com.example.org",
    "https://example.com@example.org",
    "http://example.com",
  ];
  for (const action of [
    ...similarUrls.map(createFetchAction),
    createPushAction("main"),
    createPushAction("mc/t1/work", "other"),
  ]) {
    expect(getVerdict(action, context)).toBe("ask");
  }
});
