/**
 * Stores the actions of each planner run in the run's history directory, so that they are deleted together with its
 * events.
 */

import type { ParsedOperationInput } from "../../contract/index.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import { type PlannerAction, type PlannerRun, plannerActionSchema } from "../../contract/views/planner.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { appendLines } from "../../storage/files/disk.ts";
import { readJsonLines } from "../../storage/files/json-lines.ts";
import { listPlannerRunTasks } from "../../storage/index/planner-queries.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  views: ViewBuilder;
}

function getActionLogPath(store: Store, run: string): string {
  return store.home.getHistoryPath(run, "planner.jsonl");
}

export function readPlannerActions(store: Store, run: string): PlannerAction[] {
  return readJsonLines(getActionLogPath(store, run), plannerActionSchema);
}

export function appendPlannerActions(store: Store, run: string, actions: PlannerAction[]): void {
  appendLines(
    getActionLogPath(store, run),
    actions.map((action) => JSON.stringify(action)),
    { sync: true },
  );
}

export function toPlannerRunView(deps: Dependencies, run: Task): PlannerRun {
  const { tasks, views } = deps;
  const getState = (task: Task | null) => task && views.toCard(task).state;
  return {
    task: run.id,
    project: run.project,
    agent: run.agent,
    at: run.createdAt,
    state: views.toCard(run).state,
    summary: tasks.findIndexed(run.id)?.summary ?? null,
    actions: readPlannerActions(deps.store, run.id).map((action) => ({
      ...action,
      state: getState(tasks.findIndexed(action.task)),
    })),
  };
}

export function listPlannerRuns(
  deps: Dependencies,
  { project, limit, offset }: ParsedOperationInput<"planner.runs">,
) {
  const { items, total } = listPlannerRunTasks(deps.store, { project }, limit, offset);
  return createPage(
    items.map((run) => toPlannerRunView(deps, run)),
    total,
    offset,
  );
}
