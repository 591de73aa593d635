import { z } from "zod";
import { LEARNING_SCOPES } from "../../core/learning/learning-selection.ts";
import { resourceNameSchema, taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { providedContextSchema, scoresSchema, usageSchema } from "../../core/task/task-schemas.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  confirmFlagSchema,
  createTextSchema,
  emptyInputSchema,
  paginationShape,
  taskIdParamsSchema,
} from "../schemas/input-schemas.ts";
import { taskViewSchema } from "../views/tasks.ts";
import { taskTemplateInputShape } from "./tasks.ts";

export const learningTextSchema = createTextSchema("The learning").refine(
  (value) => !value.includes("\0"),
  "The learning holds a NUL byte. Pass it as UTF-8 text.",
);

export const learningScopeSchema = z
  .enum(LEARNING_SCOPES)
  .describe("Who is given it: a task's repeats and schedule, an agent, or a project");

const learningSchema = z.object({
  name: z.string(),
  file: z.string(),
  text: z.string(),
  scope: learningScopeSchema,
  series: z.string().nullable().describe("A first task's id, or `schedule:NAME`"),
  agent: z.string().nullable(),
  project: z.string().nullable(),
  sources: z.array(z.string()).describe("The tasks whose reviews said it"),
  pinned: z.boolean(),
  retired: z.boolean(),
  propose: z.boolean().describe("Whether it may be proposed as a standing instruction"),
  at: z.string().nullable(),
});
export type LearningView = z.infer<typeof learningSchema>;

const seriesRunSchema = z.object({
  id: z.string(),
  score: z.number().nullable(),
  cameIn: providedContextSchema.shape.learnings.describe("The learnings that it was the first to be given"),
});
export type SeriesRun = z.infer<typeof seriesRunSchema>;

const suggestionsSchema = z.object({
  duplicates: z.array(z.array(learningSchema)),
  instructions: z.array(
    z.object({
      name: z.string(),
      names: z.array(z.string()),
      agent: z.string(),
      text: z.string(),
      sources: z.array(z.string()),
    }),
  ),
});
export type LearningSuggestions = z.infer<typeof suggestionsSchema>;

/** Accepts any non-empty name, because a file that the user created manually can have any name. */
export const fileNameParamsSchema = z.strictObject({ name: z.string().min(1) });

function defineLearningAction(verb: string, summary: string) {
  return defineOperation({
    summary,
    route: `POST /learnings/{name}/${verb}`,
    args: ["name"],
    input: fileNameParamsSchema,
    output: learningSchema,
  });
}

export const learningOperations = {
  "brief.read": defineOperation({
    summary: "Say what a brief would set going and what it lacks, with no model unless you ask the agent",
    route: "POST /briefs/read",
    args: ["prompt"],
    input: z.strictObject({
      prompt: createTextSchema("The prompt").describe("The brief"),
      ...taskTemplateInputShape,
      ask: z.boolean().optional().describe("Also ask the agent for its own reading, which is one model call"),
    }),
    output: z.object({
      sentences: z.array(z.string()),
      gaps: z.array(z.string()),
      reply: z.object({ agent: z.string(), text: z.string(), usage: usageSchema.nullable() }).nullable(),
    }),
  }),
  "task.repeat": defineOperation({
    summary: "Make a linked task with the same brief, which is given what the earlier ones taught",
    route: "POST /tasks/{id}/repeat",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      start: z.boolean().optional().describe("Start it at once"),
      confirm: confirmFlagSchema,
    }),
    output: taskViewSchema,
  }),
  "task.learnings": defineOperation({
    summary: "Show what a task was given, what was learned from it, and the scores of its series",
    route: "GET /tasks/{id}/learnings",
    args: ["id"],
    input: taskIdParamsSchema,
    output: z.object({
      given: providedContextSchema.shape.learnings,
      next: providedContextSchema.shape.learnings.describe(
        "What a new conversation on it would be given now",
      ),
      learned: z.array(learningSchema),
      reviews: z.array(z.object({ at: z.string(), scores: scoresSchema, comment: z.string() })),
      runs: z.array(seriesRunSchema),
    }),
  }),
  "schedule.scores": defineOperation({
    summary: "List the scores of a schedule's latest tasks, and where each learning came in",
    route: "GET /schedules/{name}/scores",
    args: ["name"],
    input: z.strictObject({ name: resourceNameSchema }),
    output: createPageSchema(seriesRunSchema),
  }),
  "learning.list": defineOperation({
    summary: "List learnings, the pinned and then the newest first",
    route: "GET /learnings",
    input: z.strictObject({
      project: resourceNameSchema.optional().describe("Only those from or for this project"),
      agent: resourceNameSchema.optional().describe("Only those from or for this agent"),
      retired: z.boolean().optional().describe("List the retired ones instead"),
      ...paginationShape,
    }),
    output: createPageSchema(learningSchema),
  }),
  "learning.add": defineOperation({
    summary: "Write a learning yourself, for a task's repeats, an agent or a project",
    route: "POST /learnings",
    args: ["text"],
    input: z.strictObject({
      text: learningTextSchema.describe("What runs should do"),
      task: taskIdInputSchema.optional().describe("The task that it comes from"),
      agent: resourceNameSchema.optional().describe("The agent that it is for"),
      project: resourceNameSchema.optional().describe("The project that it is for"),
      scope: learningScopeSchema.optional(),
    }),
    output: learningSchema,
  }),
  "learning.edit": defineOperation({
    summary: "Change a learning's words or scope",
    route: "PATCH /learnings/{name}",
    args: ["name"],
    input: fileNameParamsSchema.extend({
      text: learningTextSchema.optional().describe("Its new words"),
      scope: learningScopeSchema.optional(),
      agent: resourceNameSchema.optional().describe("The agent, for that scope"),
      project: resourceNameSchema.optional().describe("The project, for that scope"),
    }),
    output: learningSchema,
  }),
  "learning.pin": defineLearningAction("pin", "Put a learning ahead of the others when the budget is short"),
  "learning.unpin": defineLearningAction("unpin", "Let a learning take its turn again"),
  "learning.retire": defineLearningAction("retire", "Give a learning to no more runs; its file stays"),
  "learning.restore": defineLearningAction("restore", "Bring a retired learning back"),
  "learning.suggest": defineOperation({
    summary: "List near-duplicates to merge, and recurring learnings to make standing instructions",
    route: "GET /learnings/suggestions",
    input: emptyInputSchema,
    output: suggestionsSchema,
  }),
  "learning.merge": defineOperation({
    summary: "Merge learnings into the newest of them, and retire the others",
    route: "POST /learnings/merge",
    args: ["names"],
    input: z.strictObject({
      names: z.array(z.string()).describe("The learnings to merge"),
      text: learningTextSchema.optional().describe("The merged words; the newest's if left out"),
    }),
    output: learningSchema,
  }),
  "learning.adopt": defineOperation({
    summary: "Make a learning a standing instruction of its agent, and retire it and its like",
    route: "POST /learnings/{name}/adopt",
    args: ["name"],
    input: fileNameParamsSchema.extend({ text: learningTextSchema.optional().describe("In other words") }),
    output: z.object({ agent: z.string(), instruction: z.string(), retired: z.array(z.string()) }),
  }),
  "learning.decline": defineLearningAction("decline", "Stop proposing a learning as a standing instruction"),
};
