/** Merges a child task into its parent before the child is delivered or accepted. */

import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { decide } from "../../core/lifecycle/decide.ts";
import { type Actor, SYSTEM_ACTOR } from "../../core/task/events.ts";
import type { RunDelivery, RunHandle } from "../../engine/hooks/hooks.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import type { BranchService } from "../merge/branch-service.ts";
import { buildConflictPrompt } from "../merge/branch-update.ts";
import type { ChildMerger } from "./child-merger.ts";

interface Dependencies {
  tasks: TaskService;
  workspaces: WorkspaceService;
  branches: BranchService;
  childMerger: ChildMerger;
}

/**
 * Merges the task into its parent's branch if the merge is the only remaining condition for `done`. Returns the fields
 * for the `deliver` command.
 */
export async function mergeBeforeDelivery(
  deps: Dependencies,
  runHandle: RunHandle,
  delivery: RunDelivery,
  signal: AbortSignal,
): Promise<RunDelivery> {
  const task = runHandle.getTask();
  const decisionContext = deps.tasks.getDecisionContext(task);
  if (!decisionContext.mergesIntoParent) return delivery;
  const decision = decide(task, { type: "deliver", run: runHandle.run.id, ...delivery }, SYSTEM_ACTOR, {
    ...decisionContext,
    mergesIntoParent: false,
  });
  if (
    decision instanceof DomainError ||
    !decision.some((event) => event.type === "moved" && event.to === "done")
  )
    return delivery;

  if (!task.run?.verifying) runHandle.reportEvent({ type: "verifying" });
  if (delivery.verification) runHandle.reportEvent({ type: "verified", ...delivery.verification });
  try {
    const outcome = await deps.childMerger.mergeChild(task, signal, (step) => runHandle.setActivity(step));
    if (outcome.kind === "merged") return {};
    const files = await deps.branches.mergeBaseIntoTask(task.id);
    const { saved } = runHandle.getTask();
    if (saved) deps.workspaces.recordSavedCommit(task.id, { ...saved, notices: [] }, { unseen: false });
    if (files.length > 0) {
      runHandle.logEvent({
        type: "noted",
        text: buildConflictPrompt(task.workspace?.base ?? "", files),
        wakes: true,
      });
    } else if (outcome.kind === "failed" && saved) {
      runHandle.logEvent({
        type: "noted",
        text: "The work of other tasks was merged into your branch.",
        wakes: false,
      });
      return { verification: { commit: saved.commit, results: outcome.results, audit: [], error: null } };
    }
  } catch (error) {
    signal.throwIfAborted();
    runHandle.logEvent({
      type: "notice",
      text: runHandle.masker.maskText(
        `It could not be merged into ${task.parent}. ${getErrorMessage(error)}`,
      ),
    });
  }
  return {};
}

/** Merges task `id` into its parent's branch if the merge is the only remaining condition for `command`. */
export async function mergeBeforeAccept(
  { tasks, childMerger }: Dependencies,
  id: string,
  command: TaskCommand,
  actor: Actor,
): Promise<void> {
  const task = tasks.get(id);
  const decisionContext = tasks.getDecisionContext(task);
  if (!decisionContext.mergesIntoParent) return;
  const decision = decide(task, command, actor, { ...decisionContext, mergesIntoParent: false });
  if (!(decision instanceof DomainError)) await childMerger.mergeAcceptedChild(id);
}
