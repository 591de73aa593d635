import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { operationEntries } from "../../src/contract/index.ts";
import { listInputFields } from "../../src/contract/schemas/field-introspection.ts";
import { changeMessageSchema } from "../../src/contract/views/server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

async function sendRequest(board, method, path, body = undefined) {
  const headers = { authorization: `Bearer ${board.token}` };
  const response = await fetch(`${board.url}/api/v1${path}`, {
    method,
    headers,
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  return { status: response.status, ...(await response.json()) };
}

const buildTaskFileEntry = (number, lines) => [
  `tasks/T-${number}.md`,
  `---\nid: T-${number}\n${lines}\n---\n`,
];

test("plain HTTP creates, reads, edits and lists a task", async () => {
  const board = await startTestServer();
  const created = await sendRequest(board, "POST", "/tasks", {
    prompt: "Fix it\n\n## Done when\n- [ ] It works",
    labels: ["bug"],
  });
  expect(created).toMatchObject({
    id: "T-1",
    title: "Fix it",
    prompt: "Fix it",
    state: "backlog",
    source: "api",
    branch: null,
    worktree: null,
  });
  expect(created.criteria).toMatchObject([{ text: "It works" }]);
  expect(await sendRequest(board, "PATCH", "/tasks/T-1", { priority: "P0" })).toMatchObject({
    priority: "P0",
    labels: ["bug"],
  });
  expect((await sendRequest(board, "GET", "/tasks/t-1")).priority).toBe("P0");
  const list = await sendRequest(board, "GET", "/tasks?status=backlog&limit=1");
  expect(list).toMatchObject({ total: 1, next: null, items: [{ id: "T-1" }] });
  expect(list.items[0]).not.toHaveProperty("prompt");
});

const BAD_INPUTS = [
  [{ prompt: " \n" }, "invalid", "The prompt is empty"],
  [{}, "invalid", "The prompt is missing"],
  [{ prompt: "é".repeat(500_001) }, "invalid", "over 1 MB"],
  [{ prompt: "x", project: "nope" }, "not_found", /no project named "nope".*project add.*shop/],
  [{ prompt: "x", agent: "nope" }, "not_found", /no agent named "nope".*agent add.*scripted/],
  [{ prompt: "x", base: "nope" }, "not_found", /no branch "nope".*main/],
  [{ prompt: "x", base: "--all" }, "not_found", "no branch"],
  [{ prompt: "x", needs: ["T-9"] }, "not_found", "no task T-9"],
  [{ prompt: "x", priority: "urgent" }, "invalid", /priority: it must be one of P0/],
  [{ prompt: "x", maxCost: 0 }, "invalid", "Check maxCost: it must be more than 0."],
  [{ prompt: "x", labels: "a" }, "invalid", "labels: it must be a list"],
  [{ prompt: "x", labels: [..."abcdef"] }, "invalid", "5 labels"],
  [{ prompt: "x", lables: [] }, "invalid", /no field named lables.*labels/],
  ["{prompt", "invalid", "not a JSON object"],
];

test("bad input is refused by cause, and makes no task", async () => {
  const board = await startTestServer();
  for (const [body, code, message] of BAD_INPUTS) {
    const response = await sendRequest(board, "POST", "/tasks", body);
    expect(response.message).toMatch(message);
    expect(response.code, response.message).toBe(code);
  }
  expect((await board.call("task.add", { prompt: "Good" })).id).toBe("T-1");
  await expect(board.call("task.accept", { id: "T-1", scores: { speed: 4 } })).rejects.toThrow(
    'no "speed"; it takes objective',
  );
});

test("a command acts on several tasks, and goes on after one that is refused", async () => {
  const board = await startTestServer();
  for (const prompt of ["One", "Two"]) await board.call("task.add", { prompt });
  const { code, stdout, stderr } = await board.runCli("task", "archive", "T-1", "T-9", "T-2", "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    total: 2,
    items: [{ id: "T-1", archived: true }, { id: "T-2" }],
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("no task T-9")]);
});

test("a prompt of exactly 1 MB, and any text in a title, come back whole after a restart", async () => {
  const board = await startTestServer();
  const input = { prompt: `---\n${"x".repeat(999_996)}`, title: "a: [b] #c --- <script> 'q' \"r\"" };
  await board.call("task.add", input);
  await board.stop();
  await board.start();
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject(input);
});

test("an edit that says which prompt it began from keeps what changed since, and is refused on a conflict", async () => {
  const board = await startTestServer();
  await board.call("task.add", { prompt: "Fix teh cart" });
  await board.call("task.edit", { id: "T-1", prompt: "Fix teh cart\n\nAnd the total." });
  const editPrompt = (prompt) => board.call("task.edit", { id: "T-1", prompt, promptWas: "Fix teh cart" });
  expect((await editPrompt("Fix the cart")).prompt).toBe("Fix the cart\n\nAnd the total.");
  await expect(editPrompt("Fix that cart")).rejects.toThrow("changed elsewhere");
});

test("a card offers only the moves that the lifecycle takes", async () => {
  const board = await startTestServer({ script: [{ pause: 1e6 }] });
  expect(await board.call("task.add", { prompt: "Go" })).toMatchObject({
    moves: ["queued", "done", "cancelled"],
    canRemove: true,
    assignee: "scripted",
  });
  expect(await board.runTask({}, "running")).toMatchObject({
    moves: ["backlog", "cancelled"],
    canRemove: false,
  });
});

test("a project needs a real folder outside the home; a tracked subfolder stands for its repository", async () => {
  const board = await startTestServer({ repository: { "web/a.txt": "a" } });
  const addProject = (path, name = undefined) => board.call("project.add", { path, name });
  await expect(addProject(join(board.machine.directory, "nowhere"))).rejects.toThrow("There is no folder");
  await expect(addProject(join(board.repository, "web", "a.txt"))).rejects.toThrow("is a file");
  await expect(addProject(board.machine.directory)).rejects.toThrow("overlaps");
  await expect(addProject(board.machine.env.HOME, "SHOP")).rejects.toThrow("already");
  expect(await addProject(join(board.repository, "web"))).toMatchObject({
    name: "shop",
    path: board.repository,
  });
  await board.call("task.add", { prompt: "Open" });
  await expect(board.call("project.remove", { name: "shop" })).rejects.toThrow("1 open task");
});

test("the OpenAPI document has every operation, and answers fit their schemas", async () => {
  const board = await startTestServer();
  const { paths } = await sendRequest(board, "GET", "/openapi.json");
  const ids = Object.values(paths).flatMap((methods) =>
    Object.values(methods).map((method) => method.operationId),
  );
  expect(ids.sort()).toEqual(["events", ...operationEntries.map(([name]) => name)].sort());
  await board.runTask({ checks: ["true"] });
  await board.call("schedule.add", { name: "shop", prompt: "Tidy", every: "1d" });
  await board.call("mission.add", { name: "shop", prompt: "Grow" });
  const samples = {
    id: "T-1",
    name: "shop",
    every: "1h",
    path: "hello.txt",
    query: "hello",
    page: "log",
    key: "T-1#1",
  };
  const rejectedOperations = [];
  for (const [name, operation] of operationEntries.filter(
    ([, { route, caller }]) => route.startsWith("GET") && !caller,
  )) {
    const requiredFields = listInputFields(operation).filter(
      (field) => field.isRequired || field.name === "every",
    );
    const input = Object.fromEntries(
      requiredFields.map((field) => [field.name, samples[field.name] ?? "shop"]),
    );
    if (/^(agent|heartbeat)\./.test(name) && input.name) input.name = "scripted";
    try {
      const output = await board.call(name, input);
      expect(operation.output.parse(output), name).toEqual(output);
    } catch (error) {
      // This server has no attachment, preview or experiment, so those reads are rejected.
      if (error.code !== "not_found" && error.code !== "refused") throw new Error(name, { cause: error });
      rejectedOperations.push(name);
    }
  }
  expect(rejectedOperations.length, rejectedOperations.join()).toBeLessThan(10);
});

test("the event stream carries changes, resumes where a client left off, and says when it cannot", async () => {
  const board = await startTestServer();
  const readChanges = async (lastId, isLast, onConnected = async () => {}) => {
    const changes = [];
    for await (const item of board.client.streamChanges(lastId)) {
      changes.push({ id: item.id, ...changeMessageSchema.parse(item.change), eventId: item.id });
      if (item.change.type === "connected") await onConnected();
      if (isLast(item.change)) return changes;
    }
  };
  const initialChanges = await readChanges(
    null,
    (change) => change.type === "task",
    () => board.call("task.add", { prompt: "One" }),
  );
  expect(initialChanges.at(-1)).toMatchObject({ from: null, task: { id: "T-1", column: "backlog" } });
  await board.call("task.start", { id: "T-1" });
  await board.waitForTask("T-1", "review");
  const missedChanges = await readChanges(
    initialChanges.at(-1).eventId,
    (change) => change.task?.status === "review",
  );
  expect(missedChanges[0]).toMatchObject({ type: "connected", resumed: true });
  expect(missedChanges.at(-1).from).toBe("working");
  expect(JSON.stringify(missedChanges.filter((change) => change.type === "chat"))).toContain(
    "I wrote hello.txt.",
  );

  await board.stop();
  await board.start();
  expect(await readChanges(missedChanges.at(-1).eventId, () => true)).toMatchObject([
    { type: "connected", resumed: false },
  ]);
});

describe("lists", () => {
  test("pages cover every task once, and totals are true", async () => {
    const statuses = ["backlog", "active", "review", "done", "cancelled"];
    const files = Array.from({ length: 1205 }, (_, index) =>
      buildTaskFileEntry(index + 1, `title: Task\nstatus: ${statuses[index % 5]}`),
    );
    const board = await startTestServer({ files: Object.fromEntries(files) });
    const columns = await board.call("board.show", { limit: 3 });
    expect(Object.values(columns).map(({ total, items }) => [total, items.length])).toEqual([
      [241, 3],
      [241, 3],
      [0, 0],
      [241, 3],
      [482, 3],
    ]);
    expect([
      (await board.call("status", {})).asks,
      (await board.call("ask.list", {})).total,
      columns.review.attention,
    ]).toEqual([241, 241, 241]);
    const ids = new Set();
    for (let offset = 0; offset !== null;) {
      const page = await board.call("task.list", { sort: "urgency", limit: 500, offset });
      for (const task of page.items) ids.add(task.id);
      offset = page.next;
    }
    expect(ids.size).toBe(1205);
    expect((await board.call("task.list", { query: "t-12", sort: "updated", limit: 1 })).items[0].id).toBe(
      "T-12",
    );
  });

  test("filters combine, search ignores case and accents, and each sort has its order", async () => {
    const board = await startTestServer({
      files: Object.fromEntries([
        buildTaskFileEntry(
          1,
          "title: Café 100% menu\nlabels: [ui, Bug]\npriority: P3\nproject: shop\ndue: 2001-01-01",
        ),
        buildTaskFileEntry(
          2,
          "title: Login\nlabels: [ui]\npriority: P0\nagent: scripted\nbase: release\nstatus: review",
        ),
        buildTaskFileEntry(3, "title: Old\nstatus: done\ndue: 2000-01-01\nsource: import"),
      ]),
    });
    const listIds = async (filter) =>
      (await board.call("task.list", filter)).items.map(({ id }) => Number(id.slice(2)));
    expect(await listIds({ query: "CAFE bug" })).toEqual([1]);
    expect(await listIds({ query: "%" })).toEqual([1]);
    expect(await listIds({ query: "Overdue" })).toEqual([1]);
    expect(await listIds({ query: "scripted ready for" })).toEqual([2]);
    expect(await listIds({ label: ["ui"], priority: ["P0", "P1"], base: ["release"] })).toEqual([2]);
    expect(await listIds({ source: ["import"] })).toEqual([3]);
    expect(await listIds({ project: ["shop"] })).toEqual([1]);
    expect(await listIds({ attention: true })).toEqual([1, 2]);
    expect(await listIds({ doneWithin: 1e-9 })).toEqual([1, 2]);
    expect([
      await listIds({ sort: "priority" }),
      await listIds({ sort: "due" }),
      await listIds({ sort: "urgency" }),
    ]).toEqual([
      [2, 3, 1],
      [3, 1, 2],
      [2, 1, 3],
    ]);
    expect((await board.call("board.show", {})).backlog).toMatchObject({
      overdue: 1,
      items: [{ overdue: true }],
    });
    expect((await board.call("board.facets", {})).labels).toEqual([
      { value: "ui", count: 2 },
      { value: "Bug", count: 1 },
    ]);
  });

  test("a likely duplicate of an open task is found", async () => {
    const board = await startTestServer();
    for (const prompt of ["Fix the login redirect", "Fix the cart", "Speed up login redirects"])
      await board.call("task.add", { prompt });
    await board.call("task.accept", { id: "T-3" });
    const findSimilarIds = async (prompt) =>
      (await board.call("task.similar", { prompt })).items.map(({ id }) => id);
    expect([
      await findSimilarIds("Fixing login redirects"),
      await findSimilarIds("Fix the footer"),
      await findSimilarIds(""),
    ]).toEqual([["T-1"], [], []]);
  });
});
