/** A fake of the GitHub REST endpoints that Mission Control uses, including pagination, ETags and error responses. */
import { hash } from "node:crypto";
import { FakeHttpServer, type FakeResponse, type RecordedRequest } from "./fake-http-server.ts";

export class FakeGitHubServer extends FakeHttpServer {
  token = "made-up-token";
  /** Maximum number of items per page, regardless of `per_page`. */
  pageSize = 100;
  /** Returns the commit at the tip of a pushed branch. */
  getBranchTip = (_branch: string) => "";
  /** GET response bodies by path. An array is paginated, as is the array in `check_runs` or `statuses`. */
  readonly data: Record<string, unknown> = { "/user": { login: "octocat" } };

  /** Environment variables that configure a Mission Control server to use this fake. */
  get env(): Record<string, string> {
    return { GITHUB_API_URL: this.url, GH_TOKEN: this.token };
  }

  protected override handleRequest(request: RecordedRequest): FakeResponse {
    const { authorization } = request.headers;
    if (authorization && authorization !== `Bearer ${this.token}`) {
      return { status: 401, body: { message: "Bad credentials" } };
    }
    const resource = this.data[request.url.pathname];
    if (resource === undefined) return { status: 404, body: { message: "Not Found" } };
    if (request.method === "POST") return this.openPull(request, resource as object[]);
    const { body, headers } = this.paginateResource(resource as object, request.url);
    const etag = `W/"${hash("sha1", JSON.stringify(body))}"`;
    if (request.headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
    return { body, headers: { ...headers, etag } };
  }

  private paginateResource(resource: object, url: URL): FakeResponse {
    const key = ["check_runs", "statuses"].find((name) => name in resource);
    const allItems = key ? (resource as Record<string, unknown>)[key] : resource;
    if (!Array.isArray(allItems)) return { body: resource };
    const size = Math.min(this.pageSize, Number(url.searchParams.get("per_page") ?? 30));
    const page = Number(url.searchParams.get("page") ?? 1);
    const items = allItems.slice((page - 1) * size, page * size);
    const nextUrl = new URL(url);
    nextUrl.searchParams.set("page", String(page + 1));
    return {
      body: key ? { ...resource, total_count: allItems.length, [key]: items } : items,
      headers: page * size < allItems.length ? { link: `<${nextUrl}>; rel="next"` } : {},
    };
  }

  private openPull({ url, body }: RecordedRequest, pulls: object[]): FakeResponse {
    const { head: qualifiedHead, base, ...requestFields } = JSON.parse(body);
    const head = qualifiedHead.split(":").at(-1);
    const number = pulls.length + 1;
    const repository = url.pathname.replace(/\/pulls$/, "");
    const sha = this.getBranchTip(head);
    const pull = {
      ...requestFields,
      number,
      html_url: `${this.url}${repository.replace("/repos", "")}/pull/${number}`,
      state: "open",
      merged: false,
      head: { ref: head, sha },
      base: { ref: base },
    };
    pulls.push(pull);
    Object.assign(this.data, {
      [`${repository}/pulls/${number}`]: pull,
      [`${repository}/pulls/${number}/comments`]: [],
      [`${repository}/pulls/${number}/reviews`]: [],
      [`${repository}/issues/${number}/comments`]: [],
      [`${repository}/commits/${sha}/check-runs`]: { check_runs: [] },
      [`${repository}/commits/${sha}/status`]: {
        url: `${this.url}${repository}/commits/${sha}/status`,
        statuses: [],
      },
      [`${repository}/pulls/${number}/commits`]: [{ sha }],
    });
    return { status: 201, body: pull };
  }
}
