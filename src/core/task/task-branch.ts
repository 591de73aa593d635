/** Returns whether `branch` was created by Mission Control for a task, such as the base branch of an operation. */
export function isTaskBranch(branch: string | null): boolean {
  return /^(mc|missionctl)\/t\d+(-\d+)?\//.test(branch ?? "");
}
