import type { OperationOutput } from "../../contract/index.ts";
import { addUsage } from "../../core/budgets/budget.ts";
import type { TaskEvent } from "../../core/task/events.ts";

type RunSummary = OperationOutput<"task.runs">["items"][number];

/** Derives a task's runs, oldest first, from its `events`. */
export function listTaskRuns(events: TaskEvent[]): RunSummary[] {
  const runs = new Map<string, RunSummary>();
  for (const event of events) {
    if (event.type === "run-started") {
      const { run, agent, purpose, at } = event;
      runs.set(run, { id: run, agent, purpose, startedAt: at, endedAt: null, outcome: null, usage: null });
    }
    const run = "run" in event ? runs.get(event.run) : undefined;
    if (run && event.type === "used") run.usage = addUsage(run.usage, event.usage);
    if (run && event.type === "run-ended") Object.assign(run, { endedAt: event.at, outcome: event.outcome });
  }
  return [...runs.values()];
}
