/** Performs a merge that the user requested, optionally accepting the task. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { MergeFailure } from "../../contract/views/merge.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { CheckResult } from "../../core/task/task-schemas.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { resolveEnvironment } from "../../engine/projects/projects.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { isRangeMerged } from "../../git/merge-detection.ts";
import { containsCommit } from "../../git/merge-tree.ts";
import { assertTaskIdle, withWorktreeLock } from "./branch-guards.ts";
import type { BranchService } from "./branch-service.ts";
import { createConflictError } from "./branch-update.ts";
import { HookRejectedError } from "./commit-validation.ts";
import type { MergeDependencies } from "./dependencies.ts";
import { listCarriedTasks } from "./lineage.ts";
import type { MergeOptions } from "./merge.ts";
import { formatBaseName, getTaskWork, resolveMergeTarget, type TaskWork } from "./task-work.ts";

const MAX_OUTPUT_LENGTH = 6000;

export interface UserMergeDependencies extends MergeDependencies {
  branches: BranchService;
}

interface UserMergeOptions extends Pick<MergeOptions, "signal" | "onStep"> {
  /** Called if a hook or a check rejects the merge. */
  onFailure(failure: MergeFailure): void;
}

export function formatCheckFailures(results: CheckResult[]): string {
  const failed = results.filter(({ passed }) => !passed);
  return joinParagraphs(
    ...failed.map(({ command, output }) => `$ ${command}\n${output.slice(-MAX_OUTPUT_LENGTH)}`),
  );
}

export function assertMergeable(task: Task): void {
  assertTaskIdle(task);
  if (task.status === "cancelled")
    throw new DomainError("refused", `${task.id} is cancelled. Reopen it to merge its work.`);
  if (task.saved?.stat.files === 0)
    throw new DomainError("refused", `${task.id} changed no file, so there is nothing to merge.`);
}

/** Records `carriedTasks` as merged, because a squash would hide that the base now contains their work. */
async function recordCarriedMerges(
  tasks: TaskService,
  { git, task, commit }: TaskWork,
  carriedTasks: Task[],
): Promise<void> {
  const { merged } = tasks.get(task.id);
  for (const { id, saved, workspace } of carriedTasks) {
    if (!merged || !saved || !workspace || !(await containsCommit(git, commit, saved.commit))) continue;
    // The merged task may have reverted the carried task's changes.
    const commitRange = { baseCommit: workspace.baseCommit, commit: saved.commit };
    if (!(await isRangeMerged(git, merged.commit ?? `refs/heads/${merged.into}`, commitRange, merged.commit)))
      continue;
    tasks.logEvent(id, { type: "merged", merge: { ...merged, work: saved.commit } });
    tasks.logEvent(id, { type: "notice", text: `Its work was merged as a part of ${task.id}.` });
  }
}

export function mergeAsUser(
  deps: UserMergeDependencies,
  input: ParsedOperationInput<"task.merge">,
  actor: Actor,
  { onFailure, ...progressOptions }: UserMergeOptions,
): Promise<void> {
  const { tasks, branches } = deps;
  const { id, accept, scores, comment, force, confirm, ...mergeOptions } = input;
  if (!accept && (scores || comment || force))
    throw new DomainError(
      "invalid",
      "Scores, a comment and --force belong to accepting. Pass --accept with them.",
    );
  const acceptCommands: TaskCommand[] = accept ? [{ type: "accept", scores, comment, force }] : [];
  const assertPreconditions = () => {
    assertMergeable(tasks.get(id));
    tasks.validateCommands(id, acceptCommands, actor);
  };

  return withWorktreeLock(deps, id, async () => {
    await deps.workspaces.commitPendingChanges(id);
    const work = getTaskWork(deps.store, tasks.get(id));
    assertPreconditions();
    const base = await resolveMergeTarget(work, mergeOptions.into);
    const into = formatBaseName(work, base.branch);
    if (base.branch === work.workspace.branch)
      throw new DomainError("invalid", `${into} is the task's own branch. Name another to merge into.`);
    const carriedTasks = await listCarriedTasks(deps, work, base);
    if (carriedTasks.length > 0 && !confirm) {
      const taskList = carriedTasks
        .map((carriedTask) => `${carriedTask.id} ${carriedTask.title} (${carriedTask.status})`)
        .join("\n");
      throw new DomainError(
        "needs_confirmation",
        `${id} is built on work that is not in ${into} yet, and would be merged with it:\n${taskList}\nMerge it all?`,
      );
    }

    const outcome = await branches
      .mergeIntoBase(id, {
        ...mergeOptions,
        ...progressOptions,
        byUser: true,
        beforeMove: assertPreconditions,
        onMerged() {
          const skipped = [
            mergeOptions.skipChecks && "checks on the merged result",
            mergeOptions.skipHooks && "your commit hooks",
          ];
          for (const skippedStep of skipped.filter(Boolean))
            tasks.logEvent(id, { type: "notice", text: `You had it merged without ${skippedStep}.` });
          tasks.applyCommands(id, acceptCommands, actor);
        },
      })
      .catch((error) => {
        if (error instanceof HookRejectedError) {
          const text = `Your ${error.result.command} rejected the merge, so ${into} is as it was.`;
          onFailure({ kind: "hook", text, results: [error.result] });
        }
        throw error;
      });
    if (outcome.kind === "conflict") throw createConflictError(work, base.branch, outcome.files);
    if (outcome.kind === "failed") {
      const caveat = resolveEnvironment(deps.store, work.task).setup
        ? ""
        : " They ran in a fresh worktree; if they need something installed, give the environment a set-up command.";
      const text = `The merged result fails its checks, so ${into} is as it was.${caveat}`;
      onFailure({ kind: "failed", text, results: outcome.results });
      const hint = `Have its agent mend that with \`missionctl task resolve ${id}\`, or pass --skip-checks.`;
      throw new DomainError(
        "refused",
        joinParagraphs(`${text} ${hint}`, formatCheckFailures(outcome.results)),
      );
    }
    await recordCarriedMerges(tasks, work, carriedTasks);
    if (accept)
      await deps.workspaces.commitPendingChanges(id, { release: true }).catch(deps.runtime.logError);
  });
}
