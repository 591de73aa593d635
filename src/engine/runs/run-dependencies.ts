import type { AgentRegistry } from "../../agents/registry.ts";
import type { Runner } from "../../runner/runner.ts";
import type { Store } from "../../storage/store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";
import type { BudgetService } from "../budgets/budget-service.ts";
import type { ChangeFeed } from "../events/change-feed.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { TaskService } from "../tasks/task-service.ts";
import type { WorkspaceService } from "../workspaces/workspace-service.ts";

/** The services that executing a run uses. */
export interface RunDependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  feed: ChangeFeed;
  runner: Runner;
  store: Store;
  agents: AgentRegistry;
  budgets: BudgetService;
  admission: AdmissionControl;
  tasks: TaskService;
  workspaces: WorkspaceService;
}
