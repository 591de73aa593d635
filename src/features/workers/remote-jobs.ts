/** Worker jobs that are not task runs and start no agent: the user's shell and the checks of a merge. */
import { ZERO_USAGE } from "../../core/budgets/budget.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { buildRunSpec, type RunSpecDependencies } from "../../engine/runs/run-spec.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import type { JobLease } from "../../runner/remote/lease.ts";
import type { RemoteRun } from "../../runner/remote/remote-run.ts";
import type { Pty, PtyListener } from "../../runner/terminal.ts";

export interface RemoteJobDependencies extends RunSpecDependencies {
  tasks: TaskService;
  workspaces: WorkspaceService;
}

export function buildRemoteJobSpec(deps: RemoteJobDependencies, task: Task, kind: "terminal" | "merge") {
  const agent =
    task.agent === USER_ASSIGNEE || !task.agent
      ? deps.tasks.getDecisionContext(task).defaultAgent
      : task.agent;
  const runState = {
    id: `${task.id}.${kind}`,
    agent: agent ?? "",
    model: null,
    purpose: "work",
    startedAt: "",
    confined: null,
    isRemote: true,
    verifying: false,
    stalledSince: null,
  } as const;
  const { spec, secrets } = buildRunSpec(deps, task, runState, "");
  return { spec: { ...spec, board: null, connectors: [], site: { ...spec.site, results: [] } }, secrets };
}

/**
 * Starts the remote run for a shell. The watchdog does not monitor shells, so `onLost` is called if the worker becomes
 * unreachable.
 */
async function startShellRun(
  deps: RemoteJobDependencies,
  task: Task,
  lease: JobLease,
  onLost: () => void,
): Promise<RemoteRun> {
  const { RemoteRun } = await import("../../runner/remote/remote-run.ts");
  const run = new RemoteRun(lease, buildRemoteJobSpec(deps, task, "terminal").spec, {
    onTranscriptLine() {},
    onActivity() {},
    onDeath: onLost,
    onPermission: async () => null,
    onQuestion: async () => null,
  });
  void run.link.waitUntilUnresponsive().then(() => {
    if (run.link.transferContext.signal.aborted) return;
    run.abort();
    onLost();
  });
  return run;
}

async function fetchShellChanges(
  deps: RemoteJobDependencies,
  task: Task,
  run: RemoteRun,
  ready?: Promise<unknown>,
): Promise<void> {
  try {
    await ready;
    // Aborting also cancels any wait for an unreachable worker.
    run.abort();
    const saved = await run.close();
    if (saved) deps.workspaces.recordSavedCommit(task.id, saved, { unseen: true });
  } catch (error) {
    const text = `Your changes stay in its worktree on ${run.link.lease.worker}. ${getErrorMessage(error)}`;
    deps.tasks.logEvent(task.id, { type: "notice", text });
  }
  await run.link.release();
}

/** Opens a shell in the task's worktree on a worker. Closing the shell fetches its changes to this machine. */
export async function openRemoteShell(
  deps: RemoteJobDependencies,
  task: Task,
  lease: JobLease,
  listener: PtyListener,
): Promise<Pty> {
  const run = await startShellRun(deps, task, lease, listener.onExit);
  try {
    await run.prepare();
    return { ...(await run.openTerminal(listener)), terminate: () => fetchShellChanges(deps, task, run) };
  } catch (error) {
    await run.link.release();
    throw error;
  }
}

/** Closes a shell that survived a server crash, and fetches the user's changes from the worker. */
export async function closeOrphanedShell(
  deps: RemoteJobDependencies,
  task: Task,
  lease: JobLease,
): Promise<void> {
  const run = await startShellRun(deps, task, lease, () => {});
  await fetchShellChanges(deps, task, run, run.attach(0, ZERO_USAGE));
}
