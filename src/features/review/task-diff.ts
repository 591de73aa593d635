/** Reads a task's diff and individual files for review. */

import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import type { TaskDiff } from "../../contract/views/diffs.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { replayEvents } from "../../core/lifecycle/evolve.ts";
import type { Task } from "../../core/task/task.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { getDiff, rebaseTree } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { runCachedGit } from "../../git/git-cache.ts";
import { LITERAL_PATHSPECS_ENV } from "../../git/merge-tree.ts";
import { createSnapshot } from "../../git/snapshot.ts";
import { getRepository } from "../../git/worktree.ts";
import { hasWorktree, openTaskDirectory } from "../../runner/task-directory.ts";
import type { Store } from "../../storage/store.ts";

const EMPTY_DIFF: TaskDiff = { stat: { files: 0, added: 0, removed: 0 }, files: [] };
const MAX_FILE_BYTES = 32_000_000;

interface DiffSource {
  git: Git;
  base: string;
  /** The tree-ish of the current files, including uncommitted changes. */
  tree: string;
}

async function resolveDiffSource(store: Store, task: Task): Promise<DiffSource | null> {
  const { workspace } = task;
  if (!workspace) return null;
  const base = workspace.baseCommit;
  const workspaceSpec = buildWorkspaceSpec(store, task);
  const { git } = getRepository(workspaceSpec.site);
  if (workspace.checkout ? task.run : hasWorktree(workspaceSpec)) {
    const directory = await openTaskDirectory(workspaceSpec, workspace);
    return {
      git,
      base,
      tree: await createSnapshot(directory.git, workspace.copied),
    };
  }
  const tip = task.newBranch ? await git.resolveCommit(`refs/heads/${workspace.branch}`) : null;
  const tree = tip ?? task.saved?.commit;
  return tree ? { git, base, tree } : null;
}

/**
 * Returns the revision that the user last returned, rebased onto the current `base`, so that base updates do not appear
 * as the agent's changes.
 */
async function resolveLastReviewedTree(store: Store, task: Task, { git, base }: DiffSource): Promise<string> {
  if (!task.reviewed) {
    throw new DomainError(
      "refused",
      `You have not returned ${task.id} yet, so there is no earlier review. Ask for all its changes.`,
    );
  }
  const events = store.tasks.readEvents(task);
  const returnIndex = events.findLastIndex(
    (event) => event.type === "moved" && event.cause === "returned" && event.actor.kind === "person",
  );
  const reviewedBase = replayEvents(task.id, events.slice(0, returnIndex + 1))?.workspace?.baseCommit ?? base;
  return reviewedBase === base ? task.reviewed : rebaseTree(git, task.reviewed, reviewedBase, base);
}

export async function getTaskDiff(
  store: Store,
  task: Task,
  { path, sinceReview }: Omit<ParsedOperationInput<"task.diff">, "id"> = {},
): Promise<TaskDiff> {
  const source = await resolveDiffSource(store, task);
  if (!source) return EMPTY_DIFF;
  const from = sinceReview ? await resolveLastReviewedTree(store, task, source) : source.base;
  return getDiff(source.git, from, source.tree, path);
}

/**
 * Reads the file at `path` from git objects, never from disk, so that no path or symlink can escape the task's tree.
 */
export async function readTaskWorkFile(
  store: Store,
  task: Task,
  { path, before, sinceReview }: Omit<ParsedOperationInput<"task.file">, "id">,
): Promise<OperationOutput<"task.file">> {
  const notFoundError = new DomainError(
    "not_found",
    `There is no file ${path} ${before ? "before" : "in"} the work of ${task.id}. \`missionctl task diff ${task.id}\` lists what it changed.`,
  );
  const source = await resolveDiffSource(store, task);
  if (!source) throw notFoundError;
  const tree = before
    ? sinceReview
      ? await resolveLastReviewedTree(store, task, source)
      : source.base
    : source.tree;
  const entry = await runCachedGit(
    source.git,
    [tree],
    ["ls-tree", "-z", "--long", "--full-tree", tree, "--", path],
    {
      env: LITERAL_PATHSPECS_ENV,
    },
  ).catch(() => "");
  const [, blob, size, name] = /^\d+ blob (\w+) +(\d+)\t([^\0]*)/.exec(entry) ?? [];
  if (!blob || name !== path) throw notFoundError;
  const bytes = Number(size);
  if (bytes > MAX_FILE_BYTES)
    throw new DomainError("too_large", `${path} is over 32 MB. Open the task's worktree to see it.`);
  return { path, bytes, data: await source.git.run(["cat-file", "blob", blob], { encoding: "base64" }) };
}
