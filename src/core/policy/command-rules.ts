import path from "node:path";
import { type CommandNode, forEachChild, parse, type SyntaxNode } from "unbash";
import { containsPath, resolveToolPath, toAbsolutePath } from "./paths.ts";
import type { ApprovalMatcher } from "./shell/analyse.ts";
import type { PolicyContext } from "./types.ts";

/** Replaces the worktree path in a rule, so that the rule applies to every task of the project. */
export const WORKTREE_PLACEHOLDER = "{worktree}";
export const RUN_RULE_PATTERN = /^run(?: in ([^:]+))?: (.+)$/;

interface ApprovedCommand {
  directory: string;
  script: string;
  /**
   * The words of `script` if it is a single command with literal words, otherwise null. Such a command is also approved
   * inside a longer command line.
   */
  words: string[] | null;
}

/** The command of a rule with a trailing wildcard. `words` precede the wildcard. */
interface CommandPrefix {
  directory: string;
  words: string[];
}

/** Returns a matcher that tests a command against the project's `run` rules and `trustedCommands`. */
export function createApprovalMatcher(trustedCommands: string[], context: PolicyContext): ApprovalMatcher {
  const ruleCommands = context.rules.flatMap((rule) => {
    const [, directory = ".", script] = RUN_RULE_PATTERN.exec(rule.trim()) ?? [];
    return script
      ? [{ directory, script: script.replaceAll(WORKTREE_PLACEHOLDER, () => context.worktree) }]
      : [];
  });
  const approvedCommands = [
    ...ruleCommands,
    ...trustedCommands.map((script) => ({ directory: ".", script })),
  ].flatMap(({ directory, script }) => {
    // Symlinks are not resolved, so the rule stops matching if the directory is replaced by a symlink.
    const original = {
      directory: path.resolve(context.worktree, directory),
      script: script.trim(),
      words: null,
    };
    return [original, simplifyApproval(original)];
  });
  // A trusted command is a shell script, in which a trailing `*` is a glob.
  const prefixes = ruleCommands.flatMap(
    ({ directory, script }) => parseCommandPrefix(script, path.resolve(context.worktree, directory)) ?? [],
  );
  return {
    matchesExactly: (command, directory) =>
      approvedCommands.some((approval) => {
        if (approval.directory !== directory) return false;
        if (typeof command === "string") return approval.script === command.trim();
        return (
          approval.words?.length === command.length &&
          approval.words.every((word, index) => word === command[index])
        );
      }),
    getPrefixLength: (words, directory) =>
      prefixes
        .filter(
          (prefix) =>
            prefix.directory === directory &&
            prefix.words.every(
              (text, index) => words[index]?.kind === "literal" && words[index].text === text,
            ),
        )
        .reduce((maxLength, prefix) => Math.max(maxLength, prefix.words.length), 0),
  };
}

export function endsWithWildcard(script: string): boolean {
  return /(^|\s)\*$/.test(script);
}

/** Returns the prefix of `script` if `script` is one command with literal words and a trailing wildcard, otherwise null. */
export function parseCommandPrefix(script: string, baseDirectory: string): CommandPrefix | null {
  const command = endsWithWildcard(script) ? parseSingleCommand(script, baseDirectory) : null;
  if (command?.node.type !== "Command") return null;
  const { node, directory } = command;
  const lastWord = node.suffix.at(-1);
  if (lastWord?.type !== "Word" || lastWord.text !== "*") return null;
  const words = getStandaloneWords(node, -1);
  // `analyseSimpleCommand` handles `cd` and `export` without consulting the rules.
  return words && !/^(cd|export)$/.test(words[0] ?? "") ? { directory, words } : null;
}

/** Reduces `cd DIRECTORY && COMMAND` to the command in that directory, and sets `words` if the command is literal. */
function simplifyApproval(approval: ApprovedCommand): ApprovedCommand {
  const command = parseSingleCommand(approval.script, approval.directory);
  const words = command && getStandaloneWords(command.node);
  return command && words ? { directory: command.directory, script: command.script, words } : approval;
}

/** Parses `script` as `COMMAND` or `cd DIRECTORY && COMMAND`. Returns null for any other form. */
function parseSingleCommand(
  script: string,
  directory: string,
): { node: CommandNode; script: string; directory: string } | null {
  const parsed = parse(script);
  const [statement, ...otherStatements] = parsed.commands;
  if (!statement || statement.background || otherStatements.length > 0 || parsed.errors?.length) return null;
  const node = statement.command;
  if (node.type === "Command") return { node, script, directory };
  if (node.type !== "AndOr" || node.operators.join() !== "&&") return null;

  const [first, second] = node.commands;
  const [name, target, ...extraArguments] = (first?.type === "Command" && getLiteralWords(first)) || [];
  if (
    name !== "cd" ||
    !target ||
    /^[-+]/.test(target) ||
    extraArguments.length > 0 ||
    second?.type !== "Command"
  )
    return null;
  return {
    node: second,
    script: script.slice(second.pos, second.end),
    directory: path.resolve(toAbsolutePath(directory, target)),
  };
}

/** Commands that change the meaning of later commands. A rule never approves one as part of a longer command line. */
const STATE_CHANGING_COMMANDS = new Set([
  ...["source", ".", "eval", "exec", "trap", "alias", "hash", "enable", "set", "shopt", "builtin", "command"],
  ...["pushd", "popd", "declare", "typeset", "readonly", "let", "read", "unset", "printf", "ln"],
]);

function getStandaloneWords(node: CommandNode, endIndex?: number): string[] | null {
  const words = getLiteralWords(node, endIndex);
  return STATE_CHANGING_COMMANDS.has(words?.[0] ?? "") ? null : words;
}

/** Returns the words of `node` before `endIndex`, or null if any of those words is not a literal. */
function getLiteralWords(node: CommandNode, endIndex?: number): string[] | null {
  if (node.type !== "Command" || !node.name || node.prefix.length > 0) return null;
  const words = [node.name, ...node.suffix].slice(0, endIndex).map((word) => {
    const isLiteral =
      word.type === "Word" && !/[~{]/.test(word.text) && !hasNode(word, EXPANSION_TYPE_PATTERN);
    return isLiteral ? word.value : null;
  });
  return words.every((word) => word !== null) ? words : null;
}

const EXPANSION_TYPE_PATTERN = /Expansion|Substitution|Glob/;
const DYNAMIC_VALUE_TYPE_PATTERN = /(Simple|Parameter|Command|Arithmetic)Expansion|Substitution/;

function hasNode(node: SyntaxNode, typePattern: RegExp): boolean {
  let hasMatch = typePattern.test(node.type);
  forEachChild(node, (child) => {
    hasMatch ||= hasNode(child, typePattern);
  });
  return hasMatch;
}

/** Returns the rule for `command`, or null if the same text could behave differently in a later run. */
export function buildCommandRule(command: string, cwd: string | null, context: PolicyContext): string | null {
  const parsed = parse(command);
  if (
    parsed.errors?.length ||
    hasNode(parsed, DYNAMIC_VALUE_TYPE_PATTERN) ||
    command.includes(WORKTREE_PLACEHOLDER) ||
    // In a rule, the trailing glob would become a wildcard and allow other arguments.
    endsWithWildcard(command.trim())
  )
    return null;
  const startDirectory = context.resolvePath(resolveToolPath(cwd ?? "", context));
  const original = { directory: startDirectory, script: command.trim(), words: null };
  const simplified = simplifyApproval(original);
  const isRealWorktreeDirectory =
    containsPath(context.worktree, simplified.directory) &&
    context.resolvePath(simplified.directory) === simplified.directory;
  const { directory, script } = isRealWorktreeDirectory ? simplified : original;
  if (!containsPath(context.worktree, startDirectory)) return null;
  const relativeDirectory = path.relative(context.worktree, directory);
  return `run${relativeDirectory && ` in ${relativeDirectory}`}: ${withPlaceholder(script, context.worktree)}`;
}

function withPlaceholder(script: string, worktree: string): string {
  return script.replaceAll(worktree, (match, offset: number) => {
    const isWholePath =
      /^[\s"'=<>]?$/.test(script[offset - 1] ?? "") &&
      /^[\s"'/;&|)]?$/.test(script[offset + match.length] ?? "");
    return isWholePath ? WORKTREE_PLACEHOLDER : match;
  });
}
