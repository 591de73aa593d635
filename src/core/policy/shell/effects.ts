import path from "node:path";
import {
  createRiskyReadFinding,
  createUnknownFinding,
  formatExcerpt,
  SAFE_READ_FINDING,
} from "../findings.ts";
import { describeGuardedPath } from "../guarded-files.ts";
import { containsPath, type PathAccess, resolvePathCandidates, toAbsolutePath } from "../paths.ts";
import type { ProgramEffect } from "../programs/effect.ts";
import { getCommandEffects } from "../programs/index.ts";
import { getLiteralTexts, type ShellValue } from "../shell-value.ts";
import { markFindingsApproved, type ShellAnalysis, type ShellScope, withSharedInput } from "./scope.ts";
import { analyseTarget } from "./targets.ts";

/**
 * Analyses the program call `words` by applying the effects from the program's table entry. `wrapperPrefix` is the
 * approved prefix of the wrapper, such as `timeout`, that makes the call.
 */
export function analyseProgramCall(
  words: ShellValue[],
  scope: ShellScope,
  analysis: ShellAnalysis,
  wrapperPrefix: ShellValue[] = [],
): void {
  analysis.consumeSteps(words.length);
  const firstFindingIndex = analysis.findings.length;
  const effects = getCommandEffects(words, {
    branch: analysis.context.branch,
    readsNames: scope.streams === "names",
  });
  const approvedPrefix = findApprovedPrefix(words, scope, analysis, wrapperPrefix);
  for (const effect of effects) applyEffect(effect, scope, analysis, approvedPrefix);
  if (words.some((word) => word.kind === "unknown"))
    analysis.findings.push({ ...SAFE_READ_FINDING, varies: true });
  const texts = getLiteralTexts(words);
  if (texts && analysis.isApproved(texts, scope)) markFindingsApproved(analysis, firstFindingIndex);
}

/** Returns the words that a wildcard rule names for the call `words`, or [] if no wildcard rule covers the call. */
function findApprovedPrefix(
  words: ShellValue[],
  scope: ShellScope,
  analysis: ShellAnalysis,
  wrapperPrefix: ShellValue[],
): ShellValue[] {
  if (words.some(({ kind }) => kind !== "literal" && kind !== "glob")) return [];
  // The comparison is by identity: `timeout 60 pytest *` names the wrapped program, and `timeout *` does not.
  const isNamedByWrapperRule = wrapperPrefix.some((word) => word === words[0]);
  return isNamedByWrapperRule ? wrapperPrefix : analysis.getApprovedPrefix(words, scope);
}

/**
 * A non-empty `approvedPrefix` approves the program's own findings and its path accesses that have no concern. Other
 * path accesses, reads of credential files, unanalysed arguments and nested commands need their own approval.
 */
function applyEffect(
  effect: ProgramEffect,
  scope: ShellScope,
  analysis: ShellAnalysis,
  approvedPrefix: ShellValue[],
): void {
  const firstFindingIndex = analysis.findings.length;
  const isCoveredByWildcard = approvedPrefix.length > 0;
  if ("accessKind" in effect) {
    const { unanalysedArgument } = effect;
    const isApproved =
      unanalysedArgument === undefined
        ? isCoveredByWildcard
        : approvedPrefix.some(({ text }) => text === unanalysedArgument);
    analysis.findings.push(isApproved ? { ...effect, approved: true } : effect);
  } else if ("access" in effect) {
    recordPathAccess(effect.access, effect.target, scope, analysis);
    if (isCoveredByWildcard) approveFindingsWithoutConcern(analysis, firstFindingIndex);
  } else if ("landing" in effect) {
    recordPathAccess("replace", effect.landing, scope, analysis);
    // The destination may be a file, in which case this path does not exist and must not become a sandbox grant.
    for (const finding of analysis.findings.splice(firstFindingIndex))
      analysis.findings.push({ ...finding, outside: undefined });
    if (isCoveredByWildcard) approveFindingsWithoutConcern(analysis, firstFindingIndex);
  } else if ("run" in effect) {
    analyseProgramCall(
      effect.run,
      { ...withSharedInput(scope), altered: scope.altered || effect.altered },
      analysis,
      approvedPrefix,
    );
  } else if ("script" in effect) {
    analysis.analyseScript(effect.script, { ...scope, variables: [] });
  } else if ("within" in effect) {
    const innerScope = enterDirectory(effect.within, scope, analysis);
    for (const nestedEffect of effect.effects)
      applyEffect(nestedEffect, innerScope, analysis, approvedPrefix);
  } else if (scope.directory !== null) {
    const from = path.resolve(scope.directory, effect.from);
    analysis.moves.push({ from, to: path.resolve(scope.directory, effect.to) });
  }
}

function approveFindingsWithoutConcern(analysis: ShellAnalysis, firstFindingIndex: number): void {
  for (const finding of analysis.findings.splice(firstFindingIndex))
    analysis.findings.push(
      finding.concern === null && !finding.credentialFile ? { ...finding, approved: true } : finding,
    );
}

export function recordPathAccess(
  access: PathAccess,
  target: ShellValue,
  scope: ShellScope,
  analysis: ShellAnalysis,
): void {
  analysis.consumeSteps(5 + target.text.length / 10);
  analysis.findings.push(...analyseTarget(access, target, scope.directory, analysis.context));
  if (scope.directory !== null)
    analysis.accessedPaths.push({ directory: scope.directory, target: target.stem });
}

/**
 * Returns the scope after changing directory to `target`. Leaving the worktree requires approval, because every later
 * command runs outside it.
 */
export function enterDirectory(target: ShellValue, scope: ShellScope, analysis: ShellAnalysis): ShellScope {
  analysis.consumeSteps(5 + (target.text.length + (scope.directory?.length ?? 0)) / 10);
  const baseDirectory = path.isAbsolute(target.stem) ? path.sep : scope.directory;
  const directory =
    baseDirectory !== null && target.kind === "literal" ? toAbsolutePath(baseDirectory, target.text) : null;
  const [resolvedPath, ...otherCandidates] =
    directory === null ? [] : resolvePathCandidates(directory, analysis.context);
  if (
    baseDirectory === null ||
    directory === null ||
    resolvedPath === undefined ||
    otherCandidates.length > 0
  ) {
    analysis.findings.push(
      createUnknownFinding(
        `It works in a folder that is only known when it runs (${formatExcerpt(target.text)}).`,
      ),
    );
    return { ...scope, directory: null };
  }
  if (!containsPath(analysis.context.worktree, resolvedPath)) {
    analysis.findings.push(
      createRiskyReadFinding(`It works outside the worktree (${formatExcerpt(resolvedPath)}).`),
    );
  }
  // Some agents keep the working directory for their next command, whose relative paths would then appear safe.
  const guardedLabel = describeGuardedPath(path.relative(analysis.context.worktree, resolvedPath));
  if (guardedLabel)
    analysis.findings.push(
      createRiskyReadFinding(`It works among ${guardedLabel} (${formatExcerpt(target.text)}).`),
    );
  analysis.accessedPaths.push({ directory: baseDirectory, target: target.text });
  return { ...scope, directory: path.resolve(directory) };
}
