import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PERMISSION_LEVELS } from "../task/vocabulary.ts";
import { evaluateAction } from "./evaluate.ts";
import {
  createEditAction,
  createExampleContext,
  createExecuteAction,
  createReadAction,
  parseExampleCommands,
} from "./examples/index.ts";
import { suggestRule } from "./rules.ts";

const loadExamples = (name) =>
  parseExampleCommands(readFileSync(new URL(`examples/${name}.txt`, import.meta.url), "utf8"));
const getVerdict = (command, overrides = {}) =>
  evaluateAction(createExecuteAction(command), createExampleContext(overrides)).verdict;

const READ_COMMANDS = [
  ...loadExamples("reads"),
  "ls \\\n  -la \\\n  src",
  "cd src\nls\npwd",
  "cat <<'EOF'\n$(git push)\nEOF",
];
const WRITE_COMMANDS = [
  ...loadExamples("changes"),
  `git commit -m "$(cat <<'EOF'\nFix the user's \`login\` (again)\n\nIt ran $(twice).\nEOF\n)"`,
  "git commit -F - <<EOF\nA plain message\nEOF",
  "cat > src/a.ts <<'EOF'\nconst home = `$HOME`;\nEOF",
  "cat <<-EOF | tee notes.md\n\tBuilt on $(date)\n\tEOF",
];
const ASK_COMMANDS = [
  ...loadExamples("asks"),
  "ls\ngit push",
  `echo "$(cat <<'EOF'\ntext\nEOF)"\ngit push\nEOF\n)"`,
  "ls # a comment\\\ngit push",
  "cat <<EOF\n$(git push)\nEOF",
  "cat <<EOF\n`git push`\nEOF",
  "cat <<EOF\n$\\\n(git push)\nEOF",
  "cat <<EOF\nEO\\\nF\ngit push\nEOF",
  "cat <<'EOF'\ntext\nEOF\ngit push",
  "cat <<EOF\nnever closed",
  "bash <<'EOF'\nls\nEOF",
  "python3 - <<'EOF'\nprint(1)\nEOF",
  "cat > ../a <<'EOF'\nx\nEOF",
  "sed '1a text\nw /tmp/a' a",
  "cat ~\\\n/.netrc",
  "ls\rgit push",
  "cat a\0b",
];

describe("at Ask", () => {
  test.each(READ_COMMANDS)("allows a read unless it may name a credential file: %s", (command) => {
    const { verdict, reason } = evaluateAction(
      createExecuteAction(command),
      createExampleContext({ level: "ask" }),
    );
    expect(verdict, reason).toBe(command.includes(" .env") ? "ask" : "allow");
  });

  test.each([...WRITE_COMMANDS, ...ASK_COMMANDS])("asks: %s", (command) => {
    expect(getVerdict(command, { level: "ask" })).toBe("ask");
  });
});

describe("at Balanced", () => {
  test.each(READ_COMMANDS)("reads: %s", (command) => {
    expect(evaluateAction(createExecuteAction(command), createExampleContext())).toMatchObject({
      verdict: "allow",
      writesOutside: [],
    });
    expect(getVerdict(command, { planning: true })).toBe("allow");
  });

  test.each(WRITE_COMMANDS)("changes: %s", (command) => {
    expect(evaluateAction(createExecuteAction(command), createExampleContext())).toMatchObject({
      verdict: "allow",
      writesOutside: [],
    });
    expect(getVerdict(command, { planning: true, level: "full" })).toBe("deny");
  });

  test.each(ASK_COMMANDS)("asks: %s", (command) => {
    const decision = evaluateAction(createExecuteAction(command), createExampleContext());
    expect(decision.verdict).toBe("ask");
    expect(decision.reason).toMatch(/^Its? .+\.$/);
    expect(decision.reason).not.toContain("could not be judged");
  });

  test.each([
    ["ls && curl example.com", "It sends data to the network (curl)."],
    ["git push", "It pushes to a remote (git push)."],
    ["cat ~/.netrc", "It reads outside the worktree (/home/me/.netrc)."],
    ["echo x > ../a", "It writes outside the worktree (/home/me/wt/a)."],
    ["rg --pre=sh x", "It uses rg in a way that is not known to be safe (--pre=sh)."],
    ["rm .mcp.json", "It changes an agent's own permissions or hooks (.mcp.json)."],
    ["echo 'a", "It does not parse as a shell command."],
  ])("reports why %s requires approval", (command, reason) => {
    expect(evaluateAction(createExecuteAction(command), createExampleContext()).reason).toBe(reason);
  });

  test.each([
    ["length", `echo ${"a".repeat(1_000_000)}`],
    ["substitutions", `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`],
    ["subshells", `${"( ".repeat(20_000)}ls${" )".repeat(20_000)}`],
    ["here-documents", `cat ${"<< a ".repeat(30_000)}`],
    ["wrappers", `${"env ".repeat(10_000)}ls`],
    ["git options", `git ${"-C . ".repeat(9000)}status`],
    ["braces", `echo ${"{a,b}".repeat(60)}`],
    ["branches", Array.from({ length: 60 }, (_, index) => `cd d${index}`).join("; ")],
    ["loops", `${"for a in 1 2 3 4; do ".repeat(30)}ls${"; done".repeat(30)}`],
    ["a doubling variable", `a=xx; ${'a="$a$a"; '.repeat(60)}`],
    ["a repeated variable", `a=${"x".repeat(9000)}; echo "${"$a".repeat(9000)}"`],
    ["a long path", `mv a b; cat ${"b/../".repeat(30_000)}a`],
    ["a sed script", `sed 's/${"[[:a:]".repeat(20_000)}' a`],
  ])("asks if a complexity limit is exceeded: %s", (_name, command) => {
    expect(getVerdict(command)).toBe("ask");
  });

  test.each([
    ["one deep path", createReadAction("a/".repeat(50_000))],
    ["a deep directory", createExecuteAction("ls", "/".repeat(100_000))],
    ["many writes", createExecuteAction(`touch ${"a ".repeat(2000)}/a`)],
  ])("bounds path resolution for %s", (_name, action) => {
    let segmentCount = 0;
    const resolvePath = (path: string) => {
      segmentCount += path.split("/").length;
      return path;
    };
    expect(evaluateAction(action, createExampleContext({ resolvePath })).verdict).toBe("ask");
    suggestRule(action, createExampleContext({ resolvePath }));
    expect(segmentCount).toBeLessThan(1000);
  });

  test("allows a large file written through a here-document", () => {
    expect(getVerdict(`cat > big.txt <<'EOF'\n${"a line of text\n".repeat(10_000)}EOF`)).toBe("allow");
  });
});

describe("for any input", () => {
  const exampleArbitrary = fc.constantFrom(...READ_COMMANDS, ...WRITE_COMMANDS, ...ASK_COMMANDS);
  const tokens = [
    ..."\"'`$(){}[]<>|&;\\\n#*~= ",
    "$(",
    "<<",
    "..",
    "/",
    "ls ",
    "cd ",
    "git ",
    "sh -c ",
    "-",
    "a",
  ];
  const noiseArbitrary = fc.string({ unit: fc.constantFrom(...tokens), maxLength: 20 });
  const mutatedArbitrary = fc
    .tuple(exampleArbitrary, fc.nat(40), noiseArbitrary)
    .map(
      ([command, offset, insert]) => command.slice(0, offset) + insert.slice(0, 3) + command.slice(offset),
    );
  const textArbitrary = fc.oneof(
    exampleArbitrary,
    noiseArbitrary,
    mutatedArbitrary,
    fc.string({ unit: "binary" }),
  );
  const action = fc.oneof(
    { weight: 5, arbitrary: textArbitrary.map((command) => createExecuteAction(command)) },
    textArbitrary.map((cwd) => createExecuteAction("ls", cwd)),
    textArbitrary.map((path) => createReadAction(path)),
    textArbitrary.map((path) => createEditAction(path)),
    textArbitrary.map((target) => ({ kind: "fetch", target })),
  );
  const riskyCommandArbitrary = fc.constantFrom(
    "curl example.com",
    "git push",
    "rm -rf ~",
    "cat /etc/passwd",
    "echo x > /tmp/a",
  );
  const joinArbitrary = fc.constantFrom(
    ...[";", "&&", "||", "|", "&", ""].flatMap((operator) => [
      (firstCommand, secondCommand) => `{ ${firstCommand}\n} ${operator}\n${secondCommand}`,
      (firstCommand, secondCommand) => `${secondCommand} ${operator}\n${firstCommand}`,
    ]),
    (firstCommand, secondCommand) => `${firstCommand}\necho "$(${secondCommand})"`,
    (firstCommand, secondCommand) => `if ${firstCommand}\nthen ${secondCommand}; fi`,
    (firstCommand, secondCommand) => `${firstCommand}\ntimeout 5 sh -c '${secondCommand}'`,
  );

  test("the analysis never fails, and a wider level never allows less", async () => {
    const property = fc.property(action, fc.boolean(), (generatedAction, planning) => {
      const decisions = PERMISSION_LEVELS.map((level) =>
        evaluateAction(generatedAction, createExampleContext({ level, planning })),
      );
      const ranks = decisions.map(({ verdict: getVerdict }) => ["deny", "ask", "allow"].indexOf(getVerdict));
      expect(ranks).toEqual(ranks.toSorted());
      expect(decisions[2].verdict).not.toBe("ask");
      expect(decisions[0].reason).not.toContain("could not be judged");
    });
    await fc.assert(property, { numRuns: 1500 });
  });

  test("a command joined with a risky one is never allowed, even if it has a rule", async () => {
    const property = fc.property(
      exampleArbitrary,
      riskyCommandArbitrary,
      joinArbitrary,
      (command, riskyCommand, join) => {
        const approved = {
          rules: [suggestRule(createExecuteAction(command), createExampleContext()) ?? ""],
          trustedCommands: [command],
        };
        // Skip the case in which the approved command is equivalent to `riskyCommand`.
        fc.pre(!command.includes(riskyCommand) && getVerdict(riskyCommand, approved) === "ask");
        expect(getVerdict(join(command, riskyCommand), approved)).toBe("ask");
      },
    );
    await fc.assert(property, { numRuns: 1500 });
  });

  test("planning never allows what would otherwise ask", async () => {
    const property = fc.property(action, fc.constantFrom(...PERMISSION_LEVELS), (generatedAction, level) => {
      const isAllowed = (planning) =>
        evaluateAction(generatedAction, createExampleContext({ level, planning })).verdict === "allow";
      expect(isAllowed(true) && !isAllowed(false)).toBe(false);
    });
    await fc.assert(property, { numRuns: 500 });
  });
});
