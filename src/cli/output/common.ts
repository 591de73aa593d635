import type { OutputRenderers } from "./renderers.ts";
import { formatTaskDetails, formatTaskList, formatTaskSummary } from "./tasks.ts";

/** Renderers of the most frequent commands, kept separate so that those commands load no other renderer. */
export const COMMON_RENDERERS: OutputRenderers = {
  "task.add": formatTaskSummary,
  "task.list": (page, filters) =>
    page.total === 0 && Object.keys(filters).length > 0 ? "No task matches." : formatTaskList(page),
  "task.show": formatTaskDetails,
};
