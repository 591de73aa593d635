import { z } from "zod";

export const awarenessItemSchema = z.object({
  id: z.string(),
  kind: z.enum(["budget", "conflict", "overdue", "stale", "unmerged"]),
  /** Id of the affected task, or null if the item is about the daily budget. */
  task: z.string().nullable(),
  title: z.string(),
  project: z.string().nullable(),
  agent: z.string().nullable(),
  at: z.string(),
  summary: z.string(),
  /** The suggested next action for the user. */
  next: z.string(),
});
export type AwarenessItem = z.infer<typeof awarenessItemSchema>;
