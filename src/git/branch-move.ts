/** Updates a branch ref together with the working tree in which the branch is checked out. */
import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DomainError } from "../core/errors/domain-error.ts";
import { CheckoutUpdate } from "./checkout-update.ts";
import type { Git } from "./git.ts";
import type { GitRepository } from "./repository.ts";

export interface BranchUpdate {
  repository: GitRepository;
  branch: string;
  from: string;
  to: string;
  /** True if the branch has no commit yet. `from` is then a snapshot of the files at the start of the task. */
  isUnborn: boolean;
  /** Git for the working tree that has the branch checked out, or null if there is none. */
  checkoutGit: Git | null;
}

const OPERATION_BY_MARKER_FILE = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

function createCheckoutUpdate({ repository, branch, from, to, isUnborn, checkoutGit }: BranchUpdate) {
  return (
    checkoutGit && new CheckoutUpdate(checkoutGit, from, to, !isUnborn && !repository.isShadowBranch(branch))
  );
}

/** A rebase detaches HEAD while it runs, and fails at the end if the branch has moved. */
async function isBeingRebased(repository: GitRepository, branch: string): Promise<boolean> {
  const commonDirectory = await repository.getCommonDirectory();
  return globSync(["rebase-*/head-name", "worktrees/*/rebase-*/head-name"], { cwd: commonDirectory }).some(
    (file) => readFileSync(join(commonDirectory, file), "utf8").trim() === `refs/heads/${branch}`,
  );
}

async function findOperationInProgress(checkoutGit: Git): Promise<string | null> {
  const gitDirectory = await checkoutGit.getGitDirectory();
  // In a sandbox, git cannot delete CHERRY_PICK_HEAD and REVERT_HEAD, so those files remain after the operation
  // completes.
  const markers = Object.entries(OPERATION_BY_MARKER_FILE).slice(
    0,
    checkoutGit.location.wrapCommand ? 1 : undefined,
  );
  return markers.find(([marker]) => existsSync(join(gitDirectory, marker)))?.[1] ?? null;
}

/**
 * Throws if `branchUpdate` would disrupt a git operation in progress or overwrite uncommitted changes. Modifies
 * nothing.
 */
export async function validateBranchUpdate(branchUpdate: BranchUpdate): Promise<void> {
  const { repository, branch, checkoutGit } = branchUpdate;
  const operation = (await isBeingRebased(repository, branch))
    ? "rebase"
    : checkoutGit && (await findOperationInProgress(checkoutGit));
  if (operation)
    throw new DomainError(
      "refused",
      `A git ${operation} is unfinished on ${branch}. Finish or abort it, then try again.`,
    );
  await createCheckoutUpdate(branchUpdate)?.assertNoOverwrite(
    repository.isShadowBranch(branch) ? "Move that aside" : "Commit, stash or move that",
  );
}

/** Updates the ref and the working tree atomically. Fails if the branch is no longer at `from`. */
export async function applyBranchUpdate(branchUpdate: BranchUpdate, reason: string): Promise<void> {
  const { repository, branch, from, to, isUnborn } = branchUpdate;
  await validateBranchUpdate(branchUpdate);
  const updateRefArgs = [
    "update-ref",
    "-m",
    `missionctl: ${reason}`,
    `refs/heads/${branch}`,
    to,
    isUnborn ? "" : from,
  ];
  const updateRef = () => repository.git.run(updateRefArgs);
  const checkoutUpdate = createCheckoutUpdate(branchUpdate);
  // Hold the lock, since a concurrent snapshot of a non-git directory would move the branch during the update.
  await repository.withLock<unknown>(() => (checkoutUpdate ? checkoutUpdate.apply(updateRef) : updateRef()));
  if (isUnborn) await checkoutUpdate?.populateIndex();
}
