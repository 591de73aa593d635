import { z } from "zod";
import { FEED_CATEGORIES, FEED_SEVERITIES, FEED_STATUSES } from "../../core/history/activity.ts";
import { RUN_OUTCOMES, taskEventSchema } from "../../core/task/events.ts";
import { taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { usageSchema } from "../../core/task/task-schemas.ts";
import { BOARD_COLUMNS, RUN_PURPOSES } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { paginationShape } from "../schemas/input-schemas.ts";
import { spendSchema } from "../views/admission.ts";
import { missionCardSchema } from "../views/missions.ts";
import { cardSchema } from "../views/tasks.ts";

export const catchingUpSchema = z
  .boolean()
  .describe("Whether the index has yet to read some files, so that the answer may lack something");

/** Maximum time, in seconds, that a query waits for the search index to become current. */
export const indexWaitSecondsSchema = z
  .number()
  .min(0)
  .max(120)
  .default(10)
  .describe("Seconds to wait for the index at most");

const activityFilterShape = {
  agent: z.array(z.string()).optional().describe("Only this agent"),
  project: z.array(z.string()).optional().describe("Only this project"),
  since: z
    .string()
    .refine((time) => !Number.isNaN(Date.parse(time)), "Give a time such as 2027-01-31T09:00:00Z.")
    .overwrite((time) => (Number.isNaN(Date.parse(time)) ? time : new Date(time).toISOString()))
    .optional()
    .describe("Only what came after this time"),
  ...paginationShape,
  limit: z.number().int().min(0).max(1000).default(30).describe("How many to return"),
  wait: indexWaitSecondsSchema,
};

const dayCountSchema = z.number().int().min(1).max(365).default(14).describe("How many days to look back");

const feedItemSchema = z.object({
  key: z.string(),
  /** Null for an awareness item that is not about a single task, such as the daily spend. */
  task: z.string().nullable(),
  title: z.string(),
  category: z.enum(FEED_CATEGORIES),
  status: z.enum(FEED_STATUSES),
  severity: z.enum(FEED_SEVERITIES),
  agent: z.string().nullable(),
  project: z.string().nullable(),
  at: z.string(),
  summary: z.string(),
  next: z.string().nullable().describe("The next step, while there is one"),
  events: z.array(z.number()).describe("The `seq` of each event behind it"),
});
export type FeedItem = z.infer<typeof feedItemSchema>;

const runRowSchema = z.object({
  id: z.string(),
  task: z.string(),
  title: z.string(),
  agent: z.string(),
  project: z.string().nullable(),
  purpose: z.enum(RUN_PURPOSES),
  startedAt: z.string(),
  endedAt: z.string().nullable(),
  outcome: z.enum(RUN_OUTCOMES).nullable(),
  usage: usageSchema.nullable(),
});
export type RunRow = z.infer<typeof runRowSchema>;

const activityDaySchema = z.object({
  day: z.string(),
  done: z.number(),
  spend: spendSchema,
  score: z.number().nullable().describe("The mean over the tasks that were scored that day"),
  waitedMinutes: z.number().describe("How long asks were open that day, summed over the asks"),
});
export type ActivityDay = z.infer<typeof activityDaySchema>;

const agentStatsSchema = z.object({
  agent: z.string(),
  running: z.number(),
  runs: z.number(),
  failed: z.number(),
  done: z.number(),
  score: z.number().nullable(),
  spend: spendSchema,
  lastOutput: z.object({ task: z.string(), title: z.string(), at: z.string() }).nullable(),
});
export type AgentStats = z.infer<typeof agentStatsSchema>;

const automationOutcomeSchema = z.object({
  source: z.enum(["schedule", "heartbeat", "planner"]),
  /** Name of the schedule, the agent or the planner's project, depending on `source`. */
  name: z.string(),
  at: z.string(),
  outcome: z.string(),
  detail: z.string(),
  task: z.string().nullable(),
});
export type AutomationOutcome = z.infer<typeof automationOutcomeSchema>;

export const activityOperations = {
  "activity.feed": defineOperation({
    summary: "List what happened across all tasks, grouped into items, the latest first",
    route: "GET /activity",
    input: z.strictObject({
      category: z.array(z.enum(FEED_CATEGORIES)).optional().describe("Only this category"),
      status: z.array(z.enum(FEED_STATUSES)).optional().describe("Only this status"),
      severity: z.array(z.enum(FEED_SEVERITIES)).optional().describe("Only this severity"),
      task: taskIdInputSchema.optional().describe("Only this task"),
      decisions: z.boolean().optional().describe("Only your answers, accepts, returns and cancels"),
      flags: z
        .boolean()
        .optional()
        .describe("Only failures, failed checks, stalls, limits and refused edits"),
      live: z.boolean().default(true).describe("Have the awareness category begin with what holds right now"),
      ...activityFilterShape,
    }),
    output: createPageSchema(feedItemSchema).extend({ catchingUp: catchingUpSchema }),
  }),
  "activity.events": defineOperation({
    summary: "List the events behind an item of the feed",
    route: "GET /activity/events",
    args: ["key"],
    input: z.strictObject({
      key: z
        .string()
        .regex(/^T-[1-9]\d{0,8}#\d+$/, "A key looks like T-12#4. `missionctl activity feed` shows them.")
        .describe("The item's key"),
    }),
    output: createPageSchema(taskEventSchema),
  }),
  "activity.runs": defineOperation({
    summary: "List runs across all tasks, the latest first",
    route: "GET /activity/runs",
    input: z.strictObject(activityFilterShape),
    output: createPageSchema(runRowSchema).extend({ catchingUp: catchingUpSchema }),
  }),
  "activity.overview": defineOperation({
    summary: "Show goals, open work and top outputs, and each day's throughput, spend, scores and waiting",
    route: "GET /activity/overview",
    input: z.strictObject({ days: dayCountSchema, wait: indexWaitSecondsSchema }),
    output: z.object({
      goals: z.array(missionCardSchema).describe("The missions that are open"),
      columns: z.record(z.enum(BOARD_COLUMNS), z.number()),
      review: z.array(cardSchema).describe("The first few in Review"),
      top: z.array(cardSchema),
      days: z.array(activityDaySchema),
      total: activityDaySchema.omit({ day: true }),
      catchingUp: catchingUpSchema,
    }),
  }),
  "activity.operators": defineOperation({
    summary: "Compare the agents by runs, failures, finished tasks, scores and spend",
    route: "GET /activity/operators",
    input: z.strictObject({ days: dayCountSchema, wait: indexWaitSecondsSchema }),
    output: createPageSchema(agentStatsSchema).extend({ catchingUp: catchingUpSchema }),
  }),
  "activity.map": defineOperation({
    summary: "List the tasks that each planner run made, with those that they need",
    route: "GET /activity/map",
    input: z.strictObject({ ...paginationShape, limit: activityFilterShape.limit }),
    output: createPageSchema(
      z.object({
        run: z.string(),
        project: z.string().nullable(),
        at: z.string(),
        tasks: z.array(cardSchema),
      }),
    ),
  }),
  "activity.automation": defineOperation({
    summary: "List what schedules, heartbeats and planners did lately",
    route: "GET /activity/automation",
    input: z.strictObject({
      source: z.array(automationOutcomeSchema.shape.source).optional().describe("Only this source"),
      ...paginationShape,
    }),
    output: createPageSchema(automationOutcomeSchema),
  }),
};
