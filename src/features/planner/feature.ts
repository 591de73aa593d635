import { paginateItems } from "../../contract/pagination/paginate.ts";
import { isPlannerRun } from "../../core/task/task-traits.ts";
import { createToolHandler, type Feature } from "../../engine/feature.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { listPlannerRuns } from "./planner-runs.ts";
import { type PlannerDependencies, PlannerService } from "./planner-service.ts";
import { createPlannedTask, dispatchPlannedTask, updatePlannedTask } from "./planner-tools.ts";

interface Dependencies extends PlannerDependencies {
  hooks: HookRegistry;
  views: ViewBuilder;
}

/** Each project's planner: an agent that compares the project's goals with its board, and creates or proposes tasks. */
export function createPlannerFeature(deps: Dependencies) {
  const planner = new PlannerService(deps);
  const toolDeps = { ...deps, planner };
  return {
    services: { planner },
    handlers: {
      "planner.list": () => paginateItems(planner.listViews()),
      "planner.set": (input) => planner.updateSettings(input),
      "planner.run": ({ project }, { actor }) => deps.views.toTaskView(planner.startRun(project, actor)),
      "planner.runs": (input) => listPlannerRuns(deps, input),
      "run.plan-create": createToolHandler((driver, input) => createPlannedTask(toolDeps, driver, input)),
      "run.plan-update": createToolHandler((driver, input) => updatePlannedTask(toolDeps, driver, input)),
      "run.plan-dispatch": createToolHandler((driver, input) => dispatchPlannedTask(toolDeps, driver, input)),
    },
    hooks: { listToolRoles: (task) => (isPlannerRun(task) ? ["planner"] : []) },
    start: (disposables) => planner.start(disposables),
  } satisfies Feature;
}
