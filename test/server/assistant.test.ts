import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/contract/client.ts";
import { operationEntries, operationRoutes } from "../../src/contract/index.ts";
import { findRequiredScope } from "../../src/contract/scopes.ts";
import { createRepository } from "../support/test-machine.ts";
import { BUNDLE_DIRECTORY } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

async function connectMcpClient(transport) {
  const client = new Client({ name: "assistant", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function callToolText(name, input = {}) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  return {
    text: callToolText,
    use: async (name, input = {}) => JSON.parse(await callToolText(name, input)),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

function connectOverHttp(board, token) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connectMcpClient(new StreamableHTTPClientTransport(new URL(`${board.url}/mcp`), { requestInit }));
}

async function createTokenClient(board, name, scopes = undefined) {
  const { token } = await board.call("token.add", { name, scopes });
  return {
    token,
    ...createClient({ url: board.url, routes: operationRoutes, source: "api", getToken: () => token }),
  };
}

const FORBIDDEN = { code: "forbidden" };

test("an assistant creates, starts and inspects tasks and missions, over stdio and over HTTP", async () => {
  const board = await startTestServer();
  const blog = createRepository(board.machine, "blog");
  await board.call("project.add", { path: blog });
  const args = [join(BUNDLE_DIRECTORY, "cli.js"), "mcp"];
  const stdio = await connectMcpClient(
    new StdioClientTransport({ command: process.execPath, args, env: board.machine.env, cwd: blog }),
  );
  const { token } = await board.call("token.add", { name: "editor" });
  const http = await connectOverHttp(board, token);
  expect(await http.tools()).toEqual(await stdio.tools());

  expect(
    await stdio.use("create_task", { prompt: "Say hello", permission: "balanced", start: true }),
  ).toMatchObject({ id: "T-1", project: "blog" });
  await http.use("create_task", { prompt: "Say more", project: "shop", permission: "balanced" });
  await http.use("edit_task", { id: "T-2", priority: "P0", criteria: ["It is polite"] });
  await http.use("start_task", { id: "T-2" });
  expect(await stdio.use("wait_for_task", { id: "T-1" })).toMatchObject({
    status: "review",
    summary: "I wrote hello.txt.",
  });
  expect(await http.use("wait_for_task", { id: "T-2" })).toMatchObject({
    priority: "P0",
    criteria: [{ text: "It is polite", met: false }],
  });
  expect(await http.text("get_task_diff", { id: "T-1" })).toMatch(/^added hello.txt \+1 -0.*\+Hello/s);
  expect(await http.text("get_task_chat", { id: "T-1" })).toContain("Agent: I wrote hello.txt.");
  expect(await stdio.use("list_tasks", { project: ["shop"] })).toMatchObject({
    total: 1,
    items: [{ id: "T-2" }],
  });
  expect((await stdio.use("list_asks")).items.map(({ kind }) => kind)).toEqual(["review", "review"]);
  await expect.poll(() => http.text("search", { query: "polite" })).toContain("T-2");
  expect((await http.use("list_projects")).total).toBe(2);
  expect((await http.use("list_agents")).items).toContainEqual({
    name: "scripted",
    health: "ready",
    isDefault: true,
  });
  for (const id of ["T-1", "T-2"]) {
    expect((await board.listEvents(id))[0]).toMatchObject({
      actor: { kind: "person", via: "token" },
      fields: { source: "mcp" },
    });
  }

  // Over stdio or `/mcp`, the owner token has no more permissions than a named token.
  for (const assistant of [stdio, await connectOverHttp(board, board.token)]) {
    await expect(assistant.use("message_task", { id: "T-1", text: "Again" })).rejects.toThrow("open ask");
    await expect(assistant.use("create_task", { prompt: "x", permission: "full" })).rejects.toThrow(
      "permission",
    );
  }

  await expect(http.use("get_task", { task: "T-1" })).rejects.toThrow(
    "no field named task. The fields are: id.",
  );

  await board.call("config.set", { key: "limits.running", value: 0 });
  const mission = await http.use("create_mission", {
    name: "greetings",
    prompt: "Greet everyone",
    project: "shop",
  });
  await http.use("create_task", { prompt: "In French", parent: mission.id });
  expect(await stdio.use("dispatch_mission", { name: "greetings" })).toMatchObject({ status: "queued" });
  expect((await http.use("get_mission", { name: "greetings" })).operations).toMatchObject([
    { title: "In French", status: "queued" },
  ]);
  expect((await http.use("list_missions")).items).toMatchObject([{ name: "greetings", operations: 1 }]);
  expect((await http.use("stop_task", { id: mission.id })).status).toBe("backlog");
  await http.use("message_task", { id: mission.id, text: "Be brief" });

  const reader = await connectOverHttp(
    board,
    (await board.call("token.add", { name: "reader", scopes: ["read"] })).token,
  );
  expect((await reader.tools()).filter((name) => !/^(list|get|wait|search)/.test(name))).toEqual([]);
  await board.call("token.revoke", { name: "editor" });
  await expect(http.use("list_tasks")).rejects.toThrow();
});

test("a named token is kept as a hash, holds to its scopes, and reaches nothing that is not listed", async () => {
  const board = await startTestServer();
  const allScopesClient = await createTokenClient(board, "all");
  const writer = await createTokenClient(board, "writer", ["write"]);
  await expect(createTokenClient(board, "ALL")).rejects.toThrow("already");
  const file = join(board.home, "secrets", "tokens.jsonl");
  expect(readFileSync(file, "utf8")).not.toContain(allScopesClient.token.slice(4));

  const ownerOnlyOperations = operationEntries.filter(
    ([name, { caller }]) => caller !== "anyone" && !findRequiredScope(name),
  );
  expect(ownerOnlyOperations.map(([name]) => name)).toEqual(
    expect.arrayContaining([
      "ask.answer",
      "task.accept",
      "task.move",
      "task.retry",
      "config.set",
      "schedule.add",
      "token.add",
      "open",
      "import",
      "task.merge",
      "phone.link",
    ]),
  );
  for (const [name] of ownerOnlyOperations)
    await expect(allScopesClient.call(name, {}), name).rejects.toMatchObject(FORBIDDEN);
  await expect(allScopesClient.streamChanges(null).next()).rejects.toMatchObject(FORBIDDEN);

  await board.call("config.set", { key: "autoStart.enabled", value: true });
  await expect(writer.call("task.add", { prompt: "Go", start: true })).rejects.toThrow("scope `run`");
  expect(await writer.call("task.add", { prompt: "Go", draft: false })).toMatchObject({
    id: "T-1",
    state: "draft",
    source: "api",
  });
  await expect(writer.call("task.start", { id: "T-1" })).rejects.toThrow("scope `run`");
  await expect(writer.call("task.edit", { id: "T-1", draft: false })).rejects.toMatchObject(FORBIDDEN);
  // Auto-start would start either task as soon as the edit unblocked it.
  for (const blockingFields of [{ needs: ["T-1"] }, { agent: "me" }]) {
    const { id } = await board.call("task.add", { prompt: "Mine", ...blockingFields });
    await expect(
      writer.call("task.edit", { id, prompt: "Go", needs: [], agent: "scripted" }),
    ).rejects.toThrow("scope `run`");
  }
  board.machine.env.MISSIONCTL_TOKEN = writer.token;
  expect([
    (await board.runCli("task", "show", "T-1")).code,
    (await board.runCli("task", "accept", "T-1")).code,
  ]).toEqual([0, 1]);
  expect((await board.call("token.list", {})).items).toMatchObject([
    { name: "all", scopes: ["read", "write", "run"], usedAt: expect.any(String) },
    { name: "writer", scopes: ["read", "write"] },
  ]);

  board.writeHomeFiles({
    "secrets/tokens.jsonl": readFileSync(file, "utf8").replace(
      '"expiresAt":null',
      '"expiresAt":"2001-01-01T00:00:00.000Z"',
    ),
  });
  await expect(allScopesClient.call("status", {})).rejects.toMatchObject({ code: "unauthorized" });
});

test("a token cannot indirectly answer an ask, close a task, set a check or widen access", async () => {
  const board = await startTestServer({ script: [{ tool: "ask", input: { question: "Which colour?" } }] });
  const { call } = await createTokenClient(board, "assistant");
  const expectForbidden = (name, input) =>
    expect(call(name, input), JSON.stringify(input)).rejects.toMatchObject(FORBIDDEN);
  const addTask = async (input) => (await board.call("task.add", { prompt: "Mine", ...input })).id;
  await board.call("environment.set", { name: "live" });
  const promptWithCheck = "Go\n\n## Done when\n- [ ] It runs — check: `true`";

  for (const input of [
    ...[{ permission: "full" }, { review: "none" }, { newBranch: false, start: true, confirm: true }],
    ...[
      { checks: ["true"] },
      { criteria: ["Runs — check: `true`"] },
      { prompt: promptWithCheck },
      { criteria: ["[x] Fine"] },
    ],
    ...[{ environment: "live" }, { maxCost: 1000 }, { auditor: "scripted" }],
  ]) {
    await expectForbidden("task.add", { prompt: "Go", ...input });
    await expectForbidden("mission.add", { name: "wide", prompt: "Go", ...input });
  }
  expect((await board.call("task.list", {})).total).toBe(0);

  const scoredTaskId = await addTask({ review: "score", plan: true, checks: ["false"] });
  for (const input of [
    ...[{ permission: "balanced" }, { review: "accept" }, { mode: "act" }, { newBranch: false }],
    ...[{ criteria: [] }, { checks: ["true"] }, { prompt: promptWithCheck }, { parent: await addTask({}) }],
  ])
    await expectForbidden("task.edit", { id: scoredTaskId, ...input });
  expect((await call("task.edit", { id: scoredTaskId, title: "Renamed" })).criteria).toMatchObject([
    { check: "false" },
  ]);
  expect((await call("task.add", { prompt: "Part", parent: scoredTaskId })).review).toBe("accept");

  const mission = await board.call("mission.add", { name: "mixed", prompt: "Mixed" });
  await addTask({ parent: mission.id, permission: "full" });
  await expectForbidden("mission.dispatch", { name: "mixed" });
  const fullAccessTaskId = await addTask({ permission: "full" });
  await expectForbidden("task.add", { prompt: "Part", parent: fullAccessTaskId });
  const waitingTaskId = (await board.runTask({}, "waiting")).id;
  const dependencyId = await addTask({});
  await addTask({ permission: "full", needs: [dependencyId], after: "verified" });
  const protectedTaskIds = [
    fullAccessTaskId,
    mission.id,
    waitingTaskId,
    await addTask({ parent: fullAccessTaskId }),
    await addTask({ review: "none" }),
    await addTask({ newBranch: false }),
    await addTask({ environment: "live" }),
    dependencyId,
  ];
  for (const id of protectedTaskIds) {
    await expectForbidden("task.start", { id, confirm: true });
    await expectForbidden("task.say", { id, text: "Blue" });
    await expectForbidden("task.edit", { id, prompt: "Something else" });
  }
  await expectForbidden("task.stop", { id: waitingTaskId });
  expect((await board.call("ask.list", {})).items).toMatchObject([{ text: "Which colour?" }]);
});

test("nothing closes a task that needs a score but a score of the person's, or a recorded force", async () => {
  const board = await startTestServer({
    script: [
      { write: "hello.txt", text: "Hello\n" },
      { tool: "deliver", input: { summary: "Done", status: "done", scores: { objective: 5 } } },
    ],
  });
  const scoredTaskInput = { review: "score", permission: "balanced", checks: ["true"] } as const;
  const { id, file } = await board.runTask(scoredTaskInput);
  const { call, token } = await createTokenClient(board, "assistant");
  const assistant = await connectOverHttp(board, token);
  for (const attempt of [
    () => board.call("task.accept", { id, comment: "Fine" }),
    () => board.call("task.move", { id, status: "done" }),
    () => board.call("task.merge", { id, accept: true }),
    () => board.call("task.score", { id, scores: { objective: 5 } }),
    () => board.call("ask.answer", { id, text: "allow" }),
    () => call("task.accept", { id, scores: { objective: 5 }, force: true }),
    () => call("task.edit", { id, review: "none" }),
    () => assistant.use("edit_task", { id, status: "done" }),
  ])
    await expect(attempt()).rejects.toThrow();

  board.writeHomeFiles({
    [file.slice(board.home.length + 1)]: readFileSync(file, "utf8").replace("status: review", "status: done"),
  });
  expect((await board.call("task.show", { id })).status).toBe("review");
  expect((await board.listEvents(id)).at(-1)).toMatchObject({
    type: "edit-refused",
    reason: expect.stringContaining("score"),
  });

  await board.call("schedule.add", { name: "nightly", prompt: "Say hello", every: "1d", ...scoredTaskInput });
  await board.call("schedule.run", { name: "nightly" });
  expect((await board.waitForTask("T-2", "review")).unmet).toEqual(["it needs at least one score"]);

  await board.call("task.accept", { id, scores: { objective: 4 } });
  await board.call("task.accept", { id: "T-2", force: true });
  const listDoneEvents = async (task) =>
    (await board.listEvents(task)).filter((event) => event.to === "done");
  expect(await listDoneEvents(id)).toMatchObject([{ cause: "accepted", actor: { kind: "person" } }]);
  expect(await listDoneEvents("T-2")).toMatchObject([
    { cause: "forced", note: "it needs at least one score" },
  ]);
});
