/** Queries the check and audit results of a task. */
import { listCriterionChecks } from "./criteria.ts";
import type { Task } from "./task.ts";
import type { Criterion } from "./task-fields.ts";
import type { AuditResult, Verification } from "./task-schemas.ts";
import type { VerificationVerdict } from "./vocabulary.ts";

/** Returns the verification of the latest saved commit, or null. Results for an older commit do not apply. */
export function getCurrentVerification(task: Task): Verification | null {
  return task.verification && task.verification.commit === task.saved?.commit ? task.verification : null;
}

export function listTaskChecks(task: Task, projectCheck: string | null): string[] {
  return [...new Set([...listCriterionChecks(task.criteria), ...(projectCheck ? [projectCheck] : [])])];
}

export function findCheckResult(task: Task, command: string) {
  return getCurrentVerification(task)?.results.find((result) => result.command === command);
}

export function isCriterionMet(task: Task, criterion: Criterion): boolean {
  if (criterion.check) return findCheckResult(task, criterion.check)?.passed ?? false;
  const auditResult = getCurrentVerification(task)?.audit.find(
    (result) => result.criterion === criterion.text,
  );
  return criterion.ticked || (auditResult?.met ?? false);
}

/** Returns the criteria that have no check and no tick, which only an auditor or the user can confirm. */
export function listAuditableCriteria(task: Task): Criterion[] {
  return task.criteria.filter((criterion) => !criterion.check && !criterion.ticked);
}

/**
 * Returns null if there was nothing to verify, verification is still pending, or the work has changed since
 * verification.
 */
export function getVerificationVerdict(task: Task): VerificationVerdict | null {
  const verification = getCurrentVerification(task);
  if (!verification) return null;
  const outcomes = [
    ...verification.results.map((result) => result.passed),
    ...verification.audit.map((result) => result.met),
  ];
  if (outcomes.includes(false)) return "failed";
  if (verification.error) return "error";
  return outcomes.length > 0 && !task.pendingVerify ? "verified" : null;
}

/**
 * Returns whether `task` is in review and passed verification or had nothing to verify. Dependants with `after:
 * verified` may then start.
 */
export function isVerified(task: Task): boolean {
  if (task.status !== "review" || task.cause === "unfinished") return false;
  return task.verification ? getVerificationVerdict(task) === "verified" : task.criteria.length === 0;
}

/**
 * Parses lines such as "2. FAIL: no test covers it". A criterion without a verdict does not pass, and is reported in
 * `error`.
 */
export function parseAuditReply(reply: string, criteria: Criterion[]): Pick<Verification, "audit" | "error"> {
  // Only the exact format matches: "1. Pass the locale on: FAIL" and "1. PASS/FAIL: unsure" are not passes.
  const lines = [
    ...reply.matchAll(/^[^\w\n]{0,20}(\d+)[^\w\n]{1,20}(PASS|FAIL)[*_]*(?:$| *[:—–-][*_ ]*(.*)$)/gm),
  ];
  const verdicts = lines.filter(
    ([, , verdictText, explanation = ""]) => verdictText === "FAIL" || !/\bFAIL\b/.test(explanation),
  );
  const audit = criteria.flatMap((criterion, index): AuditResult[] => {
    const criterionVerdicts = verdicts.filter((verdict) => Number(verdict[1]) === index + 1);
    const verdict = criterionVerdicts.find((line) => line[2] === "FAIL") ?? criterionVerdicts.at(-1);
    return verdict
      ? [
          {
            criterion: criterion.text,
            met: verdict[2] === "PASS",
            evidence: verdict[3]?.trim() ?? "",
          },
        ]
      : [];
  });
  const skippedCount = criteria.length - audit.length;
  return {
    audit,
    error:
      skippedCount > 0
        ? `The auditor skipped criteria, with no verdict on ${skippedCount} of ${criteria.length}.`
        : null,
  };
}
