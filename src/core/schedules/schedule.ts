import { z } from "zod";
import { taskFieldsSchema } from "../task/task-fields.ts";

/** The fields that a schedule copies to each task that it creates. */
export const taskTemplateSchema = taskFieldsSchema.pick({
  title: true,
  project: true,
  agent: true,
  permission: true,
  mode: true,
  review: true,
  priority: true,
  labels: true,
  base: true,
  environment: true,
  auditor: true,
  maxCost: true,
  maxTokens: true,
  onePass: true,
  model: true,
  team: true,
  knowledge: true,
  requires: true,
});
export type TaskTemplate = z.infer<typeof taskTemplateSchema>;

const TEMPLATE_FIELDS = taskTemplateSchema.keyof().options;

export function pickTemplateFields<Source extends { [Field in keyof TaskTemplate]?: unknown }>(
  source: Source,
): Pick<Source, keyof TaskTemplate> {
  return Object.fromEntries(TEMPLATE_FIELDS.map((field) => [field, source[field]])) as Pick<
    Source,
    keyof TaskTemplate
  >;
}

const FIRING_OUTCOMES = [
  // These outcomes restart or stop the schedule's timer.
  ...(["enabled", "rescheduled", "disabled"] as const),
  // `started`: a task was created. The other outcomes: the command is running, succeeded, or was interrupted by a
  // server shutdown.
  ...(["started", "running", "succeeded", "interrupted"] as const),
  ...(["failed", "skipped", "missed"] as const),
] as const;

export const firingSchema = z.object({
  at: z.string(),
  /** The scheduled time, or null for a firing that the user triggered. */
  slot: z.string().nullable(),
  outcome: z.enum(FIRING_OUTCOMES),
  task: z.string().optional(),
  /** The number of missed firings. */
  count: z.number().optional(),
  /** The reason for a skipped or failed firing, or the output of the command. */
  detail: z.string().optional(),
});
export type Firing = z.infer<typeof firingSchema>;

export const MAX_CONSECUTIVE_SCHEDULE_FAILURES = 3;
