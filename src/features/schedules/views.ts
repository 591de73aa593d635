import type { FiringView, ScheduleView } from "../../contract/views/schedules.ts";
import { type Cadence, describeCadence, iterateFirings } from "../../core/schedules/cadence.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { parseTaskBody } from "../../storage/formats/task-body.ts";
import type { FiringLog, FiringLogEntry } from "../../storage/logs/firing-log.ts";
import { countConsecutiveFailures } from "./failures.ts";
import type { Schedule } from "./schedule.ts";

interface Dependencies {
  runtime: Runtime;
  tasks: TaskService;
  views: ViewBuilder;
}

const UPCOMING_FIRING_COUNT = 5;

export function listUpcomingFirings(cadence: Cadence, since: Date): string[] {
  return iterateFirings(cadence, since)
    .take(UPCOMING_FIRING_COUNT)
    .map((time) => time.toISOString())
    .toArray();
}

export function toFiringView(
  deps: Dependencies,
  { number: _, position: __, ...firing }: FiringLogEntry,
): FiringView {
  const task = firing.task ? deps.tasks.findIndexed(firing.task) : null;
  return { ...firing, state: task && deps.views.toCard(task).state };
}

export function toScheduleView(
  deps: Dependencies,
  { body, ...schedule }: Schedule,
  log: FiringLog,
): ScheduleView {
  const { attempts, position } = log;
  const since = position?.cadence ? new Date(position.since) : deps.runtime.now();
  return {
    ...schedule,
    ...parseTaskBody(body),
    words: describeCadence(schedule),
    next: schedule.enabled ? listUpcomingFirings(schedule, since) : [],
    last: attempts[0] ? toFiringView(deps, attempts[0]) : null,
    failures: countConsecutiveFailures(deps.tasks, log),
  };
}
