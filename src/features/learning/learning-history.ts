/** Reports which learnings the runs of a series received, and how the runs scored. */

import type { OperationOutput } from "../../contract/index.ts";
import type { SeriesRun } from "../../contract/operations/learning.ts";
import { toScheduleSeries } from "../../core/learning/learning-selection.ts";
import { getMeanScore } from "../../core/task/derived-state.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { listSeriesTaskIds } from "../../storage/index/learning-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { LearningService } from "./learning-service.ts";
import { getNamedFile } from "./named-files.ts";
import { getSeriesId } from "./task-series.ts";

const MAX_PLOTTED_RUN_COUNT = 30;

interface Dependencies {
  store: Store;
  tasks: TaskService;
  learnings: LearningService;
}

/** Returns the latest runs of `series`, each with the learnings that no earlier run received. */
function listSeriesRuns(deps: Dependencies, series: string): SeriesRun[] {
  const ids = listSeriesTaskIds(deps.store, series, MAX_PLOTTED_RUN_COUNT * 2);
  const seenNames = new Set<string>();
  const isLearnedFromTask = (id: string, name: string) => deps.learnings.files.get(name)?.source === id;
  const runs = ids.flatMap((id) => {
    const task = deps.tasks.findIndexed(id);
    if (!task) return [];
    const newLearnings = task.given.learnings.filter(
      ({ name }) => !seenNames.has(name) && !isLearnedFromTask(id, name),
    );
    for (const { name } of newLearnings) seenNames.add(name);
    return { id, score: getMeanScore(task), cameIn: newLearnings };
  });
  return runs.slice(-MAX_PLOTTED_RUN_COUNT);
}

export function listScheduleRuns(deps: Dependencies, name: string): SeriesRun[] {
  getNamedFile(deps.store.schedules, name, "schedule", "schedule list");
  return listSeriesRuns(deps, toScheduleSeries(name));
}

export function getTaskLearnings(deps: Dependencies, id: string): OperationOutput<"task.learnings"> {
  const { tasks, learnings, store } = deps;
  const task = tasks.get(id);
  const learned = learnings.list().filter(({ sources }) => sources.includes(id));
  const events = learned.length > 0 ? store.tasks.readEvents(task) : [];
  return {
    given: task.given.learnings,
    next: learnings.selectForTask(task),
    learned,
    reviews: events.flatMap((event) =>
      event.type === "scored" ? { at: event.at, scores: event.scores, comment: event.comment } : [],
    ),
    runs: listSeriesRuns(deps, getSeriesId(tasks, task)),
  };
}
