/** Reads a repository's issues through GitHub's REST API. */
import type { GitHubClient } from "../github/client.ts";
import type { ExternalTask, ImportSource, ProgressReporter } from "./source.ts";
import { parseImportedPriority } from "./value-parsers.ts";

interface GitHubIssue {
  number: number;
  title: string;
  body?: string | null;
  state: string;
  state_reason?: string | null;
  html_url?: string;
  repository_url?: string;
  labels?: (string | { name?: string })[];
  assignees?: { login: string }[] | null;
  milestone?: { title: string } | null;
  pull_request?: object;
  parent_issue_url?: string | null;
  issue_dependencies_summary?: { total_blocked_by: number };
}

const PRIORITY_LABEL_PATTERN = /^(?:priority\W+(.+)|(P[0-4]))$/i;

export async function readIssues(
  github: GitHubClient,
  { owner, repo, host }: { owner: string; repo: string; host: string },
  onlyOpen: boolean,
  reportProgress: ProgressReporter,
): Promise<ImportSource> {
  const buildIssueKey = (number: number | string, repositoryUrl = `/repos/${owner}/${repo}`) =>
    `${/\/repos\/([^/]+\/[^/]+)/.exec(repositoryUrl)?.[1]}#${number}`.toLowerCase();
  const getOrigin = (key: string) => `${host}/${key}`;
  const source: ImportSource = { format: "GitHub issues", tasks: [], skipped: [], getOrigin };

  async function toExternalTask(issue: GitHubIssue): Promise<ExternalTask> {
    const { number, parent_issue_url: parent } = issue;
    const labels = (issue.labels ?? []).flatMap((label) =>
      typeof label === "string" ? label : (label.name ?? []),
    );
    const blockers = issue.issue_dependencies_summary?.total_blocked_by
      ? await github.paginate<GitHubIssue>(
          `GET /repos/{owner}/{repo}/issues/${number}/dependencies/blocked_by`,
          {
            owner,
            repo,
            per_page: 100,
          },
        )
      : [];
    const isCancelled =
      issue.state === "closed" && ["not_planned", "duplicate"].includes(issue.state_reason ?? "");
    return {
      where: `#${number}`,
      origin: getOrigin(buildIssueKey(number)),
      keys: [buildIssueKey(number)],
      title: issue.title,
      prompt: issue.body ?? "",
      status: (isCancelled && issue.state_reason?.replace("_", " ")) || issue.state,
      priority: labels
        .map((label) => PRIORITY_LABEL_PATTERN.exec(label)?.slice(1).join("") ?? "")
        .find(parseImportedPriority),
      labels,
      needs: blockers.map((blocker) => buildIssueKey(blocker.number, blocker.repository_url)),
      parent: parent ? buildIssueKey(parent.slice(parent.lastIndexOf("/") + 1), parent) : undefined,
      project: { name: repo },
      extras: [
        ["issue", issue.html_url ?? ""],
        ["assignee", (issue.assignees ?? []).map(({ login }) => login).join(", ")],
        ["milestone", issue.milestone?.title ?? ""],
      ],
    };
  }

  // Sort oldest first, so that an issue opened during the import does not shift the pages.
  const query = {
    owner,
    repo,
    state: onlyOpen ? "open" : "all",
    sort: "created",
    direction: "asc",
    per_page: 100,
  } as const;
  for await (const { data } of github.paginate.iterator("GET /repos/{owner}/{repo}/issues", query)) {
    for (const issue of data as GitHubIssue[]) {
      if (issue.pull_request)
        source.skipped.push({
          where: `#${issue.number}`,
          title: issue.title,
          reason: "It is a pull request.",
        });
      else source.tasks.push(await toExternalTask(issue));
    }
    await reportProgress(source.tasks.length, null);
  }
  return source;
}
