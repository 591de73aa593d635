import type { PullRequest } from "./task-schemas.ts";

/** Returns the overall result and a label for a pull request's checks, or null if there are no checks. */
export function summariseChecks({ passed, failed, pending }: PullRequest["checks"]) {
  const total = passed + failed + pending;
  if (failed > 0) return { result: "failed", text: `${failed} of ${total} failed` } as const;
  if (pending > 0) return { result: "pending", text: `${pending} of ${total} running` } as const;
  return total > 0 ? ({ result: "passed", text: `${total} passed` } as const) : null;
}

export function isPullRequestOpen(pullRequest: PullRequest | null): boolean {
  return pullRequest?.state === "open" || pullRequest?.state === "draft";
}
