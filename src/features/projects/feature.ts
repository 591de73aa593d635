import type { AgentRegistry } from "../../agents/registry.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import { completeDirectoryPath, suggestProjectDirectories } from "./directory-suggestions.ts";
import { EnvironmentService } from "./environment-service.ts";
import { ProjectService } from "./project-service.ts";

const SUGGESTIONS_PAGE = { limit: 50, offset: 0 };

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  runs: ActiveRuns;
  views: ViewBuilder;
}

/** Projects, and the environments in which their tasks run. */
export function createProjectsFeature(deps: Dependencies) {
  const { store, views } = deps;
  const projects = new ProjectService(deps);
  const environments = new EnvironmentService(deps);
  return {
    handlers: {
      "project.list": () => paginateItems(views.listProjectViews()),
      "project.add": (input) => projects.addProject(input),
      "project.edit": (input) => projects.editProject(input),
      "project.remove": (input) => projects.removeProject(input),
      "project.branches": (input) => projects.listBranches(input),
      "project.suggest": async ({ path }) =>
        paginateItems(
          await (path ? completeDirectoryPath(path) : suggestProjectDirectories(store)),
          SUGGESTIONS_PAGE,
        ),
      "environment.list": () => paginateItems(views.listEnvironmentViews()),
      "environment.set": (input) => environments.setEnvironment(input),
      "environment.remove": (input) => environments.removeEnvironment(input),
    },
  } satisfies Feature;
}
