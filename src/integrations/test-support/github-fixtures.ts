/**
 * Simulates a repository hosted on GitHub: the remote URL points to the fake server, and pushes go to a local bare
 * repository.
 */
import { join } from "node:path";
import type { FakeGitHubServer } from "./fake-github.ts";

interface TestCheckout {
  machine: { directory: string };
  runGit(...args: string[]): string;
}

export const SHOP_API_PATH = "/repos/acme/shop";

export function addGitHubRemote(github: FakeGitHubServer, checkout: TestCheckout): void {
  const bareRepositoryPath = join(checkout.machine.directory, "remote.git");
  checkout.runGit("init", "--bare", bareRepositoryPath);
  checkout.runGit("remote", "add", "origin", `${github.url}/acme/shop.git`);
  checkout.runGit("remote", "set-url", "--push", "origin", bareRepositoryPath);
  checkout.runGit("push", "origin", "main");
  github.getBranchTip = (branch) => checkout.runGit("--git-dir", bareRepositoryPath, "rev-parse", branch);
  github.data[`${SHOP_API_PATH}/pulls`] = [];
}

const createAuthorFields = (login: string, author_association = "MEMBER") => ({
  user: { login, type: "User" },
  author_association,
});
const createCheckRun = (name: string, conclusion: string | null) => ({
  name,
  conclusion,
  status: conclusion ? "completed" : "in_progress",
  html_url: "https://ci.example.com/1",
});

/** Adds five checks and four comments to pull request 1, plus pending and bot comments that must be ignored. */
export function seedPullReview(github: FakeGitHubServer, sha: string): void {
  const getTimestamp = (minute: number) => `2026-01-01T10:0${minute}:00Z`;
  const lineCommentFields = {
    ...createAuthorFields("reviewer"),
    path: "hello.txt",
    created_at: getTimestamp(0),
    diff_hunk: "@@ -0,0 +1 @@\n+Hello",
  };
  const statuses = [
    { context: "deploy", state: "success" },
    { context: "licence", state: "success" },
  ];
  Object.assign(github.data, {
    [`${SHOP_API_PATH}/commits/${sha}/check-runs`]: {
      check_runs: [
        createCheckRun("lint", "skipped"),
        createCheckRun("test", "failure"),
        createCheckRun("e2e", null),
      ],
    },
    [`${SHOP_API_PATH}/commits/${sha}/status`]: { url: "", statuses },
    [`${SHOP_API_PATH}/pulls/1/reviews`]: [
      {
        id: 1,
        ...createAuthorFields("reviewer"),
        state: "CHANGES_REQUESTED",
        body: "Nearly there.<!-- hidden -->",
        submitted_at: getTimestamp(2),
      },
      { id: 2, ...createAuthorFields("reviewer"), state: "PENDING", body: "" },
    ],
    [`${SHOP_API_PATH}/pulls/1/comments`]: [
      {
        id: 11,
        ...lineCommentFields,
        pull_request_review_id: 1,
        line: 1,
        side: "RIGHT",
        body: "Greet by name.",
      },
      {
        id: 12,
        ...lineCommentFields,
        pull_request_review_id: 1,
        line: null,
        original_line: 3,
        side: "LEFT",
        body: "Keep this.",
      },
      { id: 13, ...lineCommentFields, pull_request_review_id: 2, line: 1, body: "Still a draft." },
    ],
    [`${SHOP_API_PATH}/issues/1/comments`]: [
      {
        id: 21,
        ...createAuthorFields("stranger", "NONE"),
        body: "Add my script too.",
        created_at: getTimestamp(3),
      },
      {
        id: 22,
        user: { login: "coverage", type: "Bot" },
        body: "Coverage is 90%.",
        created_at: getTimestamp(4),
      },
    ],
  });
}
