import {
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  MessageSquare,
} from "lucide-react";
import { isPullRequestOpen, summariseChecks } from "../../../core/task/pull-request.ts";
import type { PullRequest } from "../../../core/task/task-schemas.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { Badge } from "../../ui/badge.tsx";

export const PULL_REQUEST_ICONS = {
  open: GitPullRequest,
  draft: GitPullRequestDraft,
  merged: GitMerge,
  closed: GitPullRequestClosed,
};

export const CHECK_RESULT_TONES = { passed: "good", failed: "bad", pending: "working" } as const;

export function PullRequestBadges({ pullRequest }: { pullRequest: PullRequest | null }) {
  if (!pullRequest) return null;
  const { number, state, comments } = pullRequest;
  const isActive = isPullRequestOpen(pullRequest);
  const checks = isActive ? summariseChecks(pullRequest.checks) : null;
  return (
    <>
      <Badge
        icon={PULL_REQUEST_ICONS[state]}
        tone={state === "merged" ? "good" : "neutral"}
        title="Pull request"
      >
        #{number} {state}
      </Badge>
      {checks && (
        <Badge tone={CHECK_RESULT_TONES[checks.result]} title="Checks on GitHub">
          CI {checks.text}
        </Badge>
      )}
      {isActive && comments > 0 && (
        <Badge icon={MessageSquare} title="Review comments that the agent has not been given">
          {pluralize(comments, "comment")}
        </Badge>
      )}
    </>
  );
}
