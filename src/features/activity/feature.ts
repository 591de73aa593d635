import { createPage, paginateItems } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import { type ActivityDependencies, ActivityService } from "./activity-service.ts";
import { type AutomationDependencies, listAutomationOutcomes } from "./automation-outcomes.ts";

/** The Operations page: the activity feed, run history, metrics and automation outcomes. */
export function createActivityFeature(deps: ActivityDependencies & AutomationDependencies) {
  const activity = new ActivityService(deps);
  return {
    handlers: {
      async "activity.feed"(input) {
        const { items, total, catchingUp } = await activity.getFeed(input);
        return { ...createPage(items, total, input.offset), catchingUp };
      },
      "activity.events": ({ key }) => paginateItems(activity.listItemEvents(key)),
      async "activity.runs"(input) {
        const { items, total, catchingUp } = await activity.listRuns(input);
        return { ...createPage(items, total, input.offset), catchingUp };
      },
      "activity.overview": (input) => activity.getOverview(input),
      async "activity.operators"(input) {
        const { items, catchingUp } = await activity.listOperators(input);
        return { ...paginateItems(items), catchingUp };
      },
      "activity.map"(page) {
        const { items, total } = activity.getPlannerMap(page);
        return createPage(items, total, page.offset);
      },
      "activity.automation": ({ source, ...page }) =>
        paginateItems(listAutomationOutcomes(deps, source), page),
    },
  } satisfies Feature;
}
