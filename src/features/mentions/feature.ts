import type { Feature } from "../../engine/feature.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { type MentionTrackerDependencies, trackMentions } from "./mention-tracker.ts";
import { dismissMentions, listMentions } from "./mentions.ts";

interface Dependencies extends MentionTrackerDependencies {
  views: ViewBuilder;
}

/** Records the `@agent` mentions in task updates, and posts the agents' replies. */
export function createMentionsFeature(deps: Dependencies) {
  const { tasks, views } = deps;
  return {
    handlers: {
      "mention.list": (input) => listMentions(deps, input),
      "mention.dismiss": ({ id, agent }) => views.toTaskView(dismissMentions(tasks, id, agent)),
    },
    start(disposables) {
      disposables.defer(trackMentions(deps));
    },
  } satisfies Feature;
}
