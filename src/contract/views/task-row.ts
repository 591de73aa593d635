import type { z } from "zod";
import { cardSchema } from "./tasks.ts";

/**
 * The task fields that `task.list` returns. The set is small so that a list of thousands of tasks is fast to transfer
 * and parse.
 */
export const taskRowSchema = cardSchema.pick({
  id: true,
  title: true,
  status: true,
  state: true,
  priority: true,
  project: true,
  agent: true,
  labels: true,
  needs: true,
  parent: true,
  mission: true,
  due: true,
  source: true,
  attention: true,
  activity: true,
  verdict: true,
  file: true,
  branch: true,
  worktree: true,
  updatedAt: true,
});
export type TaskRow = z.infer<typeof taskRowSchema>;
