/**
 * Runs a dev command in a copy of the task's worktree, so that files written by the command never become part of the
 * task's work.
 */

import { execFile } from "node:child_process";
import { cp, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Workspace } from "../../core/task/task-schemas.ts";
import { withScratchWorktree } from "../../engine/workspaces/scratch-worktree.ts";
import { LITERAL_PATHSPECS_ENV, listChangedPaths } from "../../git/merge-tree.ts";
import { commitSnapshot, createSnapshot, PATHSPEC_STDIN_FLAGS } from "../../git/snapshot.ts";
import { getRepository } from "../../git/worktree.ts";
import { isSafeCopyTarget } from "../../git/worktree-setup.ts";
import type { WorkspaceSpec } from "../../runner/runner.ts";
import { openTaskDirectory, type TaskDirectory } from "../../runner/task-directory.ts";

const SYNC_INTERVAL_MS = 1000;
/**
 * `cp` flags for clones on macOS and hard links elsewhere. Both copy `node_modules` quickly without using extra disk
 * space.
 */
const LIGHTWEIGHT_COPY_FLAGS = process.platform === "darwin" ? "-cRPp" : "-al";

async function copyIgnoredFiles(original: TaskDirectory, copy: TaskDirectory): Promise<void> {
  const listIgnoredArgs = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  for (const entry of await original.git.runAndSplit(listIgnoredArgs)) {
    const path = entry.replace(/\/$/, "");
    const [from, to] = [join(original.path, path), join(copy.path, path)];
    if (!isSafeCopyTarget(copy.path, path)) continue;
    await mkdir(dirname(to), { recursive: true });
    const copyRecursively = () => cp(from, to, { recursive: true, force: false, verbatimSymlinks: true });
    await (path === entry
      ? copyRecursively()
      : promisify(execFile)("cp", [LIGHTWEIGHT_COPY_FLAGS, from, to]).catch(copyRecursively));
  }
}

/**
 * Syncs the user's edits from `original` to `copy`, so that the dev server reloads. Git writes the files inside the
 * copy's sandbox.
 */
async function syncEditsUntilAborted(
  workspaceSpec: WorkspaceSpec,
  original: TaskDirectory,
  copy: TaskDirectory,
  initialCommit: string,
  signal: AbortSignal,
) {
  const { git } = getRepository(workspaceSpec.site);
  let syncedTree = initialCommit;
  async function syncEdits(): Promise<void> {
    const currentTree = await createSnapshot(original.git, original.workspace.copied);
    const input = (await listChangedPaths(git, syncedTree, currentTree)).join("\0");
    const restoreArgs = [
      "restore",
      "--staged",
      "--worktree",
      `--source=${currentTree}`,
      ...PATHSPEC_STDIN_FLAGS,
    ];
    if (input) await copy.git.run(restoreArgs, { input, env: LITERAL_PATHSPECS_ENV });
    syncedTree = currentTree;
  }
  // A sync can fail while the user runs a git command. The next iteration applies the missed edits.
  while (await sleep(SYNC_INTERVAL_MS, true, { signal }).catch(() => false))
    await syncEdits().catch(() => {});
}

export async function withWorktreeCopy(
  workspaceSpec: WorkspaceSpec,
  workspace: Workspace,
  serve: (directory: TaskDirectory) => Promise<void>,
): Promise<void> {
  const original = await openTaskDirectory(workspaceSpec, workspace);
  const head = await original.git.resolveCommit("HEAD");
  const commit = await commitSnapshot(original.git, head, "The files for a preview", workspace.copied);
  // Some installed packages, such as Python's, reference the original worktree by absolute path.
  const sandbox = workspaceSpec.sandbox && { ...workspaceSpec.sandbox, readable: [original.path] };
  await withScratchWorktree("preview", { ...workspaceSpec, sandbox }, workspace, commit, async (copy) => {
    await copyIgnoredFiles(original, copy);
    const syncController = new AbortController();
    const syncLoop = syncEditsUntilAborted(workspaceSpec, original, copy, commit, syncController.signal);
    try {
      await serve(copy);
    } finally {
      syncController.abort();
      await syncLoop;
    }
  });
}
