import type { CheckResult } from "../core/task/task-schemas.ts";
import { formatTruncatedList } from "../core/text/truncate.ts";
import { findUnfinishedOperation, type SavedWork, saveWork } from "../git/save.ts";
import { findCleanHead } from "../git/snapshot.ts";
import type { WorktreeConfig } from "../git/worktree.ts";
import { acquireBranch, releaseBranch, revertToCommit } from "../git/worktree-branch.ts";
import type { TaskDirectory } from "./task-directory.ts";

/**
 * Runs the checks so that their results apply to a commit. If a check modifies tracked files, as a formatter does, the
 * changes are committed and the checks run again. All other changes made by checks are reverted.
 */
export async function runChecksOnCommit(
  worktreeConfig: WorktreeConfig,
  { git, workspace }: TaskDirectory,
  saved: SavedWork,
  runChecks: () => Promise<CheckResult[]>,
): Promise<{ results: CheckResult[]; saved: SavedWork }> {
  if (workspace.checkout) return { results: await runChecks(), saved: { ...saved, notices: [] } };
  const unfinishedOperationName = await findUnfinishedOperation(git);
  if (unfinishedOperationName)
    throw new Error(`a git ${unfinishedOperationName} is unfinished in the worktree.`);
  await acquireBranch(git, worktreeConfig, workspace, saved.commit);
  let checkedWork: SavedWork = { ...saved, notices: [] };
  let isClean = false;
  try {
    const results = await runChecks();
    isClean = (await findCleanHead(git, workspace.copied)) === saved.commit;
    if (isClean) return { results, saved: checkedWork };
    const modifiedPaths = await git.runAndSplit(["diff", "-z", "--name-only", "--ignore-submodules", "HEAD"]);
    if (modifiedPaths.length === 0) return { results, saved: checkedWork };
    const untracked = await git.runAndSplit(["ls-files", "-z", "--others", "--exclude-standard"]);
    checkedWork = await saveWork(git, worktreeConfig, {
      ...workspace,
      copied: [...workspace.copied, ...untracked],
    });
    checkedWork.notices.push(
      `${formatTruncatedList(modifiedPaths)} changed while the checks ran. That was committed, and they ran again.`,
    );
    // The checks must pass on the commit itself, without untracked files from the first pass.
    checkedWork.notices.push(
      ...(await revertToCommit(git, worktreeConfig, workspace, checkedWork.commit, "the checks")),
    );
    return { results: await runChecks(), saved: checkedWork };
  } finally {
    if (!isClean)
      checkedWork.notices.push(
        ...(await revertToCommit(git, worktreeConfig, workspace, checkedWork.commit, "the checks")),
      );
    if (!worktreeConfig.newBranch) await releaseBranch(git);
  }
}
