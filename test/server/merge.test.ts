import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runGit, writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";
import {
  buildCommandScript,
  commitFiles,
  readDirectoryFiles,
  readTextFile,
  runNamedTask,
  SAMPLE_FILE_TEXT,
  snapshotRepository,
  writeGitHook,
} from "./merge-helpers.ts";

// Each test runs many git commands, which are several times slower on a loaded machine.
vi.setConfig({ testTimeout: 180_000 });

const script = buildCommandScript(
  {
    first: "sed -i s/one/ONE/ lines.txt",
    again: "sed -i s/ONE/UNO/ lines.txt",
    other: "sed -i s/one/eins/ lines.txt",
    last: "sed -i s/seven/SEVEN/ lines.txt",
    many: "mkdir node_modules; touch node_modules/tool; sed -i s/one/ONE/ lines.txt; mkdir -p docs; echo a > docs/new.md; echo b > added; echo c > x.log; git add -f x.log",
    hooks:
      "echo 'echo agent >> \"$HOME/ran\"; exit 1' | sed '1i#!/bin/sh' > .hooks/pre-commit; cp .hooks/pre-commit .hooks/post-merge",
    added: "echo b > added",
  },
  [
    {
      when: "These files conflict",
      steps: [{ write: "lines.txt", text: SAMPLE_FILE_TEXT.replace("one", "both"), unasked: true }],
    },
    { when: "failed on the merged result", steps: [{ run: "rm poison", unasked: true }] },
  ],
);
const repository = {
  "lines.txt": SAMPLE_FILE_TEXT,
  "notes.txt": "notes\n",
  "todo.txt": "todo\n",
  ".gitignore": "*.log\n.env\nnode_modules\n",
};

test("a merge that fails in any way leaves every ref and file as it was, and then one goes through", async () => {
  const board = await startTestServer({ script, repository });
  const { id, worktree } = await runNamedTask(board, "many", {
    checks: ["test -e node_modules/tool", "test ! -e poison"],
    review: "score",
  });
  const acceptInput = { id, accept: true, scores: { objective: 4 } };
  async function expectMergeRejected(expectedMessage: RegExp, input: object = acceptInput) {
    const initialSnapshot = snapshotRepository(board);
    await expect(board.call("task.merge", { id, ...input })).rejects.toThrow(expectedMessage);
    expect(snapshotRepository(board)).toEqual(initialSnapshot);
    expect(await board.call("task.show", { id })).toMatchObject({
      status: "review",
      merged: false,
      scores: {},
    });
  }

  await expectMergeRejected(/at least one score/, { accept: true });
  await expectMergeRejected(/Pass --accept/, { scores: { objective: 4 } });
  await expectMergeRejected(/nowhere is not a local branch/, { into: "nowhere" });

  // A modified file, an untracked file, an ignored file, and a file where the merge needs a directory.
  const obstructingFiles = {
    "lines.txt": `${SAMPLE_FILE_TEXT}mine\n`,
    added: "mine",
    "x.log": "mine",
    docs: "mine",
  };
  writeFiles(board.repository, obstructingFiles);
  await expectMergeRejected(/uncommitted work in .*shop: added, docs, lines.txt, x.log\./);
  expect((await board.call("merge.status", { id })).obstacle).toContain("added, docs, lines.txt, x.log");
  for (const name of ["added", "x.log", "docs"]) rmSync(join(board.repository, name));
  board.runGit("add", "lines.txt");
  writeFiles(board.repository, { "lines.txt": SAMPLE_FILE_TEXT });
  await expectMergeRejected(/: lines.txt\./);
  board.runGit("reset");
  for (const flag of ["skip-worktree", "assume-unchanged"]) {
    board.runGit("update-index", `--${flag}`, "lines.txt");
    writeFiles(board.repository, { "lines.txt": `${SAMPLE_FILE_TEXT}hidden\n` });
    await expectMergeRejected(/: lines.txt\. Git was told to pass over/);
    board.runGit("update-index", `--no-${flag}`, "lines.txt");
    board.runGit("restore", "lines.txt");
  }

  // Nested repositories, whose contents git does not scan.
  writeFiles(board.repository, { "docs/new.md": "mine", "x.log/kept": "mine" });
  for (const name of ["docs", "x.log"]) board.runGit("init", name);
  await expectMergeRejected(/: docs\/new.md, x.log\./);
  for (const name of ["docs", "x.log"]) rmSync(join(board.repository, name), { recursive: true });

  const hooks = join(board.repository, ".git/hooks");
  for (const name of ["pre-merge-commit", "commit-msg"]) {
    writeGitHook(hooks, name, "git diff --cached --name-only; echo 'Not on a Friday' >&2; exit 1");
    await expectMergeRejected(
      new RegExp(`Your ${name} hook rejected.*(?=.*docs/new.md).*Not on a Friday`, "s"),
    );
    rmSync(join(hooks, name));
  }
  writeGitHook(hooks, "reference-transaction", 'test "$1" != prepared || { echo "main is frozen"; exit 1; }');
  await expectMergeRejected(/main is frozen/);
  writeGitHook(hooks, "reference-transaction", 'test "$1" != prepared || sleep 600');
  await board.call("config.set", { key: "timeouts.command", value: 1 });
  await expectMergeRejected(/reference-transaction hook.*stopped after 1 s/s, { skipChecks: true });
  await board.call("config.set", { key: "timeouts.command", value: 600 });
  rmSync(join(hooks, "reference-transaction"));

  writeFiles(board.repository, { ".git/index.lock": "" });
  await expectMergeRejected(/index\.lock/);
  rmSync(join(board.repository, ".git/index.lock"));

  // The failing smudge filter aborts the checkout after some files have been written.
  writeFiles(board.repository, { ".git/info/attributes": "x.log filter=broken\n" });
  board.runGit("config", "filter.broken.clean", "cat");
  board.runGit("config", "filter.broken.smudge", "false");
  board.runGit("config", "filter.broken.required", "true");
  await expectMergeRejected(/smudge filter broken failed/);
  rmSync(join(board.repository, ".git/info/attributes"));

  // The check passes on the task's branch but fails on the merged result.
  commitFiles(board, { poison: "" });
  await expectMergeRejected(/merged result fails its checks.*\$ test ! -e poison/s);
  expect((await board.call("merge.status", { id })).setback?.results).toMatchObject([
    { passed: true },
    { passed: false },
  ]);
  expect((await board.listEvents(id)).map((event) => event.type)).not.toContain("merged");
  await board.call("task.resolve", { id });
  await board.waitForTask(id, "review");

  // A manual edit becomes part of the task's work, so the gate requires a new verification.
  writeFiles(worktree ?? "", { "by-hand.txt": "mine\n" });
  await expect(board.call("task.merge", acceptInput)).rejects.toThrow("Verify it again");
  await board.call("task.verify", { id });
  await board.waitForTask(id, "review");

  writeFiles(board.repository, { "notes.txt": "staged\n", "untracked.txt": "mine\n" });
  board.runGit("add", "notes.txt");
  writeFiles(board.repository, { "notes.txt": "staged and more\n", "todo.txt": "unstaged\n" });
  const uncommitted = [
    board.runGit("status", "--short"),
    board.runGit("diff"),
    board.runGit("diff", "--cached"),
  ];
  writeGitHook(hooks, "commit-msg", 'echo "Seen-by: hook" >> "$1"');
  writeGitHook(hooks, "post-merge", 'echo "$1" > after.log');
  writeGitHook(hooks, "reference-transaction", 'echo "$1 $(cat)" >> moves.log');
  const { code, stdout } = await board.runCli(
    "task",
    "merge",
    id,
    "--accept",
    "--score",
    "objective=4",
    "--json",
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: "done", merged: true, score: 4 }]);
  expect([board.runGit("status", "--short"), board.runGit("diff"), board.runGit("diff", "--cached")]).toEqual(
    uncommitted,
  );
  expect(readDirectoryFiles(board.repository)).toMatchObject({
    "docs/new.md": "a\n",
    "by-hand.txt": "mine\n",
  });
  expect(existsSync(join(board.repository, "poison"))).toBe(false);
  expect(board.runGit("log", "-1", "--format=%an %p%n%B")).toMatch(
    /^Test \w+ \w+\nMerge T-1: Do many\n\nTask: T-1\nSeen-by: hook$/,
  );
  expect(readTextFile(board.repository, "after.log")).toBe("0\n");
  const refUpdate = `${board.runGit("rev-parse", "main~")} ${board.runGit("rev-parse", "main")} refs/heads/main`;
  expect(readTextFile(board.repository, "moves.log")).toBe(`prepared ${refUpdate}\ncommitted ${refUpdate}\n`);
  expect(board.runGit("rev-parse", "ORIG_HEAD")).toBe(board.runGit("rev-parse", "main~"));
  expect(readdirSync(join(board.home, "worktrees"))).toEqual([id]);

  const mergedSnapshot = snapshotRepository(board);
  expect((await board.runCli("task", "merge", id)).stdout).toContain("Its work is merged.");
  expect(snapshotRepository(board)).toEqual(mergedSnapshot);
});

test("open tasks warn of each other; after one is merged the other's agent resolves it, done or not", async () => {
  const board = await startTestServer({ script, repository });
  const tasks = [
    await runNamedTask(board, "first"),
    await runNamedTask(board, "other"),
    await runNamedTask(board, "last"),
  ];
  await board.waitForTask("T-1", (task) => task.conflictsWith.length > 0);
  const { items } = await board.call("board.cards", {});
  expect(Object.fromEntries(items.map((task) => [task.id, task.conflictsWith]))).toEqual({
    "T-1": ["T-2"],
    "T-2": ["T-1"],
    "T-3": [],
  });
  expect((await board.call("awareness.list", {})).items.map(({ id, summary }) => `${id} ${summary}`)).toEqual(
    ["conflict:T-1 Would conflict with T-2", "conflict:T-2 Would conflict with T-1"],
  );
  expect((await board.runCli("merge", "status", "T-2")).stdout).toMatch(
    /Would conflict with +T-1 \(lines.txt\)/,
  );

  await Promise.all(["T-1", "T-3"].map((id) => board.call("task.merge", { id, accept: true, squash: true })));
  expect(readTextFile(board.repository, "lines.txt")).toBe(
    SAMPLE_FILE_TEXT.replace("one", "ONE").replace("seven", "SEVEN"),
  );
  expect(board.runGit("rev-list", "--count", "main")).toBe("3");
  await board.waitForTask("T-2", (task) => task.conflictsWith.length === 0);

  await board.call("task.accept", { id: "T-2" });
  const initialSnapshot = snapshotRepository(board);
  for (const command of ["merge", "update"]) {
    const { code, stderr } = await board.runCli("task", command, "T-2");
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/conflicts with main in lines.txt.*task resolve T-2/),
    ]);
  }
  expect(snapshotRepository(board)).toEqual(initialSnapshot);
  expect(await board.call("merge.status", { id: "T-2" })).toMatchObject({
    conflicts: ["lines.txt"],
    behind: 2,
  });

  await board.call("task.update", { id: "T-2", keepConflicts: true });
  expect(readTextFile(tasks[1]?.worktree ?? "", "lines.txt")).toMatch(
    /^<{7} T-2-.*\neins\n={7}\nONE\n>{7} main-/,
  );
  await expect(board.call("task.merge", { id: "T-2" })).rejects.toThrow(
    "still has conflict markers in lines.txt",
  );
  await board.call("task.resolve", { id: "T-2" });
  await board.waitForTask("T-2", "review");
  expect((await board.getTranscript("T-2", "prompt")).at(-1)).not.toContain("<<<<<<<");
  expect((await board.call("task.diff", { id: "T-2" })).files[0]?.patch).toContain("-ONE\n+both\n");
  await board.call("task.merge", { id: "T-2", accept: true });
  expect(readTextFile(board.repository, "lines.txt")).toBe(SAMPLE_FILE_TEXT.replace("one", "both"));
});

test("a merge says whose unmerged work it brings, and builds on work that was squashed", async () => {
  const board = await startTestServer({ script, repository });
  await board.call("task.accept", { id: (await runNamedTask(board, "first")).id });
  await board.call("task.accept", { id: (await runNamedTask(board, "again", { needs: ["T-1"] })).id });
  await runNamedTask(board, "added", { needs: ["T-2"] });

  const rejectedMerge = await board.runCli("task", "merge", "T-3");
  expect([rejectedMerge.code, rejectedMerge.stderr]).toEqual([
    1,
    expect.stringMatching(/T-1 Do first.*\nT-2 Do again/),
  ]);
  await board.call("task.merge", { id: "T-1", squash: true });
  expect(await board.call("merge.status", { id: "T-3" })).toMatchObject({
    carries: [{ id: "T-2" }],
    conflicts: [],
  });

  commitFiles(board, { "notes.txt": "newer\n" });
  await board.call("task.update", { id: "T-3" });
  expect((await board.call("task.diff", { id: "T-3" })).files.map((file) => file.path)).toEqual(["added"]);
  expect(
    (await board.runCli("task", "merge", "T-3", "--squash", "--yes", "--message", "All of it")).code,
  ).toBe(0);
  expect(board.runGit("log", "--format=%s")).toBe("All of it\nBy hand\nDo first\nFirst");
  expect(readDirectoryFiles(board.repository)).toMatchObject({
    "lines.txt": SAMPLE_FILE_TEXT.replace("one", "UNO"),
    added: "b\n",
  });
  for (const id of ["T-1", "T-2", "T-3"])
    expect((await board.call("merge.status", { id })).merged).not.toBeNull();
});

test("work that was reverted comes back with a task that needs it, whenever that began", async () => {
  const board = await startTestServer({ script, repository });
  const revertLastMerge = () => board.runGit("revert", "--no-edit", "--mainline=1", "HEAD");
  await board.call("task.merge", { id: (await runNamedTask(board, "first")).id, accept: true });
  await board.call("task.merge", {
    id: (await runNamedTask(board, "again", { needs: ["T-1"] })).id,
    accept: true,
  });
  const { worktree } = await runNamedTask(board, "added", { needs: ["T-2"] });
  revertLastMerge();
  board.runGit("revert", "--no-edit", "--mainline=1", "HEAD~2");
  const revertedCommit = board.runGit("rev-parse", "main");
  const expectedFiles = { ...repository, "lines.txt": SAMPLE_FILE_TEXT.replace("one", "UNO"), added: "b\n" };

  await expect(board.call("task.merge", { id: "T-3" })).rejects.toThrow(/T-1 Do first.*\nT-2 Do again/);
  await board.call("task.merge", { id: "T-3", confirm: true });
  expect(readDirectoryFiles(board.repository)).toEqual(expectedFiles);

  board.runGit("reset", "--hard", revertedCommit);
  commitFiles(board, { "lines.txt": SAMPLE_FILE_TEXT.replace("one", "mine") });
  await expect(board.call("task.merge", { id: "T-3", confirm: true })).rejects.toThrow(
    "conflicts with main in lines.txt",
  );

  board.runGit("reset", "--hard", revertedCommit);
  await board.call("task.update", { id: "T-3" });
  expect(readDirectoryFiles(worktree ?? "")).toEqual(expectedFiles);
  expect((await board.call("task.diff", { id: "T-3" })).files.map((file) => file.path)).toEqual(["added"]);

  await board.call("merge.status", { id: "T-1" });
  const laterTask = await runNamedTask(board, "last", { needs: ["T-1"] });
  expect(readTextFile(laterTask.worktree ?? "", "lines.txt")).toBe(
    SAMPLE_FILE_TEXT.replace("one", "ONE").replace("seven", "SEVEN"),
  );
});

test("a card shows merges that were made and undone with git", async () => {
  const board = await startTestServer({ script, repository });
  const { id, branch } = await runNamedTask(board, "first");
  await board.call("task.accept", { id });
  commitFiles(board, { "notes.txt": "newer\n" });
  const startCommit = board.runGit("rev-parse", "main");
  const isMerged = async () => (await board.call("merge.status", { id })).merged !== null;

  // No `merge.status` call here: the server must detect merges itself, including those made while it was stopped.
  board.runGit("merge", "--no-edit", branch ?? "");
  await board.waitForTask(id, (task) => task.merged);
  await board.stop();
  board.runGit("reset", "--hard", startCommit);
  await board.start();
  await board.waitForTask(id, (task) => task.merged === false);

  const mergeMethods = {
    squash: () => [board.runGit("merge", "--squash", branch ?? ""), board.runGit("commit", "-m", "Squashed")],
    rebase: () => board.runGit("cherry-pick", branch ?? ""),
    "by hand": () => commitFiles(board, { "lines.txt": `${SAMPLE_FILE_TEXT.replace("one", "ONE")}eight\n` }),
  };
  for (const [methodName, merge] of Object.entries(mergeMethods)) {
    merge();
    expect(await isMerged(), methodName).toBe(true);
    commitFiles(board, { "lines.txt": SAMPLE_FILE_TEXT.replace("one", "changed again") });
    expect(await isMerged(), `${methodName}, then changed`).toBe(true);
    board.runGit("reset", "--hard", startCommit);
    expect(await isMerged(), `${methodName}, then undone`).toBe(false);
  }

  await board.call("task.merge", { id });
  board.runGit("revert", "--no-edit", "--mainline=1", "HEAD");
  expect(await isMerged()).toBe(false);
  await board.call("task.merge", { id });
  expect(readTextFile(board.repository, "lines.txt")).toContain("ONE");
});

test("work that was reverted, half picked or cut off by a crash is merged whole", async () => {
  const board = await startTestServer({ script, repository });
  const { id, branch, worktree } = await runNamedTask(board, "first");
  const getMergeStatus = () => board.call("merge.status", { id });
  const revertLastMerge = () => board.runGit("revert", "--no-edit", "--mainline=1", "HEAD");
  const startCommit = board.runGit("rev-parse", "main");
  const expectedFiles = { ...repository, "lines.txt": SAMPLE_FILE_TEXT.replace("one", "ONE"), added: "b\n" };

  await board.call("task.merge", { id });
  revertLastMerge();
  writeFiles(worktree ?? "", { added: "b\n" });
  await board.call("task.merge", { id });
  expect(readDirectoryFiles(board.repository)).toEqual(expectedFiles);

  revertLastMerge();
  const revertedCommit = board.runGit("rev-parse", "main");
  commitFiles(board, { "lines.txt": SAMPLE_FILE_TEXT.replace("one", "mine") });
  await expect(board.call("task.merge", { id })).rejects.toThrow("conflicts with main in lines.txt");

  board.runGit("reset", "--hard", startCommit);
  board.runGit("cherry-pick", "-x", branch ?? "");
  expect((await getMergeStatus()).merged).toBeNull();

  // Simulates a server crash after the files were written but before the branch ref was updated.
  board.runGit("read-tree", "-m", "-u", "main", branch ?? "");
  expect(await getMergeStatus()).toMatchObject({ merged: null, obstacle: null });
  await board.call("task.merge", { id });
  expect([readDirectoryFiles(board.repository), board.runGit("status", "--short")]).toEqual([
    expectedFiles,
    "",
  ]);

  board.runGit("reset", "--hard", revertedCommit);
  await board.call("task.update", { id });
  expect(readDirectoryFiles(worktree ?? "")).toEqual(expectedFiles);
});

test("a plain folder, a repository with no commit and a branch that is not checked out all take a merge", async () => {
  const board = await startTestServer({ script, repository });
  for (const project of ["plain", "unborn"]) {
    const directory = join(board.machine.directory, project);
    writeFiles(directory, repository);
    if (project === "unborn") runGit(board.machine, directory, "init");
    await board.call("project.add", { path: directory });
    const [firstTask, secondTask] = [
      await runNamedTask(board, "many", { project }),
      await runNamedTask(board, "last", { project }),
    ];
    writeFiles(directory, { "notes.txt": "mine\n", "x.log": "mine\n" });
    await expect(board.call("task.merge", { id: firstTask.id })).rejects.toThrow(": x.log.");
    rmSync(join(directory, "x.log"));
    for (const { id } of [firstTask, secondTask]) await board.call("task.merge", { id, accept: true });
    expect(readDirectoryFiles(directory)).toEqual({
      ...repository,
      ...{ "notes.txt": "mine\n", "docs/new.md": "a\n", added: "b\n", "x.log": "c\n" },
      "lines.txt": SAMPLE_FILE_TEXT.replace("one", "ONE").replace("seven", "SEVEN"),
    });
    if (project === "unborn")
      expect(runGit(board.machine, directory, "status", "--short")).toBe("M notes.txt");
    else {
      expect(existsSync(join(directory, ".git"))).toBe(false);
      writeFiles(directory, { "lines.txt": SAMPLE_FILE_TEXT.replace("one", "ONE") });
      await board.waitForTask(secondTask.id, (task) => task.merged === false);
    }
  }

  board.runGit("branch", "release");
  const { id } = await runNamedTask(board, "first", { project: "shop", base: "release" });
  await board.call("task.merge", { id });
  expect(board.runGit("show", "release:lines.txt")).toContain("ONE");
  expect(readDirectoryFiles(board.repository)).toEqual(repository);
});

test("the merged result is checked in the task's environment, again if the base moves, and can be stopped", async () => {
  const board = await startTestServer({ script, repository });
  const signalDirectory = join(board.machine.directory, "signals");
  writeFiles(signalDirectory, { go: "" });
  writeFiles(board.repository, { ".env": "copied\n" });
  await board.call("project.edit", { name: "shop", writable: [signalDirectory] });
  await board.call("environment.set", {
    name: "dev",
    setup: "cp .env ready.log",
    copy: [".env"],
    secrets: { KEY: "a-made-up-key" },
  });
  const check = `cat ready.log && echo "$KEY" && echo run >> ${signalDirectory}/runs && until test -e ${signalDirectory}/go; do sleep 0.02; done; test ! -e poison`;
  const { id, worktree } = await runNamedTask(board, "first", { environment: "dev", checks: [check] });
  const countCheckRuns = () => readTextFile(signalDirectory, "runs").split("\n").length - 1;
  const waitForCheckRuns = (count: number) =>
    vi.waitUntil(() => countCheckRuns() === count, { timeout: 40_000 });

  // Checks are not rerun on a tree that already passed, unless the result could have depended on a git-ignored file.
  for (const into of ["copy", "other-copy"]) {
    board.runGit("branch", into);
    await board.call("task.merge", { id, into });
    expect(countCheckRuns()).toBe(2);
    rmSync(join(worktree ?? "", "ready.log"), { force: true });
  }

  commitFiles(board, { "notes.txt": "newer\n" });
  rmSync(join(signalDirectory, "go"));
  const initialSnapshot = snapshotRepository(board);
  const stoppedMerge = board.call("task.merge", { id }).catch((error) => error.message);
  await waitForCheckRuns(3);
  expect((await board.call("merge.status", { id })).step).toContain("Checking the merged result");
  await expect(board.call("task.merge", { id })).rejects.toThrow("is being merged");
  await board.call("merge.stop", { id });
  expect(await stoppedMerge).toContain("was stopped");
  expect(snapshotRepository(board)).toEqual(initialSnapshot);

  const outdatedMerge = board.call("task.merge", { id }).catch((error) => error.message);
  await waitForCheckRuns(4);
  commitFiles(board, { poison: "" });
  writeFiles(signalDirectory, { go: "" });
  expect(await outdatedMerge).toContain("copied\n••••••\n");
  expect(countCheckRuns()).toBe(5);

  writeGitHook(join(board.repository, ".git/hooks"), "pre-commit", "exit 1");
  await board.call("task.merge", { id, skipChecks: true, skipHooks: true });
  expect(readTextFile(board.repository, "lines.txt")).toContain("ONE");
  expect(JSON.stringify(await board.listEvents(id))).toMatch(/without checks.*without your commit hooks/);
});

test("commit and push go through the person's hooks, and never through the agent's", async () => {
  const board = await startTestServer({ script, repository });
  const hooks = join(board.repository, ".hooks");
  writeGitHook(hooks, "pre-commit", "! git diff --cached | grep ^+FIXME");
  writeGitHook(hooks, "post-merge", "true");
  board.runGit("add", ".hooks");
  board.runGit("commit", "-m", "Add hooks");
  board.runGit("config", "core.hooksPath", ".hooks");
  const { id, worktree, branch } = await runNamedTask(board, "hooks");
  await expect(board.call("task.commit", { id })).rejects.toThrow("nothing to commit");
  await expect(board.call("task.push", { id })).rejects.toThrow("has no remote");

  writeFiles(worktree ?? "", { "notes.txt": "FIXME\n" });
  expect((await board.call("merge.status", { id })).uncommitted).toEqual(["notes.txt"]);
  const initialSnapshot = snapshotRepository(board);
  await expect(board.call("task.commit", { id })).rejects.toThrow(/pre-commit hook rejected.*\+FIXME/s);
  expect(snapshotRepository(board)).toEqual(initialSnapshot);
  writeFiles(worktree ?? "", { "notes.txt": "mended\n" });
  expect((await board.runCli("task", "commit", id, "--message", "Mend the notes")).stdout).toContain(
    "Committed as",
  );
  expect(board.runGit("log", "-1", "--format=%s", branch ?? "")).toBe("Mend the notes");
  expect(runGit(board.machine, worktree ?? "", "status", "--short")).toBe("");

  const remote = join(board.machine.directory, "remote.git");
  board.runGit("init", "--bare", remote);
  board.runGit("remote", "add", "origin", remote);
  writeGitHook(hooks, "pre-push", "echo 'No pushing today'; exit 1");
  await expect(board.call("task.push", { id })).rejects.toThrow(/was not pushed.*No pushing today/s);
  rmSync(join(hooks, "pre-push"));
  expect((await board.runCli("task", "push", id)).stdout).toBe(`Pushed ${branch} to origin.\n`);
  expect((await board.call("merge.status", { id })).pushed).toBe("yes");

  await board.call("task.rewind", { id, to: "1" });
  await expect(board.call("task.push", { id })).rejects.toMatchObject({ code: "needs_confirmation" });
  await board.call("task.push", { id, confirm: true });

  await board.call("task.merge", { id });
  expect(readTextFile(hooks, "post-merge")).toContain("agent");
  expect(existsSync(join(board.machine.env.HOME ?? "", "ran"))).toBe(false);
  expect(JSON.stringify(await board.listEvents(id))).toContain("post-merge hook was not run");
  await board.call("task.push", { id, base: true });
  expect(runGit(board.machine, remote, "for-each-ref", "--format=%(objectname)")).toBe(
    board.runGit("rev-parse", "main", branch ?? ""),
  );

  // Two untracked hooks: a symlink to a tracked script, and a hook that calls that script.
  board.runGit("config", "--unset", "core.hooksPath");
  const gitHooksDirectory = join(board.repository, ".git/hooks");
  writeFiles(gitHooksDirectory, {});
  const nextTask = await runNamedTask(board, "added");
  const scripts = join(nextTask.worktree ?? "", ".hooks");
  symlinkSync("../../.hooks/post-merge", join(gitHooksDirectory, "post-merge"));
  writeGitHook(scripts, "post-merge", 'echo linked >> "$HOME/ran"');
  await board.call("task.merge", { id: nextTask.id });
  rmSync(join(gitHooksDirectory, "post-merge"));
  writeGitHook(gitHooksDirectory, "post-merge", "./.hooks/post-merge");
  writeGitHook(scripts, "post-merge", 'echo called >> "$HOME/ran"');
  await board.call("task.merge", { id: nextTask.id });
  expect(readTextFile(hooks, "post-merge")).toContain("called");
  expect(JSON.stringify(await board.listEvents(nextTask.id)).match(/hook was not run/g)).toHaveLength(2);
  expect(existsSync(join(board.machine.env.HOME ?? "", "ran"))).toBe(false);

  if (!nextTask.confined) return;
  // A hook that names no changed file, such as `npm install`, runs the agent's code inside the sandbox.
  writeGitHook(gitHooksDirectory, "post-merge", "sh *.sh");
  writeFiles(nextTask.worktree ?? "", { "install.sh": 'touch installed.log "$HOME/ran" .git/hooks/planted' });
  await board.call("task.merge", { id: nextTask.id });
  expect([
    existsSync(join(board.repository, "installed.log")),
    readdirSync(gitHooksDirectory).includes("planted"),
  ]).toEqual([true, false]);
  expect(JSON.stringify(await board.listEvents(nextTask.id))).toMatch(
    /post-merge hook failed.*It ran in the sandbox/,
  );
  expect(existsSync(join(board.machine.env.HOME ?? "", "ran"))).toBe(false);
});

test("a link that the agent committed leads no copied file out of the scratch worktree", async () => {
  const board = await startTestServer({
    script: buildCommandScript({ link: "rm -r config; ln -s ../../../outside config" }),
    repository,
  });
  const outsideDirectory = join(board.machine.directory, "outside");
  writeFiles(outsideDirectory, {});
  writeFiles(board.repository, { "config/.env": "private\n" });
  await board.call("environment.set", { name: "dev", copy: ["config/.env"] });
  const { id } = await runNamedTask(board, "link", { environment: "dev", checks: ["test -L config"] });
  commitFiles(board, { "notes.txt": "newer\n" });
  board.runGit("branch", "copy");
  await board.call("task.merge", { id, into: "copy" });
  expect(readdirSync(outsideDirectory)).toEqual([]);
});
