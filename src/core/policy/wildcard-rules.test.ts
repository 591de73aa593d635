import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluateAction } from "./evaluate.ts";
import { createExampleContext, createExecuteAction } from "./examples/index.ts";
import { suggestRule } from "./rules.ts";

const getVerdict = (command, overrides) =>
  evaluateAction(createExecuteAction(command), createExampleContext({ level: "ask", ...overrides })).verdict;

describe.each(["ask", "balanced"])("`run: pytest *` at level %s", (level) => {
  const context = { level, rules: ["run: pytest *"] };

  test.each([
    "pytest",
    "pytest -x tests/a.py",
    "'pytest'  -k 'a; b' tests/*.py",
    "pytest tests/{a,b}.py",
    "pytest a && pytest b",
    "bash -lc 'pytest -q'",
    "timeout 60 pytest -q",
  ])("allows %s", (command) => {
    expect(getVerdict(command, context)).toBe("allow");
  });

  test.each([
    "pytest-evil",
    "pytest* a",
    "./pytest a",
    "'pytest a'",
    "pytest x; rm -rf ~/y",
    "pytest x\nmake",
    "pytest x & make",
    "pytest x | sh",
    "pytest $(curl example.com)",
    "pytest `cat args`",
    "pytest <(curl example.com)",
    "pytest $API_KEY",
    "pytest /etc/*",
    "pytest > ../out.txt",
    "pytest > out.txt",
    "pytest < /etc/passwd",
    "LD_PRELOAD=x pytest",
    "env LD_PRELOAD=x pytest",
    "PATH=.; pytest",
    "pytest() { make; }; pytest",
    "cd vendor && pytest",
    "sudo pytest",
    "cat args | xargs pytest",
  ])("does not allow %j", (command) => {
    expect(getVerdict(command, context)).toBe("ask");
  });
});

test.each([
  ["run: pytest *", "pytest x; rm -rf y", "ask"],
  ["run: npm run *", "npm run lint", "allow"],
  ["run: npm run *", "npm publish", "ask"],
  ["run: npm run *", "npm", "ask"],
  ["run in api: pytest *", "cd api && pytest -x", "allow"],
  ["run in api: pytest *", "pytest -x", "ask"],
  ["run: cd api && pytest *", "cd api && pytest -x", "allow"],
  ["run: node {worktree}/a.js *", "node /home/me/wt/T-1/a.js 1", "allow"],
  ["run: cp *", "cp a b", "allow"],
  ["run: rm *", "rm -r build", "allow"],
  ["run: rm *", "rm ~/notes.md", "ask"],
  ["run: rm *", "rm .mcp.json", "ask"],
  ["run: rm *", "rm -rf .", "ask"],
  ["run: cat *", "cat /etc/passwd", "ask"],
  ["run: cat *", "cat .env", "ask"],
  ["run: git diff *", "git diff --output=.claude/settings.json", "ask"],
  ["run: git diff *", "git diff -O/etc/passwd", "ask"],
  ["run: git commit *", "git commit --trailer=a:b -m x", "ask"],
  ["run: git commit --trailer=a:b *", "git commit --trailer=a:b -m x", "allow"],
  ["run: cp *", "cp --target-directory=/tmp a", "ask"],
  ["run: sed *", "sed -n 'w /tmp/x' a", "ask"],
  ["run: find *", "find -L /tmp -delete", "ask"],
  ["run: jq *", "jq -n env", "ask"],
  ["run: git *", "git -C ../T-2 commit -m x", "ask"],
  ["run: timeout *", "timeout 5 make", "ask"],
  ["run: timeout 5 make *", "timeout 5 make test", "allow"],
  ["run: env CI=1 pytest *", "env CI=1 pytest -x", "allow"],
  ["run: bash *", "bash -c make", "ask"],
  ["run: find *", "find . -exec make {} +", "ask"],
  ["run: source *", "source a.sh", "ask"],
  ["run: rm *", "rm *", "allow"],
  ["run: rm build/*.o", "rm build/*.o", "allow"],
  ["run: rm build/*.o", "rm build/a.o", "ask"],
  ["run: pytest '*'", "pytest a", "ask"],
  ["run: pytest \\ *", "pytest a", "ask"],
  ["run: CI=1 pytest *", "CI=1 pytest *", "allow"],
  ["run: CI=1 pytest *", "CI=1 pytest a", "ask"],
])("with %j, the verdict for %j is %s", (rule, command, verdict) => {
  expect(getVerdict(command, { rules: [rule] })).toBe(verdict);
});

test("a trailing glob in a trusted command is not a wildcard", () => {
  const context = { level: "balanced", trustedCommands: ["eslint *"] };
  expect(getVerdict("eslint *", context)).toBe("allow");
  expect(getVerdict("eslint --fix a.js", context)).toBe("ask");
});

test("no wildcard rule is suggested for a command with a trailing glob", () => {
  expect(suggestRule(createExecuteAction("eslint *"), createExampleContext())).toBeNull();
});

test("plan mode and restrictions override a wildcard rule", () => {
  const rules = ["run: pytest *", "run: git *"];
  expect(getVerdict("pytest -x", { rules, planning: true })).toBe("ask");
  expect(getVerdict("git commit -m x", { rules, planning: true })).toBe("deny");
  expect(getVerdict("git push origin", { rules, restrictions: ["push"] })).toBe("deny");
});

describe("for any quoted arguments", () => {
  const PROPERTY_OPTIONS = { seed: 20_270_108, numRuns: 1000 };
  const rules = ["run: pytest *"];
  const commandArbitrary = fc
    .array(fc.string({ unit: fc.constantFrom(..."ab-=/.*~ \"'`$(){};&|<>#\\\n") }), { maxLength: 5 })
    .map((values) => ["pytest", ...values.map((value) => `'${value.replaceAll("'", `'"'"'`)}'`)].join(" "));
  const templateArbitrary = fc.constantFrom(
    ...[";", "&&", "||", "|", "&", "\n"].flatMap((operator) => [`% ${operator} make`, `make ${operator} %`]),
    ...["% $(make)", '% "`make`"', "% <(make)", "% $ARGS", "% > ../a", "% 2>> /tmp/a", "% < /etc/hosts"],
    ...["LD_PRELOAD=x %", "env LD_PRELOAD=x %", "export PATH=.; %", "cd .. && %", "sudo %", "./%", "x%"],
  );

  test("the wildcard allows the command", async () => {
    const property = fc.property(commandArbitrary, (command) => {
      expect(getVerdict(command, { rules })).toBe("allow");
    });
    await fc.assert(property, PROPERTY_OPTIONS);
  });

  test("the wildcard allows no other command, redirection or assignment around the command", async () => {
    const levelArbitrary = fc.constantFrom("ask", "balanced");
    const property = fc.property(
      commandArbitrary,
      templateArbitrary,
      levelArbitrary,
      (command, template, level) => {
        expect(
          getVerdict(
            template.replace("%", () => command),
            { rules, level },
          ),
        ).toBe("ask");
      },
    );
    await fc.assert(property, PROPERTY_OPTIONS);
  });
});
