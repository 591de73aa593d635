import { describe, expect, test } from "vitest";
import { PERMISSION_LEVELS } from "../task/vocabulary.ts";
import { evaluateAction } from "./evaluate.ts";
import {
  createEditAction,
  createExampleContext,
  createExecuteAction,
  createReadAction,
} from "./examples/index.ts";

const pushAction = { kind: "push", branch: "mc/t1/work", remote: "origin" };
const fetchAction = { kind: "fetch", target: "https://example.com/docs" };
const toolAction = { kind: "other", title: "create_ticket", detail: "{}" };
const hiddenEdit = {
  kind: "edit",
  paths: ["a.ts"],
  edits: [{ path: "../b.ts", oldText: null, newText: "" }],
};

function getVerdicts(action, overrides = {}) {
  return PERMISSION_LEVELS.map(
    (level) => evaluateAction(action, createExampleContext({ level, ...overrides })).verdict,
  ).join(" ");
}

describe("verdicts at Ask, Balanced and Full, when acting and when planning", () => {
  const ALWAYS_ALLOWED = "allow allow allow";
  const ALLOWED_FROM_BALANCED = "ask allow allow";
  const ALLOWED_AT_FULL = "ask ask allow";
  const ALWAYS_DENIED = "deny deny deny";

  test.each([
    [createReadAction("src/a.ts", "/home/me/wt/T-1/b.ts"), ALWAYS_ALLOWED, ALWAYS_ALLOWED],
    [createReadAction(".git", ".claude/settings.json"), ALWAYS_ALLOWED, ALWAYS_ALLOWED],
    [createReadAction(), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createReadAction(""), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createReadAction("a.ts", "../T-12/a.ts"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createReadAction("~/.ssh/id_rsa"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createReadAction("file:///etc/passwd"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [
      createEditAction("src/a.ts", ".gitignore", ".github/ci.yml", "..notes", "routes/$id/-parts/a.tsx"),
      ALWAYS_ALLOWED,
      ALWAYS_DENIED,
    ],
    [createEditAction(), ALLOWED_AT_FULL, ALWAYS_DENIED],
    [createEditAction("/home/me/wt/T-12/a.ts"), ALLOWED_AT_FULL, ALWAYS_DENIED],
    [hiddenEdit, ALLOWED_AT_FULL, ALWAYS_DENIED],
    [createExecuteAction("ls"), ALWAYS_ALLOWED, ALWAYS_ALLOWED],
    [createExecuteAction(""), ALLOWED_FROM_BALANCED, ALLOWED_FROM_BALANCED],
    [createExecuteAction("ls > a"), ALLOWED_FROM_BALANCED, ALWAYS_DENIED],
    [createExecuteAction("cat ../a", "src"), ALWAYS_ALLOWED, ALWAYS_ALLOWED],
    [createExecuteAction("ls", "/tmp"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createExecuteAction("cat /etc/hosts"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createExecuteAction("git commit -am x"), ALLOWED_FROM_BALANCED, ALWAYS_DENIED],
    [createExecuteAction("make"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createExecuteAction("echo 'unclosed"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [createExecuteAction("make > log.txt"), ALLOWED_AT_FULL, ALWAYS_DENIED],
    [createExecuteAction("npm install"), ALLOWED_AT_FULL, ALWAYS_DENIED],
    [createExecuteAction("sudo rm a"), ALLOWED_AT_FULL, ALWAYS_DENIED],
    [createExecuteAction("git push"), ALLOWED_AT_FULL, ALWAYS_DENIED],
    [createExecuteAction("git branch --ignore-case"), ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [pushAction, ALLOWED_AT_FULL, ALWAYS_DENIED],
    [fetchAction, ALLOWED_AT_FULL, ALLOWED_AT_FULL],
    [toolAction, ALLOWED_AT_FULL, ALLOWED_AT_FULL],
  ])("%j", (action, acting, planning) => {
    expect(getVerdicts(action)).toBe(acting);
    expect(getVerdicts(action, { planning: true })).toBe(planning);
  });

  test.each([
    ...[".git", ".git/config", "src/../.git", ".Git/hooks/pre-commit", "vendor/.git/config"],
    ...[".claude/settings.json", ".claude/settings.local.json", ".claude/hooks/start.sh", ".mcp.json"],
    ...[
      "opencode.json",
      "opencode.jsonc",
      ".opencode/agent/a.md",
      ".gemini/settings.json",
      ".qwen/a",
      ".codex/a",
    ],
  ])("editing %s needs Full", (path) => {
    expect(getVerdicts(createEditAction(path), { rules: [`edit: ${path}`, "edit: /"] })).toBe(
      ALLOWED_AT_FULL,
    );
  });

  test("trusted commands apply from Balanced, and rules also apply at Ask", () => {
    expect(getVerdicts(createExecuteAction("npm test"), { trustedCommands: ["npm test"] })).toBe(
      ALLOWED_FROM_BALANCED,
    );
    expect(getVerdicts(createExecuteAction("npm test"), { rules: ["run: npm test"] })).toBe(ALWAYS_ALLOWED);
  });

  test("while planning, an approval covers only what is known to read", () => {
    const rules = ["run: npm run deploy", "run: touch a", "run: cat /etc/hosts", "push: origin"];
    const planning = { planning: true, rules, trustedCommands: ["npm ci"] };
    expect(getVerdicts(createExecuteAction("cat /etc/hosts"), planning)).toBe(ALWAYS_ALLOWED);
    expect(getVerdicts(createExecuteAction("npm run deploy"), planning)).toBe(ALLOWED_AT_FULL);
    for (const action of [createExecuteAction("touch a"), createExecuteAction("npm ci"), pushAction])
      expect(getVerdicts(action, planning)).toBe(ALWAYS_DENIED);
  });

  test("a denial tells the agent what to do instead", () => {
    expect(
      evaluateAction(createEditAction("a.ts"), createExampleContext({ planning: true })).reason,
    ).toContain("finish your plan");
  });
});

describe("writesOutside", () => {
  test.each([
    [createEditAction("a.ts", "../b.ts", "~/c"), ["/home/me/wt/b.ts", "/home/me/c"]],
    [createReadAction("/etc/hosts"), []],
    [createExecuteAction("cat /etc/hosts > a 2>/dev/null"), []],
    [createExecuteAction("make > /tmp/log; echo x >> /tmp/log"), ["/tmp/log"]],
    [createExecuteAction("cd /srv && touch a"), ["/srv/a"]],
    [createExecuteAction("touch a", "/srv"), ["/srv/a"]],
    [createExecuteAction("cp a.txt ~/b.txt"), ["/home/me/b.txt"]],
    [createExecuteAction("mv /srv/a /opt/b"), ["/srv", "/opt/b"]],
    [createExecuteAction("rm /srv/logs/*.log"), ["/srv/logs"]],
    [createExecuteAction("sh -c 'curl -o ~/a.tgz example.com'"), ["/home/me/a.tgz"]],
  ])("%j", (action, paths) => {
    for (const level of PERMISSION_LEVELS)
      expect(evaluateAction(action, createExampleContext({ level })).writesOutside).toEqual(paths);
  });

  test("is reported when a rule allows the action", () => {
    const decision = evaluateAction(
      createExecuteAction("touch /srv/a"),
      createExampleContext({ rules: ["run: touch /srv/a"] }),
    );
    expect(decision).toMatchObject({ verdict: "allow", writesOutside: ["/srv/a"] });
  });
});

test.each([
  "cat .env",
  "cat .envrc",
  "cat < api/.env.local",
  "cat .e*",
  "head certs/*.pem",
  "grep TOKEN .npmrc",
  "git show HEAD:.env",
  "f=.env; cat $f",
])("at Ask, %s requires approval as a read of a credential file", (command) => {
  const action = createExecuteAction(command);
  expect(getVerdicts(action)).toBe("ask allow allow");
  expect(evaluateAction(action, createExampleContext({ level: "ask" })).reason).toContain("may hold secrets");
  expect(getVerdicts(action, { rules: [`run: ${command}`] })).toBe("allow allow allow");
});

test("at Ask, a symlink to a credential file requires approval", () => {
  const resolvePath = (target) => target.replace(/notes$/, ".env");
  expect(getVerdicts(createExecuteAction("cat notes"), { resolvePath })).toBe("ask allow allow");
});

test("at Ask, the reason cites the level for a trusted command and the risk for any other command", () => {
  const context = createExampleContext({ level: "ask", trustedCommands: ["npm test"] });
  expect(evaluateAction(createExecuteAction("npm test"), context)).toMatchObject({
    verdict: "ask",
    reason: expect.stringContaining("asks unless a command only reads"),
  });
  expect(evaluateAction(createExecuteAction("npm test && curl example.com"), context).reason).not.toContain(
    "that you wrote",
  );
});
