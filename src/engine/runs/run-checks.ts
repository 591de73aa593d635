/** Runs a task's checks between its last turn and its delivery. */

import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { CheckResult, Verification } from "../../core/task/task-schemas.ts";
import { listTaskChecks } from "../../core/task/verification.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import type { Run } from "../../runner/runner.ts";
import type { RunScope } from "./run-scope.ts";

async function checkConflictMarkers({ deps }: RunScope, task: Task): Promise<CheckResult[]> {
  const files = await deps.workspaces.listUnresolvedConflicts(task);
  const output = `Conflict markers are left in ${formatTruncatedList(files)}. Resolve each conflict, and remove them.`;
  return files.length > 0 ? [{ command: "git diff --check", passed: false, output }] : [];
}

/**
 * Returns undefined if there is nothing to check yet. A failure to execute the checks is returned in `error` and does
 * not count as a pass.
 */
export async function runTaskChecks(
  scope: RunScope,
  run: Run,
  signal: AbortSignal,
): Promise<Verification | undefined> {
  const task = scope.getTask();
  const decisionContext = scope.deps.tasks.getDecisionContext(task);
  const commands = listTaskChecks(task, decisionContext.projectCheck);
  if (!task.saved || decisionContext.openChildren.length > 0) return undefined;
  const unresolved = await checkConflictMarkers(scope, task);
  if (unresolved.length > 0)
    return { commit: task.saved.commit, results: unresolved, audit: [], error: null };
  if (commands.length === 0) return undefined;
  scope.reportEvent({ type: "verifying" });
  try {
    const { results, saved } = await run.runChecks(commands);
    scope.deps.workspaces.recordSavedCommit(scope.id, saved, { unseen: scope.run.purpose === "verify" });
    const maskedResults = results.map((result) => ({
      ...result,
      output: scope.masker.maskText(result.output),
    }));
    // The agent gets one turn to provide a missing program, because that may be part of the task.
    const hasFixTurn = task.turns === 0 && !task.onePass && decisionContext.maxTurns > 0;
    const missingProgramResults = hasFixTurn ? [] : maskedResults.filter((result) => result.isMissing);
    const error = missingProgramResults
      .map(({ command, output }) => `\`${command}\` could not be started. ${output}`)
      .join("\n");
    return {
      commit: saved.commit,
      results: maskedResults.filter((result) => !missingProgramResults.includes(result)),
      audit: [],
      error: error || null,
    };
  } catch (error) {
    signal.throwIfAborted();
    return {
      commit: task.saved.commit,
      results: [],
      audit: [],
      error: scope.masker.maskText(getErrorMessage(error)),
    };
  }
}
