import { hash } from "node:crypto";
import type { PullCheck, PullComment } from "../../contract/views/pull-requests.ts";
import type { PullRequest } from "../../core/task/task-schemas.ts";
import { ServiceError } from "../http.ts";
import type { GitHubClient } from "./client.ts";
import type { GitHubRepository } from "./repository.ts";

export interface PullSnapshot {
  state: PullRequest["state"];
  base: string;
  head: string;
  checks: PullCheck[];
  /** Review comments, oldest first. */
  comments: PullComment[];
}

interface OpenPullOptions {
  /** The owner of the repository that contains `branch`. */
  headOwner: string;
  branch: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

const MAX_PAGE_SIZE_PARAMS = { per_page: 100 };
const PASSING_CONCLUSIONS = ["success", "neutral", "skipped"];
const TRUSTED_ASSOCIATIONS = ["OWNER", "MEMBER", "COLLABORATOR"];

/**
 * Opens a pull request, or reuses the open pull request for the branch. One can already exist if a response was lost or
 * an agent opened it.
 */
export async function openPull(github: GitHubClient, repository: GitHubRepository, pull: OpenPullOptions) {
  const { headOwner, branch, ...pullFields } = pull;
  const head = `${headOwner}:${branch}`;
  const listResponse = await github.request("GET /repos/{owner}/{repo}/pulls", {
    ...repository,
    head,
    state: "open",
  });
  const openedPull =
    listResponse.data.find((candidate) => candidate.head.ref === branch && candidate.state === "open") ??
    (await github.request("POST /repos/{owner}/{repo}/pulls", { ...repository, ...pullFields, head })).data;
  return {
    url: openedPull.html_url,
    number: openedPull.number,
    state: openedPull.draft ? "draft" : "open",
  } as const;
}

/** Returns an empty list for a 403 or 404 error, because a token may have access to pull requests but not to checks. */
function ignoreAccessError(error: unknown): never[] {
  if (error instanceof ServiceError && (error.status === 403 || error.status === 404)) return [];
  throw error;
}

const toHttpUrl = (url: string | null | undefined) => (url && /^https?:\/\//.test(url) ? url : null);

/** Reads both kinds of GitHub checks for `ref`: check runs and the older commit statuses. */
async function readChecks(
  github: GitHubClient,
  repository: GitHubRepository,
  ref: string,
): Promise<PullCheck[]> {
  const commit = { ...repository, ...MAX_PAGE_SIZE_PARAMS, ref };
  const runs = await github
    .paginate("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", commit)
    .catch(ignoreAccessError);
  const checks: PullCheck[] = runs.map(({ name, status, conclusion, html_url }) => ({
    name,
    result:
      status !== "completed"
        ? "pending"
        : PASSING_CONCLUSIONS.includes(conclusion ?? "")
          ? "passed"
          : "failed",
    url: toHttpUrl(html_url),
  }));
  // Paginate manually: Octokit cannot paginate this response because its body has a `url` field.
  for (let page = 1, remainingCount = 1; remainingCount > 0; page++) {
    const combinedStatus = await github
      .request("GET /repos/{owner}/{repo}/commits/{ref}/status", { ...commit, page })
      .then(({ data }) => data, ignoreAccessError);
    if (Array.isArray(combinedStatus) || combinedStatus.statuses.length === 0) break;
    for (const { context, state, target_url } of combinedStatus.statuses) {
      const result = state === "success" ? "passed" : state === "pending" ? "pending" : "failed";
      checks.push({ name: context, result, url: toHttpUrl(target_url) });
    }
    remainingCount = combinedStatus.total_count - (checks.length - runs.length);
  }
  return checks;
}

interface GitHubComment {
  id: number | bigint;
  user: { login: string } | null;
  author_association?: string;
  body?: string;
}

/**
 * Removes HTML comments, since text that GitHub hides from the user must not reach the agent. Comments inside code are
 * visible, so they are kept.
 */
function stripHtmlComments(body: string): string {
  return body
    .replaceAll("\r\n", "\n")
    .replace(/(^```.*?^```|`[^`\n]+`)|<!--.*?(?:-->|(?!.))/gms, "$1")
    .trim();
}

function toPullComment(
  kind: string,
  comment: GitHubComment,
  timestamp: string,
  location: PullComment["place"] = null,
): PullComment {
  const text = stripHtmlComments(comment.body ?? "");
  return {
    id: `${kind}-${comment.id}-${hash("sha256", text).slice(0, 10)}`,
    author: comment.user?.login ?? "ghost",
    isOutsider: !TRUSTED_ASSOCIATIONS.includes(comment.author_association ?? ""),
    at: new Date(timestamp).toISOString(),
    text,
    place: location,
  };
}

async function readComments(
  github: GitHubClient,
  repository: GitHubRepository,
  number: number,
): Promise<PullComment[]> {
  const pull = { ...repository, ...MAX_PAGE_SIZE_PARAMS, pull_number: number };
  const reviews = await github.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", pull);
  const lineComments = await github.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", pull);
  const issueComments = await github.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
    ...repository,
    ...MAX_PAGE_SIZE_PARAMS,
    issue_number: number,
  });
  const comments = [
    ...reviews.flatMap((review) =>
      review.submitted_at && review.state !== "DISMISSED"
        ? toPullComment("review", review, review.submitted_at)
        : [],
    ),
    ...lineComments.flatMap((comment) => {
      // A line comment's `created_at` is the time it was drafted, but the comment is published only when its review is
      // submitted.
      const review = reviews.find(({ id }) => id === comment.pull_request_review_id);
      if (review && !review.submitted_at) return [];
      const isOnLine = comment.subject_type !== "file";
      return toPullComment("line", comment, review?.submitted_at ?? comment.created_at, {
        path: comment.path,
        line: comment.line ?? comment.original_line ?? 1,
        side: comment.side === "LEFT" ? "old" : "new",
        quote: isOnLine ? (comment.diff_hunk.split("\n").at(-1) ?? "").slice(1) : "",
      });
    }),
    // Skip bot comments, which are previews and coverage reports rather than reviews.
    ...issueComments.flatMap((comment) =>
      comment.user?.type === "Bot" ? [] : toPullComment("comment", comment, comment.created_at),
    ),
  ];
  return comments.filter(({ text }) => text).sort((left, right) => left.at.localeCompare(right.at));
}

/** Reads a pull request with its checks and comments. Requests are sequential, as GitHub's API guidelines require. */
export async function readPull(
  github: GitHubClient,
  repository: GitHubRepository,
  number: number,
): Promise<PullSnapshot> {
  const { data } = await github.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
    ...repository,
    pull_number: number,
  });
  return {
    state: data.merged ? "merged" : data.state === "closed" ? "closed" : data.draft ? "draft" : "open",
    base: data.base.ref,
    head: data.head.sha,
    checks: await readChecks(github, repository, data.head.sha),
    comments: await readComments(github, repository, number),
  };
}

/**
 * Returns whether the pull request contains `commit`. Needed when another user has pushed commits on top of the task's
 * commit.
 */
export async function isCommitInPull(
  github: GitHubClient,
  repository: GitHubRepository,
  number: number,
  commit: string,
) {
  const commits = await github.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/commits", {
    ...repository,
    ...MAX_PAGE_SIZE_PARAMS,
    pull_number: number,
  });
  return commits.some(({ sha }) => sha === commit);
}
