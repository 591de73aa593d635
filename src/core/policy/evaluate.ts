import type { Action } from "../task/action.ts";
import { analyseAction } from "./action-findings.ts";
import { createUnknownFinding, formatExcerpt, type PolicyFinding } from "./findings.ts";
import { findRestrictionViolation } from "./restrictions.ts";
import type { PolicyContext, PolicyDecision } from "./types.ts";

type VerdictWithReason = Pick<PolicyDecision, "verdict" | "reason">;

const PLAN_MODE_REASON =
  "Nothing may be changed until the plan is approved, so finish your plan and make this change part of it.";
const TRUSTED_COMMAND_REASON =
  "It runs a command that you wrote, but this task asks unless a command only reads.";
const READ_ONLY_REASON = "It only reads inside the worktree.";
const ALLOWED_BY_RULE_REASON = "A rule of this project allows it.";

/** Evaluates `action` against the policy. Never throws: an analysis error becomes a finding that requires approval. */
export function evaluateAction(action: Action, context: PolicyContext): PolicyDecision {
  const findings = analyseActionSafely(action, context);
  const collectDistinct = (field: "outside" | "readOutside" | "program") => [
    ...new Set(findings.flatMap((finding) => finding[field] ?? [])),
  ];
  return {
    ...decideVerdict(action, findings, context),
    writesOutside: collectDistinct("outside"),
    readsOutside: collectDistinct("readOutside"),
    programs: collectDistinct("program"),
  };
}

function analyseActionSafely(action: Action, context: PolicyContext): PolicyFinding[] {
  try {
    return analyseAction(action, context);
  } catch (error) {
    // For example, `resolvePath` throws on a symlink loop.
    const finding = createUnknownFinding(`It could not be judged (${formatExcerpt(String(error))}).`);
    return [action.kind === "edit" ? { ...finding, accessKind: "writes" } : finding];
  }
}

/**
 * Returns whether `action` is a check or set-up command of the user that requires approval only because the level is
 * Ask.
 */
function isTrustedCommand(action: Action, context: PolicyContext): boolean {
  const isCandidate =
    action.kind === "execute" && context.level === "ask" && context.trustedCommands.length > 0;
  return isCandidate && evaluateAction(action, { ...context, level: "balanced" }).verdict === "allow";
}

function decideVerdict(action: Action, findings: PolicyFinding[], context: PolicyContext): VerdictWithReason {
  const { level, planning, restrictions = [] } = context;
  const restriction = findRestrictionViolation(action, findings, restrictions);
  if (restriction) return { verdict: "deny", reason: restriction };
  const hasWrites = findings.some((finding) => finding.accessKind === "writes");
  if (planning && hasWrites) return { verdict: "deny", reason: PLAN_MODE_REASON };
  if (level === "full") return createAllowVerdict("The task has full access.");

  // Approvals apply to implementation work, so during planning they cover only effects that are known to be reads.
  const unapprovedFindings = findings.filter(
    (finding) => !finding.approved || (planning && finding.accessKind === "unknown"),
  );
  const concerns = unapprovedFindings.filter((finding) => finding.concern !== null);
  // The prompt displays one reason, and a known write takes priority over an unknown program.
  const concern = (concerns.find((finding) => finding.accessKind === "writes") ?? concerns[0])?.concern;
  if (concern)
    return { verdict: "ask", reason: isTrustedCommand(action, context) ? TRUSTED_COMMAND_REASON : concern };

  const needsApproval = findings.some((finding) => finding.concern !== null);
  if (action.kind !== "execute") {
    return createAllowVerdict(
      needsApproval ? ALLOWED_BY_RULE_REASON : `It ${hasWrites ? "edits" : "reads"} inside the worktree.`,
    );
  }
  if (level === "ask") return decideCommandAtAskLevel(action.command, findings);
  if (needsApproval)
    return createAllowVerdict("It runs a command that you wrote or allowed for this project.");
  return createAllowVerdict(
    hasWrites ? "It only changes the worktree or the task's own branch." : READ_ONLY_REASON,
  );
}

/** Allows `command` if each of `findings` is approved or is a read. No unapproved finding may have a concern. */
function decideCommandAtAskLevel(command: string, findings: PolicyFinding[]): VerdictWithReason {
  if (command.trim() === "") return { verdict: "ask", reason: "It does not say which command it runs." };
  const unapprovedFindings = findings.filter((finding) => !finding.approved);
  if (unapprovedFindings.some((finding) => finding.accessKind !== "reads"))
    return { verdict: "ask", reason: "It makes changes, and this task asks unless a command only reads." };
  const credentialFile = unapprovedFindings.find((finding) => finding.credentialFile)?.credentialFile;
  if (credentialFile)
    return {
      verdict: "ask",
      reason: `It reads a file that may hold secrets (${formatExcerpt(credentialFile)}).`,
    };
  return createAllowVerdict(
    findings.some((finding) => finding.approved) ? ALLOWED_BY_RULE_REASON : READ_ONLY_REASON,
  );
}

function createAllowVerdict(reason: string): VerdictWithReason {
  return { verdict: "allow", reason };
}
