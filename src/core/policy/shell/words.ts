import type { CommandExpansionPart, Word, WordPart } from "unbash";
import { createRiskyReadFinding, createUnknownFinding, formatExcerpt } from "../findings.ts";
import {
  concatenateValues,
  createLiteralValue,
  createRecursiveGlob,
  createUnknownValue,
  type ShellValue,
} from "../shell-value.ts";
import { PUBLIC_VARIABLE_PATTERN } from "../variables.ts";
import { recordPathAccess } from "./effects.ts";
import { isFileListScript } from "./listings.ts";
import type { ShellAnalysis, ShellScope } from "./scope.ts";

const REVISION_SUBSTITUTION_PATTERN = /^\$\(git (merge-base( \w[\w/.~^-]*){2}|rev-parse( --short)? HEAD)\)$/;

/** Returns the arguments that `word` expands to, and analyses any nested commands. */
export function expandWord(word: Word, scope: ShellScope, analysis: ShellAnalysis): ShellValue[] {
  const { text, value, pos, end } = word;
  const parts = word.parts ?? [{ type: "Literal", text, value, pos, end }];
  let values: ShellValue[] | undefined;
  for (const [index, part] of parts.entries()) {
    const partValues =
      index === 0
        ? expandFirstPart(part, word, scope, analysis)
        : expandWordPart(part, false, scope, analysis);
    analysis.consumeSteps((values?.length ?? 1) * partValues.length);
    values =
      values?.flatMap((left) => partValues.map((right) => concatenateValues(left, right))) ?? partValues;
    analysis.consumeSteps(Math.floor((values[0]?.text.length ?? 0) / 1000));
  }
  // A file list is recognised only as a whole word: before a slash, an empty list would make the path absolute.
  const [firstPart, ...otherParts] = parts;
  if (firstPart?.type === "CommandExpansion" && otherParts.length === 0 && isFileListScript(firstPart.script))
    return [createRecursiveGlob("")];
  const hasEmptyExpansion = values && values.length > 1 && values.some((expansion) => expansion.text === "");
  if (!values || hasEmptyExpansion || isShellDependent(word, parts)) return [createUnknownValue(text)];
  // Expanding a glob reads a directory, regardless of the program that receives the names.
  for (const glob of values.filter((expansion) => expansion.kind === "glob"))
    recordPathAccess("read", glob, scope, analysis);
  return values;
}

/** Expands `word` in a position that takes exactly one value. */
export function expandSingleValue(word: Word, scope: ShellScope, analysis: ShellAnalysis): ShellValue {
  const [value, ...otherValues] = expandWord(word, scope, analysis);
  return value && otherValues.length === 0 ? value : createUnknownValue(word.text);
}

/**
 * Returns whether shells expand `word` differently: irregular braces, braces that extend a variable name, and zsh's
 * `=program`, `$name:h` and `$name[1]`.
 */
function isShellDependent(word: Word, parts: readonly WordPart[]): boolean {
  const types = parts.map((part) => part.type);
  const unquotedText = parts
    .map((part) => (part.type === "Literal" ? part.text.replaceAll("\\\n", "") : "_"))
    .join("");
  const bracedText = unquotedText.slice(
    unquotedText.indexOf("{") + 1,
    Math.max(0, unquotedText.lastIndexOf("}")),
  );
  if (unquotedText.includes("{") && /,|\.\./.test(bracedText)) return true;
  if (types.includes("BraceExpansion") && (types.includes("SimpleExpansion") || /[{}$]/.test(unquotedText)))
    return true;
  const flattenedParts = parts.flatMap<WordPart>((part) =>
    part.type === "DoubleQuoted" ? part.parts : [part],
  );
  const hasVariable = flattenedParts.some((part) => part.type === "SimpleExpansion");
  return /^=\w/.test(word.text) || (hasVariable && /\$\w+(\[|:[a-zA-Z])/.test(word.text));
}

function expandFirstPart(
  part: WordPart,
  word: Word,
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellValue[] {
  if (part.type !== "Literal" || !part.text.replaceAll("\\\n", "").startsWith("~")) {
    return expandWordPart(part, false, scope, analysis);
  }
  const isHome = word.text === "~" || word.text.startsWith("~/");
  return [
    isHome
      ? createLiteralValue(analysis.context.userHome + part.value.slice(1))
      : createUnknownValue(part.text, false),
  ];
}

export function expandWordPart(
  part: WordPart,
  quoted: boolean,
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellValue[] {
  switch (part.type) {
    case "Literal":
      // Bash treats `$=name` and similar forms as literal text, but zsh expands them as variables.
      return /\$[=~^+]+[\w{]/.test(part.text)
        ? reportUnknownExpansion(part, analysis)
        : [createLiteralValue(part.value)];
    case "SingleQuoted":
      return [createLiteralValue(part.value)];
    case "AnsiCQuoted":
      // POSIX `sh` ends the string at an escaped quote, and would execute the text after the quote.
      return part.text.includes("\\'")
        ? reportUnknownExpansion(part, analysis)
        : [expandAnsiCString(part.text, part.value)];
    case "DoubleQuoted":
      analysis.consumeSteps(part.parts.length);
      return [
        part.parts
          .flatMap((child) => expandWordPart(child, true, scope, analysis))
          .reduce(concatenateValues, createLiteralValue("")),
      ];
    case "Glob":
      if (part.parts?.some((child) => child.type !== "Literal") || /[/{\\]/.test(part.text)) {
        return reportUnknownExpansion(part, analysis);
      }
      return [{ kind: "glob", text: part.text, stem: "", isVariadic: true }];
    case "BraceExpansion":
      if (/^\{(0|[1-9]\d?)\.\.[1-9]\d?\}$/.test(part.text)) return expandNumericRange(part.text);
      if (!/^\{[\w./@+-]*(,[\w./@+-]*)+\}$/.test(part.text)) return reportUnknownExpansion(part, analysis);
      return part.text.slice(1, -1).split(",").map(createLiteralValue);
    case "SimpleExpansion":
      return splitFields(expandVariable(part.text.slice(1), scope, analysis), quoted);
    case "ParameterExpansion":
      if (part.prefix || part.index || part.operation) return reportUnknownExpansion(part, analysis);
      return splitFields(expandVariable(part.parameter, scope, analysis), quoted);
    case "CommandExpansion":
      // `${ command; }` runs in the current shell, so it could change the working directory.
      if (part.text.startsWith("${")) return reportUnknownExpansion(part, analysis);
      analyseSubstitution(part, scope, analysis);
      return splitFields(getSubstitutionOutput(part, scope, analysis), quoted);
    case "ProcessSubstitution":
      analyseSubstitution(part, { ...scope, streams: "redirected" }, analysis);
      // A process substitution expands to a pipe, which is as safe to open as `/dev/null`.
      return [createLiteralValue("/dev/null")];
    default:
      // Arithmetic expansion evaluates the contents of variables, which can execute commands.
      return /^\$\(\([\d\s+*/%()-]+\)\)$/.test(part.text)
        ? [createUnknownValue(part.text, false)]
        : reportUnknownExpansion(part, analysis);
  }
}

function expandNumericRange(range: string): ShellValue[] {
  const [first = 0, last = 0] = range.slice(1, -1).split("..").map(Number);
  const step = Math.sign(last - first);
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, index) =>
    createLiteralValue(String(first + index * step)),
  );
}

/** Returns an unknown value unless `source` uses only the escapes that every shell interprets identically. */
function expandAnsiCString(source: string, value: string): ShellValue {
  return /\\[^ntr\\]/.test(source) || !source.includes("\\")
    ? createUnknownValue(source, false)
    : createLiteralValue(value);
}

function reportUnknownExpansion(part: WordPart, analysis: ShellAnalysis): ShellValue[] {
  analysis.findings.push(
    createUnknownFinding(`It uses a shell expansion that is not understood (${formatExcerpt(part.text)}).`),
  );
  return [createUnknownValue(part.text)];
}

function expandVariable(name: string, scope: ShellScope, analysis: ShellAnalysis): ShellValue {
  const assigned = scope.variables.find(([variableName]) => variableName === name);
  if (assigned) return assigned[1];
  if (name === "HOME") return createLiteralValue(analysis.context.userHome);
  if (name === "PWD" && scope.directory !== null) return createLiteralValue(scope.directory);
  if (!PUBLIC_VARIABLE_PATTERN.test(name)) {
    analysis.findings.push(
      createRiskyReadFinding(`It reads a variable that may hold a secret ($${formatExcerpt(name)}).`),
    );
  }
  return createUnknownValue(`$${name}`, name === "@");
}

/**
 * Consumes steps in proportion to the length of `part`, because the parser rescans a substitution at each nesting
 * level.
 */
function analyseSubstitution(
  part: Pick<CommandExpansionPart, "text" | "script">,
  scope: ShellScope,
  analysis: ShellAnalysis,
): void {
  analysis.consumeSteps(Math.floor(part.text.length / 15));
  analysis.analyseScript(part.script, scope);
}

function getSubstitutionOutput(
  part: CommandExpansionPart,
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellValue {
  if (part.text === "$(pwd)" && scope.directory !== null) return createLiteralValue(scope.directory);
  if (part.text === "$(git rev-parse --show-toplevel)") return createLiteralValue(analysis.context.worktree);
  if (REVISION_SUBSTITUTION_PATTERN.test(part.text))
    return { ...createUnknownValue(part.text, false), kind: "revision" };
  return createUnknownValue(part.text, false);
}

/** Applies field splitting and glob expansion to `value` unless `quoted` is true. */
function splitFields(value: ShellValue, quoted: boolean): ShellValue[] {
  if (quoted) return [value];
  if (value.kind === "revision") return [{ ...value, isVariadic: true }];
  const specialCharacterPattern = value.kind === "glob" ? /\s/ : /^$|[\s*?[(\\]/;
  if (value.kind === "unknown" || specialCharacterPattern.test(value.text))
    return [createUnknownValue(value.text)];
  // The text after a space in a file name becomes a separate path.
  return value.kind === "glob" ? [value, createRecursiveGlob("")] : [value];
}
