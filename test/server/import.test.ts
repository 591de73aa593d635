import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test } from "vitest";
import { FakeGitHubServer } from "../../src/integrations/test-support/fake-github.ts";
import { writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const buildUpload = (text) => ({ name: "tasks.csv", data: Buffer.from(text).toString("base64") });
const formatReasons = (remarks) => remarks.map(({ where, reason }) => `${where}: ${reason}`);
const fetchImportedTasks = (board, { items }) =>
  Promise.all(items.map(({ id }) => board.call("task.show", { id })));

function readDirectoryContents(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return entries.map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "base64")]);
}

test("a Backlog.md folder and a Vibe Kanban database come in whole, once, untouched and unstarted", async () => {
  const board = await startTestServer({
    files: { "config.yaml": "defaults:\n  agent: scripted\nautoStart:\n  enabled: true\n" },
  });
  const directory = join(board.repository, "backlog");
  const renderTask = (frontMatter, body = "") => `---\n${frontMatter}\n---\n\n${body}`;
  writeFiles(directory, {
    "config.yml": 'project_name: "Store"\nstatuses: ["To Do", "Doing", "Live"]\n',
    "tasks/task-1 - Cart.md": renderTask(
      "id: TASK-1\ntitle: 'Cart: #1'\nstatus: Doing\nassignee: @sam\nlabels: [ui]\npriority: high\ndependencies: [task-010, TASK-77]",
      "## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nAdd it.\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 Adds up\n- [ ] #2 Runs — check: `touch ran`\n<!-- AC:END -->\n",
    ),
    "tasks/task-1.1 - Part.md": renderTask(
      "id: task-1.1\ntitle: Part\nstatus: To Do\nparent_task_id: task-1",
      "## Acceptance Criteria\r\n\r\n- [ ] Old style\r\n\r\n## Notes\r\nKept",
    ),
    "tasks/task-10 - Base.md": renderTask("id: TASK-10\ntitle: Base\nstatus: Live\ndue_date: '2030-02-01'"),
    "tasks/task-11 - Broken.md": renderTask("id: TASK-11\ntitle: [open"),
    "drafts/draft-1 - Idea.md": renderTask("id: DRAFT-1\ntitle: Idea\nstatus: Draft"),
  });
  const initialContents = readDirectoryContents(directory);
  const dryRunReport = await board.call("import", { path: board.repository, dryRun: true });
  expect([dryRunReport.imported, (await board.call("task.list", {})).total]).toEqual([4, 0]);
  const report = await board.call("import", { path: board.repository });
  expect({ ...report, items: [], dryRun: true }).toEqual({ ...dryRunReport, items: [] });
  expect(formatReasons(report.skipped)).toEqual([
    expect.stringMatching(/^tasks\/task-11 - Broken.md: Line \d/),
  ]);
  expect(formatReasons(report.notes)).toEqual([
    expect.stringContaining("will not run"),
    expect.stringContaining("needs TASK-77"),
  ]);
  expect(await fetchImportedTasks(board, report)).toMatchObject([
    {
      ...{
        id: "T-1",
        title: "Cart: #1",
        status: "backlog",
        priority: "P1",
        labels: ["ui"],
        needs: ["T-3"],
        project: "shop",
        source: "import",
      },
      prompt: "Add it.\n\n## From Backlog.md\n\n- assignee: @sam",
      criteria: [
        { text: "Adds up", ticked: true },
        { text: "Runs — check `touch ran`", check: null },
      ],
    },
    { parent: "T-1", review: "accept", prompt: "## Notes\nKept", criteria: [{ text: "Old style" }] },
    { status: "done", due: "2030-02-01" },
    { state: "draft" },
  ]);
  writeFiles(directory, {
    "tasks/task-12 - Later.md": renderTask(
      "id: TASK-12\ntitle: Later\nstatus: To Do\ndependencies: [TASK-1]",
    ),
  });
  const [firstReport, secondReport] = await Promise.all(
    [1, 2].map(() => board.call("import", { path: directory })),
  );
  expect(
    await fetchImportedTasks(board, { items: [...firstReport.items, ...secondReport.items] }),
  ).toMatchObject([{ id: "T-5", needs: ["T-1"] }]);
  expect(formatReasons(firstReport.skipped)).toContain("TASK-1: It is here already, as T-1.");
  rmSync(join(directory, "tasks/task-12 - Later.md"));
  expect(readDirectoryContents(directory)).toEqual(initialContents);

  const schemas = {
    early: ["git_repo_path", "task_attempts", "parent_task_attempt", ""],
    late: [
      "unused",
      "workspaces",
      "parent_workspace_id",
      "CREATE TABLE repos (id, path); CREATE TABLE project_repos (project_id, repo_id);",
    ],
  };
  for (const [name, [path, attempts, parent, extraSql]] of Object.entries(schemas)) {
    const source = join(board.machine.directory, name);
    writeFiles(source, {});
    // The database stays open, as when Vibe Kanban is running, so its rows are still in the write-ahead log.
    const database = new DatabaseSync(join(source, "db.sqlite"));
    onTestFinished(() => database.close());
    database.exec(`PRAGMA journal_mode = WAL; ${extraSql}
      CREATE TABLE projects (id, name, ${path}); CREATE TABLE ${attempts} (id, task_id);
      CREATE TABLE tasks (id, project_id, title, description, status, created_at, ${parent});
      INSERT INTO projects VALUES (x'01', 'Store', '${board.repository}');
      INSERT INTO ${attempts} VALUES (x'02', CAST('${name}1' AS BLOB));
      INSERT INTO tasks VALUES (CAST('${name}1' AS BLOB), x'01', 'Whole', 'All of it', 'inreview', 1, NULL),
        (CAST('${name}2' AS BLOB), x'01', 'Part', NULL, 'cancelled', 2, x'02')`);
    const originalContents = readDirectoryContents(source);
    const [parentTask, childTask] = await fetchImportedTasks(
      board,
      await board.call("import", { path: source }),
    );
    expect([parentTask, childTask]).toMatchObject([
      { prompt: "All of it", status: "backlog" },
      { status: "cancelled", parent: parentTask.id },
    ]);
    expect((await board.call("import", { path: join(source, "db.sqlite") })).imported).toBe(0);
    expect(readDirectoryContents(source)).toEqual(originalContents);
  }
  // Once auto-start has run a task created later, it has also evaluated the imported tasks.
  await board.waitForTask((await board.call("task.add", { prompt: "Mine" })).id, "review");
  expect(
    (await board.call("task.list", { source: ["import"], status: ["queued", "active", "waiting", "review"] }))
      .total,
  ).toBe(0);
});

test("CSV comes in as Jira, Linear and spreadsheets write it, and our own export comes back the same", async () => {
  const board = await startTestServer();
  const importCsv = (text, options = {}) => board.call("import", { upload: buildUpload(text), ...options });
  const jira =
    await importCsv(`Summary,Issue key,Issue id,Status,Priority,Resolution,Due date,Labels,Labels,Description,Parent,Outward issue link (Blocks),Comment,Comment
Epic,SHOP-1,10001,In Progress,Highest,,05/Mar/30 12:00 AM,ui,cart,"Two
lines",,,First,Second
Story,SHOP-2,10002,QA,Minor,,,,,,10001,SHOP-3,,
Dropped,SHOP-3,10003,Closed,Medium,Won't Do,,,,,,,,`);
  expect(await fetchImportedTasks(board, jira)).toMatchObject([
    {
      priority: "P0",
      due: "2030-03-05",
      labels: ["ui", "cart"],
      prompt: "Two\nlines\n\n## From Jira\n\n- Comment: First\n- Comment: Second",
    },
    { parent: "T-1", priority: "P3", status: "backlog", prompt: expect.stringContaining("status: QA") },
    { status: "cancelled", needs: ["T-2"] },
  ]);
  const linear =
    await importCsv(`ID,Team,Title,Description,Status,Estimate,Priority,Labels,Cycle Number,Completed,Canceled,Due Date,Parent issue,Blocked by
ENG-1,Eng,'=SUM(A1),'- a list,Deployed,3,No priority,"a, b, c, d, e, f",,2030-01-01T10:00:00Z,,Mon Mar 04 2030 00:00:00 GMT+0000 (GMT),,ENG-2
ENG-2,Eng,007,'> said,Todo,,Urgent,,,,,,,ENG-1`);
  expect(await fetchImportedTasks(board, linear)).toMatchObject([
    {
      title: "=SUM(A1)",
      status: "done",
      due: "2030-03-04",
      estimate: "3",
      labels: [..."abcde"],
      needs: ["T-5"],
      prompt: expect.stringMatching(/^- a list.*e, f$/s),
    },
    { priority: "P0", needs: [], prompt: "> said" },
  ]);
  expect(formatReasons(linear.notes).at(-1)).toContain("circle");

  const spreadsheetCsv =
    "\uFEFFPlan für März\r\n\r\nAufgabe;Status;Due;Kunde\r\nKäse;Fertig;01.02.2030;Acme\r\n;;;\r\n;Fertig;;\r\nZu;viele;;Zellen;hier\r\n";
  const columns = { title: "Aufgabe" };
  await expect(importCsv(spreadsheetCsv)).rejects.toThrow(/--column title=.*Aufgabe, Status/);
  await expect(importCsv(spreadsheetCsv, { columns })).rejects.toThrow(/"01.02.2030" \(row 4\) is ambiguous/);
  await expect(importCsv(Buffer.from("Title\nKäse", "latin1"))).rejects.toThrow("--encoding");
  await expect(importCsv('Title\nFine\n"Open\nRest')).rejects.toThrow("row 3 is never closed");
  const flags = "--column title=Aufgabe --status fertig=done --dates day-first".split(" ");
  const { stdout } = await board.runCli("import", "-", ...flags, { input: spreadsheetCsv });
  expect(stdout).toMatch(
    /row 7 .*more cells.*row 6 .*no title.*Imported 1 task from Spreadsheet, 2 skipped/s,
  );
  expect(await board.call("task.show", { id: "T-6" })).toMatchObject({
    title: "Käse",
    status: "done",
    due: "2030-02-01",
    prompt: expect.stringContaining("Kunde: Acme"),
  });
  expect(
    (await importCsv("ID,Title\n1,One")).imported +
      (await importCsv("ID,Title\n1,Another\n2,Same\n,Same\n,Same")).imported,
  ).toBe(5);

  const otherSiteCsv = "Summary,Issue key\nRoof,SHOP-1";
  expect(formatReasons((await importCsv(otherSiteCsv)).skipped)).toEqual([
    expect.stringMatching(/"Epic".*--site/),
  ]);
  expect((await importCsv(otherSiteCsv, { site: "home", dryRun: true })).imported).toBe(1);
  const csvWithCheck = "id,prompt,criteria,origin\n1,Go,Runs — check: `touch ran`,";
  expect(formatReasons((await importCsv(csvWithCheck, { checks: false, dryRun: true })).notes)).toEqual([
    expect.stringContaining("will not run"),
  ]);

  const specialCharacterTask = {
    title: "'@mention",
    prompt: '+1, "quoted"\n\tand; more',
    labels: ["a, b", "1-2"],
    checks: ["npm test"],
    needs: ["T-1"],
    agent: "scripted",
  };
  await board.call("task.add", { ...specialCharacterTask, permission: "full" });
  await board.call("task.archive", { id: "T-3" });
  const getPortableFields = ({ items }) =>
    items.map(({ source, origin, permission, createdAt, updatedAt, ...portableFields }) => portableFields);
  const exported = await board.call("export", {});
  await board.runCli("export", "--output", "out.csv");
  const csv = readFileSync(join(board.machine.directory, "out.csv"), "utf8");
  expect(
    parse(csv, { bom: true })
      .flat()
      .filter((cell) => /^([=+\-@]|007)/.test(cell)),
  ).toEqual([]);
  for (const text of [csv, (await board.runCli("export")).stdout]) {
    expect((await importCsv(text)).imported).toBe(0);
    const targetServer = await startTestServer();
    await expect(targetServer.call("import", { upload: buildUpload(text) })).rejects.toMatchObject({
      code: "needs_confirmation",
      message: expect.stringContaining("`npm test`"),
    });
    await targetServer.call("import", { upload: buildUpload(text), confirm: true });
    const copy = await targetServer.call("export", {});
    expect(getPortableFields(copy)).toEqual(getPortableFields(exported));
    expect(copy.items.at(-1).permission).toBe("ask");
    if (text !== csv) continue;
    // The index built during the import must equal an index rebuilt from the files.
    await targetServer.stop();
    rmSync(join(targetServer.home, ".cache"), { recursive: true });
    await targetServer.start();
    expect(await targetServer.call("export", {})).toEqual(copy);
  }
});

test("GitHub issues come in over pages, through a rate limit and a 5xx, and not at all from a dead endpoint", async () => {
  const github = await new FakeGitHubServer().start();
  onTestFinished(() => github.close());
  const board = await startTestServer({ env: github.env });
  const issues = "/repos/acme/shop/issues";
  github.pageSize = 2;
  github.data[issues] = [
    {
      number: 1,
      title: "Slow",
      body: "Very.\r\n\r\n## Done when\r\n- [ ] Fast — check: `touch ran`",
      state: "open",
      labels: [{ name: "priority: high" }],
    },
    { number: 2, title: "A fix", state: "open", pull_request: {} },
    { number: 3, title: "No", body: null, state: "closed", state_reason: "not_planned" },
    { number: 4, title: "Part", state: "closed", parent_issue_url: `${github.url}${issues}/1` },
    { number: 5, title: "After", state: "open", issue_dependencies_summary: { total_blocked_by: 1 } },
  ];
  github.data[`${issues}/5/dependencies/blocked_by`] = [{ number: 1 }];
  github.injectedResponses.push({ status: 429, headers: { "retry-after": "0" } }, { status: 502 });
  const report = JSON.parse((await board.runCli("import", "github:acme/shop", "--json")).stdout);
  expect(formatReasons(report.skipped)).toEqual(["#2: It is a pull request."]);
  expect(await fetchImportedTasks(board, report)).toMatchObject([
    { prompt: "Very.", priority: "P1", criteria: [{ check: null }] },
    { status: "cancelled" },
    { status: "done", parent: "T-1" },
    { needs: ["T-1"] },
  ]);
  expect(github.requests.every(({ method }) => method === "GET")).toBe(true);
  expect((await board.call("import", { path: "acme/shop" })).imported).toBe(0);
  await expect(board.call("import", { path: "github:acme/none" })).rejects.toThrow("GitHub");
  github.isDown = true;
  await expect(board.call("import", { path: "github:acme/shop" })).rejects.toThrow("Cannot reach");
  expect((await board.call("task.list", {})).total).toBe(4);
});

test("a large import shows progress, answers meanwhile, and is finished by a repeat after a crash", async () => {
  const board = await startTestServer();
  const count = 600;
  const rows = Array.from(
    { length: count },
    (_, index) => `${index + 1},Task ${index + 1},${index + 1 < count ? index + 2 : ""}`,
  );
  const input = { upload: buildUpload(`ID,Title,Depends on\n${rows.join("\n")}`) };
  const changeTypes = [];
  for await (const { change } of board.client.streamChanges(null)) {
    changeTypes.push(change.type);
    if (changeTypes.length === 1) board.call("import", input).catch(() => {});
    if (change.type === "stale" && (await board.call("task.list", { limit: 0 })).total > 0) break;
  }
  expect(changeTypes).not.toContain("task");
  await board.stop("SIGKILL");
  await board.start();
  await board.call("import", input);
  await board.stop("SIGKILL");
  rmSync(join(board.home, ".cache"), { recursive: true });
  await board.start();
  const { items } = await board.call("task.list", { limit: count + 1 });
  expect(readdirSync(join(board.home, "tasks"))).toHaveLength(count);
  expect((await board.call("export", {})).items.map(({ id }) => id)).toEqual(items.map(({ id }) => id));
  const titles = new Map(items.map(({ id, title }) => [id, title]));
  expect(items).toHaveLength(count);
  const mislinkedTasks = items.filter(
    ({ title, needs }) => titles.get(needs[0]) !== `Task ${Number(title.slice(5)) + 1}`,
  );
  expect(mislinkedTasks.map(({ title }) => title)).toEqual([`Task ${count}`]);
});
