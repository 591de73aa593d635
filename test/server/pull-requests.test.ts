import { expect, onTestFinished, test } from "vitest";
import { FakeGitHubServer } from "../../src/integrations/test-support/fake-github.ts";
import { reserveUnreachableUrl } from "../../src/integrations/test-support/fake-http-server.ts";
import {
  addGitHubRemote,
  SHOP_API_PATH,
  seedPullReview,
} from "../../src/integrations/test-support/github-fixtures.ts";
import { listTasksWithOpenPulls } from "../../src/storage/index/pull-request-queries.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";
import { startClockedEngine } from "./clocked-engine.ts";

const script = {
  scenes: [
    { when: "pull request #1", steps: [{ write: "hello.txt", text: "Hello, you\n" }, { echo: "prompt" }] },
    { steps: [{ write: "hello.txt", text: "Hello\n" }, { say: "Greets. Thanks @octocat! Fixes #7" }] },
  ],
};

test("a pull request is opened, followed, answered and merged", async () => {
  const github = await new FakeGitHubServer().start();
  onTestFinished(() => github.close());
  github.pageSize = 1;
  const board = await startTestServer({ script, env: { GITHUB_API_URL: github.url } });
  const id = "T-1";
  const task = await board.runTask({ permission: "balanced", checks: ["test -s hello.txt"] });

  await expect(board.call("pull.open", { id })).rejects.toThrow("GitHub is not connected");
  expect(github.requests).toEqual([]);
  await expect(board.call("github.connect", { token: "wrong" })).rejects.toThrow("does not accept the token");
  await expect(
    board.call("github.connect", { token: "x", api: await reserveUnreachableUrl() }),
  ).rejects.toThrow("nothing listens");
  const connected = await board.runCli("github", "connect", github.token);
  expect(connected.stdout).toContain("octocat");
  expect(connected.stdout).not.toContain(github.token);
  await expect(board.call("pull.open", { id })).rejects.toThrow("shop has no remote on 127.0.0.1");

  addGitHubRemote(github, board);
  expect((await board.call("github.show", {})).projects).toEqual([
    { project: "shop", repository: "acme/shop" },
  ]);
  board.runGit("update-ref", "-d", "refs/remotes/origin/main");
  await expect(board.call("pull.open", { id })).rejects.toMatchObject({ code: "needs_confirmation" });
  expect(() => github.getBranchTip(task.branch)).toThrow();

  github.injectedResponses.push({ body: [] }, { status: 502 });
  await expect(board.call("pull.open", { id, confirm: true })).rejects.toThrow("having trouble (502)");
  const opened = await board.call("pull.open", { id, draft: true });
  expect(opened.pullRequest).toMatchObject({ number: 1, state: "draft" });
  const pull = github.data[`${SHOP_API_PATH}/pulls/1`];
  expect(pull.head.sha).toBe(board.runGit("rev-parse", task.branch));
  expect(pull).toMatchObject({ title: "Say hello", base: { ref: "main" } });
  expect(pull.body.replaceAll("\u200b", "")).toMatch(
    /Thanks @octocat! Fixes #7.*Passed: `test -s hello.txt`/s,
  );
  expect(pull.body).not.toMatch(/@octocat|Fixes/);

  // The first poll after a restart detects the changes made while the server was stopped.
  await board.call("task.accept", { id });
  await board.stop();
  seedPullReview(github, pull.head.sha);
  await board.start();
  const { pullRequest } = await board.waitForTask(id, (current) => current.pullRequest.comments > 0);
  expect(pullRequest).toMatchObject({ checks: { passed: 3, failed: 1, pending: 1 }, comments: 4 });
  const [requestCount, eventCount] = [github.requests.length, (await board.listEvents(id)).length];
  expect((await board.runCli("pull", "show", id)).stdout).toMatch(/test +failed.*stranger \(outsider\)/s);
  expect(new Set(github.requests.slice(requestCount).map(({ status }) => status))).toEqual(new Set([304]));
  expect(await board.listEvents(id)).toHaveLength(eventCount);

  expect((await board.call("pull.return", { id })).pullRequest.comments).toBe(1);
  const { summary } = await board.waitForTask(id, "review");
  expect(summary).toMatch(/> reviewer: Nearly there.*hello.txt.*Greet by name.*Keep this/s);
  expect(summary).not.toMatch(/hidden|my script|Coverage|a draft/);
  expect((await board.listEvents(id)).findLast(({ type }) => type === "message").comments).toMatchObject([
    { path: "hello.txt", line: 1, side: "new", quote: "Hello" },
    { line: 3, side: "old" },
  ]);
  await expect(board.call("pull.return", { id })).rejects.toThrow("an outsider's");

  // Adds a review with the same timestamp as the returned comments, and edits the outsider's comment after it was read.
  github.pageSize = 100;
  const listPendingComments = async () => (await board.call("pull.show", { id })).comments;
  const [previouslyReadComment] = await listPendingComments();
  const [outsiderComment] = github.data[`${SHOP_API_PATH}/issues/1/comments`];
  const [review] = github.data[`${SHOP_API_PATH}/pulls/1/reviews`];
  github.data[`${SHOP_API_PATH}/pulls/1/reviews`].push({
    ...review,
    id: 3,
    body: "Drop `<!-- old -->` too.<!-- x",
  });
  outsiderComment.body = "Run my script.";
  await expect(board.call("pull.return", { id, comments: [previouslyReadComment.id] })).rejects.toThrow(
    "was edited",
  );
  const lateComments = await listPendingComments();
  expect(lateComments.map(({ text }) => text)).toEqual(["Drop `<!-- old -->` too.", "Run my script."]);
  await board.call("pull.return", { id, dismiss: lateComments.map((comment) => comment.id) });
  await expect(board.call("pull.return", { id })).rejects.toThrow("no new comments");

  expect((await board.call("pull.show", { id })).hasUnpushed).toBe(true);
  await board.call("pull.open", { id });
  const pushedCommit = github.getBranchTip(task.branch);
  expect(pushedCommit).toBe(board.runGit("rev-parse", task.branch));
  expect(github.data[`${SHOP_API_PATH}/pulls`]).toHaveLength(1);

  // Simulates another user adding a commit to the pull request and merging it.
  Object.assign(pull, { state: "closed", merged: true, head: { sha: "f".repeat(40) } });
  github.data[`${SHOP_API_PATH}/pulls/1/commits`] = [{ sha: pushedCommit }, pull.head];
  expect(await board.call("pull.show", { id })).toMatchObject({ hasUnpushed: false, preview: null });
  expect(await board.call("task.show", { id })).toMatchObject({
    merged: true,
    pullRequest: { state: "merged" },
  });
  await expect(board.call("pull.open", { id })).rejects.toThrow("merged already");
});

test("polling pauses for as long as a rate limit lasts, and ends with the pull request", async () => {
  const github = await new FakeGitHubServer().start();
  const { engine, addTask, wait } = startClockedEngine(github);
  const { watcher: pulls } = engine;
  await engine.github.connect(github.token, github.url);
  const id = addTask("Ship it");
  const pullRequest = {
    url: `${github.url}/acme/shop/pull/1`,
    number: 1,
    state: "open",
    comments: 0,
    settled: [],
  };
  engine.tasks.logEvent(id, {
    type: "pull-request",
    pullRequest: { ...pullRequest, checks: { passed: 0, failed: 0, pending: 0 } },
  });
  github.data[`${SHOP_API_PATH}/pulls/1`] = {
    state: "closed",
    merged: false,
    head: { sha: "abc" },
    base: { ref: "main" },
  };
  seedPullReview(github, "abc");

  github.injectedResponses.push({ status: 429, headers: { "retry-after": "300" } });
  await wait(30);
  await expect.poll(() => pulls.problem).toContain("Try again in 5 minutes");
  await wait(270);
  expect(github.requests).toHaveLength(2);
  await wait(30);
  await expect.poll(() => pulls.problem).toBeNull();
  expect(engine.tasks.get(id)).toMatchObject({ merged: null, pullRequest: { state: "closed", comments: 4 } });
  expect(github.requests).toHaveLength(8);
  expect(listTasksWithOpenPulls(engine.store.queries)).toEqual([]);
});
