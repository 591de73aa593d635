import { selectNumber } from "./scoped-queries.ts";
import { IS_OPEN_ON_BOARD } from "./sql-fragments.ts";
import type { IndexReader } from "./task-queries.ts";

export function selectHeaderCounts(reader: IndexReader): { open: number; mentions: number } {
  return {
    open: selectNumber(reader, `SELECT total(total) FROM task_counts WHERE ${IS_OPEN_ON_BOARD}`),
    mentions: selectNumber(reader, "SELECT total(mentions) FROM tasks WHERE mentions > 0 AND NOT archived"),
  };
}
