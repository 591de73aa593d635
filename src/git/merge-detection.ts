/** Detects whether a branch contains a task's changes, whether merged, squashed, rebased or cherry-picked. */

import type { Git } from "./git.ts";
import { memoizeByRevisions } from "./git-cache.ts";
import {
  applyChanges,
  containsCommit,
  findMergeBase,
  getTreeId,
  LITERAL_PATHSPECS_ENV,
  listChangedPaths,
  reparentCommit,
} from "./merge-tree.ts";
import { MAX_PATH_ARGUMENT_COUNT } from "./snapshot.ts";

export const REVERT_MESSAGE_PREFIX = "This reverts commit";

/** `unclear` means that the branch has only part of the changes, or that the same lines changed again. */
type ChangePresence = "present" | "absent" | "unclear";

/**
 * Compares file content only: the changes from `from` to `to` are present in `tip` if reapplying them has no effect.
 */
async function detectChangePresence(
  git: Git,
  tip: string,
  from: string,
  to: string,
): Promise<ChangePresence> {
  const paths = await listChangedPaths(git, from, to);
  const isUnchangedSince = async (commit: string) => {
    const changedPaths = new Set(await listChangedPaths(git, commit, tip));
    return !paths.some((path) => changedPaths.has(path));
  };
  if (await isUnchangedSince(to)) return "present";
  if (await isUnchangedSince(from)) return "absent";

  const tree = await getTreeId(git, tip);
  const isNoOp = async (start: string, end: string) => {
    const applied = await applyChanges(git, tip, start, end);
    return applied.conflicts.length === 0 && applied.tree === tree;
  };
  if (await isNoOp(from, to)) return "present";
  return (await isNoOp(to, from)) ? "absent" : "unclear";
}

/** Returns whether `base` contains the changes of `result` under other commit IDs, after a squash or rebase. */
export async function wasSquashedInto(git: Git, base: string, result: string): Promise<boolean> {
  const mergeBase = await findMergeBase(git, base, result);
  if (!mergeBase) return false;
  const squashed = await reparentCommit(git, result, [mergeBase]);
  const cherryOutputs = await Promise.all(
    [squashed, result].map((commit) => git.run(["cherry", base, commit])),
  );
  return cherryOutputs.some((cherryOutput) => !cherryOutput.includes("+"));
}

export interface CommitRange {
  baseCommit: string;
  commit: string;
}

/**
 * Compares file content first, and falls back to the history if that is inconclusive. `knownMergeCommit` is a commit
 * previously found to contain the changes.
 */
async function detectMerged(
  git: Git,
  tip: string,
  range: CommitRange,
  knownMergeCommit: string | null,
): Promise<boolean> {
  const { baseCommit, commit } = range;
  const presence = await detectChangePresence(git, tip, baseCommit, commit);
  if (presence !== "unclear") return presence === "present";

  const paths = (await listChangedPaths(git, baseCommit, commit)).slice(0, MAX_PATH_ARGUMENT_COUNT);
  const hasCommitMessage = async (text: string) => {
    const revListArgs = [
      "rev-list",
      "--max-count=1",
      "--fixed-strings",
      `--grep=${text}`,
      tip,
      `^${baseCommit}`,
    ];
    return (await git.run([...revListArgs, "--", ...paths], { env: LITERAL_PATHSPECS_ENV })) !== "";
  };
  if (knownMergeCommit && (await containsCommit(git, tip, knownMergeCommit)))
    return !(await hasCommitMessage(`${REVERT_MESSAGE_PREFIX} ${knownMergeCommit}`));
  if (await hasCommitMessage(REVERT_MESSAGE_PREFIX)) return false;
  if ((await containsCommit(git, tip, commit)) || (await wasSquashedInto(git, tip, commit))) return true;
  // `git merge --squash` and `git cherry-pick -x` record the source commit in the message, even after a conflict.
  if (!(await hasCommitMessage(commit))) return false;
  // If only the last of several commits was cherry-picked, the other commits still apply cleanly.
  const { tree, conflicts } = await applyChanges(git, tip, baseCommit, commit);
  return (await listChangedPaths(git, tip, tree)).every((path) => conflicts.includes(path));
}

export async function isRangeMerged(
  git: Git,
  tip: string,
  range: CommitRange,
  knownMergeCommit: string | null,
): Promise<boolean> {
  const computeResult = async () => String(await detectMerged(git, tip, range, knownMergeCommit));
  return (
    (await memoizeByRevisions(
      git,
      [tip, range.baseCommit, range.commit],
      ["holds", knownMergeCommit],
      computeResult,
    )) === "true"
  );
}

/** Maps each changed path to its old and new object IDs. */
export type BlobChanges = Map<string, { from: string; to: string }>;

/** Reads all `ranges` in one batch. A range whose commits are missing from the repository yields an empty map. */
export async function listBlobChanges(git: Git, ranges: CommitRange[]): Promise<BlobChanges[]> {
  if (ranges.length === 0) return [];
  const commits = await git.run(["cat-file", "--batch-check=%(objecttype)"], {
    input: ranges.map(({ commit, baseCommit }) => `${commit}\n${baseCommit}\n`).join(""),
  });
  const types = commits.split("\n");
  const changes = ranges.map((): BlobChanges => new Map());
  const existingRanges = [...ranges.entries()].filter(([index]) =>
    types.slice(index * 2, index * 2 + 2).every((type) => type === "commit"),
  );
  const input = existingRanges.map(([, { commit, baseCommit }]) => `${commit} ${baseCommit}\n`).join("");
  const fields = (
    await git.runAndSplit(["diff-tree", "--stdin", "--always", "-r", "-z", "--raw"], { input })
  ).values();
  let currentChanges: BlobChanges | undefined;
  for (const field of fields) {
    const [, , from = "", to = ""] = field.split(" ");
    if (field.startsWith(":")) currentChanges?.set(fields.next().value ?? "", { from, to });
    else currentChanges = changes[existingRanges.shift()?.[0] ?? -1];
  }
  return changes;
}
