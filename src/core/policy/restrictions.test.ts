import { expect, test } from "vitest";
import type { Action } from "../task/action.ts";
import { evaluateAction } from "./evaluate.ts";

const createExecuteAction = (command: string): Action => ({ kind: "execute", command, cwd: null });
const createToolAction = (title: string): Action => ({ kind: "other", title, detail: "" });

function getVerdict(restriction: string, action: Action) {
  return evaluateAction(action, {
    level: "full",
    restrictions: [restriction],
    planning: false,
    worktree: "/work",
    branch: "mc/t1/work",
    userHome: "/home/me",
    trustedCommands: [],
    rules: ["git push", "push: origin"],
    resolvePath: (path) => path,
  }).verdict;
}

test.each<[string, Action[], Action[]]>([
  [
    "edit",
    [
      { kind: "edit", paths: ["a"], edits: [] },
      createExecuteAction("echo hi > a"),
      createExecuteAction("rm a"),
    ],
    [{ kind: "read", paths: ["a"] }, createExecuteAction("cat a")],
  ],
  ["shell", [createExecuteAction("ls")], [{ kind: "edit", paths: ["a"], edits: [] }]],
  [
    "web",
    [{ kind: "fetch", target: "https://example.com" }, createExecuteAction("ls && curl example.com")],
    [createExecuteAction("cat curl.md")],
  ],
  [
    "push",
    [
      { kind: "push", branch: "mc/t1/work", remote: "origin" },
      createExecuteAction("git push"),
      createExecuteAction("git -C . push -f"),
    ],
    [createExecuteAction("git stash push"), createExecuteAction("git commit -m push")],
  ],
  ["tools", [createToolAction("tracker: list")], [createExecuteAction("ls")]],
  [
    "tool:close_issue",
    [createToolAction("mcp__tracker__close_issue"), createToolAction("tracker: Close-Issue")],
    [createToolAction("tracker: list_issues")],
  ],
])(
  "%s is denied even at full access and under a rule, and nothing else is",
  (restriction, denied, allowed) => {
    expect(denied.map((action) => getVerdict(restriction, action))).toEqual(denied.map(() => "deny"));
    expect(allowed.map((action) => getVerdict(restriction, action))).toEqual(allowed.map(() => "allow"));
  },
);
