import type { ParsedScript } from "unbash";
import type { PolicyFinding } from "../findings.ts";
import type { ShellValue } from "../shell-value.ts";
import type { PolicyContext } from "../types.ts";

/** One possible state of the shell. The analysis covers every branch by tracking every possible scope. */
export interface ShellScope {
  /** The working directory as `pwd` prints it, or null if it cannot be determined statically. */
  directory: string | null;
  variables: [name: string, value: ShellValue][];
  /** True once a variable has been set. Later commands then no longer match the user's approvals. */
  altered: boolean;
  /** `names` means that the standard input is a list of files in the worktree. */
  streams: "plain" | "names" | "redirected";
}

/** The possible scopes after a command succeeds or fails. Neither list is empty. */
export interface ShellOutcome {
  passed: ShellScope[];
  failed: ShellScope[];
}

/** The state shared by the analysis functions for one command line. */
export interface ShellAnalysis {
  context: PolicyContext;
  findings: PolicyFinding[];
  /** The moves and copies of the command line. `analyseMovedPaths` compares them with `accessedPaths`. */
  moves: { from: string; to: string }[];
  accessedPaths: { directory: string; target: string }[];
  /** Adds `steps` to the step count, and throws if the count exceeds the limit for one command line. */
  consumeSteps(steps?: number): void;
  /** Analyses `script`, which runs in a separate shell. */
  analyseScript(script: ParsedScript | string | undefined, scope: ShellScope): void;
  /** Returns whether the user approved `command`, given as exact words or as a whole script, in `scope`. */
  isApproved(command: string[] | string, scope: ShellScope): boolean;
  /** Returns the leading elements of `words` that a wildcard rule names in `scope`, or [] if no rule matches. */
  getApprovedPrefix(words: ShellValue[], scope: ShellScope): ShellValue[];
}

export function createOutcome(...scopes: ShellScope[]): ShellOutcome {
  const uniqueScopes = deduplicateScopes(scopes);
  return { passed: uniqueScopes, failed: uniqueScopes };
}

export function listOutcomeScopes(outcome: ShellOutcome): ShellScope[] {
  return deduplicateScopes([...outcome.passed, ...outcome.failed]);
}

export function deduplicateScopes(scopes: ShellScope[]): ShellScope[] {
  const unique = [...new Set(scopes)];
  if (unique.length === 1) return unique;
  return [...new Map(unique.map((scope) => [JSON.stringify(scope), scope])).values()];
}

/**
 * Returns the scope for a command that shares its input with other commands. A partially consumed file name could be
 * any path.
 */
export function withSharedInput(scope: ShellScope): ShellScope {
  return scope.streams === "names" ? { ...scope, streams: "redirected" } : scope;
}

export function markFindingsApproved(analysis: ShellAnalysis, firstFindingIndex: number): void {
  const coveredFindings = analysis.findings.splice(firstFindingIndex);
  for (const finding of coveredFindings) analysis.findings.push({ ...finding, approved: true });
}
