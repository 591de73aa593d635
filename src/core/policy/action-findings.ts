import path from "node:path";
import type { Action } from "../task/action.ts";
import { createApprovalMatcher } from "./command-rules.ts";
import {
  createRiskyReadFinding,
  createRiskyWriteFinding,
  createUnknownFinding,
  formatExcerpt,
  type PolicyFinding,
} from "./findings.ts";
import {
  analysePathAccess,
  containsPath,
  createBoundedResolver,
  resolvePathCandidates,
  resolveToolPath,
} from "./paths.ts";
import { analyseCommandLine } from "./shell/analyse.ts";
import type { PolicyContext } from "./types.ts";

type FileAction = Extract<Action, { kind: "read" | "edit" }>;

/** Returns a finding for every effect of `action`. Findings that the user has approved have `approved` set. */
export function analyseAction(action: Action, baseContext: PolicyContext): PolicyFinding[] {
  const context = { ...baseContext, resolvePath: createBoundedResolver(baseContext.resolvePath) };
  const isApproved = () => context.rules.some((rule) => rule.trim() === buildRemoteRule(action, context));
  switch (action.kind) {
    case "read":
    case "edit":
      return analyseFileAction(action, context);
    case "execute": {
      const trustedCommands = context.level === "ask" ? [] : context.trustedCommands;
      return analyseCommandLine(
        action.command,
        action.cwd,
        context,
        createApprovalMatcher(trustedCommands, context),
      );
    }
    case "fetch":
      return [
        {
          ...createRiskyReadFinding(`It sends a request to the network (${formatExcerpt(action.target)}).`),
          approved: isApproved(),
        },
      ];
    case "push": {
      const concern = `It pushes ${formatExcerpt(action.branch)} to ${formatExcerpt(action.remote)}.`;
      return [{ ...createRiskyWriteFinding(concern), approved: isApproved() }];
    }
    case "other":
      return [
        createUnknownFinding(`It uses a tool whose effects are not known (${formatExcerpt(action.title)}).`),
      ];
  }
}

/** Returns the rule that covers a fetch or push `action`, or null if no rule can cover it. */
export function buildRemoteRule(action: Action, context: PolicyContext): string | null {
  if (action.kind === "push") return action.branch === context.branch ? `push: ${action.remote}` : null;
  // Some agents pass a sentence with several URLs, and URL parsers disagree on `@` and `\`.
  if (action.kind !== "fetch" || !/^https?:\/\/[^\s@\\/]+(\/\S*)?$/.test(action.target)) return null;
  return URL.canParse(action.target) ? `fetch: ${new URL(action.target).origin}` : null;
}

export function listActionPaths(action: FileAction): string[] {
  const editedPaths = action.kind === "edit" ? action.edits.map((edit) => edit.path) : [];
  return [...new Set([...action.paths, ...editedPaths])];
}

function analyseFileAction(action: FileAction, context: PolicyContext): PolicyFinding[] {
  const paths = listActionPaths(action);
  const unknownPathFinding =
    action.kind === "read"
      ? createRiskyReadFinding("It does not say which files it reads.")
      : createRiskyWriteFinding("It does not say which files it changes.");
  if (paths.length === 0) return [unknownPathFinding];
  return paths.flatMap((requestedPath) => {
    // A tool may interpret such a path as another user's home directory, a variable or a URL.
    if (/^\s*$|^~[^/]|^\$\{?[A-Z_]+\}?\/|^\w+:\/\/|\0/.test(requestedPath)) return [unknownPathFinding];
    const target = resolveToolPath(requestedPath, context);
    const isApprovedByRule = resolvePathCandidates(target, context).every((resolvedPath) =>
      matchesPathRule(action.kind, resolvedPath, context),
    );
    const findings = analysePathAccess(action.kind === "read" ? "read" : "write", target, context);
    return findings.map((finding) => ({ ...finding, approved: isApprovedByRule && !finding.guarded }));
  });
}

/**
 * Returns whether a rule covers `resolvedPath`. A path rule matches one file, or a directory if the rule ends with a
 * slash.
 */
function matchesPathRule(kind: FileAction["kind"], resolvedPath: string, context: PolicyContext): boolean {
  return context.rules.some((rule) => {
    const [, ruleKind, rulePath] = /^(read|edit): (.+)$/.exec(rule.trim()) ?? [];
    if (ruleKind !== kind || !rulePath) return false;
    const resolvedRulePath = path.resolve(resolveToolPath(rulePath, context));
    return rulePath.endsWith("/")
      ? containsPath(resolvedRulePath, resolvedPath)
      : resolvedRulePath === resolvedPath;
  });
}
