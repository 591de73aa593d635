import { readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { OperationInput } from "../../src/contract/index.ts";
import { createRepository, writeFiles } from "../support/test-machine.ts";
import type { TestServer } from "../support/test-server.ts";

import { createTestServer, startTestServer } from "../support/vitest-fixtures.ts";

async function searchSummaries(
  board: TestServer,
  query: string,
  options: Partial<OperationInput<"search">> = {},
): Promise<string[]> {
  const { items, catchingUp } = await board.call("search", { query, wait: 60, ...options });
  expect(catchingUp).toBe(false);
  return items.map(({ kind, task, path }) => [kind, task, path].filter(Boolean).join(" "));
}

function listFileVersions(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" }).map(
    (path) => `${path} ${statSync(join(directory, path)).mtimeMs}`,
  );
}

test("one search finds every kind at once, takes any text, keeps secrets out and changes nothing", async () => {
  const board = await startTestServer({
    script: [
      { say: "Looking at the aardvark first." },
      {
        write: "src/cart.js",
        text: "export const roundTotal = 'pangolin';\nconst key = 'hunter2-secret';\n",
      },
      { write: ".env.production", text: "PASSWORD=okapi\n" },
      { tool: "progress", input: { text: "Halfway through the zebra" } },
      { say: "Done with the wombat." },
    ],
    files: { "secrets/environments/live/KEY": "hunter2-secret" },
  });
  await board.runTask({
    prompt: "Fix the café's checkout\n\nIt drops the Straße line.",
    labels: ["billing"],
  });
  await board.call("task.add", { prompt: "修复登录页面的重定向" });
  await board.call("task.add", {
    prompt: "Tidy up\n\nThe checkout is slow, and T-1 says why. later-a-secret",
  });
  await board.call("mission.add", { name: "launch", prompt: "Launch the shop" });
  board.writeHomeFiles({
    "missions/launch/docs/plan.md": "# Plan\n\nShip the narwhal.",
    "learnings/units.md": "---\nproject: shop\nsource: T-1\n---\nCount the axolotl in cents.",
    "knowledge/team/Style.md": "Mind the capybara.",
  });

  expect(await searchSummaries(board, "CAFE strasse")).toEqual(["task T-1"]);
  expect(await searchSummaries(board, "billing")).toEqual(["task T-1"]);
  for (const part of ["登录", "录", "页面的重"])
    expect(await searchSummaries(board, part)).toEqual(["task T-2"]);
  expect(await searchSummaries(board, "录登")).toEqual([]);
  expect(await searchSummaries(board, "aardv")).toEqual(["message T-1"]);
  expect(await searchSummaries(board, "wombat")).toEqual(["message T-1"]);
  expect(await searchSummaries(board, "zebra")).toEqual(["event T-1"]);
  expect(await searchSummaries(board, "total pangolin")).toEqual(["file T-1 src/cart.js"]);
  expect(await searchSummaries(board, "narwhal")).toEqual(["document T-4 plan.md"]);
  expect(await searchSummaries(board, "axolotl")).toEqual(["learning T-1 units"]);
  expect(await searchSummaries(board, "capybara")).toEqual(["note Style"]);
  expect(await searchSummaries(board, "checkout")).toEqual(["task T-1", "task T-3"]);
  expect((await searchSummaries(board, "t-1"))[0]).toBe("task T-1");
  expect(await searchSummaries(board, '"slow checkout"')).toEqual([]);
  const [hit] = (await board.call("search", { query: "strasse" })).items;
  expect(hit.snippet.slice(...hit.marks[0])).toBe("Straße");
  expect(hit.state).toBe("review");
  expect((await board.runCli("search", "zebra")).stdout).toMatch(
    /^T-1 .*\(event\)\n {2}Halfway through the zebra/,
  );

  await board.call("task.edit", { id: "T-2", title: "Quokka", prompt: "Quokka" });
  expect(await searchSummaries(board, "quokka", { wait: 0 })).toEqual(["task T-2"]);
  expect(await searchSummaries(board, "登录")).toEqual([]);
  await board.call("task.delete", { id: "T-2" });
  rmSync(join(board.home, "knowledge/team/Style.md"));
  expect([await searchSummaries(board, "quokka"), await searchSummaries(board, "capybara")]).toEqual([
    [],
    [],
  ]);

  const listStoreFileVersions = () =>
    ["tasks", "history/T-1", "learnings"].map((directory) => listFileVersions(join(board.home, directory)));
  const initialVersions = listStoreFileVersions();
  const operatorArbitrary = fc.string({
    unit: fc.constantFrom(...'"*():^-+{}\\\0 aé登', " OR ", "NEAR(", "title:"),
  });
  await fc.assert(
    fc.asyncProperty(fc.oneof(operatorArbitrary, fc.string({ unit: "binary" })), async (query) => {
      const { items, total: countResults } = await board.call("search", { query });
      expect(items.length).toBe(Math.min(countResults, 20));
    }),
    { numRuns: 80 },
  );
  expect(listStoreFileVersions()).toEqual(initialVersions);

  expect(await searchSummaries(board, "later-a-secret")).toEqual(["task T-3"]);
  board.writeHomeFiles({ "secrets/agents/scripted/tracker.Authorization": "Bearer later-a-secret" });
  for (const secret of ["hunter2", "okapi", "later-a-secret"])
    expect(await searchSummaries(board, secret)).toEqual([]);
  const connection = { api: "https://forge.example.com", token: "pasted-by-mistake" };
  board.writeHomeFiles({ "secrets/connections/forge.json": JSON.stringify(connection, null, 2) });
  const { id } = await board.call("task.add", {
    prompt: `Sign in to ${connection.api} with ${connection.token}`,
  });
  expect([await searchSummaries(board, "forge"), await searchSummaries(board, "pasted")]).toEqual([
    [`task ${id}`],
    [],
  ]);
  await board.stop();
  expect(readFileSync(join(board.home, ".cache/search.db"), "latin1")).not.toMatch(
    /hunter2|okapi|later-a-secret/,
  );
});

test("the index says when it is behind, pages through everything, and survives damage", async () => {
  const tasks = Array.from({ length: 450 }, (_, index) => [
    `tasks/T-${index + 1}.md`,
    `---\nid: T-${index + 1}\ntitle: Widget ${index + 1}\nproject: shop\n---\n\nPolish it.\n`,
  ]);
  const board = await startTestServer({ files: Object.fromEntries(tasks) });
  const index = join(board.home, ".cache/search.db");
  const countResults = async () => (await board.call("search", { query: "widget", wait: 60 })).total;
  const earlyResult = await board.call("search", { query: "widget", wait: 0 });
  expect(earlyResult.catchingUp ? "behind" : earlyResult.total).toBeOneOf(["behind", 450]);
  const pages = [0, 150, 300].map((offset) => searchSummaries(board, "widget", { offset, limit: 150 }));
  expect(new Set((await Promise.all(pages)).flat()).size).toBe(450);

  await board.stop();
  rmSync(join(board.home, "tasks/T-1.md"));
  board.writeHomeFiles({ "tasks/T-2.md": "---\nid: T-2\ntitle: Gadget\nproject: shop\n---\n" });
  await board.start();
  expect([await countResults(), await searchSummaries(board, "gadget")]).toEqual([448, ["task T-2"]]);

  await board.stop();
  writeFileSync(index, readFileSync(index).fill(7, 20_000));
  await board.start();
  expect(await countResults()).toBe(448);
  rmSync(index);
  await board.call("task.add", { prompt: "One more widget" });
  expect(await countResults()).toBe(449);
});

test("an Obsidian vault works as it is, and an agent reaches only its own set and project", async () => {
  const board = createTestServer({
    script: [
      { tool: "search", input: { query: "what do we know about the lighthouse?" }, echoes: true },
      { tool: "read_note", input: { note: "[[Holidays#Summer|then]]" }, echoes: true },
      { tool: "read_note", input: { note: "../private/Salaries" } },
    ],
    files: {
      "knowledge/private/Salaries.md": "The lighthouse keeper earns a refund.",
      "learnings/retired.md": "---\nproject: shop\nretired: true\n---\nPaint our lighthouse.",
      "learnings/theirs.md": "---\nproject: other\n---\nPaint the lighthouse.",
    },
  });
  const vault = join(board.machine.directory, "My Vault");
  writeFiles(vault, {
    ".obsidian/snippets/Refunds.md": "refund",
    ".trash/Old.md": "refund",
    "Money/Refunds.md":
      '\uFEFF---\r\naliases: [Money back]\r\ntags:\r\n  - policy\r\nsee: "[[Ledger]]"\r\n---\r\nRefund within 30 days, as [[stripe#Limits|our provider]] allows. %%private aside%%\r\n\r\n![[Stripe#Limits]] `[[Holidays]]` [[Nowhere]]',
    "Money/Ledger.md": "---\n: broken [\n---\nEntries are never edited.",
    "Vendors/Stripe.md": "# Limits\n\nNinety days.\n\n# Keys\n\nSee [the books](../Money/Ledger.md).",
    "Support.md": "| a |\n|---|\n| [[Money back\\|returns]] |",
    "Holidays.md": "# Summer\n\nWe meet at the lighthouse.",
  });
  symlinkSync(join(board.home, "knowledge/private"), join(vault, "Elsewhere"));
  const initialVersions = listFileVersions(vault);
  await board.start();
  await board.call("knowledge.add", { name: "team", path: vault });

  const { items } = await board.call("knowledge.notes", { name: "team" });
  expect(items.map(({ note }) => note)).toEqual([
    "Holidays",
    "Money/Ledger",
    "Money/Refunds",
    "Support",
    "Vendors/Stripe",
  ]);
  expect(await board.call("knowledge.read", { name: "team", note: "money back" })).toMatchObject({
    note: "Money/Refunds",
    tags: ["policy"],
    links: ["Money/Ledger", "Vendors/Stripe", "Vendors/Stripe", null].map((note) => ({ note })),
    embeds: [{ text: "# Limits\n\nNinety days." }],
    backlinks: [{ note: "Support", context: "| returns |" }],
  });
  const graph = await board.call("knowledge.graph", { name: "team", around: "Support" });
  expect([graph.total, graph.links.length]).toEqual([4, 4]);

  await board.call("project.add", { path: createRepository(board.machine, "other") });
  await board.call("task.add", { prompt: "Their lighthouse", project: "other" });
  await board.call("task.add", { prompt: "Our lighthouse", project: "shop" });
  const task = await board.runTask({ prompt: "Handle refunds", project: "shop", knowledge: "team" });
  const [prompt] = await board.getTranscript(task.id, "prompt");
  expect(prompt).toMatch(/### \[\[Money\/Refunds\]\]\n\nRefund within 30 days/);
  expect(prompt).toContain("### [[Vendors/Stripe]] (linked with [[Money/Refunds]])");
  expect(prompt).not.toMatch(/lighthouse|private aside/);
  expect(task.given.notes).toEqual([
    "Money/Refunds",
    "Money/Ledger",
    "Vendors/Stripe",
    "Support",
    "Holidays",
  ]);
  const chatLog = JSON.stringify((await board.call("task.log", { id: task.id })).items);
  expect(chatLog).toMatch(/task T-2 Our lighthouse/);
  expect(chatLog).toMatch(/We meet at the lighthouse/);
  expect(chatLog).toMatch(/There is no note/);
  expect(chatLog).not.toMatch(/Their lighthouse|keeper|Paint/);
  expect(listFileVersions(vault)).toEqual(initialVersions);

  board.addAgent("plain", [{ tool: "search", input: { query: "lighthouse" }, echoes: true }]);
  const taskWithoutKnowledge = await board.runTask({
    prompt: "Look around",
    project: "shop",
    agent: "plain",
  });
  const [answer] = await board.getTranscript(taskWithoutKnowledge.id, "text");
  expect(answer).toMatch(/task T-2 Our lighthouse/);
  expect(answer).not.toMatch(/Their lighthouse|keeper|^- note/m);

  renameSync(vault, `${vault} moved`);
  const taskWithMissingVault = await board.runTask({
    prompt: "Handle refunds",
    project: "shop",
    knowledge: "team",
  });
  expect(
    (await board.listEvents(taskWithMissingVault.id)).find(({ type }) => type === "notice").text,
  ).toMatch(/given no notes.*is gone/);
  renameSync(`${vault} moved`, vault);
  await expect(board.call("knowledge.remove", { name: "private" })).rejects.toThrow(/only copy/);
  await board.call("knowledge.remove", { name: "team" });
  expect(listFileVersions(vault)).toEqual(initialVersions);
  expect(await searchSummaries(board, "ninety", { kind: ["note"] })).toEqual([]);
  expect(board.log).toBe("");
});
