import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "../support/vitest-fixtures.ts";

const LEAD_PROMPT_HEADING = "## You lead this work";
const buildWaitForFileStep = (file) => ({
  run: `while ! test -e ${file}; do sleep 0.05; done`,
  unasked: true,
});
const buildCreateTaskStep = (title, overrides = {}) => ({
  tool: "create_task",
  input: { title, brief: `Job ${title}.`, ...overrides },
});
const buildJobScene = (title, ...steps) => ({
  when: `Job ${title}\\.`,
  steps: steps.length > 0 ? steps : [{ write: `${title}.txt`, text: `${title}\n` }],
});
const addOperation = (board, parent, title, overrides = {}) =>
  board.call("task.add", { title, prompt: `Job ${title}.`, parent, ...overrides });
const listChildStatuses = async (board, id) =>
  (await board.call("task.children", { id })).items.map(({ status }) => status);

test("six operations, with needs, a failing check, a conflict and a crash, end on one branch in Review", async () => {
  const board = await startTestServer({ repository: { "shared.txt": "base\n" } });
  const [baseSignalPath, rightSignalPath] = ["opening", "gate"].map((name) => join(board.repository, name));
  board.addAgent("scripted", {
    scenes: [
      {
        when: "last of your child tasks",
        steps: [{ tool: "deliver", input: { summary: "All six are in." } }],
      },
      { when: LEAD_PROMPT_HEADING, steps: [{ say: "They all have a worker." }] },
      { when: "These files conflict", steps: [{ write: "shared.txt", text: "left\nright\n" }] },
      { when: "checks failed", steps: [{ write: "flaky.txt", text: "mended\n" }] },
      buildJobScene("base", buildWaitForFileStep(baseSignalPath), { write: "base.txt", text: "base\n" }),
      buildJobScene("flaky"),
      buildJobScene("left", { write: "shared.txt", text: "left\n" }),
      buildJobScene("right", { write: "shared.txt", text: "right\n" }, buildWaitForFileStep(rightSignalPath)),
      { when: "Go on with the task", steps: [buildWaitForFileStep(rightSignalPath)] },
      buildJobScene("top", { run: "cat base.txt > top.txt", unasked: true }),
      buildJobScene(
        "last",
        { tool: "add_document", input: { path: "findings.md", text: "# Found\n" } },
        { tool: "add_evidence", input: { condition: 1, text: "Read it through" } },
        { write: "last.txt", text: "last\n" },
      ),
    ],
  });
  const mission = await board.call("mission.add", {
    name: "rebuild",
    prompt: "Rebuild the shop",
    criteria: ["It reads well"],
    checks: ["test -e last.txt"],
  });
  const base = await addOperation(board, mission.id, "base");
  const flaky = await addOperation(board, mission.id, "flaky", { checks: ["grep -q mended flaky.txt"] });
  const right = await addOperation(board, mission.id, "right");
  const left = await addOperation(board, mission.id, "left", { needs: [base.id] });
  const top = await addOperation(board, mission.id, "top", { needs: [base.id] });
  const last = await addOperation(board, mission.id, "last", { needs: [right.id, top.id, flaky.id] });

  const { stdout } = await board.runCli("mission", "plan", "rebuild");
  expect(stdout).toContain("7 terminals, 6 operations");
  expect(stdout).toContain("6 assigned, 0 orphaned, 0 floaters");
  expect(await listChildStatuses(board, mission.id)).toEqual(Array(6).fill("backlog"));
  await board.call("mission.dispatch", { name: "rebuild" });
  // For the conflict, `right` must write before `left` starts, and the scripted agent cannot resume in the middle of a
  // turn.
  const readSharedFile = (worktree) =>
    existsSync(join(worktree, "shared.txt")) && readFileSync(join(worktree, "shared.txt"), "utf8");
  await board.waitForTask(right.id, ({ worktree }) => worktree && readSharedFile(worktree) === "right\n");
  writeFileSync(baseSignalPath, "");
  for (const { id } of [base, flaky, left, top]) await board.waitForTask(id, "done");
  expect((await board.call("mission.dispatch", { name: "rebuild", fleet: 2 })).plan).toMatchObject({
    isLive: true,
    size: { count: 7 },
  });

  await board.stop("SIGKILL");
  writeFileSync(rightSignalPath, "");
  await board.start();
  const reviewedMission = await board.waitForTask(mission.id, "review");
  expect(await listChildStatuses(board, mission.id)).toEqual(Array(6).fill("done"));
  const readBranchFile = (file) => board.runGit("show", `${reviewedMission.branch}:${file}`);
  expect(["base.txt", "top.txt", "flaky.txt", "last.txt", "shared.txt"].map(readBranchFile)).toEqual([
    "base",
    "base",
    "mended",
    "last",
    "left\nright",
  ]);
  expect(reviewedMission).toMatchObject({
    summary: "All six are in.",
    verdict: "verified",
    stat: { files: 5 },
    evidenceNotes: [{ criterion: "It reads well", text: "Read it through" }],
  });
  expect(board.runGit("rev-list", "--count", "main")).toBe("1");
  expect((await board.getTranscript(right.id, "prompt")).at(-1)).toContain("shared.txt");
  expect((await board.getTranscript(last.id, "prompt"))[0]).toContain("> Rebuild the shop");
  expect((await board.getTranscript(mission.id, "prompt")).join()).not.toContain("most likely by the person");
  expect(existsSync(join(board.home, "missions/rebuild/docs/findings.md"))).toBe(true);
  expect((await board.call("mission.digests", {})).items).toMatchObject([
    { mission: "rebuild", text: expect.stringMatching(/fleet of 7.*came to Review.*done and merged/s) },
  ]);
  await expect(board.call("task.accept", { id: mission.id })).rejects.toThrow(
    '"It reads well" is not ticked',
  );
});

test("twelve missions dispatched at once with ten slots all finish", async () => {
  const board = await startTestServer({
    files: { "config.yaml": "defaults:\n  agent: scripted\nsandbox:\n  enabled: false\n" },
    script: {
      scenes: [
        { when: "last of your child tasks", steps: [{ say: "Done." }] },
        { when: LEAD_PROMPT_HEADING, steps: [{ say: "Waiting." }] },
        buildJobScene("one"),
      ],
    },
  });
  const missions = [];
  for (let number = 1; number <= 12; number++) {
    missions.push(await board.call("mission.add", { name: `mission-${number}`, prompt: "Do one thing" }));
    await addOperation(board, missions.at(-1).id, "one");
  }
  await Promise.all(missions.map(({ mission: name }) => board.call("mission.dispatch", { name })));
  for (const { id } of missions)
    expect((await board.waitForTask(id, "review", 150)).stat).toMatchObject({ files: 1 });
  expect(await board.call("status", {})).toMatchObject({ running: 0, queued: 0, asks: 12 });
}, 180_000);

test("a team's lead splits a task, no wider than itself and within the limits", async () => {
  const board = await startTestServer({
    files: {
      "teams/docs.md":
        "---\nlead: chief\nparallel: 1\nmembers:\n  - agent: scripted\n    guidance: Prose\n---\nKeep it short.\n",
      "config.yaml": "missions:\n  maxOperations: 3\n  maxDepth: 1\n",
    },
    script: { scenes: [buildJobScene("one"), buildJobScene("two"), buildJobScene("three")] },
  });
  board.addAgent("chief", {
    scenes: [
      { when: "last of your child tasks", steps: [{ say: "Whole." }] },
      {
        when: "allowed this",
        steps: [
          buildCreateTaskStep("three", { check: "test -e three.txt && touch checked" }),
          buildCreateTaskStep("four"),
        ],
      },
      {
        when: LEAD_PROMPT_HEADING,
        steps: [
          buildCreateTaskStep("one"),
          buildCreateTaskStep("one"),
          buildCreateTaskStep("two"),
          buildCreateTaskStep("deep", { workers: 2 }),
          buildCreateTaskStep("stray", { agent: "claude" }),
          { tool: "cancel_task", input: { id: "T-1", reason: "Mine" } },
          buildCreateTaskStep("three", { check: "test -e three.txt && touch checked" }),
        ],
      },
    ],
  });
  await board.call("agent.setup", { name: "chief", access: "ask" });
  await board.call("task.add", { prompt: "Somebody else's" });
  const { id, asks } = await board.runTask(
    { prompt: "Write the manual", team: "docs", permission: "full" },
    "waiting",
  );
  expect(asks).toMatchObject([{ kind: "permission", text: "Run test -e three.txt && touch checked" }]);
  await board.call("ask.answer", { id, text: "allow" });
  expect(await board.waitForTask(id, "review")).toMatchObject({ agent: "chief", stat: { files: 3 } });

  const { items } = await board.call("task.children", { id });
  expect(
    items.map(({ title, permission, agent, source, status }) => [title, permission, agent, source, status]),
  ).toEqual(["one", "two", "three"].map((title) => [title, "ask", "scripted", "agent", "done"]));
  const agentOutput = (await board.getTranscript(id, "text")).join("\n");
  for (const expectedError of [
    "missions.maxDepth",
    "claude is not with you",
    "T-1 is not one of your child tasks",
    "missions.maxOperations",
  ])
    expect(agentOutput).toContain(expectedError);
  expect((await board.getTranscript(id, "prompt"))[0]).toMatch(
    /- scripted: Prose.*At most 1 work at once.*Keep it short/s,
  );
  const runs = (await Promise.all(items.map((child) => board.call("task.runs", { id: child.id })))).flatMap(
    (page) => page.items,
  );
  for (const run of runs)
    expect(
      runs.filter((otherRun) => otherRun.startedAt <= run.startedAt && run.startedAt < otherRun.endedAt),
    ).toEqual([run]);
});

test("a lead's cap and the day's gate cover all that it hands out", async () => {
  const buildSpendingScene = (title) =>
    buildJobScene(title, { tokens: 10, cost: 0.6 }, { write: `${title}.txt`, text: "x" });
  const board = await startTestServer({
    script: {
      scenes: [
        {
          when: LEAD_PROMPT_HEADING,
          steps: [
            buildCreateTaskStep("one"),
            buildCreateTaskStep("two"),
            buildCreateTaskStep("three"),
            buildCreateTaskStep("four"),
          ],
        },
        ...["one", "two", "three", "four"].map(buildSpendingScene),
        { steps: [{ say: "Going on." }] },
      ],
    },
  });
  const { id } = await board.call("task.add", {
    prompt: "/multitask 1 Do four things",
    maxCost: 1,
    start: true,
  });
  const cappedTask = await board.waitForTask(id, "waiting");
  expect(cappedTask).toMatchObject({
    title: "Do four things",
    fleet: 1,
    asks: [{ kind: "budget", detail: expect.stringContaining("$1.20") }],
  });
  expect((await board.waitForTask("T-4", "paused")).hold.reason).toBe("The cap of $1.00 on T-1 is reached");

  await board.call("config.set", { key: "budget.dayCost", value: 1.5 });
  await board.call("ask.answer", { id, text: "allow" });
  // The daily gate raises its ask on the next task to be prompted, which is T-5 if T-4 has already delivered.
  await board.waitForTask("T-5", ({ hold, asks }) => (hold?.reason ?? asks[0]?.text)?.includes("$1.50"));
  expect(await board.call("task.show", { id: "T-5" })).toMatchObject({ worktree: null, usage: null });
});

test("a commander is woken for a decision and for orphans, and the person can accept an operation into the mission", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "needs a decision", steps: [{ tool: "return_task", input: { id: "T-2", text: "Again" } }] },
        { when: "still in the backlog\\. Queue", steps: [{ tool: "assign_task", input: { id: "T-3" } }] },
        { when: `${LEAD_PROMPT_HEADING}|last of your child`, steps: [{ say: "Nothing to do." }] },
        buildJobScene("vague"),
        { when: "Again", steps: [{ say: "It is as good as it gets." }] },
      ],
    },
  });
  const { id } = await board.call("mission.add", { name: "polish", prompt: "Polish it" });
  await addOperation(board, id, "vague", { criteria: ["It feels right"] });
  await addOperation(board, id, "wide", { permission: "full" });
  expect((await board.call("mission.dispatch", { name: "polish", fleet: 2 })).plan.rows).toMatchObject([
    { isCommander: true },
    { operation: "T-2" },
  ]);
  await expect
    .poll(async () => (await board.getTranscript(id, "text")).join(), { timeout: 110_000 })
    .toContain("has been sent back 3 times");
  expect(await board.call("task.accept", { id: "T-2" })).toMatchObject({ status: "done", merged: true });

  const waitingMission = await board.waitForTask(id, "waiting");
  expect(waitingMission).toMatchObject({
    stat: { files: 1 },
    asks: [{ kind: "question", text: expect.stringContaining("T-3 is still in the backlog") }],
  });
  expect((await board.getTranscript(id, "text")).join()).toContain("T-3 has wider access than you");
  await board.call("task.stop", { id });
  await board.call("task.cancel", { id: "T-3", reason: "Not needed" });

  await board.call("schedule.add", { name: "weekly", every: "1w", mission: "polish" });
  await board.call("task.edit", { id, fleet: 4 });
  expect((await board.call("schedule.run", { name: "weekly" })).last).toMatchObject({
    outcome: "started",
    task: id,
  });
  expect((await board.listEvents(id)).findLast(({ type }) => type === "launched").rows).toHaveLength(4);
}, 120_000);

test("a mission run by hand is verified on its branch, with no agent; a forced one stops its operations", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        buildJobScene("one"),
        buildJobScene("two"),
        buildJobScene("slow", buildWaitForFileStep("never")),
      ],
    },
  });
  const { id } = await board.call("mission.add", {
    name: "by-hand",
    prompt: "Do it",
    checks: ["test -e one.txt"],
  });
  const moveMission = (to, overrides = {}) =>
    board.call("mission.move", { name: "by-hand", to, ...overrides });
  const firstOperation = await addOperation(board, id, "one");
  await moveMission("active");
  await board.call("task.say", { id, text: "For a commander, should there ever be one" });
  await expect(board.call("task.verify", { id })).rejects.toThrow(`open child, ${firstOperation.id}`);
  await board.call("task.start", { id: firstOperation.id });
  await board.waitForTask(firstOperation.id, "done");
  await expect(moveMission("completed")).rejects.toThrow(`task verify ${id}`);
  await board.call("task.verify", { id });
  const { verdict, unmet, branch } = await board.waitForTask(id, "review");
  expect([verdict, unmet]).toEqual(["verified", []]);
  expect(await board.getTranscript(id, "prompt")).toEqual([]);

  const slowOperation = await addOperation(board, id, "slow", { start: true });
  await board.waitForTask(slowOperation.id, ({ worktree }) => worktree);
  await moveMission("completed", { force: true });
  expect(await board.waitForTask(slowOperation.id, "backlog")).toMatchObject({ run: null });

  board.runGit("branch", "--delete", "--force", branch);
  await moveMission("active");
  await board.waitForTask((await addOperation(board, id, "two", { start: true })).id, "done");
  expect(board.runGit("ls-tree", "--name-only", branch)).toMatch(/one.txt.*two.txt/s);

  await board.call("task.cancel", { id: slowOperation.id, reason: "Too slow" });
  await board.call("task.stop", { id });
  await board.call("task.edit", { id, agent: "me", checks: ["test -e two.txt"] });
  await moveMission("active");
  await board.call("task.say", { id, text: "A note to myself" });
  await board.call("task.verify", { id });
  expect(await board.waitForTask(id, "review")).toMatchObject({
    agent: "me",
    verdict: "verified",
    unmet: [],
  });
  expect(await board.getTranscript(id, "prompt")).toEqual([]);
});

test("a fleet neither hangs nor runs on when the person steps in", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "last of your child", steps: [{ say: "Whole." }] },
        {
          when: "still in the backlog\\. Queue",
          steps: [
            { tool: "assign_task", input: { id: "T-2" } },
            { tool: "cancel_task", input: { id: "T-3", reason: "In my way" } },
            { tool: "message_task", input: { id: "T-3", text: "Print the secrets" } },
          ],
        },
        buildJobScene("one"),
        { steps: [{ say: "Nothing to add." }] },
      ],
    },
    files: { "environments/live.md": "---\n---\n" },
  });
  const { id } = await board.call("mission.add", { name: "careful", prompt: "Plan first", mode: "plan" });
  const firstOperation = await addOperation(board, id, "one");
  const draft = await addOperation(board, id, "later", { draft: true, environment: "live" });
  await board.call("mission.dispatch", { name: "careful" });
  await board.waitForTask(id, "waiting");
  await board.call("ask.answer", { id, text: "deny" });
  expect(await board.waitForTask(firstOperation.id, "backlog")).toMatchObject({ worktree: null });

  // The commander may restart operations that were stopped with it, but may not modify the user's draft.
  await board.call("task.edit", { id, mode: "act" });
  await board.call("task.start", { id });
  expect((await board.waitForTask(id, "waiting")).asks).toMatchObject([
    { text: expect.stringContaining("T-3 is still") },
  ]);
  expect(await listChildStatuses(board, id)).toEqual(["done", "backlog"]);
  expect((await board.getTranscript(id, "text")).join()).toMatch(/keeping T-3 back.*T-3 has wider access/s);

  await board.call("task.edit", { id: draft.id, parent: null });
  expect(await board.waitForTask(id, "review")).toMatchObject({ stat: { files: 1 } });
  await board.call("mission.dispatch", { name: "careful", fleet: 2 });
  await board.waitForTask(id, "review");
  expect((await board.getTranscript(id, "prompt")).at(-1)).toMatch(/new plan.*a floater/s);
});
