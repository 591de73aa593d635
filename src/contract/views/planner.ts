import { z } from "zod";
import { APPROVAL_MODES } from "../../core/task/planning.ts";
import { DISPLAY_STATES } from "../../core/task/vocabulary.ts";

export const plannerViewSchema = z.object({
  project: z.string(),
  scheduled: z.boolean(),
  /** Interval between scheduled runs, in minutes. */
  interval: z.number(),
  autoDispatch: z.boolean(),
  approval: z.enum(APPROVAL_MODES),
  agent: z.string().nullable(),
  /** The configured agent or, if `agent` is null, the agent that would be selected. */
  assignee: z.string().nullable(),
  goals: z.string(),
  next: z.string().nullable(),
  /** Time and reason if the latest scheduled run was skipped, otherwise null. */
  skipped: z.object({ at: z.string(), reason: z.string() }).nullable(),
  /** Task id of the unfinished planner run, or null if there is none. */
  running: z.string().nullable(),
});
export type PlannerView = z.infer<typeof plannerViewSchema>;

export const plannerActionSchema = z.object({
  kind: z.enum(["created", "updated", "dispatched"]),
  task: z.string(),
  title: z.string(),
  /** Whether the action was proposed to the user instead of being executed. */
  proposed: z.boolean(),
});
export type PlannerAction = z.infer<typeof plannerActionSchema>;

export const plannerRunSchema = z.object({
  task: z.string(),
  project: z.string().nullable(),
  agent: z.string().nullable(),
  at: z.string(),
  state: z.enum(DISPLAY_STATES),
  summary: z.string().nullable(),
  /** Each `state` is the task's current state, or null if the task was deleted. */
  actions: z.array(plannerActionSchema.extend({ state: z.enum(DISPLAY_STATES).nullable() })),
});
export type PlannerRun = z.infer<typeof plannerRunSchema>;
