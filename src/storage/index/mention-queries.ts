import type { Task } from "../../core/task/task.ts";
import type { IndexReader } from "./task-queries.ts";

export function listTasksWithPendingMentions(reader: IndexReader): Task[] {
  return reader.queries.selectSummaries(
    "INDEXED BY with_mentions WHERE mentions > 0 AND NOT archived ORDER BY num",
  );
}
