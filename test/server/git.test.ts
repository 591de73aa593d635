import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { createRepository, runGit, writeFiles } from "../support/test-machine.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const buildShellStep = (run) => ({ run, unasked: true });

async function listChangedPaths(board, id = "T-1") {
  return (await board.call("task.diff", { id })).files.map((file) => file.path);
}

test("a title in any script gives a valid file name and branch, and stays as it is", async () => {
  const board = await startTestServer();
  const task = await board.runTask({ prompt: "修复登录" });
  expect(task).toMatchObject({ title: "修复登录", branch: "mc/t1/task" });
  expect(basename(task.file)).toBe("T-1-task.md");
  expect(board.runGit("log", "-1", "--format=%s", task.branch)).toBe("修复登录");
});

test("a repository with no commits, and a folder that is no repository, run and have a diff", async () => {
  const board = await startTestServer({ script: [buildShellStep("echo more >> notes.txt")] });
  for (const name of ["unborn", "plain", "empty"]) {
    const directory = join(board.machine.directory, name);
    writeFiles(directory, name === "empty" ? {} : { "notes.txt": "first\n" });
    if (name === "unborn") runGit(board.machine, directory, "init");
    const initialEntries = readdirSync(directory);
    await board.call("project.add", { path: directory });
    const { id } = await board.runTask({ project: name });
    const { files } = await board.call("task.diff", { id });
    expect(files).toMatchObject([
      {
        path: "notes.txt",
        added: 1,
        patch: expect.stringContaining(name === "empty" ? "+more" : " first\n+more"),
      },
    ]);
    expect(readdirSync(directory)).toEqual(initialEntries);
  }
  expect(runGit(board.machine, join(board.machine.directory, "unborn"), "status", "--porcelain")).toBe(
    "?? notes.txt",
  );
});

test("work starts from the chosen base, and takes no branch that exists", async () => {
  const board = await startTestServer();
  board.runGit("branch", "mc/t1/from-another-home");
  board.runGit("switch", "-c", "release");
  writeFiles(board.repository, { "release.txt": "1.0" });
  board.runGit("add", ".");
  board.runGit("commit", "-m", "Release");
  board.runGit("switch", "main");
  const task = await board.runTask({ base: "release" });
  expect(task).toMatchObject({ base: "release", branch: "mc/t1-2/say-hello" });
  expect(existsSync(join(task.worktree, "release.txt"))).toBe(true);
  expect(await listChangedPaths(board)).toEqual(["hello.txt"]);
});

test("uncommitted work is committed without hooks or a git identity, and the checks see it", async () => {
  const board = await startTestServer();
  rmSync(join(board.machine.env.HOME, ".gitconfig"));
  board.runGit("config", "user.useConfigOnly", "true");
  writeFiles(board.repository, { ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  chmodSync(join(board.repository, ".git/hooks/pre-commit"), 0o755);
  const task = await board.runTask({ checks: ["git cat-file -e HEAD:hello.txt"] });
  expect(task.checks).toEqual({ passed: 1, total: 1 });
  expect(board.runGit("-C", task.worktree, "status", "--porcelain")).toBe("");
});

test("the diff tells renamed, deleted, binary, oddly named and large files apart", async () => {
  const lines = Array.from({ length: 50 }, (_, index) => `line ${index}\n`).join("");
  const changeCommand =
    "mv old.txt new.txt; rm gone.txt; printf '\\0\\1' > a.bin; echo x > 'ü *.txt'; rm was-file; ln -s new.txt was-file";
  const script = [buildShellStep(changeCommand), { write: "big.txt", text: "x\n".repeat(6000) }];
  const board = await startTestServer({
    script,
    repository: { "old.txt": lines, "gone.txt": "bye\n", "was-file": "f\n" },
  });
  await board.runTask();
  expect((await board.call("task.diff", { id: "T-1" })).files).toMatchObject([
    { path: "a.bin", binary: true },
    { path: "big.txt", added: 6000, patch: null },
    { path: "gone.txt", status: "deleted", patch: expect.stringContaining("-bye") },
    { path: "new.txt", oldPath: "old.txt", status: "renamed" },
    { path: "was-file", patch: expect.stringContaining("+new.txt") },
    { path: "ü *.txt", status: "added", patch: expect.stringContaining("+x") },
  ]);
  expect((await board.call("task.diff", { id: "T-1", path: "big.txt" })).files[0].patch).toContain(
    "+x\n".repeat(6000),
  );
});

describe("commits made off the task's branch are in its diff and on its branch", () => {
  const buildCommitCommand = (name) => `echo ${name} > ${name}; git add .; git commit -m ${name}`;
  test.each([
    [
      "on a detached HEAD",
      `${buildCommitCommand("a")}; git checkout --detach; ${buildCommitCommand("b")}; echo c > c`,
    ],
    [
      "on another branch",
      `${buildCommitCommand("a")}; git checkout -b other main; ${buildCommitCommand("b")}; echo c > c`,
    ],
    [
      "and then left behind",
      `${buildCommitCommand("a")}; git checkout --detach; ${buildCommitCommand("b")}; git checkout -; echo c > c`,
    ],
  ])("%s", async (_, command) => {
    const board = await startTestServer({ script: [buildShellStep(command)], without: ["bwrap"] });
    const { branch, worktree } = await board.runTask();
    expect(await listChangedPaths(board)).toEqual(["a", "b", "c"]);
    expect(board.runGit("log", "--format=%s", branch).split("\n")).toEqual(
      expect.arrayContaining(["a", "b"]),
    );
    expect(board.runGit("-C", worktree, "branch", "--show-current")).toBe(branch);
  });

  test("checking out another branch adds none of its changes to the task", async () => {
    const board = await startTestServer({
      script: [buildShellStep(`${buildCommitCommand("a")}; git checkout other`)],
      without: ["bwrap"],
    });
    board.runGit("switch", "-c", "other");
    writeFiles(board.repository, { a: "theirs", unrelated: "x" });
    board.runGit("add", ".");
    board.runGit("commit", "-m", "Other");
    board.runGit("switch", "main");
    const { branch } = await board.runTask();
    expect([await listChangedPaths(board), board.runGit("show", `${branch}:a`)]).toEqual([["a"], "a"]);
  });

  test("one that conflicts stays reachable, and the person is told", async () => {
    const board = await startTestServer({
      script: [
        buildShellStep(
          "git checkout --detach; echo 1 > f; git add .; git commit -m Stray; git checkout -; echo 2 > f",
        ),
      ],
    });
    const { branch } = await board.runTask();
    expect(board.runGit("show", `${branch}:f`)).toBe("2");
    expect(board.runGit("log", "--format=%s", branch)).toContain("Stray");
    expect((await board.listEvents("T-1")).find((event) => event.type === "notice").text).toContain(
      "conflicts",
    );
  });
});

test("a submodule is there in the worktree", async () => {
  const board = await startTestServer();
  const library = createRepository(board.machine, "library", { "lib.txt": "shared" });
  board.runGit("-c", "protocol.file.allow=always", "submodule", "add", library, "vendor/lib");
  board.runGit("commit", "-m", "Add the library");
  const config = readFileSync(join(board.repository, ".git", "config"), "utf8");
  const { worktree } = await board.runTask();
  expect(readFileSync(join(worktree, "vendor/lib/lib.txt"), "utf8")).toBe("shared");
  expect(await listChangedPaths(board)).toEqual(["hello.txt"]);
  expect(readFileSync(join(board.repository, ".git", "config"), "utf8")).toBe(config);
  await board.call("task.accept", { id: "T-1" });
  expect((await board.call("task.delete", { id: "T-1" })).keptFiles).toBeNull();

  board.addAgent("meddler", [
    { run: "git config --file .gitmodules submodule.vendor/lib.url ../elsewhere", unasked: true },
  ]);
  const tamperedTask = await board.runTask({ agent: "meddler" });
  rmSync(tamperedTask.worktree, { recursive: true });
  const { folder: directory } = await board.call("terminal.open", { id: tamperedTask.id });
  expect(readdirSync(join(directory, "vendor/lib")), "one that the agent pointed elsewhere").toEqual([]);
});

test("an LFS filter without git-lfs is named, and leaves nothing behind", async () => {
  const board = await startTestServer({
    repository: { ".gitattributes": "*.bin filter=lfs\n", "a.bin": "pointer" },
  });
  board.runGit("config", "filter.lfs.process", "git-lfs filter-process");
  board.runGit("config", "filter.lfs.required", "true");
  expect((await board.runTask({}, "failed")).asks[0].text).toContain("Install git-lfs");
  expect(board.runGit("branch", "--list", "mc/*")).toBe("");
});

test("a worktree that was removed by hand still has a diff, and comes back for the next run", async () => {
  const board = await startTestServer();
  const { worktree } = await board.runTask();
  rmSync(worktree, { recursive: true });
  expect(await listChangedPaths(board)).toEqual(["hello.txt"]);
  await board.call("task.return", { id: "T-1", text: "Again" });
  await board.waitForTask("T-1", "review");
  expect(existsSync(join(worktree, "hello.txt"))).toBe(true);
});

test("a worktree that a crash left half made is made again, and its missing files do not pass for deleted", async () => {
  const board = await startTestServer();
  board.runGit(
    "worktree",
    "add",
    "--no-checkout",
    "--lock",
    "--detach",
    join(board.home, "worktrees", "T-1"),
  );
  await board.runTask();
  expect(await listChangedPaths(board)).toEqual(["hello.txt"]);
});

test("a lock that a killed git left behind does not keep the work from being saved", async () => {
  const board = await startTestServer({
    script: [buildShellStep("echo a > a; touch $(git rev-parse --git-path index.lock)")],
  });
  expect((await board.runTask()).stat.files).toBe(1);
});

test("tasks follow a project that was moved, and stay with the shadow of a folder that became a repository", async () => {
  const board = await startTestServer();
  const [moved, plain] = ["moved", "plain"].map((name) => join(board.machine.directory, name));
  await board.runTask();
  renameSync(board.repository, moved);
  await board.call("project.edit", { name: "shop", path: moved });
  expect(await listChangedPaths(board)).toEqual(["hello.txt"]);

  writeFiles(plain, { "notes.txt": "mine" });
  await board.call("project.add", { path: plain });
  await board.runTask({ project: "plain" });
  await board.call("task.merge", { id: "T-2", accept: true });
  expect(readFileSync(join(plain, "hello.txt"), "utf8")).toBe("Hello\n");
  runGit(board.machine, plain, "init");
  expect((await board.call("task.delete", { id: "T-2" })).keptFiles).toBeNull();
});

describe("deleting never removes work", () => {
  test("uncommitted files are committed, ignored ones are kept, and packages go", async () => {
    const script = [
      buildShellStep(
        "mkdir -p node_modules/x out; touch node_modules/x/i.js; echo 1 > out/report.pdf; echo 2 > data.log",
      ),
    ];
    const board = await startTestServer({
      script,
      repository: { ".gitignore": "node_modules\nout\n*.log\n" },
    });
    const { worktree, branch, file } = await board.runTask();
    await expect(board.call("task.delete", { id: "T-1" })).rejects.toThrow(
      "Only backlog, done and cancelled",
    );
    await board.call("task.accept", { id: "T-1" });
    writeFiles(worktree, { "by-hand.txt": "mine" });
    const { keptFiles } = await board.call("task.delete", { id: "T-1" });
    expect(readdirSync(keptFiles, { recursive: true }).sort()).toEqual(["data.log", "out", "out/report.pdf"]);
    expect(board.runGit("show", `${branch}:by-hand.txt`)).toBe("mine");
    expect([worktree, file, join(board.home, "history", "T-1")].filter(existsSync)).toEqual([]);
  });

  test("a worktree that holds another repository stays as it is", async () => {
    const board = await startTestServer({
      script: [buildShellStep("git init inner; echo x > inner/x; echo y > y")],
    });
    const { worktree } = await board.runTask();
    expect(await listChangedPaths(board)).toEqual(["y"]);
    expect((await board.listEvents("T-1")).find((event) => event.type === "notice").text).toContain(
      "inner/ is only in the worktree",
    );
    await board.call("task.accept", { id: "T-1" });
    expect((await board.call("task.delete", { id: "T-1" })).keptFiles).toBe(worktree);
    expect(existsSync(join(worktree, "inner", "x"))).toBe(true);
  });

  test("if saving fails, nothing is removed", async () => {
    const board = await startTestServer();
    const { worktree, branch } = await board.runTask();
    await board.call("task.accept", { id: "T-1" });
    writeFiles(worktree, { "by-hand.txt": "mine" });
    writeFiles(board.repository, { [`.git/refs/heads/${branch}.lock`]: "" });
    await expect(board.call("task.delete", { id: "T-1" })).rejects.toThrow("git");
    expect(existsSync(join(worktree, "by-hand.txt"))).toBe(true);
    expect((await board.call("task.show", { id: "T-1" })).status).toBe("done");
  });
});

describe("without a new branch", () => {
  test("the person's own checkout is confirmed first, nothing is committed, and the diff starts from a snapshot", async () => {
    const board = await startTestServer();
    writeFiles(board.repository, { "README.md": "Mine, unsaved\n", "scratch.txt": "mine" });
    await expect(board.runTask({ newBranch: false })).rejects.toMatchObject({ code: "needs_confirmation" });
    const task = await board.runTask({ newBranch: false, confirm: true });
    expect(task).toMatchObject({ id: "T-1", branch: "main", worktree: board.repository });
    writeFiles(board.repository, { "later.txt": "mine too" });
    expect(await listChangedPaths(board)).toEqual(["hello.txt"]);
    expect(board.runGit("log", "--format=%s")).toBe("First");
    expect(board.runGit("status", "--porcelain")).toBe(
      "M README.md\n?? hello.txt\n?? later.txt\n?? scratch.txt",
    );
  });

  test("a branch that became the person's checkout after the start, or stopped being it, is not worked on", async () => {
    const board = await startTestServer();
    board.runGit("branch", "dev");
    await board.call("pause", {});
    await board.call("task.add", { prompt: "Hello", base: "dev", newBranch: false, start: true });
    board.runGit("switch", "dev");
    await board.call("resume", {});
    expect((await board.waitForTask("T-1", "failed")).asks[0].text).toContain("have not agreed");
    await board.call("task.stop", { id: "T-1" });
    await board.call("task.start", { id: "T-1", confirm: true });
    await board.waitForTask("T-1", "review");
    board.runGit("switch", "main");
    await board.call("task.return", { id: "T-1", text: "Again" });
    expect((await board.waitForTask("T-1", "failed")).asks[0].text).toContain("on another branch now");
  });

  test("what the person took off a shared branch stays off it", async () => {
    const board = await startTestServer({
      script: {
        scenes: [{ when: "^# T-", steps: [buildShellStep("echo x > leak; git add .; git commit -m Leak")] }],
      },
    });
    board.runGit("branch", "feature");
    await board.runTask({ base: "feature", newBranch: false });
    board.runGit("branch", "--force", "feature", "main");
    await board.call("task.return", { id: "T-1", text: "Again" });
    await board.waitForTask("T-1", "review");
    expect(board.runGit("log", "--format=%s", "feature")).toBe("First");
  });

  test("another branch is worked on itself, by one task at a time, and is free again afterwards", async () => {
    const board = await startTestServer({ script: [{ run: "date +%N >> log.txt" }] });
    board.runGit("branch", "feature");
    const featureBranchInput = { base: "feature", newBranch: false };
    await board.runTask(featureBranchInput, "waiting");
    await expect(board.runTask(featureBranchInput)).rejects.toThrow("T-1 is at work on that branch");
    await board.call("task.edit", { id: "T-1", permission: "full" });
    await board.waitForTask("T-1", "review");
    await board.runTask({ ...featureBranchInput, permission: "full" });
    await board.call("task.return", { id: "T-1", text: "Once more" });
    await board.waitForTask("T-1", "review");
    board.runGit("switch", "feature");
    expect(readFileSync(join(board.repository, "log.txt"), "utf8").split("\n")).toHaveLength(4);
  });
});
