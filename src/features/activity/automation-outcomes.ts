import type { AutomationOutcome } from "../../contract/operations/activity.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { listPlannerRunTasks } from "../../storage/index/planner-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { HeartbeatService } from "../heartbeats/heartbeat-service.ts";
import { toPlannerRunView } from "../planner/planner-runs.ts";
import type { Scheduler } from "../schedules/scheduler.ts";

/**
 * Maximum number of outcomes per schedule, per heartbeat, and for all planners together. Their dedicated pages show
 * older outcomes.
 */
const MAX_OUTCOME_COUNT = 20;

export interface AutomationDependencies {
  store: Store;
  tasks: TaskService;
  views: ViewBuilder;
  scheduler: Pick<Scheduler, "getFiringLog">;
  heartbeats: Pick<HeartbeatService, "list" | "getLog">;
}

function listScheduleOutcomes(deps: AutomationDependencies): AutomationOutcome[] {
  return deps.store.schedules.listNames().flatMap((name) =>
    deps.scheduler
      .getFiringLog(name)
      .readNewestFirst()
      .filter(({ outcome }) => outcome !== "enabled" && outcome !== "rescheduled")
      .take(MAX_OUTCOME_COUNT)
      .map(({ at, outcome, detail, count, task }): AutomationOutcome => {
        const lastLine = detail?.trim().split("\n").at(-1)?.slice(0, 300);
        const taskTitle = task && deps.tasks.findIndexed(task)?.title;
        const description =
          lastLine || taskTitle || (count ? `${count} missed while the server was off` : "");
        return { source: "schedule", name, at, outcome, detail: description, task: task ?? null };
      })
      .toArray(),
  );
}

function listHeartbeatOutcomes({ heartbeats }: AutomationDependencies): AutomationOutcome[] {
  return heartbeats.list().flatMap(({ name }) =>
    heartbeats
      .getLog(name)
      .listLatest(MAX_OUTCOME_COUNT)
      .map(({ at, outcome, reason, task }) => ({
        source: "heartbeat",
        name,
        at,
        outcome,
        detail: reason,
        task,
      })),
  );
}

function listPlannerOutcomes(deps: AutomationDependencies): AutomationOutcome[] {
  return listPlannerRunTasks(deps.store, {}, MAX_OUTCOME_COUNT).items.map((run) => {
    const { task, project, at, state, actions } = toPlannerRunView(deps, run);
    const actionsByKind = Map.groupBy(actions, ({ kind, proposed }) => (proposed ? "proposed" : kind));
    const counts = [...actionsByKind].map(
      ([kind, kindActions]) => `${new Set(kindActions.map((action) => action.task)).size} ${kind}`,
    );
    return {
      source: "planner",
      name: project ?? "",
      at,
      outcome: state,
      detail: counts.join(", ") || "No change",
      task,
    };
  });
}

/** Lists the outcomes of `sources`, newest first. An empty `sources` selects every source. */
export function listAutomationOutcomes(
  deps: AutomationDependencies,
  sources: AutomationOutcome["source"][] = [],
): AutomationOutcome[] {
  const readers = {
    schedule: listScheduleOutcomes,
    heartbeat: listHeartbeatOutcomes,
    planner: listPlannerOutcomes,
  };
  const selectedReaders =
    sources.length > 0 ? [...new Set(sources)].map((source) => readers[source]) : Object.values(readers);
  return selectedReaders.flatMap((read) => read(deps)).sort((left, right) => right.at.localeCompare(left.at));
}
