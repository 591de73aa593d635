/** Transfers commits between repositories as git bundles, without a shared file system or remote. */
import { randomUUID } from "node:crypto";
import type { Git } from "./git.ts";

export async function filterExistingCommits(git: Git, commits: string[]): Promise<string[]> {
  const batchOutput = await git.run(["cat-file", "--batch-check=%(objectname) %(objecttype)"], {
    input: commits.map((commit) => `${commit}\n`).join(""),
  });
  return batchOutput.split("\n").flatMap((line) => /^(\w+) commit$/.exec(line)?.[1] ?? []);
}

/**
 * Writes the commits reachable from `requestedCommits` but not from `haves` to `file`. Returns false if there are none.
 */
export async function writeGitBundle(
  git: Git,
  file: string,
  requestedCommits: string[],
  haves: string[],
): Promise<boolean> {
  const exclusions = (await filterExistingCommits(git, haves)).map((commit) => `^${commit}`);
  if (!(await git.run(["rev-list", "--max-count=1", ...requestedCommits, ...exclusions]))) return false;
  // A bundle identifies its commits by ref, so create temporary refs.
  const refs = requestedCommits.map((commit) => ({ commit, name: `refs/missionctl/sent/${randomUUID()}` }));
  await git.run(["update-ref", "--stdin"], {
    input: refs.map(({ name, commit }) => `create ${name} ${commit}\n`).join(""),
  });
  try {
    await git.run(["bundle", "create", "--quiet", file, ...refs.map(({ name }) => name), ...exclusions]);
  } finally {
    await git.run(["update-ref", "--stdin"], { input: refs.map(({ name }) => `delete ${name}\n`).join("") });
  }
  return true;
}

/** Imports the objects of the bundle `file` without updating any ref. */
export async function importGitBundle(git: Git, file: string): Promise<void> {
  await git.run(["bundle", "unbundle", file]);
}
