import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import {
  commitUserChanges,
  pushTaskBranch,
  requestMergeResolution,
  updateTaskFromBase,
} from "./branch-commands.ts";
import { BranchService } from "./branch-service.ts";
import type { MergeDependencies } from "./dependencies.ts";
import { MergeService } from "./merge-service.ts";
import { getMergeStatus } from "./merge-status.ts";
import { listRewindPointViews, rewindTask } from "./rewind.ts";

interface Dependencies extends MergeDependencies {
  feed: ChangeFeed;
  views: ViewBuilder;
}

/** Merges tasks into their base, predicts conflicts, and has the user's other commands on a task's branch. */
export function createMergeFeature(deps: Dependencies) {
  const { store, tasks, views } = deps;
  const branches = new BranchService(deps);
  const merging = new MergeService({ ...deps, branches });
  const commandDeps = { ...deps, merging };
  async function getTaskViewAfter(id: string, operation: Promise<void>) {
    await operation;
    return views.toTaskView(tasks.get(id));
  }
  return {
    services: { branches },
    handlers: {
      "task.merge": (input, { actor }) => getTaskViewAfter(input.id, merging.mergeTask(input, actor)),
      "merge.status": ({ id }) => getMergeStatus(commandDeps, id),
      "merge.stop": ({ id }) => getTaskViewAfter(id, merging.abortMerge(id)),
      "task.update": (input, { actor }) =>
        getTaskViewAfter(input.id, updateTaskFromBase(commandDeps, input, actor)),
      "task.resolve": ({ id }, { actor }) =>
        getTaskViewAfter(id, requestMergeResolution(commandDeps, id, actor)),
      "task.commit": (input, { actor }) =>
        getTaskViewAfter(input.id, commitUserChanges(commandDeps, input, actor)),
      "task.push": (input) => pushTaskBranch(deps, input),
      "task.turns": ({ id }) => paginateItems(listRewindPointViews(store, tasks.get(id))),
      "task.rewind": (input, { actor }) => getTaskViewAfter(input.id, rewindTask(deps, input, actor)),
    },
    hooks: { listConflictingTaskIds: (id) => merging.listConflictingTaskIds(id) },
    start: (disposables) => merging.start(disposables),
  } satisfies Feature;
}
