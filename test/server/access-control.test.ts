import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { createClient } from "../../src/contract/client.ts";
import { operationEntries, operationRoutes } from "../../src/contract/index.ts";
import { writeFiles } from "../support/test-machine.ts";
import { TestServer } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

function sendRequest(url, { method = "GET", headers = {}, body = undefined } = {}) {
  return new Promise<{ status: number; headers: object }>((resolve, reject) => {
    const outgoingRequest = request(url, { method, headers }, (response) => {
      resolve({ status: response.statusCode, headers: response.headers });
      response.destroy();
    });
    outgoingRequest.on("error", reject).end(body);
  });
}

const buildBearerHeaders = (token) => ({ authorization: `Bearer ${token}` });

const ROUTES = [
  ...operationEntries.filter(([, { caller }]) => !caller).map(([, { route }]) => route),
  "GET /events",
  "GET /openapi.json",
];

async function collectRouteStatuses(board, headers) {
  const statuses = new Set();
  for (const route of ROUTES) {
    const [method, path] = route.split(" ");
    const url = `${board.url}/api/v1${path.replace("/asks/{id}", "/asks/T-1.1").replace(/\{\w+\}/g, "T-1")}`;
    statuses.add((await sendRequest(url, { method, headers })).status);
  }
  return [...statuses];
}

/** Source of an agent that writes its run token and environment to `seen.json`, and never answers a prompt. */
const TOKEN_DUMP_AGENT_SOURCE = `
  require("node:readline").createInterface(process.stdin).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const reply = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    if (method === "initialize") reply({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } });
    if (method !== "session/new") return;
    require("node:fs").writeFileSync("seen", JSON.stringify({ header: params.mcpServers[0].headers[0].value, env: process.env }));
    require("node:fs").renameSync("seen", "seen.json");
    reply({ sessionId: "s" });
  });`;

/** Shared by the tests that do not modify server state. */
const sharedServer = new TestServer();
beforeAll(async () => {
  await sharedServer.start();
  return () => sharedServer.close();
});

test("no token, or a wrong one, is refused on every route", async () => {
  const board = sharedServer;
  expect(await collectRouteStatuses(board, {})).toEqual([401]);
  expect(await collectRouteStatuses(board, buildBearerHeaders("guess"))).toEqual([401]);
  expect((await sendRequest(`${board.url}/mcp`, { method: "POST" })).status).toBe(401);
});

test("a run's token opens its own tools and nothing else, and only while the run lives", async () => {
  const board = await startTestServer();
  writeFiles(board.machine.directory, { "agent.cjs": TOKEN_DUMP_AGENT_SOURCE });
  await board.call("agent.add", {
    name: "teller",
    command: ["node", join(board.machine.directory, "agent.cjs")],
  });
  await board.call("task.add", { prompt: "Tell", agent: "teller", start: true });
  const { worktree } = await board.waitForTask(
    "T-1",
    (task) => task.worktree && existsSync(join(task.worktree, "seen.json")),
  );
  const { header, env } = JSON.parse(readFileSync(join(worktree, "seen.json"), "utf8"));
  expect(JSON.stringify(env)).not.toContain(board.token);
  expect(env.MISSIONCTL_HOME).toBeUndefined();

  const headers = { authorization: header };
  const postQuestion = (requestHeaders) =>
    sendRequest(`${board.url}/api/v1/run/ask`, {
      method: "POST",
      headers: requestHeaders,
      body: '{"question": "May I?"}',
    });
  expect((await postQuestion(buildBearerHeaders(board.token))).status).toBe(403);
  expect((await postQuestion(headers)).status).toBe(200);
  expect(await collectRouteStatuses(board, headers)).toEqual([403]);
  expect((await board.call("task.show", { id: "T-1" })).asks).toMatchObject([
    { id: "T-1.1", text: "May I?" },
  ]);

  await board.call("task.stop", { id: "T-1" });
  expect((await postQuestion(headers)).status).toBe(401);
});

test("a foreign Host, or a page of any other origin, is refused even with the token", async () => {
  const board = sharedServer;
  const { port } = new URL(board.url);
  const fetchStatus = async (headers, path = "/api/v1/tasks") =>
    (await sendRequest(board.url + path, { headers: { ...buildBearerHeaders(board.token), ...headers } }))
      .status;
  for (const host of [`evil.example:${port}`, "127.0.0.1", `localhost:${Number(port) + 1}`]) {
    expect([await fetchStatus({ host }), await fetchStatus({ host }, "/")]).toEqual([403, 403]);
  }
  for (const origin of [
    `http://127.0.0.1:${Number(port) + 1}`,
    `https://127.0.0.1:${port}`,
    "http://evil.example",
    "null",
  ]) {
    expect([await fetchStatus({ origin }), await fetchStatus({ origin }, "/api/v1/events")]).toEqual([
      403, 403,
    ]);
  }
  expect(await fetchStatus({ origin: board.url })).toBe(200);
  expect(await fetchStatus({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
});

test("pages come with a strict policy, and nothing sets a cookie or allows another origin", async () => {
  const board = sharedServer;
  for (const path of ["/", "/board/T-1/chat", "/api/v1/status"]) {
    const { status, headers } = await sendRequest(board.url + path, {
      headers: buildBearerHeaders(board.token),
    });
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toContain("default-src 'self'");
    expect(Object.keys(headers).filter((name) => /cookie|access-control/.test(name))).toEqual([]);
  }
});

test("each browser gets a token of its own for a one-time code, and can be signed out alone", async () => {
  const board = await startTestServer();
  const createBrowserClient = (token, userAgent = "") => ({
    token,
    ...createClient({
      url: board.url,
      routes: operationRoutes,
      source: "board",
      getToken: () => token,
      fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, "user-agent": userAgent } }),
    }),
  });
  const createSignInCode = async (client) => (await client.call("open", {})).url.split("#code=")[1];
  const signIn = async (client, code) =>
    createBrowserClient((await client.call("session.trade", { code })).token);
  const unauthorized = { code: "unauthorized" };

  const code = await createSignInCode(board);
  const laptop = await signIn(
    createBrowserClient(null, "Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0 Safari/537.36"),
    code,
  );
  await expect(signIn(createBrowserClient(null), code)).rejects.toThrow("missionctl open");
  const phone = await signIn(
    createBrowserClient(null, "Mozilla/5.0 (iPhone) Safari/604.1"),
    await createSignInCode(laptop),
  );
  expect(new Set([board.token, laptop.token, phone.token]).size).toBe(3);
  expect(readFileSync(join(board.home, "secrets/browsers.jsonl"), "utf8")).not.toContain(
    phone.token.slice(4),
  );
  expect((await signIn(laptop, await createSignInCode(board))).token).toBe(laptop.token);
  const { items } = await phone.call("browser.list", {});
  expect(items.map(({ name, isCurrent }) => [name, isCurrent]).sort()).toEqual([
    ["Chrome on Linux", false],
    ["Safari on iPhone", true],
  ]);

  const [stream, unusedCode] = [phone.streamChanges(null), await createSignInCode(phone)];
  await stream.next();
  await laptop.call("browser.revoke", { id: items.find(({ isCurrent }) => isCurrent).id });
  await expect(Array.fromAsync(stream)).rejects.toThrow();
  await expect(phone.call("status", {})).rejects.toMatchObject(unauthorized);
  await expect(signIn(createBrowserClient(null), unusedCode)).rejects.toMatchObject(unauthorized);

  await board.stop();
  await board.start();
  await expect(phone.call("status", {})).rejects.toMatchObject(unauthorized);
  expect((await laptop.call("browser.list", {})).total).toBe(1);

  // Rotating the owner token signs out every browser.
  await board.stop();
  rmSync(join(board.home, "secrets/token"));
  await board.start();
  await expect(laptop.call("status", {})).rejects.toMatchObject(unauthorized);
  expect((await board.call("browser.list", {})).total).toBe(0);
});

test("a scoped token cannot dismiss an ask by stopping the task above it", async () => {
  const board = await startTestServer({ script: [{ tool: "ask", input: { question: "Which colour?" } }] });
  const { token } = await board.call("token.add", { name: "assistant" });
  const { call } = createClient({
    url: board.url,
    routes: operationRoutes,
    source: "api",
    getToken: () => token,
  });
  const { id } = await board.call("task.add", { prompt: "Paint the shop", agent: "me", start: true });
  const childTask = await board.call("task.add", { prompt: "Paint a wall", parent: id, agent: "me" });
  const grandchildTask = await board.runTask({ parent: childTask.id }, "waiting");

  await expect(call("task.stop", { id })).rejects.toThrow(
    `${grandchildTask.id}, which is part of it, has an open ask`,
  );
  expect((await board.call("ask.list", {})).items).toMatchObject([{ text: "Which colour?" }]);
  await board.call("task.stop", { id: grandchildTask.id });
  expect((await call("task.stop", { id })).status).toBe("backlog");
});

test("a setting meets its own rules however its key is spelt", async () => {
  const board = await startTestServer();
  const setConfig = (key, value) => board.call("config.set", { key, value });
  await expect(setConfig("Server.Bind", "127.0.0.2")).rejects.toThrow("needs a list of allowed hosts");
  await expect(setConfig("defaults. agent", "nobody")).rejects.toThrow("nobody");
  await expect(setConfig("DEFAULTS.project", "nowhere")).rejects.toThrow("nowhere");
  // Uses the test server's port, which belongs to this test and has no broker listening.
  const { host } = new URL(board.url);
  for (const key of ["workers. nats", "Workers.NATS", "workers.na_ts"]) {
    expect(await setConfig(key, `nats://server:made-up@${host}`)).toMatchObject({
      "workers.nats": `nats://${host}`,
    });
    expect(readFileSync(join(board.home, "config.yaml"), "utf8")).not.toContain("made-up");
  }
});

test("the home is its owner's alone, and git ignores what must not be shared", async () => {
  const board = await startTestServer();
  expect(statSync(board.home).mode & 0o777).toBe(0o700);
  expect(statSync(join(board.home, "secrets", "token")).mode & 0o777).toBe(0o600);
  await board.runTask();
  board.runGit("init", board.home);
  const untracked = board.runGit("-C", board.home, "ls-files", "--others", "--exclude-standard").split("\n");
  expect(new Set(untracked.map((path) => path.split("/")[0]))).toEqual(
    new Set([".gitignore", "config.yaml", "agents", "projects", "tasks", "history"]),
  );
});
