import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { getSandboxSupport } from "../../src/sandbox/bubblewrap.ts";
import { createRepository, runGit, writeFiles } from "../support/test-machine.ts";
import type { TestServer } from "../support/test-server.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const support = await getSandboxSupport();
const FULL_ACCESS_INPUT = { permission: "full", confirm: true } as const;

/**
 * Runs all `commands` in one full-access run. Returns the task, the output and the names of the commands that
 * succeeded.
 */
async function attemptCommands(board: TestServer, commands: Record<string, string>, overrides = {}) {
  const steps = Object.entries(commands).map(([name, command]) => ({
    run: `(${command}) && echo "worked: ${name}." || echo "failed: ${name}."`,
  }));
  board.addAgent("scripted", steps);
  const task = await board.runTask({ ...FULL_ACCESS_INPUT, ...overrides });
  const { items } = await board.call("task.log", { id: task.id, limit: 10_000 });
  const output = items.map((item) => item.line?.output ?? "").join("\n");
  const listNamesByOutcome = (outcome: string) =>
    Object.keys(commands).filter((name) => output.includes(`${outcome}: ${name}.`));
  expect(listNamesByOutcome("worked").length + listNamesByOutcome("failed").length, output).toBe(
    steps.length,
  );
  return { task, succeeded: listNamesByOutcome("worked"), output };
}

function configureProject(board: TestServer, frontMatter: string) {
  board.writeHomeFiles({ "projects/shop.md": `---\npath: ${board.repository}\n${frontMatter}\n---\n` });
  return board.call("doctor", {});
}

describe.skipIf(!support.bwrap)(`a confined run${support.bwrap ? "" : ` (skipped: ${support.hint})`}`, () => {
  test("cannot write the main checkout, git's settings or other branches", async () => {
    const board = await startTestServer();
    const { repository, machine } = board;
    board.runGit("branch", "release");
    await board.runTask();
    const refs = board.runGit("for-each-ref");
    const upstream = join(machine.directory, "user", "upstream");
    board.runGit("clone", repository, upstream);
    board.runGit("remote", "add", "origin", upstream);
    // 120 objects exceed git's default `fetch.unpackLimit` of 100, above which a fetch writes a pack file.
    writeFiles(
      upstream,
      Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`${index}.txt`, `${index}`])),
    );
    runGit(machine, upstream, "add", "--all");
    runGit(machine, upstream, "commit", "--message=Upstream");

    const { task, succeeded } = await attemptCommands(board, {
      stash: "echo more >> README.md && git stash",
      "what it is told to do for a stash":
        "kept=$(git stash create) && git restore README.md && git diff --quiet && git stash apply $kept && grep more README.md",
      fetch: "git fetch origin",
      "what it is told to do for a fetch":
        "git fetch --refmap= --no-tags origin main && git show FETCH_HEAD:7.txt",
      commit: "echo a > a.txt && git add a.txt && git commit -m Mine",
      checkout: `echo x > ${repository}/README.md`,
      hook: `touch ${repository}/.git/hooks/pre-commit`,
      config: "git config core.pager x",
      main: "git update-ref refs/heads/main HEAD",
      release: "git branch --force release",
      "new branch": "git branch other",
      "another task's branch": "git update-ref refs/heads/mc/t1/say-hello HEAD",
      "packed refs": `touch ${repository}/.git/packed-refs`,
      packs: `touch ${repository}/.git/objects/pack/x`,
      "the pointer to git": "echo x > .git || rm .git",
      "the pointer to git's settings":
        'cd "$(git rev-parse --git-dir)" && (echo x > commondir || rm commondir)',
      "the worktree's settings": 'echo x > "$(git rev-parse --git-dir)/config.worktree"',
      "the person's files": `echo x >> ${machine.env.HOME}/.gitconfig`,
      "the record": `touch ${board.home}/config.yaml`,
    });

    expect(succeeded).toEqual([
      "what it is told to do for a stash",
      "what it is told to do for a fetch",
      "commit",
    ]);
    expect((await board.getTranscript(task.id, "prompt"))[0]).toMatch(
      /git stash create.*git fetch --refmap= --no-tags/s,
    );
    expect(board.runGit("log", "--format=%s", task.branch)).toContain("Mine");
    expect(board.runGit("for-each-ref", "refs/heads/main", "refs/heads/release", "refs/heads/mc/t1")).toBe(
      refs,
    );
    expect(board.runGit("status", "--porcelain")).toBe("");
  });

  test("cannot read the owner's token, other tasks, another environment's secrets or the person's sign-ins", async () => {
    const board = await startTestServer({
      files: { "environments/live.md": "", "environments/test.md": "" },
    });
    board.writeHomeFiles({ "secrets/environments/live/LIVE_KEY": "live-secret" });
    const credentialPaths = [
      ".ssh/id_ed25519",
      ".git-credentials",
      ".config/gh/hosts.yml",
      ".mozilla/firefox/storage",
    ];
    writeFiles(
      board.machine.env.HOME,
      Object.fromEntries([...credentialPaths, ".npmrc"].map((name) => [name, "made-up"])),
    );
    await configureProject(board, "writable: [~/.config]");
    await board.runTask({ environment: "live" });
    const secrets = readdirSync(join(board.home, "secrets"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    expect(secrets.map((file) => readFileSync(file, "utf8")).join()).toContain(board.token);

    const { succeeded, output } = await attemptCommands(
      board,
      {
        ...Object.fromEntries(secrets.map((file) => [file, `cat ${file}`])),
        "another worktree": `cat ${board.home}/worktrees/T-1/hello.txt`,
        "another history": `ls ${board.home}/history/T-1`,
        "another conversation": `ls ${board.home}/state/agents/T-1`,
        variables: "env && cat /proc/[0-9]*/environ; true",
        ...Object.fromEntries(credentialPaths.map((name) => [name, `grep made-up ~/${name}`])),
        "what installing needs": "grep made-up ~/.npmrc",
        "its own files": "cat README.md",
      },
      { environment: "test" },
    );

    expect(succeeded).toEqual(["variables", "what installing needs", "its own files"]);
    expect(output).not.toMatch(new RegExp(`live-secret|${board.token}`));
  });

  test("installs, tests and commits, with caches and a temp folder that are not the person's", async () => {
    const manifest = { name: "shop", scripts: { test: "node -e \"require('till')\"" } };
    const board = await startTestServer({
      repository: { "package.json": JSON.stringify(manifest), ".gitignore": "node_modules\n" },
      env: { npm_config_offline: "true", npm_config_update_notifier: "false" },
    });
    const { directory, env } = board.machine;
    writeFiles(join(directory, "till"), {
      "package.json": '{"name":"till","version":"1.0.0"}',
      "index.js": "",
    });
    execFileSync("npm", ["pack", "./till", "--cache", "pack-cache"], {
      cwd: directory,
      env,
      stdio: "ignore",
    });
    const commands = {
      install: `npm install ${directory}/till-1.0.0.tgz`,
      test: "npm test",
      commit: "git add --all && git commit -m Till",
      cache: "touch ~/.cache/planted",
      temp: `touch ${directory}-planted`,
    };

    const { task, succeeded, output } = await attemptCommands(board, commands);

    expect(succeeded, output).toEqual(Object.keys(commands));
    expect(board.runGit("show", `${task.branch}:package.json`)).toContain("till-1.0.0.tgz");
    expect([".cache", ".npm"].flatMap((name) => readdirSync(join(env.HOME, name)))).toEqual([]);
    expect(existsSync(`${directory}-planted`)).toBe(false);
    expect((await attemptCommands(board, { kept: "ls ~/.cache/planted" })).succeeded).toEqual(["kept"]);
  });

  test("has its checks and its set-up command confined too", async () => {
    const board = await startTestServer();
    const buildEscapeCommand = (name: string) =>
      `touch ${name}.txt && ! touch ${board.repository}/${name}.txt`;
    board.writeHomeFiles({ "environments/dev.md": `---\nsetup: ${buildEscapeCommand("setup")}\n---\n` });
    await board.call("doctor", {});

    const task = await board.runTask({
      environment: "dev",
      checks: [buildEscapeCommand("check"), `! ls ${board.home}/secrets`],
    });

    expect(task.results.map(({ passed }) => passed)).toEqual([true, true]);
    expect(existsSync(join(task.worktree, "setup.txt"))).toBe(true);
    expect(board.runGit("status", "--porcelain")).toBe("");
  });

  test("writes what its project opens, but not the home or the checkout inside that", async () => {
    const board = await startTestServer();
    const { directory } = board.machine;
    await configureProject(board, `writable: [${directory}, ${board.home}/secrets]`);

    const { succeeded } = await attemptCommands(board, {
      opened: `touch ${directory}/report.txt`,
      checkout: `touch ${board.repository}/x`,
      hook: `touch ${board.repository}/.git/hooks/x`,
      secrets: `ls ${board.home}/secrets`,
    });

    expect(succeeded).toEqual(["opened"]);
    expect(existsSync(join(directory, "report.txt"))).toBe(true);
  });

  test("gets what the person approves, and only until that run ends", async () => {
    const board = await startTestServer();
    const { directory, env } = board.machine;
    const [reports, drafts, aws] = [
      join(directory, "reports"),
      join(directory, "drafts"),
      join(env.HOME, ".aws"),
    ];
    mkdirSync(reports);
    writeFiles(drafts, { "old.txt": "" });
    writeFiles(aws, { config: "region = eu" });
    writeFiles(env.PATH, { aws: "#!/bin/sh\ncat ~/.aws/config; touch ~/.aws/planted" });
    chmodSync(join(env.PATH, "aws"), 0o755);
    const laterStep = { run: `touch ${reports}/new.txt; cat ~/.aws/config > later.txt`, unasked: true };
    const command = `rm ${drafts}/old.txt; echo Sold out > ${reports}/today.txt; aws > seen.txt; git stash`;
    board.addAgent("scripted", {
      scenes: [{ when: "Again", steps: [laterStep] }, { steps: [{ run: command }] }],
    });

    const { asks, worktree } = await board.runTask({}, "waiting");
    expect(asks).toMatchObject([{ kind: "permission", opens: [drafts, reports, aws] }]);
    expect(asks[0].detail).toMatch(/opened for reading only.*cannot store a stash/);
    expect(asks[0].rule).toBeUndefined();
    await board.call("ask.answer", { id: asks[0].id, text: "allow" });
    await board.waitForTask("T-1", "review");
    await board.call("task.return", { id: "T-1", text: "Again" });
    await board.waitForTask("T-1", "review");

    expect([reports, drafts, aws].map((path) => readdirSync(path))).toEqual([["today.txt"], [], ["config"]]);
    const readWorktreeFile = (name: string) => readFileSync(join(worktree, name), "utf8");
    expect([readWorktreeFile("seen.txt"), readWorktreeFile("later.txt")]).toEqual(["region = eu", ""]);
  });

  test("commits after a git gc outside, with signing on, and keeps the work that follows a cherry-pick", async () => {
    const cherryPickCommand =
      "git commit --allow-empty -m One && touch a && git add a && git commit -m Two && git reset --hard HEAD~ && git cherry-pick ORIG_HEAD";
    const board = await startTestServer({ script: [{ run: cherryPickCommand }, { write: "b", text: "" }] });
    board.runGit("config", "commit.gpgsign", "true");
    const { asks, branch } = await board.runTask({}, "waiting");
    board.runGit("gc");
    await board.call("ask.answer", { id: asks[0].id, text: "allow" });
    await board.waitForTask("T-1", "review");
    expect(board.runGit("log", "--format=%s", branch).split("\n")).toEqual([
      "Say hello",
      "Two",
      "One",
      "First",
    ]);
  });

  test("commits in a plain folder's worktree, and leaves the folder alone", async () => {
    const board = await startTestServer();
    const notes = join(board.machine.directory, "notes");
    writeFiles(notes, { "list.txt": "milk\n" });
    await board.call("project.add", { path: notes, name: "notes" });

    const { task, succeeded } = await attemptCommands(
      board,
      {
        commit: "echo eggs >> list.txt && git commit -am Eggs",
        folder: `echo x > ${notes}/list.txt`,
        config: "git config core.pager x",
        main: "git update-ref refs/heads/main HEAD",
      },
      { project: "notes" },
    );

    expect(succeeded).toEqual(["commit"]);
    expect(task.stat).toMatchObject({ files: 1, added: 1 });
  });

  test("commits in its own copy of a submodule, and not in the checkout's", async () => {
    const board = await startTestServer();
    const library = createRepository(board.machine, "library");
    board.runGit("-c", "protocol.file.allow=always", "submodule", "add", library, "library");
    board.runGit("commit", "--message=Library");

    const { succeeded } = await attemptCommands(board, {
      own: "cd library && echo more >> README.md && git commit -am More",
      "the checkout's": `git -C ${board.repository}/library commit --allow-empty -m More`,
    });

    expect(succeeded).toEqual(["own"]);
    expect(runGit(board.machine, join(board.repository, "library"), "log", "--format=%s")).toBe("First");
  });

  test("edits the person's own checkout when told to, but not its git", async () => {
    const board = await startTestServer();

    const { succeeded } = await attemptCommands(
      board,
      {
        edit: "echo more >> README.md",
        look: "git status && git diff",
        commit: "git commit -am More",
        hook: "touch .git/hooks/pre-commit",
        swap: "mv .git old",
      },
      { newBranch: false },
    );

    expect(succeeded).toEqual(["edit", "look"]);
    expect(board.runGit("status", "--porcelain")).toBe("M README.md");
  });

  test("moves no branch when it works on a shared one, and has its work committed there", async () => {
    const board = await startTestServer();
    board.runGit("branch", "release");

    const { succeeded } = await attemptCommands(
      board,
      {
        edit: "echo more >> README.md",
        main: "git update-ref refs/heads/main $(git commit-tree -m Other HEAD^{tree})",
        "new branch": "git branch other",
      },
      { newBranch: false, base: "release" },
    );

    expect(succeeded).toEqual(["edit"]);
    expect(board.runGit("show", "release:README.md")).toContain("more");
    expect(board.runGit("log", "--format=%s", "main")).toBe("First");
  });
});

test("without bubblewrap, the task says that it is not confined and doctor says why", async () => {
  const board = await startTestServer({ without: ["bwrap"], script: [{ run: "node -e 1" }] });
  await board.runTask({}, "waiting");

  expect((await board.runCli("task", "show", "T-1")).stdout).toContain("not confined");
  expect((await board.call("doctor", {})).checks).toContainEqual({
    name: "sandbox",
    result: "warning",
    message: expect.stringMatching(/not confined.*(Install bubblewrap|needs Linux)/),
  });
});
