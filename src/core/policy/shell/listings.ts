import type { CommandNode, Pipeline, Script, Word, WordPart } from "unbash";

// Each pattern is tested against a command's words joined by newlines, so that one argument cannot match as two.

/** Commands that print only the names of files under paths that are evaluated separately. */
const FILE_LISTING_PATTERNS = [
  /^find(\n(?!-)[^\n]+)*(\n(-(i?name|i?path|type|m(in|ax)depth|size|mtime)\n[^\n]+|-not|!|-o|-a|\(|\)|-prune|-print0?))*$/,
  /^git\nls-files(\n(-z|--|(?!-)[^\n]+))*$/,
  /^grep\n-(?=\w*r)(?=\w*l)[rliwEFIZ]+(\n(--(include|exclude|exclude-dir)=[^\n]+|(?!-)[^\n]+))+$/,
  /^git\ndiff(\n--(cached|staged))?\n--name-only(\n(--|--cached|--staged|(?!-)[^\n]+))*$/,
  /^rg\n(-l|--files)(\n(-0|-[gt](?=\n[^-])|(?!-)[^\n]+))*$/,
];

/** Commands that only remove or reorder whole lines. */
const LINE_FILTER_PATTERNS = [
  /^sort(\n-[ur])?$/,
  /^uniq$/,
  /^(head|tail)(\n-\d+|\n-n\n\d+)?$/,
  /^grep(\n-[viEF]+)*\n(?!-)[^\n]+$/,
];

/**
 * Returns, for each pipeline stage, whether the stage prints a list of files. Such a list makes the input of `xargs`
 * analysable.
 */
export function getFileListStageFlags({ commands, operators }: Pipeline): boolean[] {
  const results: boolean[] = [];
  for (const [index, stage] of commands.entries()) {
    // `|&` also pipes error messages, which can contain arbitrary arguments.
    results.push(operators[index] !== "|&" && isFileListCommand(stage, results.at(-1) ?? false));
  }
  return results;
}

/** Returns whether `script`, the body of a command substitution, prints a list of files. */
export function isFileListScript(script: Script | undefined): boolean {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (command?.type === "Pipeline") return getFileListStageFlags(command).at(-1) ?? false;
  return command?.type === "Command" && isFileListCommand(command, false);
}

function isFileListCommand(stage: CommandNode, hasFileListInput: boolean): boolean {
  if (stage.type !== "Command" || !stage.name || stage.prefix.length > 0) return false;
  const hasOnlyNullRedirects = stage.redirects.every(
    (redirect) => redirect.operator === ">" && redirect.target?.text === "/dev/null",
  );
  const words = [stage.name, ...stage.args];
  if (
    !hasOnlyNullRedirects ||
    words.length > 40 ||
    !words.every((word) => word.type === "Word" && isLiteralWord(word))
  ) {
    return false;
  }
  const joinedWords = words.map((word) => word.value).join("\n");
  return [...FILE_LISTING_PATTERNS, ...(hasFileListInput ? LINE_FILTER_PATTERNS : [])].some((pattern) =>
    pattern.test(joinedWords),
  );
}

function isLiteralWord(word: Word): boolean {
  const parts = (word.parts ?? []).flatMap<WordPart>((part) =>
    part.type === "DoubleQuoted" ? part.parts : [part],
  );
  // Every glob expansion of `--include=*.ts` is still an `--include` option.
  const literalTypePattern = word.text.startsWith("--")
    ? /Literal|SingleQuoted|Glob/
    : /Literal|SingleQuoted/;
  return !word.value.includes("\n") && parts.every((part) => literalTypePattern.test(part.type));
}
