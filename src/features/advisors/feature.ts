import type { Feature } from "../../engine/feature.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { type AdvisorDependencies, AdvisorService } from "./advisors.ts";

interface Dependencies extends AdvisorDependencies {
  views: ViewBuilder;
}

/** A panel of agents that debates the work of a task in review. */
export function createAdvisorsFeature(deps: Dependencies) {
  const { tasks, views } = deps;
  const advisors = new AdvisorService(deps);
  return {
    handlers: {
      "task.advise"({ id, agents }) {
        advisors.convenePanel(tasks.get(id), agents);
        return views.toTaskView(tasks.get(id));
      },
      "task.advice": ({ id }) => advisors.readDebate(tasks.get(id)),
    },
    start: (disposables) => advisors.start(disposables),
  } satisfies Feature;
}
