import { parse } from "unbash";
import { createUnknownFinding, type PolicyFinding, SAFE_READ_FINDING } from "../findings.ts";
import { resolveToolPath } from "../paths.ts";
import { createLiteralValue, type ShellValue } from "../shell-value.ts";
import type { PolicyContext } from "../types.ts";
import { enterDirectory } from "./effects.ts";
import { analyseMovedPaths } from "./moves.ts";
import { markFindingsApproved, type ShellAnalysis, type ShellScope, withSharedInput } from "./scope.ts";
import { analyseStatements } from "./walk.ts";

const MAX_SCRIPT_LENGTH = 200_000;
const MAX_STEP_COUNT = 20_000;
const MAX_NESTING_DEPTH = 16;
const MAX_HERE_DOCUMENT_COUNT = 2000;

/** Tests commands against the user's approvals. `directory` is the resolved working directory. */
export interface ApprovalMatcher {
  /** Returns whether the user approved `command`, given as exact words or as a whole script. */
  matchesExactly(command: string[] | string, directory: string): boolean;
  /** Returns the word count of the longest wildcard rule prefix that `words` start with, or 0 if no rule matches. */
  getPrefixLength(words: ShellValue[], directory: string): number;
}

class ComplexityLimitError extends Error {}

/** Returns the findings for every execution path of `command`. */
export function analyseCommandLine(
  command: string,
  cwd: string | null,
  context: PolicyContext,
  approvalMatcher: ApprovalMatcher,
): PolicyFinding[] {
  let stepCount = 0;
  let depth = 0;
  const analysis: ShellAnalysis = {
    context,
    findings: [],
    moves: [],
    accessedPaths: [],
    consumeSteps(count = 1) {
      stepCount += count;
      if (stepCount > MAX_STEP_COUNT) throw new ComplexityLimitError();
    },
    analyseScript(script, scope) {
      if (++depth > MAX_NESTING_DEPTH) throw new ComplexityLimitError();
      if (typeof script === "string") analyseScriptText(script, scope, analysis);
      else if (!script || script.errors?.length)
        analysis.findings.push(createUnknownFinding("It does not parse as a shell command."));
      else analyseStatements(script, [withSharedInput(scope)], analysis);
      depth--;
    },
    isApproved(words, scope) {
      return (
        isApprovable(scope) && approvalMatcher.matchesExactly(words, context.resolvePath(scope.directory))
      );
    },
    getApprovedPrefix(words, scope) {
      if (!isApprovable(scope)) return [];
      return words.slice(0, approvalMatcher.getPrefixLength(words, context.resolvePath(scope.directory)));
    },
  };
  const initialScope: ShellScope = {
    directory: context.worktree,
    variables: [],
    altered: false,
    streams: "plain",
  };
  try {
    const scope = enterDirectory(
      createLiteralValue(resolveToolPath(cwd ?? "", context)),
      initialScope,
      analysis,
    );
    analysis.analyseScript(command, scope);
    if (!analysis.isApproved(command, scope)) analyseMovedPaths(analysis);
  } catch (error) {
    // The parser is recursive, so deep nesting can also cause a stack overflow (`RangeError`).
    if (!(error instanceof ComplexityLimitError || error instanceof RangeError)) throw error;
    analysis.findings.push(createUnknownFinding("It is too long or too complex to judge."));
  }
  return analysis.findings;
}

/** Returns whether approvals apply in `scope`: a known directory, no assigned variable and no redirected stream. */
function isApprovable(scope: ShellScope): scope is ShellScope & { directory: string } {
  return scope.directory !== null && !scope.altered && scope.streams === "plain";
}

/**
 * The parser scans to the end of `text` for each unclosed substitution and each here-document, and cannot be
 * interrupted.
 */
function isExpensiveToParse(text: string): boolean {
  let openCount = 0;
  let hereDocumentCount = 0;
  for (const [token] of text.matchAll(/[$<>]\(|\)|<</g)) {
    if (token === "<<") hereDocumentCount++;
    else openCount = Math.max(0, openCount + (token === ")" ? -1 : 1));
    if (openCount > 2 * MAX_NESTING_DEPTH || hereDocumentCount > MAX_HERE_DOCUMENT_COUNT) return true;
  }
  return false;
}

function analyseScriptText(text: string, scope: ShellScope, analysis: ShellAnalysis): void {
  if (text.length > MAX_SCRIPT_LENGTH || isExpensiveToParse(text)) throw new ComplexityLimitError();
  analysis.consumeSteps(Math.ceil(text.length / 100));
  const firstFindingIndex = analysis.findings.length;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern detects control characters
  if (/[\0-\x08\x0b-\x1f\x7f]/.test(text))
    analysis.findings.push(createUnknownFinding("It contains control characters."));
  analysis.analyseScript(parse(text), scope);
  if (analysis.isApproved(text, scope)) {
    analysis.findings.push(SAFE_READ_FINDING);
    markFindingsApproved(analysis, firstFindingIndex);
  }
}
