import { z } from "zod";
import { firingSchema as storedFiringSchema, taskTemplateSchema } from "../../core/schedules/schedule.ts";
import { criterionSchema } from "../../core/task/task-fields.ts";
import { DISPLAY_STATES } from "../../core/task/vocabulary.ts";

export const firingViewSchema = storedFiringSchema.extend({
  /** Current state of the firing's task, or null if the firing created no task or the task was deleted. */
  state: z.enum(DISPLAY_STATES).nullable(),
});
export type FiringView = z.infer<typeof firingViewSchema>;

export const scheduleViewSchema = taskTemplateSchema.extend({
  name: z.string(),
  file: z.string(),
  enabled: z.boolean(),
  cron: z.string().nullable(),
  every: z.string().nullable(),
  tz: z.string().nullable(),
  /** Human-readable description of the cadence. */
  words: z.string(),
  next: z.array(z.string()),
  prompt: z.string(),
  criteria: z.array(criterionSchema),
  run: z.string().nullable(),
  mission: z.string().nullable(),
  /** The most recent firing that attempted to run, or null if there is none. */
  last: firingViewSchema.nullable(),
  /** Number of consecutive failed firings. */
  failures: z.number(),
});
export type ScheduleView = z.infer<typeof scheduleViewSchema>;
