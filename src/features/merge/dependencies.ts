import type { Task } from "../../core/task/task.ts";
import type { CheckResult, Workspace } from "../../core/task/task-schemas.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import type { RemoteCheckRequest } from "../../runner/remote/remote-checks.ts";
import type { Store } from "../../storage/store.ts";

/** Runs the checks of a merge on workers. */
interface RemoteCheckRunner {
  /** Returns whether the checks of `task` can run only on a worker. */
  requiresWorker(task: Task): boolean;
  runChecks(task: Task, workspace: Workspace, request: RemoteCheckRequest): Promise<CheckResult[]>;
}

export interface MergeDependencies {
  runtime: Runtime;
  store: Store;
  tasks: TaskService;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
  /** If omitted, all checks run on this machine. */
  workers?: RemoteCheckRunner;
}

export type TaskReadDependencies = Pick<MergeDependencies, "store" | "tasks">;
