import path from "node:path";
import type { Action } from "../task/action.ts";
import { analyseAction, buildRemoteRule, listActionPaths } from "./action-findings.ts";
import { buildCommandRule } from "./command-rules.ts";
import { evaluateAction } from "./evaluate.ts";
import { containsPath, createBoundedResolver, resolveToolPath } from "./paths.ts";
import { validateRule } from "./rule-validation.ts";
import type { PolicyContext } from "./types.ts";

/** A user would accept a longer rule without reading it. */
const MAX_RULE_LENGTH = 400;

/** Returns the "always allow this in this project" rule for `action`, or null if no safe rule exists. */
export function suggestRule(action: Action, context: PolicyContext): string | null {
  // Such a command exceeds `MAX_RULE_LENGTH` even with the worktree path replaced by the placeholder.
  if (action.kind === "execute" && action.command.length > 10 * MAX_RULE_LENGTH) return null;
  const strictestContext: PolicyContext = { ...context, level: "ask", planning: false, rules: [] };
  try {
    if (analyseAction(action, strictestContext).some((finding) => finding.guarded || finding.varies))
      return null;
    const rule = buildRule(action, { ...context, resolvePath: createBoundedResolver(context.resolvePath) });
    // Line breaks and invisible characters would make the rule differ from its displayed text.
    if (rule === null || rule.length > MAX_RULE_LENGTH || /[\p{C}\p{Zl}\p{Zp}]/u.test(rule)) return null;
    if (validateRule(rule)) return null;
    return evaluateAction(action, { ...strictestContext, rules: [rule] }).verdict === "allow" ? rule : null;
  } catch {
    // An action that cannot be analysed must not be allowed permanently.
    return null;
  }
}

function buildRule(action: Action, context: PolicyContext): string | null {
  if (action.kind === "execute") return buildCommandRule(action.command, action.cwd, context);
  if (action.kind !== "read" && action.kind !== "edit") return buildRemoteRule(action, context);
  const resolvedPaths = listActionPaths(action).map((requestedPath) =>
    context.resolvePath(resolveToolPath(requestedPath, context)),
  );
  const outsidePath = resolvedPaths.find((resolvedPath) => !containsPath(context.worktree, resolvedPath));
  // A trailing slash would make the rule cover a whole directory.
  return outsidePath && !outsidePath.endsWith(path.sep) ? `${action.kind}: ${outsidePath}` : null;
}
