/** Disables a schedule that fails repeatedly and raises a single ask about the failures. */
import { type Firing, MAX_CONSECUTIVE_SCHEDULE_FAILURES } from "../../core/schedules/schedule.ts";
import { getVerificationVerdict } from "../../core/task/verification.ts";
import { raiseStandaloneAsk } from "../../engine/tasks/standalone-ask.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { FiringLog } from "../../storage/logs/firing-log.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { Schedule } from "./schedule.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
}

/**
 * A firing that started a task counts as failed if the task's last run failed or the task is in review with a failed
 * verification.
 */
function hasFiringFailed(tasks: TaskService, { outcome, task: id }: Firing): boolean {
  const task = outcome === "started" && id ? tasks.findIndexed(id) : null;
  if (!task) return outcome === "failed";
  return (
    task.hasFailed ||
    (task.status === "review" && ["failed", "error"].includes(getVerificationVerdict(task) ?? ""))
  );
}

export function countConsecutiveFailures(
  tasks: TaskService,
  { attemptsSinceEnabled: attempts }: FiringLog,
): number {
  const firstSuccessIndex = attempts.findIndex((attempt) => !hasFiringFailed(tasks, attempt));
  return firstSuccessIndex < 0 ? attempts.length : firstSuccessIndex;
}

function listFailureReports(store: Store, name: string) {
  return store.queries.listWithServerAsks().filter((task) => task.asks.some((ask) => ask.schedule === name));
}

export function disableFailingSchedule(
  deps: Dependencies,
  { name, project }: Schedule,
  { attempts: [lastAttempt] }: FiringLog,
): void {
  const { projects, schedules } = deps.store;
  const text = `The schedule ${name} failed ${MAX_CONSECUTIVE_SCHEDULE_FAILURES} times in a row, so it was disabled. Retry enables it again.`;
  const detail = lastAttempt?.detail ?? `Its last task was ${lastAttempt?.task}.`;
  if (listFailureReports(deps.store, name).length === 0)
    raiseStandaloneAsk(
      deps.tasks,
      {
        title: `Mend the schedule ${name}`,
        project: projects.get(project) && project,
        source: "schedule",
        schedule: name,
      },
      { kind: "failure", schedule: name, text, detail },
    );
  schedules.save(name, { enabled: false });
}

export function closeFailureReports(deps: Dependencies, name: string): void {
  for (const { id } of listFailureReports(deps.store, name))
    deps.tasks.tryApplyCommand(id, { type: "cancel", reason: "The schedule was seen to" });
}

export function enableScheduleIfRetried({ schedules }: Store, { before, events }: TaskChange): void {
  const answeredAsk = before?.asks.find(
    (ask) => ask.schedule && events.some((event) => event.type === "answered" && event.ask === ask.id),
  );
  if (answeredAsk?.schedule && schedules.get(answeredAsk.schedule))
    schedules.save(answeredAsk.schedule, { enabled: true });
}
