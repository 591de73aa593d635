import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  isRefNameAvailable,
  readCommonDirectory,
  readCurrentBranch,
  readGitDirectory,
  readLooseRef,
} from "../../src/git/git-files.ts";
import { createRepository, createTestMachine, runGit, writeFiles } from "../support/test-machine.ts";

test("reading git's files directly returns the same values as git, or undefined", () => {
  const machine = createTestMachine();
  onTestFinished(() => rmSync(machine.directory, { recursive: true }));
  const root = createRepository(machine, "shop");
  const location = { cwd: join(machine.directory, "worktree") };
  runGit(machine, root, "worktree", "add", "-b", "mc/t1/v1.2", location.cwd);
  const runGitInWorktree = (...args: string[]) => runGit(machine, location.cwd, ...args);
  const [gitDirectory, commit] = [
    runGitInWorktree("rev-parse", "--absolute-git-dir"),
    runGitInWorktree("rev-parse", "HEAD"),
  ];
  const readHead = () => [readCurrentBranch(location), readLooseRef(location, "HEAD")];
  const checkBranchNamesFree = () =>
    ["mc/t1", "mc/t10", "main/t1"].map((name) => isRefNameAvailable(location, `refs/heads/${name}`));
  expect([readGitDirectory(location), readCommonDirectory(location)]).toEqual([
    gitDirectory,
    join(root, ".git"),
  ]);
  expect([readHead(), checkBranchNamesFree()]).toEqual([
    ["mc/t1/v1.2", commit],
    [false, true, false],
  ]);

  runGitInWorktree("pack-refs", "--all");
  expect([readHead(), checkBranchNamesFree()]).toEqual([
    ["mc/t1/v1.2", undefined],
    [false, true, false],
  ]);
  runGitInWorktree("checkout", "--detach");
  expect(readHead()).toEqual([null, commit]);

  // An agent could replace `HEAD` with a path traversal, a symlink, or a FIFO that has no writer.
  writeFiles(root, { outside: commit });
  const path = join(gitDirectory, "HEAD");
  for (const corruptHead of [
    () => writeFiles(gitDirectory, { HEAD: "ref: refs/heads/../../../outside" }),
    () => symlinkSync(join(root, "outside"), path),
    () => execFileSync("mkfifo", [path]),
  ]) {
    rmSync(path);
    corruptHead();
    expect(readHead()).toEqual([undefined, undefined]);
  }
});
