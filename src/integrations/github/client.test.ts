import { expect, onTestFinished, test } from "vitest";
import { FakeGitHubServer } from "../test-support/fake-github.ts";
import { FakeHttpServer, reserveUnreachableUrl } from "../test-support/fake-http-server.ts";
import { createGitHub, type GitHubOptions } from "./client.ts";
import { isHostServedByApi, parseRepository } from "./repository.ts";
import { createResponseCache } from "./response-cache.ts";

const NOW = new Date("2030-01-01T00:00:00Z");
const SHOP_REPOSITORY = { owner: "acme", repo: "shop" };
const ISSUES_ROUTE = "GET /repos/{owner}/{repo}/issues";

async function setUpClient(options: Partial<GitHubOptions> = {}) {
  const server = await new FakeGitHubServer().start();
  onTestFinished(() => server.close());
  server.pageSize = 2;
  server.data["/repos/acme/shop/issues"] = [1, 2, 3, 4, 5].map((number) => ({ number }));
  const sleepDurationsMs: number[] = [];
  const sleep = async (milliseconds: number) => void sleepDurationsMs.push(milliseconds);
  const github = createGitHub({ api: server.url, token: server.token, now: () => NOW, sleep, ...options });
  return { server, github, sleepDurationsMs };
}

test("paginates a list, and rereads it with conditional requests", async () => {
  const { server, github } = await setUpClient({ cache: createResponseCache() });
  expect(await github.paginate(ISSUES_ROUTE, SHOP_REPOSITORY)).toHaveLength(5);
  expect(await github.paginate(ISSUES_ROUTE, SHOP_REPOSITORY)).toHaveLength(5);
  expect(server.requests.map(({ status }) => status)).toEqual([200, 200, 200, 304, 304, 304]);

  // A full last page keeps its ETag when another page is appended.
  const issues = server.data["/repos/acme/shop/issues"] as object[];
  for (const number of [6, 7]) {
    issues.push({ number });
    expect(await github.paginate(ISSUES_ROUTE, { ...SHOP_REPOSITORY, per_page: 2 })).toHaveLength(number);
  }
});

test("retries after a short rate limit or a transient error, and reports a long rate limit", async () => {
  const { server, github, sleepDurationsMs } = await setUpClient();
  server.injectedResponses.push(
    { status: 429, headers: { "retry-after": "3" } },
    { status: 502, body: "<html>" },
  );
  expect((await github.request("GET /user")).data.login).toBe("octocat");
  expect(sleepDurationsMs).toEqual([3000, 1000]);

  const resetEpochSeconds = String(NOW.getTime() / 1000 + 1800);
  server.injectedResponses.push({
    status: 403,
    headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": resetEpochSeconds },
  });
  await expect(github.request("GET /user")).rejects.toThrow("Try again in 30 minutes");
  server.injectedResponses.push({
    status: 403,
    body: { message: "You have exceeded a secondary rate limit" },
  });
  await expect(github.request("GET /user")).rejects.toMatchObject({ waitMs: 60_000 });
});

test("failures have descriptive messages, and a write is not retried", async () => {
  const { server, github } = await setUpClient();
  server.injectedResponses.push({ status: 500 });
  await expect(github.request("POST /repos/acme/shop/pulls")).rejects.toThrow("having trouble (500)");
  expect(server.requests).toHaveLength(1);
  server.injectedResponses.push({ status: 503 }, { status: 503 }, { status: 503 });
  await expect(github.request("GET /user")).rejects.toThrow("having trouble (503)");
  await expect(github.request("GET /repos/acme/other")).rejects.toThrow("no such repository");
  server.injectedResponses.push({ body: "Sign in" });
  await expect(github.request("GET /user")).rejects.toThrow("/api/v3");
  server.token = "another";
  await expect(github.request("GET /user")).rejects.toThrow("does not accept the token");
  const unreachableSetup = await setUpClient({ api: await reserveUnreachableUrl() });
  await expect(unreachableSetup.github.request("GET /user")).rejects.toThrow("nothing listens there");
});

test("the token is not sent to another host through a next-page link or a redirect", async () => {
  const { server, github } = await setUpClient();
  const otherServer = await new FakeHttpServer().start();
  onTestFinished(() => otherServer.close());
  server.injectedResponses.push({ body: [], headers: { link: `<${otherServer.url}/more>; rel="next"` } });
  await expect(github.paginate(ISSUES_ROUTE, SHOP_REPOSITORY)).rejects.toThrow("pointed to another host");
  server.injectedResponses.push({ status: 302, headers: { location: otherServer.url } });
  await expect(github.request("GET /user")).rejects.toThrow("does not answer as GitHub");
  expect(otherServer.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("parses a repository from OWNER/NAME, a web URL or a git remote", () => {
  for (const text of [
    "https://github.com/acme/shop",
    "https://user:secret@github.com/acme/shop.git/",
    "https://github.com/acme/shop/issues?q=bug",
    "git@github.com:acme/shop.git",
    "ssh://git@github.com:22/acme/shop.git",
  ]) {
    expect(parseRepository(text), text).toEqual({ ...SHOP_REPOSITORY, host: "github.com" });
  }
  expect(parseRepository("acme/shop.js")).toEqual({ owner: "acme", repo: "shop.js", host: null });
  for (const text of ["shop", "/srv/git/shop.git", "../shop", "a/b/c"])
    expect(parseRepository(text)).toBeNull();
  expect(isHostServedByApi("https://api.github.com", "ssh.github.com")).toBe(true);
  expect(isHostServedByApi("https://git.example.com/api/v3", "github.com")).toBe(false);
});
