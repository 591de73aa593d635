import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createRepository, createTestMachine, runGit, writeFiles } from "../../test/support/test-machine.ts";
import { Git } from "./git.ts";
import { listPatchesByRange } from "./patches.ts";

test("returns the patches of each range, for any file name and content", async () => {
  const machine = createTestMachine();
  onTestFinished(() => rmSync(machine.directory, { recursive: true }));
  const cwd = createRepository(machine, "shop", { gone: "x\n", link: "a file\n", old: "kept as it is\n" });
  const commitFiles = (files: Record<string, string>) => {
    writeFiles(cwd, files);
    runGit(machine, cwd, "add", "--all");
    runGit(machine, cwd, "commit", "--allow-empty", "--message=Next");
    return runGit(machine, cwd, "rev-parse", "HEAD");
  };
  const firstCommit = commitFiles({});
  for (const name of ["gone", "link", "old"]) rmSync(join(cwd, name));
  symlinkSync("new", join(cwd, "link"));
  const secondCommit = commitFiles({
    'a "tab"\t登.md': `${firstCommit}\ndiff --git a/x b/x\n`,
    new: "kept as it is\n",
    "z.bin": "\0",
  });
  const thirdCommit = commitFiles({ last: "omega" });

  const readPatches = (...ranges: string[][]) =>
    listPatchesByRange(
      new Git({ cwd }),
      ranges.map(([from, to]) => ({ from, to })),
    );
  const [multiFilePatches, emptyPatches, singleFilePatches] = await readPatches(
    [firstCommit, secondCommit],
    [secondCommit, secondCommit],
    [secondCommit, thirdCommit],
  );
  expect(multiFilePatches).toEqual([
    { path: 'a "tab"\t登.md', patch: expect.stringContaining(`+${firstCommit}\n+diff --git`) },
    { path: "link", patch: expect.stringContaining("+new") },
    { path: "new", patch: expect.stringContaining("rename from old") },
    { path: "z.bin", patch: expect.stringContaining("Binary files") },
  ]);
  expect([emptyPatches, singleFilePatches]).toEqual([
    [],
    [{ path: "last", patch: expect.stringContaining("+omega") }],
  ]);
  await expect(readPatches([firstCommit, "1".repeat(40)], [secondCommit, thirdCommit])).rejects.toThrow();
  await expect(readPatches(["1".repeat(40), secondCommit], [secondCommit, thirdCommit])).rejects.toThrow();
});
