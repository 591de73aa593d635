import type { Task } from "../../core/task/task.ts";
import type { TaskQueries } from "./task-queries.ts";

export function listTasksWithOpenPulls(queries: TaskQueries): Task[] {
  return queries.selectSummaries(
    "INDEXED BY with_pull WHERE pull IN ('open', 'draft') AND pull IS NOT NULL AND NOT archived",
  );
}
